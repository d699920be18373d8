"""Numbers, in digits or in words. Each function returns the value and the position after it."""

import math
import re
from typing import TypeAlias

from core.text.words import Words

Reading: TypeAlias = tuple[float, int]

_SMALL = {
    word: value
    for value, word in enumerate(
        re.findall(
            r"\w+",
            "zero one two three four five six seven eight nine ten eleven twelve thirteen "
            "fourteen fifteen sixteen seventeen eighteen nineteen",
        )
    )
} | {"nought": 0}
_TENS = {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
_TENS |= {"sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
_PARTS = {"half": 1 / 2, "third": 1 / 3, "quarter": 1 / 4, "fifth": 1 / 5, "tenth": 1 / 10}
_PARTS |= {f"{word}s": share for word, share in _PARTS.items()}
_DIGITS = re.compile(r"-?([0-9]{1,9}(\.[0-9]+)?|\.[0-9]+)")
_FRACTION = re.compile(r"([0-9])/([1-9])")


def _word(words: Words, at: int) -> str:
    return words[at] if at < len(words) else ""


def read_number(words: Words, at: int) -> Reading | None:
    """Such as "-2.5", "minus two point five", "one and a half" or "three quarters"."""
    if _word(words, at) in ("minus", "negative"):
        size = _read_size(words, at + 1)
        return (-size[0], size[1]) if size else None
    return _read_size(words, at)


def _read_size(words: Words, at: int) -> Reading | None:
    if part := _read_part(words, at):
        return part
    if words[at : at + 2] == ("a", "couple"):
        return 2.0, at + 2
    whole = (0.0, at + 1) if words[at : at + 2] == ("oh", "point") else _read_whole(words, at)
    value, end = whole or (0.0, at)
    if _word(words, end) == "point" and (decimals := _read_decimals(words, end + 1)):
        return value + math.copysign(decimals[0], value), decimals[1]
    if whole and _word(words, end) == "and" and (part := _read_part(words, end + 1)):
        return value + part[0], part[1]
    return whole


def _read_part(words: Words, at: int) -> Reading | None:
    word, following = _word(words, at), _word(words, at + 1)
    if fraction := _FRACTION.fullmatch(word):
        return int(fraction[1]) / int(fraction[2]), at + 1
    if following in _PARTS and word in ("a", "an", "one", "two", "three"):
        return _SMALL.get(word, 1) * _PARTS[following], at + 2
    return (_PARTS[word], at + 1) if word in ("half", "quarter") else None


def _read_whole(words: Words, at: int) -> Reading | None:
    word = _word(words, at)
    if _DIGITS.fullmatch(word):
        return float(word), at + 1
    if _word(words, at + 1) == "hundred" and (word == "a" or word in _SMALL):
        hundreds, end = 100.0 * _SMALL.get(word, 1), at + 2
        rest = _read_below_hundred(words, end + (_word(words, end) == "and"))
        return (hundreds + rest[0], rest[1]) if rest else (hundreds, end)
    return _read_below_hundred(words, at)


def _read_below_hundred(words: Words, at: int) -> Reading | None:
    word = _word(words, at)
    if word in _TENS:
        ones = _SMALL.get(_word(words, at + 1), 0)
        return (float(_TENS[word] + ones), at + 2) if 0 < ones < 10 else (_TENS[word], at + 1)
    return (float(_SMALL[word]), at + 1) if word in _SMALL else None


def _read_decimals(words: Words, at: int) -> Reading | None:
    if re.fullmatch("[0-9]+", _word(words, at)):
        return float(f"0.{words[at]}"), at + 1
    digits = ""
    while group := (0, at + 1) if _word(words, at) == "oh" else _read_below_hundred(words, at):
        digits, at = f"{digits}{group[0]:.0f}", group[1]
    return (float(f"0.{digits}"), at) if digits else None
