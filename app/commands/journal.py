"""`sayso journal`: its size and its runs, and archiving or deleting the old ones."""

import argparse
from contextlib import closing
from datetime import datetime

from adapters.journal.database import journal_path
from adapters.journal.reader import JournalReader
from adapters.journal.removal import remove_runs, size_text
from app.console import show
from core.errors import InputError


def run(args: argparse.Namespace) -> int:
    path = args.journal or journal_path()
    if (args.before is not None) != bool(args.archive or args.delete):
        raise InputError("Give --before N together with --archive FILE or --delete.")
    if args.before is not None:
        show(remove_runs(path, args.before, args.archive))
        return 0
    with closing(JournalReader(path)) as reader:
        runs, counts = reader.runs(), reader.entry_counts()
    for past in reversed(runs):
        began = f"{datetime.fromtimestamp(past.started):%Y-%m-%d %H:%M}"
        show(f"Run {past.id}, {began}, {past.site_name}: {counts.get(past.id, 0):,} entries")
    show(f"{path} takes {size_text(path)}.")
    return 0
