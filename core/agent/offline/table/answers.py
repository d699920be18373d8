"""Answers to questions about the table, from what was measured."""

import math
from collections.abc import Sequence

import numpy as np

from core.agent.offline.table import meaning as m
from core.agent.offline.table.context import (
    Context,
    Misfit,
    capitalised,
    in_words,
    names_of,
)
from core.agent.offline.table.references import find, fitting, passing, spots_of
from core.arm.scene import SceneObject
from core.names import listed, the
from core.tabletop.regions import side_of

_IN_LINE_M = 0.015


def answer(ask: m.Ask, context: Context) -> str:
    things = ask.things
    if things is None:
        return _about_the_arm(ask.topic, context)
    if isinstance(things, m.NamedPlace):
        x, y = spots_of(things, context)[things.name]
        return f"{capitalised(the(things.name))} is at x {x:.2f}, y {y:.2f}."
    if ask.topic in ("which", "count", "whether"):
        return _matching(ask, things, context)
    if ask.topic == "line":
        spots = np.array([item.spot for item in find(things, context)])
        across = (spots - spots.mean(axis=0)) @ np.linalg.svd(spots - spots.mean(axis=0))[2][1]
        return (
            "Yes, they are in a line." if abs(across).max() < _IN_LINE_M else "No, not in a line."
        )
    several = isinstance(things, m.Described) and ask.topic != "distance"
    items = (
        fitting(things, context) if isinstance(things, m.Described) and several else []
    ) or find(things, context)
    context.memory.focus = names_of(items)
    if ask.topic == "distance":
        return _distance(items, ask.test, context)
    if ask.topic == "height" and context.is_one_stack(items):
        return f"The stack has {len(items)} objects and is {_cm(max(i.top for i in items))} tall."
    return " ".join(
        f"{capitalised(the(item.name))} is {_described(item, ask.topic, context)}."
        for item in items
    )


def _matching(ask: m.Ask, things: m.Things, context: Context) -> str:
    if isinstance(things, m.Described):
        pool = fitting(things, context)
        if ask.topic == "whether" and things.quantity == "the" and ask.test and things.kind.names:
            pool = find(things, context)
    else:
        pool = find(things, context)
    one = 1 if isinstance(ask.test, m.Rank) else None
    items = passing(ask.test, pool, context, one) if ask.test else pool
    if isinstance(ask.test, m.Rank) and ask.topic == "whether":
        items = [item for item in passing(ask.test, context.scene.items, context) if item in pool]
    if shown := items or (pool if ask.topic == "whether" else []):
        context.memory.focus = names_of(shown)
    names = in_words(names_of(items))
    if ask.topic == "count":
        return f"{len(items)}: {names}." if items else "None: 0."
    if ask.topic == "which":
        return f"{capitalised(names)}." if items else "Nothing."
    definite = isinstance(things, m.Described) and things.kind.names and things.quantity != "any"
    if not (definite and ask.test) and isinstance(things, m.Described):
        return f"Yes: {names}." if items else "No."
    facts = [f"{the(i.name)} is {_described(i, 'where', context)}" for i in pool]
    return f"{'Yes' if items == pool else 'No'}: {'; '.join(facts)}."


def _described(item: SceneObject, topic: m.Topic, context: Context) -> str:
    match topic:
        case "color":
            return item.color
        case "shape":
            return f"a {item.shape}"
        case "size" | "height":
            return f"{_cm(item.size)} tall and wide, and weighs {item.mass * 1000:.0f} g"
        case "reach":
            return (
                "within reach"
                if math.hypot(*item.spot) <= context.model.workspace.max_reach
                and not item.off_table
                else "out of reach"
            )
    if item.name == context.scene.held:
        return "in the gripper"
    if item.off_table:
        return "off the table"
    support, side = context.scene.support_of(item.name), side_of(context.model.table_top, item)
    places = [p.name for p in context.places if passing(m.NamedPlace(p.name), [item], context)]
    under = the(support.name) if support else the(places[0]) if places else "the table"
    part = "in the middle" if side == "middle" else f"at the {side}"
    lying = "" if item.upright else "lying "
    return f"{lying}on {under}, {part} (x {item.spot[0]:.2f}, y {item.spot[1]:.2f})"


def _distance(items: Sequence[SceneObject], to: m.Test | None, context: Context) -> str:
    spots = {item.name: item.spot for item in items}
    if isinstance(to, m.NextTo):
        spots |= spots_of(to.landmark, context, items)
    if len(spots) != 2:
        raise Misfit("Between which two? Name both.")
    apart = _cm(math.dist(*spots.values()))
    return f"{capitalised(in_words(spots))} are {apart} apart, centre to centre."


def _about_the_arm(topic: m.Topic, context: Context) -> str:
    held = context.scene.held
    if topic == "hand":
        x, y, z = context.hand
        return f"The hand is at x {x:.2f}, y {y:.2f}, {_cm(z)} above the table."
    if topic == "gripper":
        state = "open" if context.open else "closed"
        return (
            f"I am holding {the(held)}."
            if held
            else f"The gripper is {state} and empty: I hold nothing."
        )
    if topic == "stacks":
        stacks = [f"From the bottom up: {in_words(names_of(s))}." for s in context.stacks()]
        count = f"{len(stacks)} stack{'s' * (len(stacks) > 1)}."
        return " ".join([count, *stacks]) if stacks else "Nothing is stacked."
    names = {
        "places": [place.name for place in context.places],
        "zones": context.zones,
        "arrangements": context.arrangements,
    }[topic]
    return f"The table's {topic}: {listed(names)}." if names else f"The table has no {topic}."


def _cm(metres: float) -> str:
    return f"{metres * 100:.0f} cm"
