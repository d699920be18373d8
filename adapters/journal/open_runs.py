"""Which runs are still being written. Each holds a lock, which ends with its process."""

from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from adapters.paths import PRIVATE_FILE


class OpenRun:
    def __init__(self, journal: Path, run: int) -> None:
        self._path = _lock_path(journal, run)
        self._lock = FileLock(self._path, timeout=0, mode=PRIVATE_FILE, thread_local=False)
        self._lock.acquire()

    def close(self) -> None:
        self._lock.release()
        with suppress(OSError):
            self._path.unlink()


def is_open(journal: Path, run: int) -> bool:
    if _lock_path(journal, run).exists():
        try:
            OpenRun(journal, run).close()  # left by a process that was killed
        except Timeout:
            return True
    return False


def _lock_path(journal: Path, run: int) -> Path:
    return journal.with_name(f"{journal.name}-run-{run}.lock")
