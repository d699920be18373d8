"""`sayso export`: a run of the journal, as JSON on standard output."""

import argparse
import os
import stat
import sys
from contextlib import closing, suppress

from adapters.journal.export import export_run
from adapters.journal.reader import JournalReader
from adapters.paths import PRIVATE_FILE


def run(args: argparse.Namespace) -> int:
    with closing(JournalReader(args.journal)) as reader:
        chosen = reader.run(args.run)
        _keep_output_private()
        sys.stdout.writelines(export_run(reader, chosen))
        sys.stdout.flush()  # here, where a full disk can still be told
    return 0


def _keep_output_private() -> None:
    """The file that the shell made for `> run.json` is about to hold all that was said."""
    with suppress(OSError):
        if sys.platform != "win32" and stat.S_ISREG(os.fstat(sys.stdout.fileno()).st_mode):
            os.fchmod(sys.stdout.fileno(), PRIVATE_FILE)
