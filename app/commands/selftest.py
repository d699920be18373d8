"""`sayso selftest`: proves an installation.

Each check has a process of its own, since a missing library can crash or hang one, and a home of
its own, so that the person's settings, journal and robots stay out of it.
"""

import argparse
import faulthandler
import multiprocessing
import os
import pkgutil
import sys
import tempfile
import traceback
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Literal, NamedTuple

from app.console import show, tell
from app.selftest.expect import FailedError, SkippedError
from core.errors import UnknownNameError
from core.version import __version__

CHECKS = {
    "modules": "app.selftest.parts:modules",
    "drive": "app.selftest.robots:drive",
    "stack": "app.selftest.robots:stack",
    "render": "app.selftest.robots:render",
    "hardware": "app.selftest.parts:hardware",
    "hear": "app.selftest.sound:hear",
    "speak": "app.selftest.sound:speak",
    "microphone": "app.selftest.sound:microphone",
    "mcp": "app.selftest.parts:mcp",
    "keys": "app.selftest.desktop:keys",
    "window": "app.selftest.desktop:window",
}
_PATIENCE_S = 600.0  # from source, `hear` may first have to fetch the speech model
_LEAVING_S = 60.0
_OUTPUT_LINES = 25


class Result(NamedTuple):
    status: Literal["ok", "skipped", "FAILED"]
    text: str
    output: str = ""


def run(args: argparse.Namespace) -> int:
    for name in (*args.checks, *(args.may_skip or ())):
        if name not in CHECKS:
            raise UnknownNameError("check", name, CHECKS)
    show(f"Sayso {__version__} on {sys.platform}")
    by_status: dict[str, list[str]] = {"ok": [], "skipped": [], "FAILED": []}
    for name in dict.fromkeys(args.checks or CHECKS):
        status, text, output = run_check(CHECKS[name])
        if status == "skipped" and args.may_skip is not None and name not in args.may_skip:
            status = "FAILED"
        by_status[status].append(name)
        show(f"{status:8} {name:11} {text}")
        if status == "FAILED":
            for line in output.splitlines()[-_OUTPUT_LINES:]:
                tell(f"    {line}")
    passed, skipped, failed = by_status.values()
    summary = [f"{len(passed)} passed."]
    summary += [f"Skipped: {', '.join(skipped)}."] if skipped else []
    summary += [f"Failed: {', '.join(failed)}."] if failed else []
    show(" ".join(summary))
    return 1 if failed else 0


def run_check(check: str, patience_s: float = _PATIENCE_S) -> Result:
    """`check` is `module:function`."""
    context = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory(prefix="sayso-", ignore_cleanup_errors=True) as home:
        log = Path(home, "output.txt")
        log.touch()
        ours, theirs = context.Pipe(duplex=False)
        process = context.Process(target=_report, args=(check, log, theirs))
        process.start()
        theirs.close()
        try:
            if ours.poll(patience_s):
                result: Result = ours.recv()
                process.join(_LEAVING_S)
                if process.exitcode != 0:
                    result = Result("FAILED", f"it did not end cleanly, after: {result.text}")
            else:
                result = Result("FAILED", f"it did not finish within {patience_s:g} s")
        except (EOFError, BrokenPipeError):  # Windows reports the latter, from poll
            process.join(_LEAVING_S)
            result = Result("FAILED", f"it crashed, with exit status {process.exitcode}")
        finally:
            process.kill()
            process.join()
            ours.close()
        return result._replace(output=log.read_text(encoding="utf-8", errors="replace"))


def _report(check: str, log: Path, pipe: Connection) -> None:
    """The top of a check's process. Native libraries write to the log too."""
    os.environ["SAYSO_HOME"] = str(log.parent)
    sys.stdout = sys.stderr = log.open("a", 1, "utf-8", "replace")
    for descriptor in (1, 2):
        os.dup2(sys.stderr.fileno(), descriptor)
    faulthandler.enable()
    try:
        pipe.send(Result("ok", pkgutil.resolve_name(check)()))
    except SkippedError as error:
        pipe.send(Result("skipped", str(error)))
    except FailedError as error:
        pipe.send(Result("FAILED", str(error)))
    except Exception as error:  # noqa: BLE001 - the top of the process
        traceback.print_exc()
        pipe.send(Result("FAILED", f"{type(error).__name__}: {error}"))
