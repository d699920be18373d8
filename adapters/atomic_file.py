"""Replacing a file so that a kill or a full disk leaves the old one whole."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from adapters.paths import home_dir, keep_private, make_home
from core.errors import SaysoError

_TURN_WAIT_S = 5.0


def write_atomically(path: Path, content: bytes) -> None:
    """A link is followed, and an existing file keeps its permissions."""
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".sayso-{secrets.token_hex(4)}.tmp")
    try:
        _make_folder(target.parent)
        file = draft.open("xb")
        try:
            with file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            elif _in_home(target):
                keep_private(draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise SaysoError(f"{path} could not be saved: {error.strerror}.") from error


@contextmanager
def sole_writer(path: Path) -> Iterator[None]:
    """No other Sayso saves in that folder meanwhile, so a check still holds at the write."""
    folder = Path(os.path.realpath(path)).parent
    lock = folder / ".sayso.lock"
    with ExitStack() as stack:
        try:
            _make_folder(folder)
            stack.enter_context(FileLock(lock, timeout=_TURN_WAIT_S))
        except Timeout as error:
            raise SaysoError(f"Another Sayso is saving in {folder}. Try again.") from error
        except OSError as error:
            raise SaysoError(f"{path} could not be saved: {error.strerror}.") from error
        try:
            yield
        finally:
            with suppress(OSError):  # while it is held, so that whoever waits makes a new one
                lock.unlink()


def unused_path(path: Path) -> Path:
    """`path`, or the first of name-2, name-3 and so on that does not exist."""
    candidate, number = path, 1
    while candidate.exists():
        number += 1
        candidate = path.with_stem(f"{path.stem}-{number}")
    return candidate


def _make_folder(folder: Path) -> None:
    if _in_home(folder):
        make_home()
    folder.mkdir(parents=True, exist_ok=True)


def _in_home(real_path: Path) -> bool:
    return real_path.is_relative_to(os.path.realpath(home_dir()))
