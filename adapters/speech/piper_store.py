"""Finds the natural voice in the installer's bundle or in the cache, and fetches it when asked."""

import hashlib
import shutil
import sys
from pathlib import Path

from adapters.paths import cache_dir
from adapters.speech.audio import SpeechError
from adapters.speech.hub import Progress, download

VOICE_MB = 64
FOLDER = "voices-v1/en_US-ljspeech-medium"
MODEL, CONFIG = "en_US-ljspeech-medium.onnx", "en_US-ljspeech-medium.onnx.json"
_REPOSITORY, _PATH = "rhasspy/piper-voices", "en/en_US/ljspeech/medium"
_SHA256 = {
    CONFIG: "141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
    MODEL: "6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
}


def voice_folder() -> Path | None:
    """None until it has been fetched."""
    roots = filter(None, (getattr(sys, "_MEIPASS", None), cache_dir()))
    return next((folder for root in roots if (folder := Path(root, FOLDER)).is_dir()), None)


def fetch_voice(progress: Progress | None = None) -> Path:
    """Unless it is there. It appears whole or not at all."""
    from filelock import FileLock

    target = cache_dir() / FOLDER
    work = target.with_name(f"{target.name}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(f"{target.name}.lock")):
            if found := voice_folder():
                return found
            for name, digest in _SHA256.items():
                shown = progress if name == MODEL else None
                file = download(_REPOSITORY, f"{_PATH}/{name}", work, shown)
                if hashlib.sha256(file.read_bytes()).hexdigest() != digest:
                    shutil.rmtree(work)
                    raise SpeechError(f"{name} is not the file that Sayso was made for")
            (work / _PATH).rename(target)
            shutil.rmtree(work)
    except (OSError, SpeechError) as error:
        raise SpeechError(f"The natural voice could not be fetched ({error}).") from error
    return target
