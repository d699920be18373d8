"""What is said aloud, and when. Nothing is said while the person is being listened to."""

import math
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from adapters.settings import Settings
from adapters.speech import cues
from adapters.speech.audio import Sound
from adapters.speech.narrator import Narrator
from adapters.speech.speaker import Speaker
from app.state_words import WAITING_FOR_THE_WAY, way_is_blocked
from app.voice.spoken_points import without_coordinates
from core.dispatch.dispatcher import Dispatcher
from core.dispatch.question import Question
from core.dispatch.results import Snapshot
from core.tabletop.wording import sentence
from core.text.approval import HOW_TO_APPROVE

_BLOCKED_AGAIN_S = 30.0  # people who keep crossing the way are not remarked on each time
# The longest that the countdown waits for speech: well over what the slowest rate takes.
_HOLD_S, _HOLD_S_A_CHARACTER = 10.0, 0.25


def spoken_question(question: Question, whole: bool = False) -> str:
    """What is asked. How to approve follows it as a sentence of its own."""
    prompt = question.prompt
    asker = ["Another assistant asks."] if question.outside else []
    if whole:
        untold = (r.text for r in question.verdict.reasons if r.text not in prompt.text)
        return " ".join([*asker, prompt.text, *map(sentence, untold)])
    real = [f"{part.robot_label}." for part in (prompt, prompt.then) if part and part.real]
    return " ".join([*asker, *real, prompt.line])


class Announcer:
    """Safe from any thread; never blocks."""

    def __init__(self, dispatcher: Dispatcher, speaker: Speaker, narrator: Narrator) -> None:
        self.command = ""  # the person's latest, in their own words
        self._dispatcher = dispatcher
        self._speaker = speaker
        self._narrator = narrator
        self._lock = threading.RLock()
        self._seen = dispatcher.snapshot
        self._stops = dispatcher.stops
        self._outside = False  # the last question was another program's, so no agent reports
        self._last_reply = ""
        self._told_blocked_at = -math.inf
        self._listening = False
        self._postponed: list[str] = []
        self._question_postponed = False
        dispatcher.subscribe(self._changed)

    def say(self, text: str) -> None:
        text = without_coordinates(text, self.command)
        with self._lock:
            self._last_reply = text or self._last_reply
            self._speak(text)

    def repeat(self, whole: bool = False) -> None:
        with self._lock:
            self.hush()
            if question := self._seen.question:
                self._ask(question, whole)
            else:
                self._speak(self._last_reply)

    def hush(self) -> None:
        with self._lock:
            self._postponed.clear()
            self._speaker.hush()

    def start_listening(self) -> None:
        with self._lock:
            self._listening = True
            self.hush()
            self._cue(cues.LISTENING)

    def stop_listening(self, remark: str) -> None:
        """Say the remark, if there is one, and what came up meanwhile."""
        with self._lock:
            self._listening = False
            postponed, self._postponed = self._postponed, []
            for text in (remark, *postponed):
                self._speak(text)
            if self._question_postponed and self._seen.question:
                self._ask(self._seen.question)

    def apply(self, settings: Settings) -> None:
        self._narrator.settings = settings
        if settings.muted:
            self.hush()

    def close(self) -> None:
        self._dispatcher.unsubscribe(self._changed)
        self.hush()

    def _changed(self, now: Snapshot) -> None:
        with self._lock:
            before, self._seen = self._seen, now
            if before.question and not now.question:
                self._speaker.hush()
            if now.question and not (before.question and before.question.id == now.question.id):
                self._outside = now.question.outside
                self._ask(now.question)
            if now.refusal and now.refusal is not before.refusal:
                self._refused(now.refusal.text, now)
            if now.notice and now.notice is not before.notice:
                self.say(now.notice.text)
            if way_is_blocked(now) and not way_is_blocked(before):
                self._blocked()
            ending = now.ending if now.ending is not before.ending else None
            if ending and ending.outcome != "stopped" and self._outside:
                self.say(ending.text)

    def _blocked(self) -> None:
        if (now := self._dispatcher.clock()) - self._told_blocked_at >= _BLOCKED_AGAIN_S:
            self._told_blocked_at = now
            self.say(WAITING_FOR_THE_WAY)

    def _refused(self, text: str, now: Snapshot) -> None:
        by_stop = self._stops != self._dispatcher.stops
        self._stops = self._dispatcher.stops
        if by_stop:
            self.hush()
        ended_motion = now.ending is not None and now.ending.text == text
        self._cue(cues.STOPPED if by_stop or ended_motion else cues.REFUSED)
        if ended_motion and self._outside and not by_stop:
            self.say(now.worded(text))

    def _ask(self, question: Question, whole: bool = False) -> None:
        self._question_postponed = self._listening
        if not (self._listening or self._narrator.settings.muted):
            self._cue(cues.ASKING)
            text = spoken_question(question, whole)
            # Apart, so that an answer which cuts the question short is not taken for its echo.
            self._narrator.say(text, HOW_TO_APPROVE, during=self._countdown_held(question, text))

    @contextmanager
    def _countdown_held(self, question: Question, text: str) -> Iterator[None]:
        """On the narrator's thread: the dispatcher's lock is never taken under this one's."""
        self._dispatcher.hold_countdown(question.id, _HOLD_S + _HOLD_S_A_CHARACTER * len(text))
        try:
            yield
        finally:
            self._dispatcher.hold_countdown(question.id, 0.0)

    def _speak(self, text: str) -> None:
        if self._listening:
            self._postponed.append(text)
        elif not self._narrator.settings.muted:
            self._narrator.say(text)

    def _cue(self, sound: Sound) -> None:
        if not self._narrator.settings.muted:
            self._speaker.play(sound)
