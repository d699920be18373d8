"""Text as a row of plain words, and the phrases found in such rows."""

import re
from collections.abc import Iterable
from typing import TypeAlias

from core.names import folded

Words: TypeAlias = tuple[str, ...]

PAUSE = ","  # stands for any punctuation between words

_REWRITES = [
    (re.compile(pattern), replacement)
    for pattern, replacement in [
        (r"[’‘`]", "'"),
        (r"−", "-"),
        (r"⁄", "/"),
        (r"°", " degrees "),
        (r"%", " percent "),
        (r"&", " and "),
        (r"->|→", " then "),
        (r"\b(can'?t|cannot)\b", "can not"),
        (r"\bwon'?t\b", "will not"),
        (
            r"\b(do|does|did|is|are|was|were|has|have|had|[cw]ould|should|must|need)n'?t\b",
            r"\1 not",
        ),
        (r"\blet'?s\b", "let us"),
        (r"\b(what|where|how|who|that|there|here)'?s\b", r"\1 is"),
        (r"\b(it|he|she|why|when|every(?:thing|one)|some(?:thing|one|body))'s\b", r"\1 is"),
        (
            r"'s (?=(ready|busy|empty|low|dead|flat|here|done|asleep|not|been|got|in|at|on|too|a"
            r"|the|wet|slippery|dirty|open|closed|shut|locked|blocked|full|clear|free|dark"
            r"|broken|still|very|really|quite)\b)",
            " is ",
        ),
        (r"'s (?=\w+ing( (at|in|for|to|so|soon)\b|[,.!]))", " is "),
        (r"\bi'?m\b", "i am"),
        (r"'re\b|(?<=\byou)re\b", " are"),
        (r"'ve\b", " have"),
        (r"'ll\b", " will"),
        (r"\b(where|why|how|what)'d\b", r"\1 did"),
        (r"'d\b", " would"),
        (r"'", ""),
        (r"\bwanna\b", "want to"),
        (r"\bgonna\b", "going to"),
        (r"\bgotta\b", "have to"),
        (r"\bgoto\b", "go to"),
        (r"\s-+\s|--+", " , "),
    ]
]
_TOKEN = re.compile(
    r"(?:(?<!\w)-)?(?:\d+/\d+|\d+\.\d+|(?<![\w.])\.\d+|\d+)|[^\W\d_]+|[,.;:!?…—–\n]"
)


def split_words(text: str) -> Words:
    """Lower case, without accents or contractions. Digits stand apart: "10cm" is two words."""
    plain = folded(text)
    for pattern, replacement in _REWRITES:
        plain = pattern.sub(replacement, plain)
    return trimmed(token if token[-1].isalnum() else PAUSE for token in _TOKEN.findall(plain))


def trimmed(words: Iterable[str]) -> Words:
    """Without pauses at either end or side by side."""
    kept: list[str] = []
    for word in words:
        if word != PAUSE or (kept and kept[-1] != PAUSE):
            kept.append(word)
    return tuple(kept[:-1] if kept[-1:] == [PAUSE] else kept)


def spoken(words: Iterable[str]) -> str:
    """The words as one line without pauses, for patterns and for quoting back."""
    return " ".join(word for word in words if word != PAUSE)


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


class Phrases:
    """A set of phrases, written with bars between them."""

    def __init__(self, text: str) -> None:
        self._phrases = {tuple(phrase.split()) for phrase in text.split("|")}
        self._longest = max(map(len, self._phrases))

    def length_at(self, words: Words, start: int) -> int:
        """The number of words in the longest phrase that begins there, or 0."""
        sizes = range(min(self._longest, len(words) - start), 0, -1)
        return next((n for n in sizes if words[start : start + n] in self._phrases), 0)

    def found_in(self, words: Words) -> bool:
        return any(self.length_at(words, start) for start in range(len(words)))

    def split(self, words: Words) -> list[Words]:
        """The stretches before, between and after the phrases. Some may be empty."""
        parts: list[list[str]] = [[]]
        at = 0
        while at < len(words):
            if length := self.length_at(words, at):
                parts.append([])
            else:
                parts[-1].append(words[at])
            at += length or 1
        return [tuple(part) for part in parts]

    def removed_from(self, words: Words) -> Words:
        return trimmed(word for part in self.split(words) for word in part)
