"""Runs as CSV, with a row for each command."""

import csv
import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import NamedTuple, TextIO

from adapters.journal.reader import Run
from app.console import printable
from app.report.commands import Command
from core.gate.verdict import Verdict

COLUMNS = (
    *("file", "name", "site", "run", "number", "time", "source", "command", "question", "answer"),
    *("verdict", "rules", "reasons", "outcome", "reply", "replay", "problem"),
)
_LONGEST_CELL = 4000  # a long job has many reasons, and a spreadsheet's cell has a limit
_FINDINGS = ("same", "unchecked", "differs", "damaged")  # the gravest last
# Also after a semicolon, where a spreadsheet in another language begins a new cell.
_FORMULA = re.compile(r"""((?:^|;)[ "]*)(?=[=+\-@＝＋－＠])""")


class Checked(NamedTuple):
    """One decision after its replay."""

    finding: str  # one of _FINDINGS
    verdict: Verdict = Verdict()  # as it was


class Sheet:
    def __init__(self, output: TextIO) -> None:
        self._writer = csv.DictWriter(output, COLUMNS, lineterminator="\n")
        self._writer.writeheader()

    def add_run(
        self, file: str, run: Run, commands: Iterable[Command], checked: Mapping[int, Checked]
    ) -> None:
        """`checked` is by entry. A run without commands still gets a row."""
        about = {"file": file, "name": run.name, "site": run.site_name, "run": run.id}
        rows = [_row(command, checked) for command in commands]
        for row in rows or [{"problem": "This run has no command."}]:
            self._write(about | row)

    def add_problem(self, file: str, problem: str) -> None:
        self._write({"file": file, "problem": problem})

    def _write(self, row: Mapping[str, object]) -> None:
        self._writer.writerow({column: safe_cell(str(value)) for column, value in row.items()})


def safe_cell(text: str) -> str:
    """On one line, with an apostrophe before what a spreadsheet would take for a formula."""
    return _FORMULA.sub(r"\1'", printable(" ".join(text.split())))


def _row(command: Command, checked: Mapping[int, Checked]) -> dict[str, object]:
    decisions = [checked[entry.id] for entry in command.entries if entry.id in checked]
    reasons = [reason for each in decisions for reason in each.verdict.reasons]
    replies = command.of_kind("reply") or command.of_kind("outcome")
    return {
        "number": command.number,
        "time": f"{datetime.fromtimestamp(command.began.time):%Y-%m-%d %H:%M:%S}",
        "source": command.source,
        "command": command.text,
        "question": _joined(entry.text for entry in command.of_kind("question")),
        "answer": _joined(entry.text for entry in command.of_kind("answer")),
        "verdict": command.verdict,
        "rules": _joined(reason.rule for reason in reasons),
        "reasons": _joined(reason.text for reason in reasons),
        "outcome": command.outcome,
        "reply": replies[-1].text if replies else "",
        "replay": max((each.finding for each in decisions), key=_FINDINGS.index, default=""),
    }


def _joined(texts: Iterable[str]) -> str:
    return " | ".join(dict.fromkeys(texts))[:_LONGEST_CELL]
