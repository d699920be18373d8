"""Coordinates are for the screen. Aloud they are kept only where the person gave them or asked."""

import re

_NUMBER = r"\d+(?:\.\d+)?"
_POINT = re.compile(
    r"(?:\b[Tt]he point |(?P<preposition>\b(?:at|to|from|reach) )|(?P<aside>(?<=\w) ))?"
    rf"\((?P<x>-?{_NUMBER}), (?P<y>-?{_NUMBER})(?:, -?{_NUMBER})?\)"
)
_AFTER_A_PLACE = re.compile(rf", at x -?{_NUMBER}, y -?{_NUMBER}")
_ASKS_FOR_THEM = re.compile(r"\b(coord\w*|positions?|pose|x|exactly)\b", re.IGNORECASE)


def without_coordinates(reply: str, command: str) -> str:
    if _ASKS_FOR_THEM.search(command):
        return reply
    given = {float(number) for number in re.findall(_NUMBER, command)}

    def in_words(point: re.Match[str]) -> str:
        if {abs(float(point[axis])) for axis in "xy"} <= given:
            return point[0]
        # After other words, such as "at the left", they only add precision.
        return "" if point["aside"] else f"{point['preposition'] or ''}that spot"

    return _POINT.sub(in_words, _AFTER_A_PLACE.sub("", reply))
