"""`sayso export`: a run of the journal, as JSON or as a page, on standard output."""

import argparse
import os
import stat
import sys
from contextlib import closing, suppress
from dataclasses import replace

from adapters.journal.database import storable
from adapters.journal.export import export_run
from adapters.journal.exported import ExportReader
from adapters.journal.reader import JournalReader
from adapters.paths import PRIVATE_FILE
from app.report.page import report_page


def run(args: argparse.Namespace) -> int:
    with closing(ExportReader(args.file) if args.file else JournalReader(args.journal)) as reader:
        chosen = reader.run(args.run)
        name, note = storable(args.name or chosen.name), storable(args.note or chosen.note)
        write = report_page if args.html else export_run
        _keep_output_private()
        sys.stdout.writelines(write(reader, replace(chosen, name=name, note=note)))
        sys.stdout.flush()  # here, where a full disk can still be told
    return 0


def _keep_output_private() -> None:
    """The file that the shell made for `> run.json` is about to hold all that was said."""
    with suppress(OSError):
        if sys.platform != "win32" and stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode):
            os.fchmod(sys.stdout.fileno(), PRIVATE_FILE)
