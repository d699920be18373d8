"""Sentences that work the window and not a robot.

They reach only what is listed here, so none can change a zone, a limit, a pose or a robot's mode.
"""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class WindowCommand:
    name: str
    subject: str = ""  # the view, dock or site that was named


_VIEW = r"(the )?(?P<subject>map|arm|table)( view)?"
_DOCK = r"(?P<subject>map|arm( view)?|(safety )?log|task( list)?|checklist)"
_TEXT = r"(the )?(text|font|letters|writing)( size)?"
_SOUND = r"(the |your )?(sound|voice|speech)"
_SITE = r"(?P<subject>\w+( \w+){0,5})"
# Where a place could have the name, the verb is not one that sends a robot: no "go to the map".
_SENTENCES = [
    (name, re.compile(pattern))
    for name, patterns in {
        "zoom_in": (rf"zoom in( more| again)?( on {_VIEW})?", rf"zoom {_VIEW} in"),
        "zoom_out": (rf"zoom out( more| again)?( (on|of) {_VIEW})?", rf"zoom {_VIEW} out"),
        "zoom_fit": (
            rf"(zoom to fit|reset the (zoom|view))( on {_VIEW})?",
            r"(show (me )?the whole|fit the) (?P<subject>map)",
        ),
        "show": (
            rf"(show( me)?|switch to|bring up) (the )?{_DOCK}( tab| panel)?",
            r"open the (?P<subject>map|(safety )?log|task list|checklist)",
        ),
        "larger_text": (rf"(larger|bigger|increase) {_TEXT}|(make )?{_TEXT} (larger|bigger)",),
        "smaller_text": (rf"(smaller|decrease|reduce) {_TEXT}|(make )?{_TEXT} smaller",),
        "normal_text": (rf"(normal|reset) {_TEXT}|(make )?{_TEXT} normal",),
        "mute": (rf"mute( yourself| {_SOUND})?|(turn )?{_SOUND} off|turn off {_SOUND}",),
        "unmute": (
            rf"un ?mute( yourself| {_SOUND})?|(turn )?{_SOUND} (back )?on|turn on {_SOUND}",
        ),
        "open_site": (
            r"(open|load) (the )?(?P<subject>demo)",
            rf"(open|load|switch to) (the |my )?{_SITE} site",
            rf"(open|load|switch to) (the |a )?(recent )?site( {_SITE})?",
        ),
    }.items()
    for pattern in patterns
]


def window_command(line: str) -> WindowCommand | None:
    """`line` is the whole of what was said, as `spoken` joins it."""
    for name, sentence in _SENTENCES:
        if match := sentence.fullmatch(line):
            return WindowCommand(name, match.groupdict().get("subject") or "")
    return None
