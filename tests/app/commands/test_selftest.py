"""The self-test must be able to fail. The installers' builds run all of it."""

import pytest

from app.cli import main
from app.commands import selftest
from app.selftest import robots
from app.selftest.expect import FailedError

FAULTS = "tests.support.faulty_checks"


@pytest.fixture
def checks(monkeypatch):
    names = ("passes", "skips", "fails", "raises", "crashes", "crashes_on_leaving")
    monkeypatch.setattr(selftest, "CHECKS", {name: f"{FAULTS}:{name}" for name in names})


def test_each_way_of_failing_is_named_and_the_other_checks_still_run(checks, capfd):
    assert main(["selftest"]) == 1
    printed = capfd.readouterr()
    assert printed.out.splitlines()[-1] == (
        "1 passed. Skipped: skips. Failed: fails, raises, crashes, crashes_on_leaving."
    )
    assert "exit status 7" in printed.out
    assert "No module named 'left_out'" in printed.out
    assert "a native library's last words" in printed.err
    assert "chatter" not in printed.out + printed.err


@pytest.mark.parametrize(
    ("options", "status"), [([], 0), (["--may-skip", "skips"], 0), (["--may-skip"], 1)]
)
def test_a_skip_fails_only_where_it_is_not_allowed(checks, capsys, options, status):
    assert main(["selftest", "skips", *options]) == status
    assert "there is no such device" in capsys.readouterr().out


def test_a_check_that_hangs_is_ended():
    assert selftest.run_check(f"{FAULTS}:hangs", patience_s=0.2).status == "FAILED"


def test_an_unknown_check_lists_the_known_ones(capsys):
    assert main(["selftest", "fly"]) == 2
    assert "drive, stack" in capsys.readouterr().err


def test_the_demo_drives_without_touching_the_persons_files(sayso_home, capsys):
    assert main(["selftest", "drive", "--may-skip"]) == 0
    assert "cm from the kitchen" in capsys.readouterr().out
    assert not sayso_home.exists()


def test_a_claim_of_done_is_not_believed(monkeypatch):
    on_the_table = {"x": 0.5, "y": 0.0, "z": 0.025}
    report = {
        "base": {"x": 3.2, "y": 3.0},
        "objects": {"red cube": {**on_the_table, "y": 0.05}, "green cube": on_the_table},
    }
    monkeypatch.setattr(robots, "_say", lambda _: report)
    for check in (robots.drive, robots.stack):
        with pytest.raises(FailedError, match="ended"):
            check()
