"""The system's own voices, through pyttsx3.

Each sentence is rendered by a fresh process. pyttsx3 can hang, wants the main thread on macOS
and is not dependable twice in a row; in a process of its own none of that can delay Stop.
"""

import multiprocessing
import tempfile
from pathlib import Path
from typing import Any

import soundfile

from adapters.speech.audio import Sound, SpeechError
from adapters.speech.system_voice_process import serve_once

_PATIENCE_S = 20.0


class _Renderer:
    def __init__(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=serve_once, args=(theirs,), daemon=True)
        self._process.start()
        theirs.close()

    def answer(self) -> Any:
        if not self.pipe.poll(_PATIENCE_S):
            raise SpeechError("the system's voice does not answer")
        answer = self.pipe.recv()
        if isinstance(answer, str):
            raise SpeechError(answer)
        return answer

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


class SystemVoice:
    """For one thread. It keeps the next process waiting, so that a sentence starts promptly."""

    def __init__(self) -> None:
        self._next: _Renderer | None = None

    def prepare(self) -> None:
        self._next = self._next or _Renderer()

    def render(self, text: str, voice: str = "", rate: float = 1.0) -> Sound:
        """An unknown `voice` means the default one. `rate` is a multiple of the usual pace."""
        renderer, self._next = self._next or _Renderer(), None
        try:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                path = Path(folder, "speech.wav")  # macOS writes AIFF whatever the name
                renderer.answer()
                renderer.pipe.send((text, voice, rate, str(path)))
                renderer.answer()
                samples, sample_rate = soundfile.read(path, dtype="float32", always_2d=True)
        except (OSError, EOFError, soundfile.LibsndfileError) as error:
            raise SpeechError("the system's voice gave no sound") from error
        finally:
            renderer.close()
        return Sound(samples.mean(axis=1), sample_rate)

    def close(self) -> None:
        if self._next:
            self._next.close()
            self._next = None


def system_voices() -> dict[str, str]:
    """Names by id. Slow; raises SpeechError."""
    renderer = _Renderer()
    try:
        return dict(renderer.answer())
    except (OSError, EOFError) as error:
        raise SpeechError("the system's voices cannot be listed") from error
    finally:
        renderer.close()
