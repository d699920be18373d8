"""`sayso replay`: decisions through the gate again, on their own site or on another."""

import argparse
import io
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import datetime
from pathlib import Path

from adapters.journal.exported import ExportReader
from adapters.journal.reader import Entry, JournalReader, Run, Selection
from adapters.journal.replay import Replayed, replay_run
from adapters.site.load import load_site
from adapters.site.rules import with_rules
from app.console import show, tell
from app.report.commands import Timeline
from app.report.sheet import Checked, Sheet
from core.errors import InputError, JournalError, SaysoError
from core.gate.verdict import Reason, Verdict
from core.site import Site
from core.version import __version__


def run(args: argparse.Namespace) -> int:
    if args.files and (args.run or args.journal):
        raise InputError("an export holds one run, so --run and --journal do not go with a FILE.")
    site = with_rules(load_site(args.site)).site if args.site else None
    if args.csv and isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    replay = _Replay(site, args.site, Sheet(sys.stdout) if args.csv else None)
    if not args.files:
        with closing(JournalReader(args.journal)) as reader:
            return replay.check(reader, reader.run(args.run))
    statuses = [replay.check_file(path) for path in _exports(args.files)]
    if len(statuses) > 1:
        counts = f"With a difference: {statuses.count(1):,}. Unreadable: {statuses.count(2):,}."
        (tell if args.csv else show)(f"Exports: {len(statuses):,}. {counts}")
    sys.stdout.flush()  # here, where a full disk can still be told
    return max(statuses)


def _exports(paths: list[Path]) -> Iterator[Path]:
    """A folder stands for the JSON files in it, since not every shell expands `*.json`."""
    for path in paths:
        yield from sorted(path.glob("*.[jJ][sS][oO][nN]")) or [path]


class _Replay:
    def __init__(self, site: Site | None, site_path: Path | None, sheet: Sheet | None) -> None:
        self._site, self._sheet = site, sheet
        self._where = f" with {site_path}" if site else ""
        self._show: Callable[[str], object] = (lambda _: None) if sheet else show

    def check_file(self, path: Path) -> int:
        """One that cannot be read is named, and costs no other."""
        try:
            with closing(ExportReader(path)) as reader:
                self._show(f"{path}:")
                return self.check(reader, reader.run())
        except SaysoError as error:
            tell(f"sayso: {error}")
            if self._sheet:
                self._sheet.add_problem(str(path), str(error).removeprefix(f"{path}: "))
            return error.exit_status
        finally:
            self._show("")

    def check(self, reader: JournalReader, past: Run) -> int:
        """The exit status. Decisions that cannot be read raise, once the rest are done."""
        began = f"{datetime.fromtimestamp(past.started):%Y-%m-%d %H:%M:%S}"
        by = f" by {past.name}" if past.name else ""
        self._show(f"Run {past.id} at {past.site_name}{by}, begun {began}.")
        if past.sayso_version != __version__:
            self._show(f"It was recorded by Sayso {past.sayso_version}, not {__version__}.")
        checked: dict[int, Checked] = {}
        rules: set[str] = set()
        missing: set[str] = set()
        faults: list[str] = []

        def damaged(entry: Entry, why: JournalError) -> None:
            checked[entry.id] = Checked("damaged")
            faults.append(str(why))

        for replayed in replay_run(reader, past.id, self._site, damaged):
            missing.update(replayed.missing_rules)
            finding = "unchecked" if replayed.missing_rules else "same"
            if replayed.differs:
                finding = "differs"
                rules.update(replayed.changed_rules)
                self._show("\n".join(_difference(replayed)))
            checked[replayed.entry.id] = Checked(finding, replayed.then.verdict)
        total = len(checked) - len(faults)
        differing = sum(each.finding == "differs" for each in checked.values())
        self._show(
            f"Decisions replayed{self._where}: {total:,}. Verdicts that differ: {differing:,}."
        )
        if rules:
            self._show(f"Rules that changed: {', '.join(sorted(rules))}.")
        for name in sorted(missing):
            cause = "it is not installed, so only Sayso's own were checked"
            self._show(f"The rule '{name}' is missing: {cause}.")
        if self._sheet:
            timeline = Timeline()
            for entry in reader.entries(Selection(past.id)):
                timeline.add(entry)
            self._sheet.add_run(str(reader.path), past, timeline.commands, checked)
        if faults:
            raise JournalError(f"Decisions that could not be read: {len(faults):,}. {faults[0]}")
        return 1 if differing or missing else 0


def _difference(replayed: Replayed) -> list[str]:
    entry, then, now = replayed.entry, replayed.then, replayed.now
    moment = f"{then.robot} {entry.data.get('moment', 'decision')}"
    was = _described(then.verdict)
    if entry.level != then.verdict.level.name:
        was += f", but it is listed as {entry.level}"
    is_now = _described(now) if now else f"impossible: that site has no {then.robot}"
    return [
        f"Entry {entry.id} at {datetime.fromtimestamp(entry.time):%H:%M:%S}, {moment}:",
        f"  was {was}",
        f"  now {is_now if is_now != was else 'the same, but on another stretch of the route'}",
        *(f"  the rule {rule} changed" for rule in replayed.changed_rules),
    ]


def _described(verdict: Verdict) -> str:
    reasons = "; ".join(map(_reason, verdict.reasons))
    return f"{verdict.level.name}: {reasons}" if reasons else verdict.level.name


def _reason(reason: Reason) -> str:
    speed = f", {reason.speed:g} m/s" if reason.speed else ""
    return f"{reason.text} [{reason.rule}{speed}]"
