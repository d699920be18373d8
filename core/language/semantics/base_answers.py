"""Questions about the base, answered from what the tools report."""

import math
from dataclasses import dataclass

from core.agent.decider import Data
from core.language.semantics.dialogue import Act, Context, Name, World, in_words, sentence
from core.language.semantics.driving import Place, resolved, zone_rule
from core.language.semantics.quantities import Target
from core.names import listed, the

_AT_M = 0.5
_MOST_ZONES = 15


@dataclass(frozen=True)
class Report(Act):
    topic: str

    robot = "base"

    def perform(self, context: Context) -> None:
        context.steps.append(self._answer)

    def _answer(self, world: World) -> str:
        base, listing = world.status["base"], world.places
        match self.topic:
            case "battery":
                return _battery(base)
            case "where":
                return _position(base)
            case "going":
                return _going(base)
            case "speed":
                return f"My top speed here is {base['max_speed']:g} metres per second."
            case "heading" if base["yaw"] is not None:
                return f"I am facing {math.degrees(base['yaw']):.0f} degrees from the map's x axis."
            case "places":
                names = in_words(place["name"] for place in listing["places"])
                return f"I know {names}." if names else "This site has no named places yet."
            case "routines":
                return f"I remember {in_words(listing['routines']) or 'no trips yet'}."
            case "zones":
                rules = [
                    zone_rule(zone["name"], listing) for zone in listing["zones"][:_MOST_ZONES]
                ]
                return " ".join(rules) or "There are no zones."
            case "around" if world.surroundings:
                return _around(world.surroundings)
        return f"{_position(base)} {_going(base)} {_battery(base)}"


@dataclass(frozen=True)
class Whereabouts(Act):
    target: Target

    robot = "base"

    def perform(self, context: Context) -> None:
        if isinstance(place := resolved(self.target, context), Place):
            name = place.name(context)
            place.mention(context)
            context.steps.append(lambda world: _whereabouts(name, world))


def _position(base: Data) -> str:
    if base["x"] is None:
        return "I do not know where I am: no position has come in."
    where = f"at x {base['x']:z.1f}, y {base['y']:z.1f}"
    if place := base["nearest_place"]:
        metres = base["nearest_place_m"]
        where = f"{'at' if metres <= _AT_M else f'{metres:.1f} m from'} {the(place)}, {where}"
    return f"I am {where}{', in ' * bool(base['zones'])}{in_words(base['zones'])}."


def _going(base: Data) -> str:
    if base["moving"]:
        return "I am driving."
    rest = f" I have yet to reach {listed(base['unfinished'])}." if base["unfinished"] else ""
    return f"I am standing still.{rest}"


def _battery(base: Data) -> str:
    volts, percent = base["battery_v"], base["battery_percent"]
    figures = [f"{volts:.1f} volts"] if volts is not None else []
    figures += [f"{percent:.0f} percent"] if percent is not None else []
    if not figures:
        return "No battery reading has come in."
    state = "" if base["battery"] == "unknown" else f", which is {base['battery']}"
    return f"The battery is at {listed(figures)}{state}."


def _around(near: Data) -> str:
    sides = {"ahead": "ahead", "left": "to the left", "right": "to the right", "behind": "behind"}
    room = [
        f"{near[side]:.1f} m {words}" for side, words in sides.items() if near[side] is not None
    ]
    seen = f"I have {listed(room)}." if room else "My laser sees nothing."
    if (unmapped := near["unmapped_m"]) is not None:
        return f"{seen} Something that is not on the map is {unmapped:.1f} m away."
    return seen


def _whereabouts(name: Name, world: World) -> str:
    base = world.status["base"]
    if name.kind == "zone":
        return zone_rule(name.text, world.places)
    if name.kind != "place" or base["x"] is None:
        return f"I know {the(name.text)}, but not how far away it is."
    if (metres := math.dist(name.spot, (base["x"], base["y"]))) <= _AT_M:
        return f"I am at {the(name.text)}."
    away = sentence(f"{the(name.text)} is {metres:.1f} m from me in a straight line")
    return f'{away} Say "go there" and I will check the way.'
