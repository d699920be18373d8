"""Adds a spot, a trip or an arrangement to a site under a name."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from core.dispatch.navigator import Navigator
from core.dispatch.plan import Prompt
from core.errors import InputError
from core.lookalikes import look_alike, mixes_alphabets
from core.names import listed, name_key
from core.navigation import job_wording
from core.navigation.requests import Job
from core.navigation.routines import stops_of
from core.site import Arrangement, Place, Routine, Site, TableObject

# The name is the one thing in a question that a model supplies, so it cannot be a sentence.
_NAME = re.compile(r"(?=.{1,40}$)\w[\w'’-]*( [\w'’-]+){0,3}")
_WORD = re.compile(r"\w+")


@dataclass(frozen=True)
class Memory:
    prompt: Prompt
    site: Site  # as it will be
    saved: str


def remember_spot(site: Site, navigator: Navigator, name: str) -> Memory:
    name, state, limits = (
        _new_name(name, _floor_names(site)),
        navigator.state,
        navigator.floor.limits,
    )
    if not (
        state.pose_age_s <= limits.max_age
        and state.uncertainty[0] <= limits.max_position_deviation
        and state.fit.finding != "contradicts"
        and math.isfinite(state.pose.x + state.pose.y + state.pose.yaw)
    ):
        raise InputError("I am not sure enough where I am to remember this spot.")
    place = Place(name, round(state.pose.x, 2), round(state.pose.y, 2))
    assert site.floor
    floor = replace(site.floor, places=(*site.floor.places, place))
    where = f"The point ({place.x:.12g}, {place.y:.12g})."
    prompt = _prompt(navigator, f"Remember this spot as “{name}”?", where)
    return Memory(prompt, replace(site, floor=floor), f"This spot is now “{name}”.")


def remember_trip(site: Site, navigator: Navigator, name: str) -> Memory:
    name = _new_name(name, _floor_names(site))
    if navigator.last_visit is None:
        raise InputError("There is no trip to remember yet. Drive somewhere first.")
    last = navigator.last_visit
    routine = Routine(name, stops_of(last))
    if isinstance(last, Job):
        way = f"{job_wording.title(last).removesuffix('?')}."
    else:
        way = f"To {', then '.join(stop.name for stop in last.destinations)}."
    prompt = _prompt(navigator, f"Remember the last trip as “{name}”?", way)
    site = replace(site, routines=(*site.routines, routine))
    return Memory(prompt, site, f"That trip is now “{name}”.")


def remember_arrangement(
    site: Site, objects: tuple[TableObject, ...], name: str, real: bool
) -> Memory:
    name = _new_name(name, (arrangement.name for arrangement in site.arrangements))
    if not objects:
        raise InputError("There is nothing on the table to remember.")
    details = (f"With {listed([f'the {item.name}' for item in objects])}.", _NOTHING_MOVES)
    prompt = Prompt("arm", real, f"Remember this arrangement as “{name}”?", details)
    site = replace(site, arrangements=(*site.arrangements, Arrangement(name, objects)))
    return Memory(prompt, site, f"This arrangement is now “{name}”.")


def with_origin(memory: Memory, name: str, heard: Iterable[str]) -> Memory:
    """A name that is not in the person's own words is marked, here and in the site."""
    others = tuple(n for n in memory.site.assistant_names if name_key(n) != name_key(name))
    if any(_words(name) in _words(sentence) for sentence in heard):
        return replace(memory, site=replace(memory.site, assistant_names=others))
    site = replace(memory.site, assistant_names=(*others, " ".join(name.split())))
    prompt = memory.prompt.with_warning(_NOT_SAID)
    return replace(memory, prompt=prompt, site=site)


def mark_assistant_names(prompt: Prompt, site: Site) -> Prompt:
    """Such a name is a model's words in a question, so the question says so each time."""
    words = _words(f"{prompt.text} {prompt.line}")
    names = [f"“{name}”" for name in site.assistant_names if _words(name) in words]
    if not names:
        return prompt
    note = f"An assistant chose the name{'s' * (len(names) > 1)} {listed(names)}."
    return prompt.with_warning(note)


_NOT_SAID = "You did not say this name: the assistant chose it."
_NOTHING_MOVES = "It is saved in the site. Nothing moves."


def _words(text: str) -> str:
    return f" {' '.join(map(name_key, _WORD.findall(text)))} "


def _prompt(navigator: Navigator, title: str, detail: str) -> Prompt:
    return Prompt("base", navigator.base.real, title, (detail, _NOTHING_MOVES))


def _floor_names(site: Site) -> list[str]:
    places = site.floor.places if site.floor else ()
    names = [name for place in places for name in (place.name, *place.aliases)]
    return [*names, *(routine.name for routine in site.routines)]


def _new_name(name: str, taken: Iterable[str]) -> str:
    name = " ".join(name.split())
    if not _NAME.fullmatch(name):
        raise InputError("A name has up to four words and 40 characters, without punctuation.")
    if twin := next((other for other in taken if look_alike(name, other)), None):
        raise InputError(f"The name “{twin}” is taken. Choose another, or edit the site.")
    if mixes_alphabets(name):
        raise InputError("A word in a name cannot mix alphabets.")
    return name
