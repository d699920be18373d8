"""Numbers, lengths, angles, times and coordinates, in digits or in words.

Each reader is given a position and returns the value in SI units with the position after it.
"""

import math
import re
from collections.abc import Mapping
from typing import TypeAlias

from core.text.words import PAUSE, Words

Reading: TypeAlias = tuple[float, int]


def _units(sizes: Mapping[str, float]) -> dict[str, float]:
    return {word: size for words, size in sizes.items() for word in words.split()}


_SMALL = _units(
    {
        word: value
        for value, word in enumerate(
            re.findall(
                r"\w+",
                "zero one two three four five six seven eight nine ten eleven twelve thirteen "
                "fourteen fifteen sixteen seventeen eighteen nineteen",
            )
        )
    }
)
_TENS = _units(
    {"twenty": 20, "thirty": 30, "forty": 40, "fifty": 50}
    | {"sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90}
)
_PARTS = _units({"half halves": 1 / 2, "third thirds": 1 / 3, "quarter quarters": 1 / 4})
_PARTS |= _units({"eighth eighths": 1 / 8, "tenth tenths": 1 / 10})
_METRES = _units(
    {
        "m metre metres meter meters": 1.0,
        "cm cms centimetre centimetres centimeter centimeters": 0.01,
        "mm millimetre millimetres millimeter millimeters": 0.001,
        "km kilometre kilometres kilometer kilometers": 1000.0,
        "inch inches": 0.0254,
        "ft foot feet": 0.3048,
        "yard yards": 0.9144,
    }
)
_RADIANS = _units({"deg degree degrees": math.pi / 180, "rad radian radians": 1.0})
_SECONDS = _units({"s sec secs second seconds": 1.0, "min mins minute minutes": 60.0})
_DIGITS = re.compile(r"-?(\d{1,9}(\.\d+)?|\.\d+)")
_AXIS_AFTER = re.compile(r"(?:(?:on|in|along) (?:the )?)?([xy])\b(?: axis)?")
_FRACTION = re.compile(r"(\d)/([1-9])")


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
    whole = _read_whole(words, at)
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
    if _word(words, at).isdecimal():
        return float(f"0.{words[at]}"), at + 1
    digits = ""
    while group := (0, at + 1) if _word(words, at) == "oh" else _read_below_hundred(words, at):
        digits, at = f"{digits}{group[0]:.0f}", group[1]
    return (float(f"0.{digits}"), at) if digits else None


def _read_measure(words: Words, at: int, units: Mapping[str, float]) -> Reading | None:
    number = read_number(words, at)
    if not number and _word(words, at) not in ("a", "an", "another"):
        return None
    value, end = number or (1.0, at + 1)
    while _word(words, end) in ("of", "a", "an", "more", "whole", "full", "good", "further"):
        end += 1
    if (unit := units.get(_word(words, end))) is None:
        return None
    if words[end + 1 : end + 4] == ("and", "a", "half"):
        return (value + 0.5) * unit, end + 4
    return value * unit, end + 1


def read_length(words: Words, at: int) -> Reading | None:
    """A number with its unit: "10 cm", "half a metre", "a foot and a half"."""
    return _read_measure(words, at, _METRES)


def read_angle(words: Words, at: int) -> Reading | None:
    return _read_measure(words, at, _RADIANS)


def read_duration(words: Words, at: int) -> Reading | None:
    return _read_measure(words, at, _SECONDS)


def read_point(words: Words, at: int) -> tuple[tuple[float, float], int] | None:
    """Such as "0.4, -0.2", "x 1 and y equals minus 2" or "y 30 cm, x 40 cm"."""
    first = _read_coordinate(words, at)
    if not first:
        return None
    first_axis, first_value, at = first
    while _word(words, at) in (PAUSE, "and", "by", "comma"):
        at += 1
    second = _read_coordinate(words, at)
    if not second or (first_axis and first_axis == second[0]):
        return None
    point = (second[1], first_value) if first_axis == "y" else (first_value, second[1])
    return point, second[2]


def _read_coordinate(words: Words, at: int) -> tuple[str, float, int] | None:
    axis = words[at] if _word(words, at) in ("x", "y") else ""
    if axis:
        at += 1
        while _word(words, at) in ("is", "equals", "equal", "to", "of", "at", "coordinate", PAUSE):
            at += 1
    reading = read_length(words, at) or read_number(words, at)
    if reading and not axis and (after := _AXIS_AFTER.match(" ".join(words[reading[1] :][:4]))):
        end = reading[1] + len(after[0].split())
        if after[0] != after[1] or not read_number(words, end):  # not the "y" of "2 y 3"
            return after[1], reading[0], end
    return (axis, *reading) if reading else None
