"""How the safety log's time and memory grow with the journal: 10,000 to 1,000,000 entries."""

import argparse
import multiprocessing
import os
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import psutil

from adapters.journal.store import SqliteJournal
from adapters.site.load import load_site
from core.dispatch.journal import Record
from tests.support.site_files import base_decision, write_site

_PLACES = ["kitchen", "bedroom", "loading bay", "Küche", "charger"]


def fill(folder: Path, entries: int, seed: int) -> tuple[Path, int, float]:
    """One run in which a fifth of the entries are decisions. Also the median ms of a write."""
    chance, site = random.Random(seed), load_site(write_site(folder)).site
    decisions = [base_decision(site.floor, position_deviation=n / 40) for n in range(25)]
    with closing(SqliteJournal(site, folder / f"{entries}.sqlite")) as journal:
        for number in range(entries - 100):
            text = f"Drive to the {chance.choice(_PLACES)}? {chance.random() * 20:.1f} m, no zones."
            kind = ("utterance", "tool_call", "question", "outcome", "decision")[number % 5]
            record = chance.choice(decisions) if kind == "decision" else Record(kind, text)
            (journal.note if number % 2000 else journal.write)(record)
        journal.recent(1)
        writes = [_ms(lambda: journal.write(decisions[0])) for _ in range(100)]
    return journal.path, journal.run, statistics.median(writes)


def browse(path: Path, run: int) -> dict[str, float]:
    """In a fresh process, with each step timed until it is painted."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtWidgets import QApplication

    from app.widgets.history.safety_log import SafetyLog

    application, logs = QApplication([]), []
    before = psutil.Process().memory_info().rss

    def painted(action: Callable[[], object]) -> float:
        return _ms(lambda: (action(), application.processEvents(), logs[0].grab()))

    def search() -> None:
        log.search.setText("kuche 1")
        log.filter.setCurrentText("Everything")

    runtime = SimpleNamespace(journal=SimpleNamespace(path=path, run=run))
    figures = {"open ms": painted(lambda: (logs.append(SafetyLog(runtime)), logs[0].show()))}
    log, bar = logs[0], logs[0].table.verticalScrollBar()
    jumps = range(0, bar.maximum(), bar.maximum() // 40)
    figures["slowest jump ms"] = max(painted(lambda n=n: bar.setValue(n)) for n in jumps)
    figures["filter ms"] = painted(lambda: log.filter.setCurrentText("Refusals and stops"))
    figures["details ms"] = painted(lambda: log.table.selectRow(log.model.rowCount() - 1))
    assert "Rule localization" in log.details.toPlainText()
    figures["search ms"] = painted(search)
    figures["found"] = log.model.rowCount()
    figures["added MB"] = (psutil.Process().memory_info().rss - before) / 1e6
    log.shutdown()
    return figures


def _ms(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--entries", type=int, nargs="+", default=[10_000, 100_000, 1_000_000])
    args = parser.parse_args()
    for entries in args.entries:
        with tempfile.TemporaryDirectory() as folder:
            path, run, write_ms = fill(Path(folder), entries, args.seed)
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                figures = pool.apply(browse, (path, run))
            figures |= {"write ms": write_ms, "file MB": path.stat().st_size / 1e6}
        print(f"{entries:>9,}:", ", ".join(f"{k} {v:,.1f}" for k, v in figures.items()), flush=True)


if __name__ == "__main__":
    main()
