"""Asking for what a command lacks, and fitting the answer into it."""

import re
from dataclasses import replace

from core.agent.decider import Data
from core.agent.offline.disfluency import without_filler
from core.agent.offline.floor.answers import known_places
from core.agent.offline.floor.names import Mention, Name, spelling
from core.agent.offline.floor.steps import Command, Nudge, Point, Step, Visit
from core.agent.offline.fuzzy import SURE, likeness
from core.names import listed, the
from core.text.words import Phrases, Words, split_words, spoken

_MAX_CHOICES = 6
_AGREED = re.compile(
    r"((yes|yeah|yep|yup|y|ok|okay|sure|correct|right|exactly|please|do|do it|go ahead|go|now"
    r"|that|one|is|it|i did|the|thanks) ?)+"
)
_PADDING = Phrases("the | one | i mean | i meant | yes | no | to | go | that | in | by | near")
_ORDINALS = {
    "first": 0,
    "former": 0,
    "second": 1,
    "third": 2,
    "fourth": 3,
    "last": -1,
    "latter": -1,
}


def question_for(command: Command, listing: Data) -> str | None:
    """None if the command can be carried out as it is."""
    at = _gap(command)
    step = None if at is None else command.steps[at]
    if isinstance(step, Visit):
        return _which_place(step.mention, listing)
    if isinstance(step, Nudge):
        if step.size is None and not step.turning:
            return 'How far? Say, for example, "half a metre".'
        return "Left or right?" if step.turning else "Forward or back?"
    if command.doubt is not None and command.moves:
        names = [s.mention.name for s in command.steps if isinstance(s, Visit)]
        places = listed([the(name.text) for name in names if name], "and then")
        return f"{command.doubt} Shall I {f'go to {places}' if places else 'move'} now?".strip()
    return None


def answered(waiting: Command, words: Words, heard: Command) -> Command | None:
    """`waiting` with its first gap filled, if these words, parsed as `heard`, fill it."""
    at = _gap(waiting)
    agreed = _AGREED.fullmatch(spoken(words)) is not None
    if at is None:
        return replace(waiting, doubt=None) if agreed else None
    gap = waiting.steps[at]
    filling: Step | None = None
    given = heard.steps[0] if len(heard.steps) == 1 and heard.doubt in (None, "") else None
    if isinstance(gap, Nudge) and isinstance(given, Nudge):
        filling = gap.amended(given)
    elif isinstance(gap, Visit):
        names = gap.mention.names
        choice = names[0] if agreed and len(names) == 1 else _chosen(names, words)
        if choice:
            filling = replace(gap, mention=Mention(choice.text, (choice,), sure=True))
        elif isinstance(given, Visit | Point) and not heard.verb:
            filling = replace(given, facing=gap.facing) if isinstance(given, Visit) else given
    if filling is None:
        return None
    steps = [*waiting.steps[:at], filling, *waiting.steps[at + 1 :]]
    return replace(
        waiting, steps=steps, slow=waiting.slow or heard.slow, doubt=waiting.doubt or None
    )


def _gap(command: Command) -> int | None:
    for at, step in enumerate(command.steps):
        if isinstance(step, Visit) and step.mention.name is None:
            return at
        if isinstance(step, Nudge) and None in (step.size, step.sign):
            return at
    return None


def _which_place(mention: Mention, listing: Data) -> str:
    names = [the(name.text) for name in mention.names[:_MAX_CHOICES]]
    if len(mention.names) > _MAX_CHOICES:
        names.append("another")
    if mention.sure and names:
        return f"Do you mean {listed(names, 'or')}?"
    unknown = f'I do not know a place called "{mention.heard}". ' if mention.heard else ""
    if names:
        return f"{unknown}Did you mean {listed(names, 'or')}?"
    return f"{unknown}{known_places(listing)} Where shall I go?"


def _chosen(names: tuple[Name, ...], words: Words) -> Name | None:
    """By a word that only one of the names has, or by its place in the list."""
    tidy = without_filler(words)
    said = spelling(_PADDING.removed_from(tidy) or tidy).split()
    fitting = [
        name
        for name in names
        if all(
            any(likeness(word, part) >= SURE for part in spelling(split_words(name.text)).split())
            for word in said
        )
    ]
    if len(fitting) == 1 and said:
        return fitting[0]
    index = _ORDINALS.get(said[0]) if len(said) == 1 else None
    return names[index] if index is not None and names and index < len(names) else None
