"""One utterance on its way from the talk key, or the wake phrase, to words."""

import threading
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from adapters.speech.activity import Speech, find_speech
from adapters.speech.audio import RATE, Heard
from adapters.speech.microphone import Recording
from adapters.speech.speaker import LATE_ECHO_S, Speaker
from adapters.speech.wake_phrase import WakePhrase
from app.voice.talk_key import End
from core.agent.utterance import Utterance
from core.text.words import PAUSE, split_words

_TAP_S = 1.0
_AT_THE_CUT_S = 0.07
_AFTER_OPENING_S = 0.2

# How a recording begins. An answer has neither key nor phrase, and may be a bystander's talk.
Opening: TypeAlias = Literal["key", "after_phrase", "with_phrase", "answer"]


@dataclass(eq=False)
class PendingUtterance:
    utterance: Utterance  # as the key went down, without words
    recording: Recording
    speaker: Speaker
    end: End | None = None
    opening: Opening = "key"
    phrase: WakePhrase | None = None  # where the recording begins with it
    over_own_voice: bool = False
    overtaken: bool = False  # the key went down again before the words were known
    ended: threading.Event = field(default_factory=threading.Event)

    @property
    def was_a_tap(self) -> bool:
        """Too short to have been meant for words: the person only wanted quiet, or a halt."""
        return len(self.recording.samples()) < _TAP_S * RATE

    def finish(self, how: End) -> None:
        self.end = how
        self.ended.set()

    def speech(self) -> Speech | None:
        """Whatever was recorded while the app's own voice could be heard is left out."""
        return find_speech(self.recording.samples(since=self.speaker.words_gone_at))

    def in_doubt(self, speech: Speech, heard: Heard) -> bool:
        whole = self.end == End.RELEASED and not (self.overtaken or self.recording.has_gaps)
        clipped = self.recording.began_late and speech.start_s < _AFTER_OPENING_S
        # Behind the phrase, an approval has not had the recogniser's second hearing.
        unchecked = self.phrase is not None
        own = self.over_own_voice or self._may_be_own_voice(speech, heard.text)
        return heard.doubtful or not whole or clipped or unchecked or own

    def _may_be_own_voice(self, speech: Speech, text: str) -> bool:
        """Speech that runs across the cut is the app's tail, or has lost its beginning."""
        left_before_s = max(0.0, self.recording.began_at - self.speaker.words_gone_at)
        # One shared word is enough: "say go ahead" may come back as "okay, go ahead".
        echoes = (set(split_words(text)) - {PAUSE}) & set(split_words(self.speaker.last_words))
        return left_before_s + speech.start_s < (LATE_ECHO_S if echoes else _AT_THE_CUT_S)
