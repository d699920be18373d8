"""Questions about the table, answered from what was measured."""

import math
from dataclasses import dataclass

from core.arm.scene import SceneObject
from core.language.semantics.descriptions import Rank, is_in_line
from core.language.semantics.dialogue import Act, Context, Misfit, Name, in_words, sentence
from core.language.semantics.locations import On
from core.language.semantics.referring import (
    EVERYTHING,
    Description,
    Filter,
    Landmark,
    Objects,
    Referent,
    apart,
    is_one_stack,
    names_of,
    stacks,
)
from core.names import listed, the
from core.tabletop.regions import side_of

_IN_LINE_M = 0.015
_OPEN_M = 0.01


@dataclass(frozen=True)
class Ask(Act):
    topic: str
    things: Referent = EVERYTHING
    test: Filter | None = None

    robot = "arm"

    def perform(self, context: Context) -> None:
        matching = self.topic in ("which", "count", "whether")
        answer = self._matching(context) if matching else self._about_things(context)
        context.steps.append(lambda world: answer)

    def _matching(self, context: Context) -> str:
        things, test, topic = self.things, self.test, self.topic
        definite = isinstance(things, Description) and things.quantity != "any"
        definite = (definite and things != EVERYTHING) or not isinstance(things, Description)
        sure = topic == "whether" and definite and test
        pool = things.find(context) if sure else things.fitting(context)
        ranked = isinstance(test, Rank)
        rivals = context.scene.items if ranked and sure else pool
        passed = test.select(rivals, context, 1 if ranked else None) if test and rivals else pool
        items = [item for item in pool if item in passed]
        _talk_of(pool if sure else items, context)
        names = in_words(names_of(items), most=20)
        if topic == "count":
            return f"{len(items)}: {names}." if items else "None: 0."
        if topic == "which":
            return sentence(names or "nothing")
        if not sure:
            return f"Yes: {names}." if items else "No."
        facts = [f"{the(i.name)} is {_described(i, 'where', context)}" for i in pool]
        return f"{'Yes' if len(items) == len(pool) else 'No'}: {'; '.join(facts)}."

    def _about_things(self, context: Context) -> str:
        several = self.things.fitting(context) if self.topic != "distance" else ()
        items = several or self.things.find(context)
        _talk_of(items, context)
        if self.topic == "line":
            return (
                "Yes, they are in a line."
                if is_in_line(items, _IN_LINE_M)
                else "No, not in a line."
            )
        if self.topic == "distance":
            if len(items) != 2:
                raise Misfit("Between which two? Name both.")
            return sentence(
                f"{in_words(names_of(items))} are {_cm(apart(*items))} apart, centre to centre"
            )
        if self.topic == "size" and is_one_stack(items, context):
            return (
                f"The stack has {len(items)} objects and is {_cm(max(i.top for i in items))} tall."
            )
        return " ".join(
            sentence(f"{the(i.name)} is {_described(i, self.topic, context)}") for i in items
        )


def _talk_of(items: Objects, context: Context) -> None:
    if names := names_of(item for item in items if item.size):
        context.state.focus = names
        context.state.domain = names if 1 < len(names) < len(context.scene.items) else ()
        context.said += names if len(names) == 1 else ()
    context.state.robot = "arm"


def _described(item: SceneObject, topic: str, context: Context) -> str:
    scene, at = context.scene, f"x {item.spot[0]:.2f}, y {item.spot[1]:.2f}"
    if not item.size:
        return f"at {at}"
    reachable = math.hypot(*item.spot) <= context.model.workspace.max_reach and not item.off_table
    if said := {
        "color": item.color,
        "shape": f"a {item.shape}",
        "size": f"{_cm(item.size)} tall and wide, and weighs {item.mass * 1000:.0f} g",
        "reach": "within reach" if reachable else "out of reach",
    }.get(topic):
        return said
    if item.name == scene.held or item.off_table:
        return "off the table" if item.off_table else "in the gripper"
    places = [
        Name("place", p["name"], (p["x"], p["y"])) for p in context.world.places["table_places"]
    ]
    under = [place.text for place in places if On(Landmark(place)).select([item], context, None)]
    support, side = scene.support_of(item.name), side_of(context.model.table_top, item)
    on = the(support.name if support else under[0] if under else "table")
    part = "in the middle" if side == "middle" else f"at the {side}"
    return f"{'lying ' * (not item.upright)}on {on}, {part} ({at})"


@dataclass(frozen=True)
class AskArm(Act):
    topic: str

    robot = "arm"

    def perform(self, context: Context) -> None:
        answer = self._answer(context)
        context.steps.append(lambda world: answer)

    def _answer(self, context: Context) -> str:
        if self.topic == "hand":
            x, y, z = context.hand
            return f"The hand is at x {x:.2f}, y {y:.2f}, {_cm(z)} above the table."
        if self.topic == "gripper":
            if held := context.scene.held:
                return f"I am holding {the(held)}."
            state = "open" if context.world.status["arm"]["opening"] > _OPEN_M else "closed"
            return f"The gripper is {state} and empty: I hold nothing."
        if self.topic == "stacks":
            piles = [f"From the bottom up: {in_words(names_of(s))}." for s in stacks(context)]
            count = f"{len(piles)} stack{'s' * (len(piles) > 1)}."
            return " ".join([count, *piles]) if piles else "Nothing is stacked."
        listing = context.world.places
        names = listing["arrangements"]
        if self.topic != "arrangements":
            names = [each["name"] for each in listing[f"table_{self.topic}"]]
        return (
            f"The table's {self.topic}: {listed(names)}."
            if names
            else f"The table has no {self.topic}."
        )


def _cm(metres: float) -> str:
    return f"{metres * 100:.0f} cm"
