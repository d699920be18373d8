import pytest

from adapters.ros.profiles import profile_named, profile_names
from adapters.site.load import load_site
from core.errors import InputError
from tests.support.site_files import write_map

URL = "url: 'ws://127.0.0.1:9'"


@pytest.fixture
def load(tmp_path):
    def load(base):
        path = tmp_path / "site.yaml"
        path.write_text(f"version: 1\nmap: {write_map(tmp_path).name}\nbase: {{{base}}}\n")
        return load_site(path)

    return load


@pytest.mark.parametrize("profile", profile_names())
def test_every_profile_loads(load, profile):
    limits = load(f"ros: {{{URL}, profile: {profile}}}").site.floor.limits
    assert vars(limits).items() >= profile_named(profile).limits.items()


def test_the_site_overrides_its_profile_key_by_key(load):
    ros = f"{URL}, profile: rosmaster_x3, namespace: r1, topics: {{scan: /lidar}}"
    loaded = load(f"width: 0.25, ros: {{{ros}}}")
    limits, topics, resolve = loaded.site.floor.limits, loaded.ros.topics, loaded.ros.resolve
    assert (limits.width, limits.length) == (0.25, 0.30)
    assert (resolve(topics.scan), resolve(topics.battery)) == ("/lidar", "/r1/voltage")


@pytest.mark.parametrize(
    ("ros", "why"),
    [
        ("url: robot.local", "like ws://ROBOT:9090"),
        ("url: 'http://robot.local:9090'", "like ws://ROBOT:9090"),
        ("url: 'ws://robot.local:99999'", "like ws://ROBOT:9090"),
        (f'{URL}, profile: "\\e[31m"', r"no profile '\\x1b"),
        ("url: 'ws://me:secret@robot.local'", "SSH tunnel"),
        (f"{URL}, profile: turtlebot", "Known: generic"),
        (f"{URL}, topics: {{scna: scan}}", "scan"),
        (f"{URL}, topics: {{scan: 'a b'}}", "topics.scan"),
        (f"{URL}, distribution: noetic", "humble"),
    ],
)
def test_a_mistake_is_named(load, ros, why):
    with pytest.raises(InputError, match=why) as error:
        load(f"ros: {{{ros}}}")
    assert "secret" not in str(error.value)
