"""Listening with no key: for the wake phrase, for an answer, and for "stop".

Until one of these is heard, sound stays in this thread's memory, for a few seconds at most, and
only the local model hears it.
"""

import logging
import queue
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, Protocol, TypeAlias

import numpy as np

from adapters.speech.activity import FRAME_S, SpeechDetector
from adapters.speech.audio import MAX_SPEECH_S, Chunk
from adapters.speech.listener import Listener
from adapters.speech.microphone import Recording
from adapters.speech.speaker import Speaker
from adapters.speech.wake_phrase import WakePhrase
from app.voice.answer_window import AnswerWindow
from app.voice.own_voice import OwnVoice
from app.voice.pending_utterance import Opening, PendingUtterance
from app.voice.talk_key import End
from core.agent.reflex import says_stop
from core.dispatch.dispatcher import Dispatcher
from core.text.words import split_words

PAUSE_S = 1.0  # ends an utterance
WAIT_S = 5.0  # for the first word, after the phrase or a tap
_BREATH_FRAMES = 6  # end a burst
_PRE_ROLL_FRAMES = 8
_ONSET_FRAMES = 2  # by which the detector is late; more would hold the end of the phrase
_LEAST_TALK_S = 0.09
_ONE_WORD_S = 0.5  # so short a burst may be the "hey", and is joined to one that follows as soon
_BEYOND_PHRASE_S = 0.4
_LONGEST_YES_OR_NO_S = 5.0
_STALE_S = 5.0  # a machine that has fallen so far behind skips what it missed

State: TypeAlias = Literal["off", "deaf", "waiting", "answer"]

_log = logging.getLogger(__name__)


class Host(Protocol):
    """Called on the hands-free thread."""

    @property
    def key_is_down(self) -> bool: ...
    def pause_under_key(self) -> None: ...
    def begin_hands_free(
        self, recording: Recording, began_at: float, opening: Opening, phrase: WakePhrase
    ) -> PendingUtterance | None: ...
    def end_hands_free(self, pending: PendingUtterance, how: End) -> None: ...
    def stop_by_word(self) -> None: ...
    def invite_answer(self) -> None: ...


class _Input(NamedTuple):
    """Sound, and how things stood as it arrived. No chunk: sound was lost."""

    chunk: Chunk | None
    key_is_down: bool
    words_gone_at: float
    last_words: str


@dataclass
class _Burst:
    """Speech without a breath in it."""

    began_at: float
    chunks: list[Chunk]
    over_own_voice: bool
    own_words: str
    answers: bool
    talk_s: float = 0.0


@dataclass
class _Utterance:
    """How one is going, from its start to the pause that ends it."""

    pending: PendingUtterance | None = None  # none for the talk key's
    talk_s: float = 0.0
    length_s: float = 0.0

    def is_over(self, talking: bool, quiet_s: float) -> bool:
        self.length_s += FRAME_S
        self.talk_s += FRAME_S * talking
        if self.talk_s >= _LEAST_TALK_S:
            return quiet_s >= PAUSE_S
        return self.length_s >= WAIT_S and not talking


class HandsFree:
    def __init__(
        self,
        host: Host,
        phrase: WakePhrase,
        listener: Listener,
        speaker: Speaker,
        dispatcher: Dispatcher,
        window: AnswerWindow,
        show: Callable[[State], None],
    ) -> None:
        self._host, self._phrase, self._listener = host, phrase, listener
        self._speaker, self._dispatcher, self._window = speaker, dispatcher, window
        self._show = show
        self._state: State = "deaf"
        self._own = OwnVoice()
        self._detector: SpeechDetector | None = None
        self._pre_roll: deque[Chunk] = deque(maxlen=_PRE_ROLL_FRAMES)
        self._quiet_frames = 0
        self._burst: _Burst | None = None
        self._utterance: _Utterance | None = None
        self._closed = False
        self._inputs: queue.Queue[_Input | None] = queue.Queue()
        self._thread = threading.Thread(target=self._run, name="hands-free", daemon=True)
        self._thread.start()

    @property
    def caught_up(self) -> bool:
        return not self._inputs.unfinished_tasks

    def feed(self, chunk: Chunk | None) -> None:
        """From the microphone's thread. None where sound was lost. Never blocks."""
        speaker = self._speaker
        self._inputs.put(
            _Input(chunk, self._host.key_is_down, speaker.words_gone_at, speaker.last_words)
        )

    def close(self) -> None:
        self._closed = True
        self._inputs.put(None)
        self._thread.join()

    def _run(self) -> None:
        while (given := self._inputs.get()) and not self._closed:
            try:
                self._hear(given)
            except Exception:  # noqa: BLE001 - the thread's top
                if self._state != "deaf":
                    _log.exception("Hands-free listening failed")
                self._lose_track()
            self._inputs.task_done()
        self._lose_track()

    def _hear(self, given: _Input) -> None:
        now = self._dispatcher.clock()
        arrival = given.chunk[0] if given.chunk else now
        self._own.note_speaker(arrival, given.words_gone_at, given.last_words)
        if not (given.chunk and self._listener.local.ready.is_set()) or now - arrival > _STALE_S:
            self._lose_track()
            return
        self._detector = self._detector or SpeechDetector()
        for frame, talking in self._detector.frames(given.chunk):
            onset = talking and self._quiet_frames >= _BREATH_FRAMES
            self._quiet_frames = 0 if talking else self._quiet_frames + 1
            if talking:
                self._own.note_talk(frame[0])
            if given.key_is_down:
                self._under_key(talking and not self._own.is_playing(frame[0]))
            elif self._utterance and self._utterance.pending:
                self._record(self._utterance, self._utterance.pending, frame, talking)
            else:
                self._utterance = None
                self._watch(frame, talking, onset)
            self._pre_roll.append(frame)
        self._set_state("answer" if self._window.is_open else "waiting")

    @property
    def _quiet_s(self) -> float:
        return self._quiet_frames * FRAME_S

    def _set_state(self, state: State) -> None:
        if state != self._state:
            self._state = state
            self._show(state)

    def _lose_track(self) -> None:
        """What has a part missing is not acted on, and what follows is not the first thing said."""
        if self._utterance and self._utterance.pending:
            self._host.end_hands_free(self._utterance.pending, End.ABANDONED)
        self._utterance = self._burst = None
        self._pre_roll.clear()
        self._quiet_frames = 0
        if self._window.is_open:
            self._window.close()
        self._set_state("deaf")

    def _under_key(self, talking: bool) -> None:
        if self._utterance is None or self._utterance.pending:
            self._utterance, self._burst = _Utterance(), None
        if self._utterance.is_over(talking, self._quiet_s):
            self._utterance = None
            self._host.pause_under_key()

    def _record(
        self, utterance: _Utterance, pending: PendingUtterance, frame: Chunk, talking: bool
    ) -> None:
        if pending.end:
            self._utterance = None
            return
        pending.recording.chunks.append(frame)
        pending.over_own_voice |= talking and frame[0] < self._own.clear_at
        yes_or_no = pending.opening == "answer" and pending.utterance.question_id is not None
        if utterance.is_over(talking, self._quiet_s):
            how = End.RELEASED
        elif yes_or_no and utterance.length_s > _LONGEST_YES_OR_NO_S:
            how = End.ABANDONED
        elif utterance.length_s >= MAX_SPEECH_S:
            how = End.TOO_LONG
        else:
            return
        self._utterance = None
        self._host.end_hands_free(pending, how)

    def _watch(self, frame: Chunk, talking: bool, onset: bool) -> None:
        at, own = frame[0], self._own
        if not self._burst and onset:
            playing, words = own.is_playing(at), own.lingering_words(at)
            answers = self._window.is_open and at >= own.clear_at
            self._burst = _Burst(at, list(self._pre_roll), playing, words, answers)
        burst = self._burst
        if not (burst and burst.answers) and self._window.advance(at, own.clear_at, self._quiet_s):
            self._host.invite_answer()
        if not burst:
            return
        burst.chunks.append(frame)
        burst.talk_s += FRAME_S * talking
        paused = self._quiet_frames == _BREATH_FRAMES
        long = at - burst.began_at >= self._phrase.longest_s + _BEYOND_PHRASE_S
        spoken = burst.talk_s >= _LEAST_TALK_S
        due = paused or (long and self._quiet_frames < _BREATH_FRAMES)
        if spoken and due and self._spot(burst, paused):
            self._burst = None
        elif long or self._quiet_s >= _ONE_WORD_S or (paused and burst.talk_s > _ONE_WORD_S):
            self._burst = None
            if spoken and burst.answers and self._window.take():
                self._begin(burst.chunks, burst.began_at, "answer", burst.talk_s)

    def _spot(self, burst: _Burst, paused: bool) -> bool:
        """Whether it was the wake phrase or a Stop, and has been acted on."""
        moving = not self._dispatcher.idle
        if burst.over_own_voice and not moving:
            return False
        samples = np.concatenate([part for _, part in burst.chunks])
        recogniser, phrase = self._listener.local, self._phrase
        text = recogniser.spot(samples, phrase.prompt)
        woken = (
            phrase.opens(text)
            and not phrase.resembles_part_of(burst.own_words)
            and recogniser.bears_out(samples, phrase)
        )
        if self._closed:
            return True
        if woken and not burst.over_own_voice:
            self._window.close()
            self._window.renew()
            if paused and phrase.is_all_of(text) and burst.talk_s <= phrase.longest_s:
                self._begin(burst.chunks[-_ONSET_FRAMES:], burst.chunks[-1][0], "after_phrase", 0)
            else:
                self._begin(burst.chunks, burst.began_at, "with_phrase", burst.talk_s)
            return True
        told_to_stop = says_stop(split_words(text)) and "stop" not in burst.own_words.lower()
        if moving and (woken or told_to_stop):
            self._host.stop_by_word()
            return True
        return False

    def _begin(self, chunks: list[Chunk], at: float, opening: Opening, talk_s: float) -> None:
        if pending := self._host.begin_hands_free(Recording(chunks), at, opening, self._phrase):
            self._utterance = _Utterance(pending, talk_s)
