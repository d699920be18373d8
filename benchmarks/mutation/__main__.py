"""Mutation testing of what scripts/guarded.txt lists. Fails if a survivor is not explained.

python -m benchmarks.mutation [PATTERN ...]      only mutants whose names match, such as 'trip.*'

The tests are collected once. Each mutant gets a forked process, which runs the quickest tests
that reach its line. survivors.yaml lists those that may live, under the reason why. Without
patterns, an entry there that names no mutant fails the run too. Linux only.
"""

import argparse
import ast
import fnmatch
import gc
import importlib
import json
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from ctypes import c_int
from multiprocessing.sharedctypes import RawValue
from pathlib import Path

import coverage
import pytest
import yaml
from _pytest.runner import runtestprotocol

from benchmarks.mutation.mutants import BrokenImportError, Mutant, functions_of, mutants_of

ROOT = Path(__file__).parents[2]
_GUARDED = re.sub("#.*", "", (ROOT / "scripts/guarded.txt").read_text()).split()
SOURCES = [ROOT / name for name in _GUARDED if name.startswith("core/")]
TESTS = [name for name in _GUARDED if name.startswith("tests/")]
OPTIONS = ("-q", "-p", "no:pytest-qt", "-p", "no:cacheprovider")
_PATIENCE_S = 8  # of CPU for one test, beyond thrice its usual, after which the mutant has hung it
_FATES = {0: "survived", 1: "killed", -signal.SIGALRM: "hung", -signal.SIGPROF: "hung"}


class Survey:
    """Which tests reach which lines, and how long each takes. Kept in `folder` for another run."""

    def __init__(self, tests: list[str], folder: Path) -> None:
        data, timings = folder / "coverage", folder / "timings.json"
        if not data.exists():
            measure = [f"--cov={_module(source)}" for source in SOURCES]
            measure += ["--cov-context=test", "--cov-report=", "-pbenchmarks.mutation.cpu_times"]
            command = [sys.executable, "-m", "pytest", *OPTIONS, *measure, *tests]
            files = {"COVERAGE_FILE": data, "CPU_TIMES_FILE": timings}
            subprocess.run(command, cwd=ROOT, env=os.environ | files, check=True)
        self._data = coverage.CoverageData(str(data))
        self._data.read()
        self._seconds = json.loads(timings.read_bytes())
        self._contexts: dict[Path, dict[int, list[str]]] = {}
        self.kills = Counter[tuple[Path, str]]()

    def seconds(self, test: pytest.Item) -> float:
        return self._seconds.get(test.nodeid, 1.0)

    def tests_for(self, mutant: Mutant, items: list[pytest.Item], budget_s: float) -> list:
        """First those that the survey has not seen, which were written for a survivor."""

        def promise(item: pytest.Item) -> float:
            return (0.2 + self.kills[mutant.path, item.nodeid]) / (0.01 + self.seconds(item))

        if mutant.path not in self._contexts:
            self._contexts[mutant.path] = self._data.contexts_by_lineno(str(mutant.path))
        lines = self._contexts[mutant.path].items()
        reaching = {c.rpartition("|")[0] for line, cs in lines if line in mutant.lines for c in cs}
        chosen = [item for item in items if item.nodeid not in self._seconds]
        known = (item for item in items if item.nodeid in reaching)
        ranked = sorted(known, key=promise, reverse=True)
        if mutant.runs_once:
            rest = self._seconds.keys() - reaching
            ranked += sorted((i for i in items if i.nodeid in rest), key=promise, reverse=True)
        for item in ranked:
            if budget_s > 0:
                chosen.append(item)
                budget_s -= self._seconds[item.nodeid]
        return chosen


class Campaign:
    """A pytest plugin that takes over once the tests are collected."""

    def __init__(self, survey: Survey, patterns: list[str], budget_s: float, wait_s: float) -> None:
        self._survey, self._patterns = survey, patterns
        self._budget_s, self._wait_s = budget_s, wait_s
        reasons = yaml.safe_load(Path(__file__).with_name("survivors.yaml").read_bytes())
        self._explained = {name for names in reasons.values() for name in names}
        self.unmatched = set(self._explained)
        self.tally = Counter[str]()

    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        paths = [path for source in SOURCES for path in sorted(source.glob("*.py")) or [source]]
        for path in paths:
            importlib.import_module(_module(path))
            functions_of(path)
        gc.freeze()  # or each child's first collection copies every page
        for path in paths:
            tree = ast.parse(path.read_bytes())
            for mutant in mutants_of(path, tree):
                self.unmatched.discard(mutant.name)
                if any(_matches(mutant.name, pattern) for pattern in self._patterns):
                    self._try(mutant, tree, session.items)
        return True

    def _try(self, mutant: Mutant, tree: ast.Module, items: list[pytest.Item]) -> None:
        if mutant.name in self._explained:
            self.tally["explained"] += 1
            return
        tests = self._survey.tests_for(mutant, items, self._budget_s)
        begun = RawValue("i")
        if not (child := os.fork()):
            status = 2
            try:
                mutant.apply(tree)
                status = int(self._any_fails(tests, begun))
            except BrokenImportError:
                status = 1
            finally:
                os._exit(status)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        fate = _FATES.get(status, "not applied")
        self.tally[fate] += 1
        if fate == "killed":
            self._survey.kills[mutant.path, tests[begun.value].nodeid] += 1
        else:
            print(f"{fate} at line {mutant.node.lineno}: {mutant.name}", flush=True)

    def _any_fails(self, tests: list[pytest.Item], begun: c_int) -> bool:
        for index, (test, following) in enumerate(zip(tests, [*tests[1:], None], strict=False)):
            begun.value = index
            usual_s = self._survey.seconds(test)
            signal.setitimer(signal.ITIMER_REAL, self._wait_s + 10 * usual_s)
            signal.setitimer(signal.ITIMER_PROF, _PATIENCE_S + 3 * usual_s)
            if any(report.failed for report in runtestprotocol(test, False, following)):
                return True
        return False


def _module(path: Path) -> str:
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


def _matches(name: str, pattern: str) -> bool:
    return name == pattern or fnmatch.fnmatchcase(name, pattern)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__,
        formatter_class=argparse.RawTextHelpFormatter,
        fromfile_prefix_chars="@",
    )
    parser.add_argument("patterns", nargs="*", metavar="PATTERN")
    parser.add_argument(
        "--budget", type=float, default=60, help="CPU seconds of tests for a mutant"
    )
    parser.add_argument(
        "--wait", type=float, default=20, help="seconds after which a test that only waits has hung"
    )
    parser.add_argument("--survey", type=Path, help="a folder that keeps the survey between runs")
    parser.add_argument("--tests", nargs="+", default=TESTS)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        survey = Survey(args.tests, args.survey or Path(scratch))
        campaign = Campaign(survey, args.patterns or ["*"], args.budget, args.wait)
        quick = ["-s", "--tb=no", "-p", "no:timeout", f"--basetemp={scratch}/tests"]
        if broken := pytest.main([*OPTIONS, *quick, *args.tests], plugins=[campaign]):
            return broken
    stale = [] if args.patterns else sorted(campaign.unmatched)
    for name in stale:
        print(f"survivors.yaml names no mutant: {name}")
    print(dict(campaign.tally))
    return int(bool(stale or campaign.tally["survived"] or campaign.tally["not applied"]))


if __name__ == "__main__":
    sys.exit(main())
