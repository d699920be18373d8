"""The speech thread: from a recording to words, ahead of time where it can."""

import logging
import queue
import sys
import threading
from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QThread

from adapters.speech.activity import MARGIN_S, Speech
from adapters.speech.audio import MAX_SPEECH_S, Heard, SpeechError
from adapters.speech.listener import Listener
from app.voice.pending_utterance import PendingUtterance
from app.voice.talk_key import End

_LOOK_AHEAD_EVERY_S = 0.1
_STILL_TALKING_S = 1.0
_WAIT_FOR_MODEL_S = 15.0
_DENIED = "The microphone is silent. Allow Sayso under Privacy & Security, Microphone."

_log = logging.getLogger(__name__)


class SpeechThread(QThread):
    """Calls `done` on this thread, for each utterance in order, with words or a problem."""

    def __init__(
        self,
        listener: Listener,
        hotwords: Callable[[], Sequence[str]],
        done: Callable[[PendingUtterance, Heard, str], None],
    ) -> None:
        super().__init__()
        self.listener = listener
        self._hotwords = hotwords
        self._done = done
        self._pending: queue.SimpleQueue[PendingUtterance | None] = queue.SimpleQueue()
        self._closed = threading.Event()
        self._ahead: tuple[Speech, Heard] | None = None

    def follow(self, pending: PendingUtterance) -> None:
        """Call as the utterance begins. It is worked on until its `ended` is set."""
        self._pending.put(pending)

    def close(self) -> None:
        self._closed.set()
        self._pending.put(None)
        self.wait()

    def run(self) -> None:
        while self._next():
            pass

    def _next(self) -> bool:
        """A method of its own, so that no recording outlives its turn."""
        pending = self._pending.get()
        if pending is None:
            return False
        heard, problem = Heard(), ""
        try:
            while not pending.ended.wait(_LOOK_AHEAD_EVERY_S) and not self._closed.is_set():
                self._look_ahead(pending)
            if not (self._closed.is_set() or pending.end == End.ABANDONED):
                heard = self._hear(pending)
        except SpeechError as error:
            problem = str(error)
        except Exception as error:  # noqa: BLE001 - the thread's top
            _log.exception("Speech recognition failed")
            problem = f"Speech recognition failed: {error}"
        self._ahead = None
        if not self._closed.is_set():
            self._done(pending, heard, problem)
        return True

    def _look_ahead(self, pending: PendingUtterance) -> None:
        """Use a pause to transcribe what there is. If nothing follows, the words are ready."""
        if self._goes_out(pending) or not self.listener.local.ready.is_set():
            return
        speech = pending.speech()
        if speech and speech.pause_after_s >= MARGIN_S:
            self._locally(speech, self._expected(pending))

    def _goes_out(self, pending: PendingUtterance) -> bool:
        """No service gets what came with neither the key nor the wake phrase."""
        return self.listener.remote and pending.opening != "answer"

    def _expected(self, pending: PendingUtterance) -> Sequence[str]:
        return (pending.phrase.text, *self._hotwords()) if pending.phrase else self._hotwords()

    def _hear(self, pending: PendingUtterance) -> Heard:
        speech = pending.speech()
        if speech is None:
            if sys.platform == "darwin" and not (
                pending.was_a_tap or pending.recording.samples().any()
            ):
                raise SpeechError(_DENIED)  # macOS gives silence, and no error
            return Heard()
        if pending.end == End.TOO_LONG and speech.pause_after_s < _STILL_TALKING_S:
            raise SpeechError(f"A command may last at most {MAX_SPEECH_S:g} s.")
        expected = self._expected(pending)
        heard = self.listener.ask_service(speech, expected) if self._goes_out(pending) else None
        heard = heard or self._locally(speech, expected)
        text = pending.phrase.removed_from(heard.text) if pending.phrase else heard.text
        return Heard(text, pending.in_doubt(speech, heard))

    def _locally(self, speech: Speech, expected: Sequence[str]) -> Heard:
        if not (self._ahead and np.array_equal(self._ahead[0].samples, speech.samples)):
            self._await_model()
            self._ahead = speech, self.listener.local.recognise(speech, expected)
        return self._ahead[1]

    def _await_model(self) -> None:
        for _ in range(int(_WAIT_FOR_MODEL_S / _LOOK_AHEAD_EVERY_S)):
            local = self.listener.local
            if local.ready.wait(_LOOK_AHEAD_EVERY_S):
                return
            if self._closed.is_set() or not local.loading:
                break
        raise SpeechError("That was not heard: the speech model is not ready.")
