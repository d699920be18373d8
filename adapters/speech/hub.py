"""Fetches a file from Hugging Face, and tells it nothing else."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

from adapters.speech.audio import SpeechError

Progress: TypeAlias = Callable[[float], None]  # the part of a download that is done, 0 to 1


def download(
    repository: str,
    name: str,
    into: Path,
    progress: Progress | None = None,
    revision: str | None = None,
) -> Path:
    """A SpeechError holds only the cause, as a clause."""
    import httpx2
    from huggingface_hub import constants, hf_hub_download
    from tqdm import tqdm

    # The library read its variables when it was imported. Left alone, it reports what else is
    # installed and running, and hands the transfer to a second client with its own reporting.
    constants.HF_HUB_DISABLE_TELEMETRY = constants.HF_HUB_DISABLE_XET = True

    class Bar(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**{**options, "file": io.StringIO()})

        def display(self, *_: object, **__: object) -> None:
            if progress and self.total:
                progress(self.n / self.total)

    try:
        hf_hub_download(
            repository, name, revision=revision, local_dir=into, token=False, tqdm_class=Bar
        )
    except (OSError, ValueError, RuntimeError, httpx2.HTTPError) as error:
        raise SpeechError(str(error).strip().partition("\n")[0].partition(". ")[0]) from error
    return into / name
