"""Finding the wake phrase in what was heard."""

import re

from rapidfuzz.distance import Indel

from adapters.speech.audio import SpeechError
from core.text.approval import is_spoken_approval, may_object
from core.text.words import split_words, spoken

_WORDS = range(2, 5)
_LETTERS = range(6, 25)
_ALIKE = 0.55  # for a phrase that was heard already, and is spelt "please asso" this time
_ALIKE_BEFORE_A_PAUSE = 0.39
_CONFUSABLE = 0.75  # not the "say go" of every question
_SECONDS_A_LETTER = 0.16  # of slow speech


class WakePhrase:
    def __init__(self, text: str) -> None:
        """Raises SpeechError for a phrase that talk would often hold, or that means something."""
        self.text = text.strip().rstrip(".,!?")
        words = _words(text)
        self._letters, self._count = "".join(words), len(words)
        if len(words) not in _WORDS or len(self._letters) not in _LETTERS:
            raise SpeechError("a wake phrase needs two to four words, of 6 to 24 letters in all")
        if is_spoken_approval(self.text) or may_object(text):
            raise SpeechError("a wake phrase cannot be an answer or hold a word such as 'stop'")
        self.longest_s = _SECONDS_A_LETTER * len(self._letters)
        # Given the phrase alone, Whisper takes it as said already and writes only what follows.
        self.prompt = f"Stop. {self.text}, come here."

    def opens(self, text: str) -> bool:
        """Letter for letter, after one word at most: "they say so" is one letter away."""
        words = _words(text)
        return any(
            "".join(words[start:end]) == self._letters
            for start in (0, 1)
            for end in range(len(words) + 1)
        )

    def is_all_of(self, text: str) -> bool:
        """Whisper repeats itself in a short window, and may be cut off as it does."""
        letters = "".join(_words(text))
        return (self._letters * len(letters)).startswith(letters) and self.opens(text)

    def resembles_part_of(self, text: str) -> bool:
        words = _words(text)
        return any(
            self._likeness(words[start : start + count]) >= _CONFUSABLE
            for start in range(len(words))
            for count in range(1, self._count + 2)
        )

    def removed_from(self, text: str) -> str:
        """The text is known to begin with it, but may spell it otherwise or leave it out."""
        ends = [word.end() for word in re.finditer(r"[\w']+\W*", text)][: self._count + 3]
        openings = [text[:end] for end in ends if not may_object(text[:end])]

        def merit(opening: str) -> float:
            likeness = self._likeness(_words(opening))
            set_apart = opening != text and opening.rstrip().endswith((",", "."))
            return max(likeness, _ALIKE * (set_apart and likeness >= _ALIKE_BEFORE_A_PAUSE))

        best = max(reversed(openings), key=merit, default="")
        return text[len(best) :] if merit(best) >= _ALIKE else text

    def _likeness(self, words: list[str]) -> float:
        return Indel.normalized_similarity(self._letters, "".join(words))


def _words(text: str) -> list[str]:
    return spoken(split_words(text)).split()
