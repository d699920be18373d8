"""When the microphone may be hearing Sayso itself, however late a loudspeaker plays it."""

import math

from adapters.speech.speaker import LATE_ECHO_S
from core.text.approval import is_spoken_approval

MAX_LAG_S = 3.0
_LAG_MARGIN_S = 0.3
_KEPT_SENTENCES = 8


class OwnVoice:
    """The lag is the time from the start of Sayso's speech to the first speech that is heard."""

    def __init__(self) -> None:
        self._gone_at = self._began_at = -math.inf
        self._lag_s: float | None = None
        self._words: list[str] = []
        self._approves = False

    @property
    def clear_at(self) -> float:
        """Speech that begins from then on is somebody else's. Infinite while Sayso speaks."""
        lag_s = MAX_LAG_S if self._approves else self._lag_s or 0.0
        return self._gone_at + max(LATE_ECHO_S, lag_s + _LAG_MARGIN_S)

    def is_playing(self, at: float) -> bool:
        return at < self._gone_at

    def lingering_words(self, at: float) -> str:
        """All that the slowest loudspeaker could still be saying."""
        return " ".join(self._words) if at < self._gone_at + MAX_LAG_S else ""

    def note_speaker(self, at: float, words_gone_at: float, last_words: str) -> None:
        if words_gone_at != self._gone_at and at > self._gone_at + MAX_LAG_S:
            self._began_at, self._lag_s, self._words = at, None, []
        self._gone_at = words_gone_at
        if last_words not in self._words[-1:]:
            self._words = [*self._words[-_KEPT_SENTENCES:], last_words]
            # No other words would mark the echo of these as Sayso's.
            self._approves = is_spoken_approval(last_words.replace("?", ""))

    def note_talk(self, at: float) -> None:
        if self._lag_s is None and at < min(self.clear_at, self._began_at + MAX_LAG_S):
            self._lag_s = max(0.0, at - self._began_at)
