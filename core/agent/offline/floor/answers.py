"""Questions about the base, and their answers from what the tools report."""

import math
import re

from core.agent.decider import Data
from core.agent.offline.floor.clauses import Mood
from core.agent.offline.floor.names import Name
from core.agent.offline.grammar import World
from core.names import listed, the
from core.text.words import Words, spoken

_AT_M = 0.5
_MAX_LISTED = 15
# The first that fits wins.
_TOPICS = {
    topic: re.compile(rf"\b({pattern})\b")
    for topic, pattern in {
        "battery": r"batter(y|ies)|CHARGE|charg(e|ed|ing)|percent(age)?|power|juice|voltage|volts"
        r"|energy|running low|how (much longer|long) (can|will|have) you",
        "why": r"why|how come|reason|what (is|went|was) (wrong|the (matter|problem|holdup|hold up))"
        r"|what (just )?happened|what (stopped|made|is (stopping|blocking|holding|keeping))|explain"
        r"|stuck|problem|what .*stop|(something|anything) (wrong|the matter)",
        "zones": r"zones?|off limits|forbidden|restricted|no go|keep out|not (allowed|go)|you not",
        "routines": r"routines?|remembered|saved trips",
        "distance": r"how (far|long|close|near)|distance",
        "heading": r"facing|pointing|orientation|(what is )?the heading|which (way|direction)",
        "going": r"where (are )?you (are )?(going|headed|heading|off)|are you (still )?(moving"
        r"|driving|busy|there yet)|what are you doing|are we there",
        "where": r"where (?!.*\b(able|allowed|can) )(\w+ ){0,3}(are (you|we)|(you|we) are|am i"
        r"|(is )?the (robot|base))|location|position|whereabouts|coordinates|pose|(room|place) "
        r"(are you|you are|is this)|(which|what) .* are you (in|at)|where you at"
        r"|where (did|have) you (go|gone|got|end)|know where you",
        "places": r"places|locations|destinations|rooms|spots|waypoints|options|where (\w+ ){0,2}"
        r"(can|could|able to|allowed to|how to) (\w+ ){0,4}(go|send|take|drive|get)|on the map",
        "around": r"(what|anything) .*(see|around|ahead|in the way|near|nearby|behind)|obstacles?",
        "status": r"status|how are (you|things)|are you (ok|okay|all right|alright|ready)",
    }.items()
}
_ARE_YOU_AT = re.compile(
    r"(are (you|we) (still |already )?(in|at|by|near)|(have|did) you (get|arrive|reach|make))"
)
_REQUESTS = re.compile(r"(give|show|read|name|check|say|state|get) ")


def topic_of(words: Words, mood: Mood, names_a_place: bool) -> str | None:
    """What a clause asks about. A few words, such as "battery level", can ask too."""
    line = spoken(words)
    topic = next((topic for topic, pattern in _TOPICS.items() if pattern.search(line)), None)
    if mood == "enquiry":
        if names_a_place and _ARE_YOU_AT.match(line):
            return "where"
        about_place = names_a_place and topic in (None, "where", "places", "zones", "around")
        return "distance" if about_place else topic or "unknown"
    terse = len(words) <= 3 and not any(word.isupper() for word in words) and words[0] != "go"
    asks = mood == "order" and not names_a_place and (terse or _REQUESTS.match(line))
    return topic if asks else None


def answer(topic: str, about: Name | None, world: World) -> str:
    base, listing = world.status["base"], world.places
    match topic:
        case "battery":
            return _battery(base)
        case "where":
            return _position(base)
        case "status":
            return f"{_position(base)} {_going(base)} {_battery(base)}"
        case "going":
            return _going(base)
        case "heading" if base["yaw"] is not None:
            return f"I am facing {math.degrees(base['yaw']):.0f} degrees from the map's x axis."
        case "places":
            return known_places(listing)
        case "routines":
            return f"I remember {_some(listing['routines']) or 'no trips yet'}."
        case "zones":
            return " ".join(map(zone_rule, listing["zones"][:_MAX_LISTED])) or "There are no zones."
        case "around" if world.surroundings:
            return _around(world.surroundings)
        case "distance" if about:
            return _whereabouts(about, base, listing)
    return "I cannot tell. Ask me where I am, about the battery or the places, or why I stopped."


def known_places(listing: Data) -> str:
    names = [the(place["name"]) for place in listing["places"]]
    return f"I know {_some(names)}." if names else "This site has no named places yet."


def zone_rule(zone: Data) -> str:
    rule = "is off limits" if zone["forbidden"] else "is a slow zone"
    return _sentence(f"{the(zone['name'])} {rule}{': ' * bool(zone['reason'])}{zone['reason']}")


def _sentence(text: str) -> str:
    return f"{text[0].upper()}{text[1:].rstrip('.')}."


def _some(names: list[str]) -> str:
    more = len(names) - _MAX_LISTED
    return listed([*names[:_MAX_LISTED], f"{more} more"] if more > 0 else names)


def _position(base: Data) -> str:
    if base["x"] is None:
        return "I do not know where I am: no position has come in."
    where = f"x {base['x']:z.1f}, y {base['y']:z.1f}"
    if place := base["nearest_place"]:
        metres = base["nearest_place_m"]
        near = "at" if metres <= _AT_M else f"{metres:.1f} m from"
        where = f"{near} {the(place)}, at {where}"
    zones = f", in {listed([the(zone) for zone in base['zones']])}" if base["zones"] else ""
    return f"I am {where if place else f'at {where}'}{zones}."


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


def _around(surroundings: Data) -> str:
    sides = {"ahead": "ahead", "left": "to the left", "right": "to the right", "behind": "behind"}
    room = [
        f"{surroundings[side]:.1f} m {words}"
        for side, words in sides.items()
        if surroundings[side] is not None
    ]
    seen = f"I have {listed(room)}." if room else "My laser sees nothing."
    if (unmapped := surroundings["unmapped_m"]) is not None:
        return f"{seen} Something that is not on the map is {unmapped:.1f} m away."
    return seen


def _whereabouts(name: Name, base: Data, listing: Data) -> str:
    if name.kind == "zone":
        return next(zone_rule(zone) for zone in listing["zones"] if zone["name"] == name.text)
    if name.point is None or base["x"] is None:
        return f"I know {the(name.text)}, but not how far away it is."
    metres = math.dist(name.point, (base["x"], base["y"]))
    if metres <= _AT_M:
        return f"I am at {the(name.text)}."
    away = _sentence(f"{the(name.text)} is {metres:.1f} m from me in a straight line")
    return f'{away} Say "go there" and I will check the way.'
