"""Which objects some words mean, on this table and at this point of the conversation."""

import math
from collections.abc import Callable, Sequence

from core.agent.offline.table import meaning as m
from core.agent.offline.table.context import Context, Gap, Misfit, Unclear, in_words, names_of
from core.agent.offline.table.relations import holds
from core.arm.scene import SceneObject, Spot
from core.names import the
from core.site import find_place

_TIE_M = 0.002
_RAINBOW = ("red", "orange", "yellow", "green", "cyan", "blue", "indigo", "purple", "violet")

# The least comes first.
SCALES: dict[str, Callable[[SceneObject], float | str]] = {
    "left": lambda item: item.spot[1],
    "right": lambda item: -item.spot[1],
    "front": lambda item: -item.spot[0],
    "back": lambda item: item.spot[0],
    "top": lambda item: -item.bottom,
    "bottom": lambda item: item.bottom,
    "big": lambda item: -item.size,
    "small": lambda item: item.size,
    "name": lambda item: item.name.casefold(),
    "color": lambda item: (*_RAINBOW, item.color).index(item.color),
}


def find(
    things: m.Things, context: Context, apart_from: Sequence[SceneObject] = ()
) -> list[SceneObject]:
    """At least one object. Loose words mean those in `apart_from` only if nothing else fits."""
    match things:
        case m.Described():
            return _described(things, context, apart_from)
        case m.Pronoun():
            return _pronoun(things, context, apart_from)
        case m.Pile():
            return _pile(things, context)
        case m.Listed(parts):
            found: list[SceneObject] = []
            for part in parts:
                found += [i for i in find(part, context, [*apart_from, *found]) if i not in found]
            return found
        case m.Except(whole, excluded):
            out = find(excluded, context)
            if rest := [i for i in find(whole, context, [*apart_from, *out]) if i not in out]:
                return rest
            raise Misfit("That leaves nothing. Which objects do you mean?")


def spots_of(
    landmark: m.Landmark, context: Context, apart_from: Sequence[SceneObject] = ()
) -> dict[str, Spot]:
    if isinstance(landmark, m.NamedPlace):
        place = find_place(context.places, landmark.name)
        return {place.name: (place.x, place.y)}
    return {item.name: item.spot for item in find(landmark, context, apart_from)}


def fitting(
    things: m.Described, context: Context, apart_from: Sequence[SceneObject] = ()
) -> list[SceneObject]:
    """All that the words are true of, however many were asked for. There may be none."""
    items = passing(things.kind, context.scene.items, context)
    if things.other:
        items = _others(items, things, context, apart_from)
    wanted = things.count or (None if things.kind.plural else 1)
    for test in things.tests:
        items = passing(test, items, context, wanted)
    return items


def passing(
    test: m.Test, items: Sequence[SceneObject], context: Context, wanted: int | None = None
) -> list[SceneObject]:
    """Those of the items that pass. `wanted` is how many the speaker has in mind."""
    match test:
        case m.Kind(names=names):
            return [item for item in items if names is None or item.name in names]
        case m.Not(inner):
            out = passing(inner, items, context)
            return [item for item in items if item not in out]
        case m.Includes(things):
            members = fitting(things, context) if isinstance(things, m.Described) else None
            return [item for item in items if item in (members or find(things, context))]
        case m.Rank():
            return _ranked(test, items, context, wanted)
    passed = [i for i in items if holds(test, i, context, lambda to: spots_of(to, context))]
    if wanted and len(passed) > wanted and isinstance(test, m.InRegion) and test.region in SCALES:
        return _least(passed, SCALES[test.region], wanted)
    if wanted and len(passed) > wanted and isinstance(test, m.NextTo):
        return _ranked(m.Rank("near", test.landmark), passed, context, wanted)
    return passed


def _described(
    things: m.Described, context: Context, apart_from: Sequence[SceneObject]
) -> list[SceneObject]:
    kind, items = things.kind, fitting(things, context, apart_from)
    if not items:
        raise _nothing_fits(things, context)
    loose = [i for i in items if i not in apart_from and i.name not in context.spared]
    items = [item for item in loose if not item.off_table] or items
    wanted = things.count or (len(items) if kind.plural or things.quantity == "all" else 1)
    if len(items) < wanted:
        only = in_words(names_of(items))
        gap = Gap(things.span, "things", names_of(context.scene.items), only)
        raise Misfit(f"I don't see {wanted} of those, only {only}.", gap)
    if len(items) == wanted:
        return items
    just_one = things.count == 1 and things.quantity != "all" and not things.tests
    if things.quantity == "any" or just_one:
        return sorted(items, key=lambda item: _in_use(item, context))[:wanted]
    for known in ([context.scene.held], context.said, context.memory.focus):
        if len(meant := [item for item in items if item.name in known]) == wanted:
            return meant
    which = "Which one" if wanted == 1 else f"Which {wanted}"
    gap = Gap(things.span, "things", names_of(items), in_words(names_of(items[:wanted])))
    raise Unclear(f"{which} do you mean: {in_words(names_of(items), 'or')}?", gap)


def _in_use(item: SceneObject, context: Context) -> tuple[bool, int]:
    return item.name in context.said, len(context.scene.stack_of(item.name))


def _nothing_fits(things: m.Described, context: Context) -> Misfit:
    kind, everything = things.kind, names_of(context.scene.items)
    if not everything:
        return Misfit("There is nothing on the table.")
    if kind.names == ():
        choices, text = kind.similar or everything, f"I see no {kind.text}{' one' * kind.bare}."
    else:
        choices, text = kind.names or everything, "Nothing on the table fits that description."
    gap = Gap(things.span, "things", choices, the(choices[0]))
    return Misfit(f"{text} Do you mean {in_words(choices, 'or')}?", gap)


def _others(
    items: list[SceneObject],
    things: m.Described,
    context: Context,
    apart_from: Sequence[SceneObject],
) -> list[SceneObject]:
    memory = context.memory
    earlier = {*memory.focus, *memory.group, *memory.landmark}
    spoken_of = {*context.said, *names_of(apart_from)} & set(names_of(items)) or earlier
    others = [item for item in items if item.name not in spoken_of]
    if things.kind.bare and not things.kind.plural:
        shapes = {item.shape for item in [*apart_from, *context.items(memory.focus)][:1]}
        return [item for item in others if item.shape in shapes] or others
    return others


def _pronoun(
    pronoun: m.Pronoun, context: Context, apart_from: Sequence[SceneObject]
) -> list[SceneObject]:
    memory, held = context.memory, context.scene.held
    if pronoun.plural:
        options = [memory.focus, memory.group, (*memory.focus, *memory.landmark)]
    else:
        options = [(held,) if held and not context.said else (), memory.focus, memory.landmark]
    if pronoun.all or len(context.scene.items) in (1, pronoun.count):
        options.append(names_of(context.scene.items))
    for names in options:
        items = [item for item in context.items(names) if item not in apart_from]
        if len(items) > pronoun.plural and pronoun.count in (None, len(items)):
            return items
    stacks = context.stacks()
    if len(stacks) == 1 and pronoun.plural and pronoun.count in (None, len(stacks[0])):
        return stacks[0]
    choices = tuple(item.name for item in context.scene.items if item not in apart_from)
    example = in_words(choices[: 1 + pronoun.plural])
    question = f"Which object{'s' * pronoun.plural} do you mean?"
    raise Unclear(question, Gap(pronoun.span, "things", choices, example))


def _pile(pile: m.Pile, context: Context) -> list[SceneObject]:
    stacks = context.stacks()
    if isinstance(pile.test, m.Rank) and pile.test.scale in ("big", "small") and stacks:
        heights = [stack[-1].top for stack in stacks]
        stacks = [stacks[heights.index((max if pile.test.scale == "big" else min)(heights))]]
    elif pile.test:
        passed = passing(pile.test, [item for stack in stacks for item in stack], context)
        stacks = [stack for stack in stacks if set(stack) & set(passed)]
    if not stacks:
        raise Misfit(f"I see no {'such ' * bool(context.stacks())}stack on the table.")
    if pile.plural or len(stacks) == 1:
        return [item for stack in stacks for item in stack]
    tops = names_of(stack[-1] for stack in stacks)
    gap = Gap(pile.span, "things", tops, f"the stack with {the(tops[0])}")
    raise Unclear(f"Which stack: the one with {in_words(tops, 'or')} on top?", gap)


def _ranked(
    rank: m.Rank, items: Sequence[SceneObject], context: Context, wanted: int | None
) -> list[SceneObject]:
    scale, scene = rank.scale, context.scene
    if scale in ("near", "far"):
        marks = spots_of(rank.landmark, context) if rank.landmark else {"": (0.0, 0.0)}
        sign = 1 if scale == "near" else -1
        rest = [item for item in items if item.name not in marks]
        return _least(
            rest, lambda i: sign * min(math.dist(i.spot, s) for s in marks.values()), wanted
        )
    stacked = [item for item in items if len(scene.stack_of(item.name)) > 1]
    if scale in ("top", "bottom"):
        return _least(stacked, SCALES[scale], wanted)
    if scale == "medium":
        sizes = sorted({item.size for item in items})
        return [item for item in items if item.size in sizes[1:-1]] or list(items)
    if scale == "middle":
        inner = [i for i in stacked if scene.support_of(i.name) and scene.above(i.name)]
        if inner or len(items) != 3:
            middle = context.model.table_top.middle
            return inner or _least(items, lambda item: math.dist(item.spot, middle), wanted)
        return sorted(items, key=SCALES["left"])[1:2]
    if wanted is None and scale in ("left", "right", "front", "back"):
        return passing(m.InRegion(scale), items, context)
    return _least(items, SCALES[scale], wanted)


def _least(
    items: Sequence[SceneObject], measure: Callable[[SceneObject], float | str], wanted: int | None
) -> list[SceneObject]:
    """The first few by this measure, and any that tie with them."""
    values = sorted(float(measure(item)) for item in items)[: wanted or 1]
    return [item for item in items if float(measure(item)) <= values[-1] + _TIE_M]
