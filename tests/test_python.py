"""`import sayso`, and the examples of its page."""

import asyncio
import re
import subprocess
import sys
import threading
import tomllib
from pathlib import Path

import pytest

import sayso
from app.cli import main
from sayso import Level, Reason, Session

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs/python.md").read_text(encoding="utf-8")
EXAMPLES = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)
ROOM = f"""map: {ROOT / "benchmarks/suites/room.yaml"}\n"""
TABLE = "table: {objects: {red cube: {shape: cube, color: red, x: 0.5, y: 0}}}\n"


def yes(question):
    return True


@pytest.fixture
def site(tmp_path):
    def write(text=ROOM):
        (path := tmp_path / "site.yaml").write_text(text)
        return path

    return write


@pytest.fixture
def package(tmp_path, monkeypatch):
    """The page's package, as pip would leave it."""
    folder = tmp_path / "packages"
    (info := folder / "our_lab-1.dist-info").mkdir(parents=True)
    (info / "METADATA").write_text("Name: our-lab\nVersion: 1\n")
    project = tomllib.loads(re.search(r"```toml\n(.*?)```", PAGE, re.DOTALL)[1])["project"]
    (info / "entry_points.txt").write_text(
        "".join(
            f"[{group}]\n" + "".join(f"{name} = {target}\n" for name, target in offers.items())
            for group, offers in project["entry-points"].items()
        )
    )
    definitions = (example.partition("with sayso.Session")[0] for example in EXAMPLES)
    (folder / "our_lab.py").write_text("".join(definitions))
    monkeypatch.syspath_prepend(folder)
    yield folder
    sys.modules.pop("our_lab", None)


def test_the_first_example_drives_to_the_kitchen_and_imports_no_qt():
    script = f"{EXAMPLES[0]}\nimport sys\nassert not [m for m in sys.modules if 'PySide' in m]"
    ran = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    assert ran.stdout.startswith("done I arrived at the kitchen.")


@pytest.mark.parametrize("example", EXAMPLES[1:], ids=["rule", "decider", "profile"])
def test_the_other_examples_hold(example):
    exec(example, {})


def test_every_name_is_on_the_page():
    assert [name for name in sayso.__all__ if name not in PAGE] == ["__version__"]


@pytest.mark.parametrize("approve", [None, lambda _: False, lambda _: None, lambda _: "n"])
def test_only_true_approves(site, approve):
    with Session(site(), approve=approve) as session:
        before = session.status().base.x
        assert session.say("go forward 0.5 m").outcome == "declined"
        assert session.status().base.x == pytest.approx(before, abs=0.05)


def test_it_works_inside_a_running_loop_and_asks_on_the_callers_thread(site):
    asked = []

    async def cell():
        with Session(site(), approve=lambda q: not asked.append((q, threading.get_ident()))) as s:
            return s.say("turn left")

    turn = asyncio.run(cell())
    [(question, thread)] = asked
    assert (turn.outcome, turn.confirmations, thread) == ("done", 1, threading.get_ident())
    assert turn.motion_s > 0
    assert str(question).startswith("SIMULATED base: Turn 90 degrees left?")


def test_an_error_in_approve_reaches_the_caller_and_nothing_moves(site):
    answers = iter([lambda: 1 / 0, lambda: True])
    with Session(site(), approve=lambda _: next(answers)()) as session:
        with pytest.raises(ZeroDivisionError):
            session.say("turn left")
        assert session.runtime.dispatcher.idle
        assert session.say("turn right").outcome == "done"


@pytest.mark.parametrize("end", [Session.stop, Session.close])
def test_another_thread_ends_a_trip(site, end):
    enders = []
    with Session(site(), approve=yes) as session:

        def once_moving(_):
            if session.status().base.moving and not enders:
                enders.append(threading.Thread(target=end, args=[session]))
                enders[0].start()
                while not session.runtime.dispatcher.stops:
                    enders[0].join(0.01)

        session.runtime.loop.add_step(once_moving)
        assert session.say("turn around").outcome == "stopped"
        enders[0].join()
    with pytest.raises(sayso.SaysoError, match="closed"):
        session.say("turn left")


def test_approve_is_refused_for_a_real_robot(site):
    with pytest.raises(sayso.SaysoError, match="refused for a real robot"):
        Session(site(ROOM + "base: {ros: {url: 'ws://127.0.0.1:9'}}"), approve=yes)


def test_a_rule_judges_the_robots_that_it_is_annotated_for(site):
    def no_base(situation: "sayso.BaseSituation", floor):
        yield Reason("no_base", Level.STOP, "not the base")

    def no_arm(situation: sayso.ArmSituation, geometry):
        yield Reason("no_arm", Level.STOP, "not the arm")

    def neither(situation, world):
        return [Reason("neither", Level.STOP, "nobody")]

    with Session(site(ROOM + TABLE), approve=yes, rules=[no_base, no_arm, neither]) as session:
        assert session.say("turn left").reply == "I can't: not the base; nobody."
        assert session.say("pick up the red cube").reply == "I can't: not the arm; nobody."


def test_a_rules_limit_binds_and_outlives_an_edit(site):
    def crawl(situation, floor):
        yield Reason("crawl", Level.LIMIT, "it is dark", speed=0.06)

    with Session(site(), approve=yes, rules=[crawl]) as session:
        assert session.say("remember this spot as the porch").succeeded
        turn = session.say("go forward 0.3 m")
    assert (turn.outcome, turn.decisions[0].level) == ("done", Level.LIMIT)
    assert turn.motion_s > 0.25 / 0.06
    assert "crawl" not in session.runtime.site_file.path.read_text()


def test_a_rule_of_the_wrong_shape_is_refused_at_once(site):
    with pytest.raises(sayso.SaysoError, match="two arguments"):
        Session(site(), rules=[lambda situation: []])


def test_a_site_does_not_open_without_its_rules(site, capsys):
    path = site(ROOM + "rules: [os.system]")
    for command in (["check"], ["say", "turn left", "--site"]):
        assert main([*command, str(path)]) == 2
        assert "rules: The rule 'os.system' is not installed" in capsys.readouterr().err


def test_a_packages_extensions_work_and_replay_says_when_one_is_gone(
    site, package, capsys, monkeypatch
):
    path = site(ROOM + "rules: [short_trips]\nbase: {ros: {url: null, profile: cart}}")
    with Session(path, approve=yes) as session:
        assert session.runtime.site.floor.limits.width == 0.36
        assert session.say("go forward 1.1 m").decisions[0].speed == 0.1
    assert main(["replay"]) == 0
    assert main(["say", "boogie", "--yes", "--model", "dance", "--site", str(path)]) == 0
    assert "I turned" in capsys.readouterr().out

    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry != str(package)])
    assert main(["replay", "--run", "1"]) == 1
    out = capsys.readouterr().out
    assert "The rule 'short_trips' is missing" in out
    assert "Verdicts that differ: 0." in out


def test_a_package_that_cannot_be_loaded_is_named(site, package, capsys):
    (package / "our_lab.py").write_text("import nothing_of_this_name")
    for text in ("rules: [short_trips]", "base: {ros: {url: null, profile: cart}}"):
        assert main(["check", str(site(ROOM + text))]) == 2
        assert "cannot be loaded: ModuleNotFoundError" in capsys.readouterr().err
