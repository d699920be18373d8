"""How people say where something is, where it should go, and how far."""

from dataclasses import replace

import numpy as np

from core.agent.offline.table.chart import Rule, meanings
from core.agent.offline.table.meaning import (
    AtPoint,
    By,
    Described,
    Heading,
    InBetween,
    InRegion,
    Landmark,
    NextTo,
    OnTop,
    Pile,
    Pronoun,
    Simply,
    Toward,
    Under,
    WhereIs,
)
from core.arm.scene import Point

A_BIT_M = 0.03
STEP_M = 0.10
HEADINGS: dict[Heading, Point] = {
    "left": (0, -1, 0),
    "right": (0, 1, 0),
    "front": (1, 0, 0),
    "back": (-1, 0, 0),
    "up": (0, 0, 1),
    "down": (0, 0, -1),
}


def by(heading: Heading, distance: float) -> By:
    x, y, z = HEADINGS[heading]
    return By((x * distance, y * distance, z * distance))


def _both(first: By, second: By) -> By:
    return By(tuple(np.add(first.offset, second.offset).tolist()))


def _and_bare(first: By, heading: Heading, number: float) -> By | None:
    """ "5 cm left and 3 forward": on a table, a whole number can only be centimetres."""
    return _both(first, by(heading, number / 100)) if number >= 1 else None


def _to(landmark: Landmark) -> OnTop | NextTo:
    return OnTop(landmark) if isinstance(landmark, Pile) else NextTo(landmark)


def _with_height(point: AtPoint, z: float) -> AtPoint:
    return replace(point, z=z)


def _possessive(landmark: Landmark) -> bool:
    """Without its apostrophe it looks like a plural, of which there is only one."""
    return (
        isinstance(landmark, Described)
        and landmark.kind.plural
        and len(landmark.kind.names or ()) == 1
    )


_OF_TABLE = "[of the table/bench/workspace/desk/workbench]"
_SIDE = f"[hand] [side/edge/end/half/part] {_OF_TABLE}"

RULES = [
    Rule("table", "[the] table/tabletop/bench/desk/surface/workbench | the table top/surface"),
    Rule("landmark", "<things> | [<the>] <place> [spot/position/area]"),
    Rule(
        "exactly",
        "right/directly/exactly/straight/somewhere/roughly/immediately/back/over/up/bang/smack"
        " | right/smack/slap up/bang/dab/over | squarely/flat/anywhere/snugly/snug/about",
    ),
    Rule("to", "at/to/on/onto/in/into/inside/within | on/in to | inside of"),
    *meanings("across", {"left": "left [hand]", "right": "right [hand]"}),
    *meanings(
        "depth",
        {"front": "front/near/nearest/bottom/lower/close", "back": "back/rear/far/top/upper"},
    ),
    *meanings(
        "nearness",
        {
            "front": "nearest/closest [to] <viewer> | furthest/farthest [away] from <robot>",
            "back": "nearest/closest [to] <robot> | furthest/farthest [away] from <viewer>",
        },
    ),
    Rule("region", f"side/edge/end {_OF_TABLE} <nearness>"),
    Rule(
        "region",
        f"(<depth> <across> | <across> <depth>) [corner/side] {_OF_TABLE}"
        " | corner at/on/in the <depth> <across> | <depth> corner on/to the <across>"
        " | <across> corner at/in the <depth> | <depth> on the <across>"
        " | corner <depth=nearness> on/to the <across> | <across> corner <depth=nearness>"
        " | corner on/to the <across> (<depth=nearness> | at/in the <depth>)",
        lambda depth, across: f"{depth}_{across}",
    ),
    *meanings(
        "region",
        {
            "middle": f"[very/dead] middle/centre/center {_OF_TABLE}",
            "other": f"other/opposite side/half/end {_OF_TABLE}",
            "corner": f"[nearest/closest/free/empty] corner {_OF_TABLE}",
            "side": f"side/edge {_OF_TABLE}",
            "front": f"[very] front {_SIDE} | near/my side/edge/end {_OF_TABLE}",
            "back": f"[very] back/rear {_SIDE} | far/your side/edge/end {_OF_TABLE}",
        },
    ),
    Rule("region", f"[very] <across> {_SIDE}"),
    Rule("region", f"far <across> {_SIDE}", cost=-0.1),
    # Places that something can be in, and also be sent to.
    Rule("location", "[<exactly>] <site>"),
    Rule(
        "site",
        "(<to> | along/near/by/against/toward/towards/across/down | close/next to)"
        " [the/a/any/my/one] <region>",
        InRegion,
    ),
    Rule("site", f"dead centre/center {_OF_TABLE}", lambda: InRegion("middle")),
    Rule("site", "(<to> | on top of) [<the>] <place> [spot/position/area]"),
    Rule(
        "site",
        "(on/onto/upon/atop/above/over | on to | on/onto/to [the] top of | on top) <things>",
        OnTop,
    ),
    Rule("site", "(under/underneath/beneath/below | at/on the bottom of) <things>", Under),
    Rule("site", "(on/onto | on to) <table>", lambda: Simply("table")),
    Rule("site", "off [of] <table> | on/onto/to the floor/ground", lambda: Simply("off")),
    Rule("site", "in <the> hand/gripper/claw/grip", lambda: Simply("hand")),
    Rule(
        "site",
        "[<distance=length> [away]] (next/close/adjacent to | beside/alongside/near/by/nearby/with"
        " | as close/near as (possible | you can) to | against/touching | by/at/to the side of"
        " | side by side with) <landmark>",
        NextTo,
    ),
    Rule("site", "<distance=length> [away] from <landmark>", NextTo, 0.5),
    Rule("site", "[<distance=length>] <direction=relation> <landmark>", NextTo),
    Rule(
        "site",
        "to/on <start=here> its <across> [side]",
        lambda start, across: NextTo(Pronoun((start, start + 1)), across),
    ),
    Rule(
        "site",
        "to/on <landmark> ~ <across> [side]",  # "on the cube's left"
        lambda landmark, across: NextTo(landmark, across) if _possessive(landmark) else None,
        -0.5,
    ),
    *meanings(
        "relation",
        {
            "left": "[to/on/at] [the] left [hand] [side] of/from | left to",
            "right": "[to/on/at] [the] right [hand] [side] of/from",
            "front": "in/to/at [the] front of | infront/ahead/forward of | before",
            "back": "behind | in/to/at [the] back/rear of | in behind",
            "other": "to/on the other/opposite side of",
            "both": "on/to either/each/both/opposite side/sides of | either side of",
        },
    ),
    Rule(
        "between", "[halfway/midway | half way] [in] between | inbetween | in/at/to the middle of"
    ),
    Rule("between", "in/into the gap/space/middle between | at the midpoint of/between"),
    Rule("site", "<between> <landmark>", lambda landmark: InBetween((landmark,))),
    Rule(
        "site",
        "<between> <first=landmark> and <second=landmark>",
        lambda first, second: InBetween((first, second)),
    ),
    Rule("site", "<to> [the] [position/coordinates/coordinate/location/spot] <coordinates>"),
    Rule("site", "<to> [the] point <coordinates>", cost=0.5),  # not that of "point four"
    Rule("coordinates", "<point>"),
    Rule(
        "coordinates",
        "<point> [and/comma] [z [is/equals/of] | [at] [a] height [of]] (<z=length> | <z=number>)",
        _with_height,
    ),
    Rule("source", "[the] <region>", InRegion),
    Rule("source", "[<the>] <place>"),
    Rule("source", "[on] [the] [top of] <things>", OnTop),
    Rule("source", "under/underneath/beneath <things>", Under),
    Rule("source", "<table>", lambda: Simply("table")),
    # Places that something can only be sent to.
    Rule("spot", "<location>"),
    Rule(
        "spot",
        "(down/out/across/off/away | all the way | by itself | on its own) <location>",
        cost=0.1,
    ),
    Rule("spot", "[<exactly>] on/onto/to [the] [very] top", OnTop, 0.3),
    Rule("spot", "<distance=length> above/over <things>", OnTop),
    Rule("spot", "above/over [<the>] <place>"),
    Rule("spot", "above/over the <region>", InRegion),
    Rule("spot", "[over] to <landmark>", _to, 1),
    Rule("spot", "all the way [over] [to] [the] <region>", InRegion),
    Rule("spot", "as far [to the] <region> as possible/you [can]", InRegion),
    Rule("spot", "across [<table>] | over", lambda: InRegion("other"), 0.5),
    Rule("spot", "(near/by | close/next to | in front of | to) me/us", lambda: InRegion("front")),
    Rule("spot", "(near/by | close/next to) <robot>", lambda: InRegion("back")),
    Rule("spot", "<coordinates>", cost=0.5),
    *meanings(
        "past",
        {
            False: "is/are/sits/stands [now/currently]",
            True: "was/were [before/earlier] | used to be | had been",
        },
    ),
    Rule(
        "spot",
        "[<exactly>] [<to> [the spot/place]] where <things> <past> | in [the] place of <things>",
        WhereIs,
        0.3,
    ),
    *meanings(
        "spot",
        {
            Simply("down"): "[back] down [again] [somewhere/anywhere | [right] here]"
            " | [down] (somewhere/anywhere [free] | <to> a/any free/empty/clear spot/space/place)"
            " | [down] [right] where it is | [down] wherever [you like/want/can]"
            " | [down] (somewhere/anywhere) on <table>",
            Simply("back"): "back [again] | [back] [to] where it/they (was/were [before/earlier]"
            " | came from | used to be) | [back] [to] where you (found/got/had/took it/them"
            " | picked it/them up) [from] | back [<to>] [its/their] place/places/spot/spots"
            " | [back] <to> its/their/the previous/old/last place/places/position/positions/spot"
            "/spots | [back] (the way | how/as/like) it/they was/were [before]",
            Simply(
                "start"
            ): "[back] ([to] where/how | the way | as) it/they (started/began [out/off/from]"
            " | belongs/belong | originally was/were | was/were (originally"
            " | at/in the start/beginning | at first | to begin/start with))"
            " | [back] <to> its/their/the original/starting/initial/start"
            " place/places/position/positions/spot/spots/location/locations",
            Simply(
                "there"
            ): "[down/over] [right] there | <to> the/that same spot/place/side | <to> that spot",
            Simply("aside"): "aside | out of the/my way | somewhere else | elsewhere",
        },
    ),
    # Distances.
    *meanings(
        "heading",
        {
            "left": "[to/toward/towards the/my] left [side] | to left | leftward/leftwards",
            "right": "[to/toward/towards the/my] right [side] | to right | rightward/rightwards",
            "front": "forward/forwards/ahead [toward/towards <viewer>] | [to/toward/towards the]"
            " front | (toward/towards | closer/nearer to) <viewer> | closer | away from <robot>",
            "back": "backward/backwards/back [toward/towards <robot> | away from me/us]"
            " | [to/toward/towards the] back/rear | (toward/towards | closer/nearer to) <robot>"
            " | away [from me/us]",
            "up": "up/upward/upwards/higher | [up] in/into the air | off <table>",
            "down": "down/downward/downwards/lower",
        },
    ),
    Rule("distance", "[by] [about/around/roughly/exactly/approximately/another] <length> [more]"),
    Rule(
        "distance",
        "[by] (a [little/tiny/wee] bit/little/touch/tad/smidge/smidgen/hair/fraction | slightly)",
        lambda: A_BIT_M,
    ),
    Rule("further", "further/farther/more/over/straight"),
    Rule(
        "leg",
        "[over] <distance> [<further>] <heading> [of/from where it is [now]]"
        " | [<further>] <heading> <distance> [<further>]",
        by,
    ),
    Rule(
        "leg",
        "<distance=length> (in/along/on) [the] <heading=axis> [direction/axis]",
        by,
    ),
    *meanings(
        "axis",
        {
            "front": "[positive/plus] x",
            "back": "negative/minus x",
            "right": "[positive/plus] y",
            "left": "negative/minus y",
            "up": "[positive/plus] z",
            "down": "negative/minus z",
        },
    ),
    Rule("shift", "<leg>"),
    Rule("shift", "<first=leg> [and] <second=shift>", _both, 0.1),
    Rule("shift", "<first=leg> and (<heading> [by] <number> | <number> <heading>)", _and_bare, 0.5),
    Rule("shift", "further/farther/more <heading>", lambda heading: by(heading, STEP_M / 2)),
    Rule("way", "<shift>"),
    Rule("nudge", "[over] <heading>", lambda heading: by(heading, STEP_M / 2)),
    Rule(
        "way",
        "[straight/over] <heading>",
        lambda heading: replace(by(heading, STEP_M), plain=heading),
        0.4,
    ),
    Rule(
        "way",
        "[<distance>] (toward/towards | closer/nearer to) <landmark> [<distance>]",
        Toward,
    ),
    Rule(
        "way",
        "[<distance>] (further/farther [away] | away) from <landmark> [<distance>]",
        lambda **parts: Toward(away=True, **parts),
    ),
    Rule("where", "<spot> | <way>"),
]
