"""A site for a real robot, put together in memory from its address and a person's answers."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import yaml

from adapters.atomic_file import sole_writer, unused_path, write_atomically
from adapters.ros.settings import RosSettings
from adapters.site.load import SiteFile, build_site
from adapters.site.nav2_map import write_map
from adapters.site.save import refuse_to_overwrite, sites_dir
from adapters.site.schema import VERSION
from adapters.site.yaml_file import YamlFile, parse_yaml
from adapters.site.yaml_patch import patched
from core.errors import InputError, SaysoError

_MAP = "map.yaml"


def site_at(url: str, existing: SiteFile | None = None) -> SiteFile:
    """The existing site with this robot in it, or a new one on the robot's own map. Blocks."""
    try:
        RosSettings.check_url(url)
    except ValueError as error:
        raise InputError(f"That is no address: {error}.") from None
    if existing:
        return build_site(_merged(existing, {"base.ros.url": url}))
    name = f"Robot at {urlsplit(url).hostname}"
    values = {"version": VERSION, "name": name, "base": {"ros": {"url": url}}}
    path = unused_path(sites_dir() / "robot") / "site.yaml"
    return build_site(parse_yaml(path, yaml.safe_dump(values, sort_keys=False).encode()))


def amended(site_file: SiteFile, values: Mapping[str, object]) -> SiteFile:
    """With these values, by keys such as `base.ros.battery`."""
    return build_site(_merged(site_file, values), site_file)


def found_names(given: RosSettings, found: RosSettings) -> dict[str, object]:
    """What the robot told that the site did not, as values for `amended`."""
    before, after = (_flat("base.ros", each.model_dump()) for each in (given, found))
    return {key: value for key, value in after.items() if value != before[key]}


def save_robot_site(site_file: SiteFile, existing: SiteFile | None) -> Path:
    """A new site gets a copy of the robot's map, so that it also opens with the robot off."""
    with sole_writer(site_file.path):
        if existing:
            refuse_to_overwrite(existing)
        elif site_file.path.exists():
            raise SaysoError(f"Another Sayso has just saved {site_file.path}. Connect again.")
        elif floor := site_file.site.floor:
            write_map(floor.grid, site_file.path.with_name(_MAP))
            site_file = amended(site_file, {"map": _MAP})
        write_atomically(site_file.path, site_file.content)
    return site_file.path


def _flat(prefix: str, values: dict[str, Any]) -> dict[str, object]:
    flat: dict[str, object] = {}
    for key, value in values.items():
        name = f"{prefix}.{key}"
        flat |= _flat(name, value) if isinstance(value, dict) else {name: value}
    return flat


def _merged(site_file: SiteFile, values: Mapping[str, object]) -> YamlFile:
    file = parse_yaml(site_file.path, site_file.content)
    new = file.root.value
    for key, value in values.items():
        new = _with(new, key.split("."), value)
    return parse_yaml(file.path, patched(file, file.root.value, new))


def _with(section: dict[str, Any] | None, keys: list[str], value: object) -> dict[str, Any]:
    section, (first, *rest) = section or {}, keys
    return section | {first: _with(section.get(first), rest, value) if rest else value}
