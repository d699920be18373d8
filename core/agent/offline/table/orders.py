"""From the clauses of one sentence to the goals of one task."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from core.agent.offline.table import meaning as m
from core.agent.offline.table.answers import answer
from core.agent.offline.table.building import built
from core.agent.offline.table.context import (
    Context,
    Impossible,
    Misfit,
    Unclear,
    gap_at,
    in_words,
    names_of,
)
from core.agent.offline.table.placing import hand_moved, piled, placed
from core.agent.offline.table.references import SCALES, find, fitting, passing
from core.agent.offline.table.rules.places import by
from core.arm.scene import SceneObject
from core.names import the
from core.tabletop import goals as g

_STAYS_ON_THE_TABLE = "I can't take things off the table: the arm only sets them down on it."
_IT = m.Pronoun((0, 0))


@dataclass(frozen=True)
class Request:
    goals: tuple[g.Goal, ...]
    answers: tuple[str, ...]


def request_of(clauses: Sequence[m.Clause], context: Context) -> Request:
    """Changes the context as the sentence goes on. Raises Unclear or Impossible."""
    for clause in clauses:
        # "Leave the ball" holds for the whole sentence, wherever it comes.
        left = clause.things if isinstance(clause, m.Handle) and clause.verb == "leave" else None
        if left and not (isinstance(left, m.Pronoun) or getattr(left, "other", False)):
            context.spared.update(names_of(find(left, context)))
    goals: list[g.Goal] = []
    answers: list[str] = []
    moved: list[str] = []
    for number, clause in enumerate(clauses, 1):
        if isinstance(clause, m.Ask):
            answers.append(answer(clause, context))
            continue
        items, more = _carried_out(clause, context)
        goals += more
        _note(items, context, moved=bool(more))
        moved += names_of(items) if more else ()
        if more and number < len(clauses):
            context.advance(more)
    if clash := context.spared.intersection(moved):
        raise Misfit(f"Should {in_words(sorted(clash))} move or stay? Say it once more.")
    if moved:
        context.memory.group = tuple(dict.fromkeys(moved))
    return Request(tuple(_without_needless(goals)), tuple(answers))


def _note(items: Sequence[SceneObject], context: Context, moved: bool) -> None:
    memory = context.memory
    if items:
        memory.focus = names_of(items)
        context.said += memory.focus
    if moved:
        memory.were = {**memory.were} | {
            i.name: i.spot for i in items if i.name != context.scene.held
        }


def _carried_out(clause: m.Clause, context: Context) -> tuple[list[SceneObject], list[g.Goal]]:
    """The objects that a clause is about, and its goals."""
    match clause:
        case m.Put():
            return _put(clause, context)
        case m.Build():
            return built(clause, context)
        case m.Handle():
            return _handled(clause, context)
        case m.TakeOff():
            return _taken_off(clause, context)
        case m.MoveHand(m.By((_, _, 0)) as where, implied=True) if _was_shifting(context):
            return _put(m.Put(None, where), context)
        case m.MoveHand(where):
            goals = hand_moved(where, context)
            context.memory.last = clause
            if isinstance(where, m.OnTop) and where.things and not context.scene.held:
                context.memory.focus = names_of(find(where.things, context))
            return [], goals
        case m.Again(things, instead=True) if things:
            return _instead(things, context)
        case m.Again():
            return _carried_out(_repeated(clause, context), context)
        case m.Direct(goal):
            return [], [goal]
        case m.Decline(why):
            raise Impossible(why)
    return [], []


def _was_shifting(context: Context) -> bool:
    last = context.memory.last
    return isinstance(last, m.Put) and isinstance(last.where, m.By)


def _put(put: m.Put, context: Context) -> tuple[list[SceneObject], list[g.Goal]]:
    memory, where = context.memory, put.where
    held = context.scene.held
    hands_turn = put.things is None and (isinstance(memory.last, m.MoveHand) or not memory.focus)
    if hands_turn and (isinstance(where, m.By) or not held):
        return _carried_out(m.MoveHand(where), context)
    its_the_hand = isinstance(put.things, m.Pronoun) and isinstance(memory.last, m.MoveHand)
    if its_the_hand and isinstance(where, m.By) and (where.offset[2] < 0 or not memory.focus):
        return _carried_out(m.MoveHand(where), context)
    named = isinstance(put.things, m.Described | m.Listed | m.Pile)
    if where == m.Simply("down") and not (held or memory.focus or named):
        raise Impossible("I am not holding anything.")
    things = put.things or _IT
    items = find(things, context, _named_in(where, context))
    if put.retracted:
        placed(items, put.retracted, context)  # only for what "it" then means
    as_a_tower = isinstance(things, m.Pile | m.Pronoun) and (
        not things.plural or isinstance(where, m.OnTop)
    )
    if as_a_tower and context.is_one_stack(items) and not isinstance(where, m.Simply):
        items.sort(key=SCALES["bottom"])
        goals = [*placed(items[:1], where, context), *piled(items)]
    else:
        if isinstance(where, m.OnTop) and not isinstance(things, m.Listed):
            items.sort(key=lambda item: (item.shape == "sphere", -item.size))
        goals = placed(items, where, context)
    if where != m.Simply("there"):
        memory.last = m.Put(None, where)
    return items, goals


def _named_in(where: m.Where, context: Context) -> list[SceneObject]:
    """The one object that a destination names outright, which the rest is then not."""
    mark = getattr(where, "things", None) or getattr(where, "landmark", None)
    names = mark.kind.names if isinstance(mark, m.Described) else None
    return context.items(names) if names and len(names) == 1 else []


def _repeated(again: m.Again, context: Context) -> m.Clause:
    last = context.memory.last
    if not isinstance(last, m.Put | m.MoveHand):
        raise _what_with(again.things, context)
    where = last.where
    if isinstance(where, m.By):
        scale = (again.distance or 0) / (math.hypot(*where.offset) or 1) or 1
        x, y, z = (part * (-scale if again.opposite else scale) for part in where.offset)
        where = m.By((x, y, z), where.plain if again.things else None)
        if again.heading:
            where = by(again.heading, math.hypot(x, y, z))
    elif again.opposite and context.is_one_stack(context.items(context.memory.focus)):
        return m.Handle("reverse", _IT)
    elif again.heading or not again.things:
        raise Unclear("How far, and which way? For example: “move it 5 centimetres to the left”.")
    elif isinstance(where, m.OnTop):
        where = m.OnTop()
    if isinstance(last, m.MoveHand):
        return m.MoveHand(m.OnTop(again.things) if again.things else where)
    return m.Put(again.things, where)


def _instead(things: m.Things, context: Context) -> tuple[list[SceneObject], list[g.Goal]]:
    """The object that was moved goes back, and the one that was meant takes its turn."""
    last, wrong = context.memory.last, context.memory.focus
    if not isinstance(last, m.Put) or not wrong:
        return _carried_out(m.Again(things), context)
    items = find(things, context, context.items(wrong))
    if isinstance(last.where, m.OnTop | m.Under | m.NextTo | m.InBetween | m.WhereIs | m.Toward):
        raise Unclear(
            f"In place of which object? Say it in full, for example: "
            f"“put {in_words(wrong)} on {in_words(names_of(items))}”."
        )
    return items, [g.PutBack(objects=wrong), *placed(items, last.where, context)]


def _what_with(things: m.Things | None, context: Context) -> Unclear:
    if things is None:
        return Unclear("There is no move to repeat. What should I do?")
    names = in_words(names_of(find(things, context)))
    return Unclear(f"What should I do with {names}? For example: “put {names} in the middle”.")


def _handled(clause: m.Handle, context: Context) -> tuple[list[SceneObject], list[g.Goal]]:
    verb, things, scene = clause.verb, clause.things, context.scene
    if verb == "unstack" and things is None:
        return [item for stack in context.stacks() for item in stack[1:]], [g.Unstack()]
    if verb == "leave" or (verb == "mention" and (things is None or isinstance(things, m.Pronoun))):
        return [], []
    if verb == "mention" and isinstance(things, m.Described) and not things.tests:
        return fitting(things, context), []
    if verb == "unstack" and things and not context.stacks():
        raise Impossible("Nothing is stacked.")
    if verb == "unstack" and isinstance(things, m.Pronoun) and len(context.stacks()) == 1:
        things = m.Pile(things.span)
    items = find(things or m.Pile((0, 0)), context)
    names = names_of(items)
    match verb:
        case "take":
            context.memory.last = m.Put(None, m.Simply("hand"))
            return items, [g.Held(object=name) for name in names]
        case "unstack":
            whole = [i for item in items for i in scene.stack_of(item.name)]
            loose = whole if isinstance(things, m.Pronoun) else items
            return items, [g.Unstack(objects=tuple(dict.fromkeys(names_of(loose))))]
        case "stand":
            return items, [g.At(object=i.name, x=i.spot[0], y=i.spot[1]) for i in items]
        case "reverse":
            return _reversed(items, context)
        case "swap":
            if len(items) != 2:
                choices = tuple(dict.fromkeys([*names, *names_of(scene.items)]))
                raise Misfit("Which two should swap?", gap_at(things, choices, 2))
            return items, [g.Swap(first=names[0], second=names[1])]
    return items, []


def _reversed(items: list[SceneObject], context: Context) -> tuple[list[SceneObject], list[g.Goal]]:
    stacks = [stack for stack in context.stacks() if set(stack) & set(items)]
    if stacks:
        return [i for s in stacks for i in s], [g.Reverse(object=s[0].name) for s in stacks]
    if len(items) == 1:
        raise Impossible(f"I can't turn {the(items[0].name)} over, and it is not in a stack.")
    spread = [
        max(i.spot[axis] for i in items) - min(i.spot[axis] for i in items) for axis in (0, 1)
    ]
    row = sorted(items, key=SCALES["back" if spread[0] > spread[1] else "left"])
    pairs = zip(row[: len(row) // 2], reversed(row), strict=False)
    return items, [g.Swap(first=first.name, second=second.name) for first, second in pairs]


def _taken_off(clause: m.TakeOff, context: Context) -> tuple[list[SceneObject], list[g.Goal]]:
    source, scene = clause.source, context.scene
    if source == m.Simply("table"):
        raise Impossible(_STAYS_ON_THE_TABLE)
    if clause.things is None and isinstance(source, m.OnTop):
        return _handled(m.Handle("unstack", source.things), context)
    things = clause.things or m.EVERYTHING
    if source and isinstance(things, m.Described):
        if not passing(source, scene.items, context):
            raise Impossible("There is nothing there to take away.")
        pile = source.things if isinstance(source, m.OnTop) else None
        test = m.Includes(pile) if isinstance(pile, m.Pile) else source
        things = replace(things, tests=(test, *things.tests))
    items = find(things, context)
    if isinstance(source, m.InRegion):
        side = "corner" if source.region == "middle" else "other"
        opposite = {"front": "back", "back": "front"}.get(source.region, side)
        return items, [g.Side.model_validate({"objects": names_of(items), "side": opposite})]
    goals: list[g.Goal] = []
    for item in items:
        at = [p for p in context.places if passing(m.NamedPlace(p.name), [item], context)]
        if at and (isinstance(source, m.NamedPlace) or not scene.support_of(item.name)):
            goals.append(g.Side(objects=(item.name,), side="middle"))
        elif source or len(scene.stack_of(item.name)) > 1:
            goals.append(g.Unstack(objects=(item.name,)))
        else:
            raise Impossible(_STAYS_ON_THE_TABLE)
    return items, goals


def _movers(goal: g.Goal) -> tuple[str, ...]:
    """The objects that a goal sends somewhere in particular."""
    if isinstance(goal, g.At | g.On | g.Beside | g.Between):
        return (goal.object,)
    if isinstance(goal, g.AtPlace | g.Side | g.Shift | g.Stack | g.Arrange):
        return goal.objects
    return ()


def _without_needless(goals: Sequence[g.Goal]) -> list[g.Goal]:
    """Picking something up, or taking it off, is part of putting it somewhere."""
    kept: list[g.Goal] = []
    for goal in goals:
        while kept and _only_frees(kept[-1], _movers(goal)):
            kept.pop()
        if not (isinstance(goal, g.Held) and goal in kept[-1:]):
            kept.append(goal)
    for goal, following in pairwise(kept):
        if isinstance(goal, g.Held) and isinstance(following, g.Held):
            first = in_words([goal.object])
            raise Unclear(
                f"I can hold only one thing at a time. Which one? For example: “pick up {first}”."
            )
    return kept


def _only_frees(goal: g.Goal, names: tuple[str, ...]) -> bool:
    if isinstance(goal, g.Unstack):
        return len(goal.objects) == 1 and goal.objects[0] in names
    return isinstance(goal, g.Held) and goal.object in names
