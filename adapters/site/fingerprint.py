"""Noticing that a file has changed, without reading it each time."""

import hashlib
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple


class Fingerprint(NamedTuple):
    path: Path
    digest: str  # empty if it could not be read

    @classmethod
    def of(cls, path: Path) -> "Fingerprint":
        path = path.absolute()
        try:
            found = path.stat()
            stamp = found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns
            return cls(path, _digest(path, stamp))
        except OSError:
            return cls(path, "")

    @property
    def changed(self) -> bool:
        """Not if it was only written again, or is gone: neither says anything new."""
        return self.of(self.path) != self and self.path.exists()


@lru_cache(maxsize=16)
def _digest(path: Path, _stamp: tuple[int, ...]) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
