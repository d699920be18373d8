"""Finds a speech model: in a folder, in the installer's bundle or in the cache; else fetches it."""

import hashlib
import shutil
import sys
from collections.abc import Callable
from pathlib import Path

from adapters.paths import cache_dir
from adapters.speech.audio import SpeechError
from adapters.speech.hub import Progress, download

DEFAULT_MODEL = "openai/whisper-base"
# The thresholds for an approval were measured on these very weights.
DEFAULT_REVISION = "e37978b90ca9030d5170a5c07aadb050351a65bb"
_DEFAULT_MODEL_MB = 290
_WEIGHTS = "model.safetensors"
_SOURCE_FILES = (
    "config.json",
    "generation_config.json",
    "preprocessor_config.json",
    "tokenizer.json",
    _WEIGHTS,
)
_MODELS = "speech-models-v1"


class NotFetchedError(SpeechError):
    """The model would have to be downloaded, and nobody has asked for that."""

    def __init__(self, model: str) -> None:
        size = f" ({_DEFAULT_MODEL_MB} MB)" if model == DEFAULT_MODEL else ""
        super().__init__(f"To hear you, Sayso needs {model}{size} from Hugging Face.")


def model_folder(model: str = "", progress: Progress | None = None, fetch: bool = True) -> Path:
    """A converted model. `model` is a folder, converted or not, or a name on Hugging Face.

    A bundle carries its models as `speech-models-v1/OWNER--NAME`, as the cache does.
    """
    model = model.strip() or DEFAULT_MODEL
    folder = Path(model).expanduser()
    if folder.is_dir():
        if (folder / "model.bin").is_file():
            return _holding(folder, "config.json", "tokenizer.json")
        weights = _holding(folder, *_SOURCE_FILES).resolve() / _WEIGHTS
        identity = hashlib.sha256(bytes(weights) + b"%d" % weights.stat().st_mtime_ns)
        return _converted(f"folder-{identity.hexdigest()[:16]}", lambda _: folder)
    if folder.is_absolute() or len(folder.parts) != 2 or model.startswith("."):
        raise SpeechError(
            f"The speech model '{model}' is neither a folder nor a name such as {DEFAULT_MODEL}."
        )
    name = "--".join(folder.parts)
    if (bundle := getattr(sys, "_MEIPASS", None)) and Path(bundle, _MODELS, name).is_dir():
        return Path(bundle, _MODELS, name)
    if not (fetch or _cached(name).is_dir()):
        raise NotFetchedError(model)
    return _converted(name, lambda into: _download(model, into, progress))


def _holding(folder: Path, *names: str) -> Path:
    if missing := [name for name in names if not (folder / name).is_file()]:
        raise SpeechError(f"{folder} is not a Whisper model: it lacks {', '.join(missing)}.")
    return folder


def _cached(name: str) -> Path:
    return cache_dir() / _MODELS / name


def _converted(name: str, get_source: Callable[[Path], Path]) -> Path:
    """The cached model, made first if need be. It appears whole or not at all."""
    target = _cached(name)
    if target.is_dir():
        return target
    from filelock import FileLock
    from safetensors import SafetensorError

    from adapters.speech.whisper_convert import convert

    work = target.with_name(f"{name}.partial")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(f"{name}.lock")):
            if not target.is_dir():
                source = get_source(work / "source")
                (work / "converted").mkdir(parents=True, exist_ok=True)
                convert(source, work / "converted")
                (work / "converted").rename(target)
                shutil.rmtree(work)
    except OSError as error:
        raise SpeechError(f"The speech model cannot be saved in {target}: {error}") from error
    except (SafetensorError, KeyError, ValueError) as error:
        shutil.rmtree(work, ignore_errors=True)
        raise SpeechError(f"The speech model's files are not Whisper's: {error}") from error
    return target


def _download(model: str, into: Path, progress: Progress | None) -> Path:
    revision = DEFAULT_REVISION if model == DEFAULT_MODEL else None
    try:
        for name in _SOURCE_FILES:
            download(model, name, into, progress if name == _WEIGHTS else None, revision)
    except SpeechError as error:
        raise SpeechError(
            f"The speech model {model} could not be fetched ({error}). "
            "Connect to the internet once, or choose a model folder in the settings."
        ) from error
    return into
