"""`sayso replay`: a run's decisions through the gate again, on its own site or on another."""

import argparse
from contextlib import closing
from datetime import datetime

from adapters.journal.reader import JournalReader
from adapters.journal.replay import Replayed, replay_run
from adapters.site.load import load_site
from adapters.site.rules import with_rules
from app.console import show
from core.errors import JournalError
from core.gate.verdict import Reason, Verdict
from core.version import __version__


def run(args: argparse.Namespace) -> int:
    site = with_rules(load_site(args.site)).site if args.site else None
    total = differing = 0
    rules: set[str] = set()
    missing: set[str] = set()
    faults: list[str] = []
    with closing(JournalReader(args.journal)) as reader:
        past = reader.run(args.run)
        began = f"{datetime.fromtimestamp(past.started):%Y-%m-%d %H:%M:%S}"
        show(f"Run {past.id} at {past.site_name}, begun {began}.")
        if past.sayso_version != __version__:
            show(f"It was recorded by Sayso {past.sayso_version}, not {__version__}.")
        for replayed in replay_run(reader, past.id, site, lambda _, why: faults.append(str(why))):
            total += 1
            missing.update(replayed.missing_rules)
            if replayed.differs:
                differing += 1
                rules.update(replayed.changed_rules)
                show("\n".join(_difference(replayed)))
    where = f" with {args.site}" if site else ""
    show(f"Decisions replayed{where}: {total:,}. Verdicts that differ: {differing:,}.")
    if rules:
        show(f"Rules that changed: {', '.join(sorted(rules))}.")
    for name in sorted(missing):
        show(
            f"The rule '{name}' is missing: it is not installed, so only Sayso's own were checked."
        )
    if faults:
        raise JournalError(f"Decisions that could not be read: {len(faults):,}. {faults[0]}")
    return 1 if differing or missing else 0


def _difference(replayed: Replayed) -> list[str]:
    entry, then, now = replayed.entry, replayed.then, replayed.now
    moment = f"{then.robot} {entry.data.get('moment', 'decision')}"
    was = _described(then.verdict)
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
