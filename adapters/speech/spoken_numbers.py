"""Numbers as the words that they are read as."""

import re

_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen"),
    *("eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SCALES = ((1_000_000, "million"), (1000, "thousand"), (100, "hundred"))
_MAX_DIGITS = 9
_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth"}
_ORDINALS |= {"eight": "eighth", "nine": "ninth", "twelve": "twelfth"}
_NUMBER = re.compile(
    r"(?P<minus>(?<!\w)[-−])?(?P<whole>\d{1,3}(,\d{3})+(?!\d)|\d+)"
    r"(\.(?P<decimals>\d+)|(?P<ordinal>st|nd|rd|th)\b)?"
)
_TIME = re.compile(r"\b(\d?\d):(\d\d)\b")


def numbers_in_words(text: str) -> str:
    return " ".join(_NUMBER.sub(_number, _TIME.sub(_time, text)).split())


def _time(match: re.Match[str]) -> str:
    hour, minute = map(int, match.groups())
    return f"{hour} {'oh ' * (minute < 10)}{minute}" if minute else f"{hour} o'clock"


def _number(match: re.Match[str]) -> str:
    whole = match["whole"].replace(",", "")
    is_a_code = len(whole) > _MAX_DIGITS or whole.startswith("0")
    words = _digits(whole) if is_a_code else _cardinal(int(whole))
    if match["decimals"]:
        words += ["point", *_digits(match["decimals"])]
    if match["ordinal"]:
        words[-1] = _ORDINALS.get(words[-1]) or f"{re.sub('y$', 'ie', words[-1])}th"
    return f" {'minus ' * bool(match['minus'])}{' '.join(words)} "


def _digits(digits: str) -> list[str]:
    return [_SMALL[int(digit)] for digit in digits]


def _cardinal(number: int) -> list[str]:
    for size, name in _SCALES:
        if number >= size:
            count, rest = divmod(number, size)
            return [*_cardinal(count), name, *(_cardinal(rest) if rest else [])]
    if number < len(_SMALL):
        return [_SMALL[number]]
    tens, rest = divmod(number, 10)
    return [_TENS[tens - 2], *(_cardinal(rest) if rest else [])]
