"""Orders for the arm, each grounded on the table as the orders before it leave it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

from core.agent.decider import Call
from core.errors import InputError
from core.language.semantics.descriptions import SCALES, Among, Group
from core.language.semantics.dialogue import (
    Act,
    Acts,
    Context,
    Impossible,
    Inapplicable,
    Misfit,
    NotUnderstood,
    Unclear,
    in_words,
    substitute,
    walk,
)
from core.language.semantics.discourse import NOTED, STAYING, Order, add_goals
from core.language.semantics.locations import (
    At,
    Beside,
    By,
    Goals,
    Implied,
    Location,
    On,
    Region,
    WhereIs,
    piled,
)
from core.language.semantics.quantities import OPPOSITE, Amount, Coordinates, Heading, Offset
from core.language.semantics.referring import (
    EVERYTHING,
    IT,
    THINGS,
    Description,
    Filter,
    Landmark,
    Listed,
    Objects,
    Pronoun,
    Referent,
    apart,
    find_among,
    is_one_stack,
    names_of,
    objects_named,
    stacks,
    which,
)
from core.names import the
from core.site import Place
from core.tabletop import goals as g
from core.tabletop import resolve
from core.tabletop.ik_selection import IkSelector
from core.tabletop.resolved_goals import ResolvedGoals

ONLY_PICK_AND_PLACE = "I can't do that: the arm only picks things up and sets them down."
NO_ROTATING = "I can't turn an object by an angle: the arm only picks things up and sets them down."
_STAYS_ON_THE_TABLE = "I can't take things off the table: the arm only sets them down on it."
_BEYOND_THE_ARM_M = 0.3


class Task(Order):
    robot = "arm"

    def goals(self, context: Context) -> tuple[Objects, Goals]:
        """The objects that it moves, and the goals."""
        raise NotImplementedError

    def perform(self, context: Context) -> None:
        state, scene = context.state, context.scene
        focus, landmark = state.focus, state.landmark
        items, goals = self.goals(context)
        context.subject = ()
        if names := names_of(items):
            if state.landmark is landmark and focus != names:
                state.landmark = focus if len(focus) == 1 else ()
            state.focus = names
            context.said += names
            context.moving += names
            state.were = {**state.were} | {i.name: i.spot for i in items if i.name != scene.held}
            state.group = tuple(dict.fromkeys(context.moving))
        state.hand_last = (
            isinstance(self, MoveHand) if items or isinstance(self, MoveHand) else state.hand_last
        )
        state.robot = state.moved = "arm"
        _drop_needless_lift(names, goals, context)
        add_goals(context, *goals)
        if context.spared or self is not context.acts[-1]:
            _suppose(goals, context)
        _check_spared(names, scene, context)

    def several(self, context: Context) -> set[str]:
        things = getattr(self, "things", None)
        return things.named(context) if things and things.plural else set()

    def withdrawn(self, earlier: Acts, instead: Acts) -> Acts:
        """It still says what "it" is. Picking that up is withdrawn with it."""
        things = getattr(self, "things", None)
        if earlier and isinstance(earlier[-1], Take) and isinstance(things, Pronoun):
            return earlier[-1].withdrawn(earlier[:-1], instead)
        return (*earlier, Mention(things)) if things else earlier

    def undone(self, context: Context) -> Act:
        return Direct((g.PutBack(),))

    def corrected_since(self, old: Act, context: Context) -> Acts:
        return (Redo(self),)


def _drop_needless_lift(names: tuple[str, ...], goals: Goals, context: Context) -> None:
    """Picking something up, or taking it off, is part of putting it somewhere."""
    last = context.steps[-1] if context.steps else None
    if not (isinstance(last, Call) and last.tool == "propose_task" and goals):
        return
    *rest, lift = last.arguments["goals"]
    lifted = [lift["object"]] if lift["kind"] == "held" else lift.get("objects", [])
    if lift["kind"] == "held" and isinstance(goals[0], g.Held) and lifted != [goals[0].object]:
        raise Unclear("I can hold only one thing at a time. Which one?")
    sent = not isinstance(goals[0], g.PutDown | g.PutBack | g.Restore | g.HandBy | g.Unstack)
    if lift["kind"] in ("held", "unstack") and len(lifted) == 1 and lifted[0] in names and sent:
        context.steps[-1] = replace(last, arguments={"goals": rest})


def _suppose(goals: Goals, context: Context) -> None:
    """Take it that these goals have been reached, as far as that can be told from here."""
    places = [Place(p["name"], p["x"], p["y"]) for p in context.world.places["table_places"]]
    draft = ResolvedGoals(context.scene, context.hand, IkSelector(context.model), places)
    with suppress(InputError):  # the real proposal will say why
        resolve.resolve(draft, goals, resolve.Memory())
    context.scene, context.hand = draft.scene, draft.hand


def _check_spared(names: tuple[str, ...], before: Any, context: Context) -> None:
    if clash := sorted(context.spared.intersection(names)):
        raise Misfit(f"Should {in_words(clash)} move or stay? Please say it once more.")
    for spared in objects_named(context.spared, context):
        for item in objects_named(names, context):
            level = abs(item.bottom - spared.bottom) < spared.size / 2
            displaced = level and apart(item, spared) < (item.size + spared.size) / 2
            if displaced or spared.name in names_of(before.above(item.name)):
                raise Impossible(f"I can't do that without moving {the(spared.name)}.")


def _movers(things: Referent, context: Context, apart_from: Objects = ()) -> Objects:
    items = things.find(context, apart_from)
    if any(not item.size for item in items):
        raise Impossible(f"I can't move {the(items[0].name)}: it is a place, not an object.")
    things.narrow_domain(context)
    return items


@dataclass(frozen=True)
class Put(Task):
    things: Referent | None = None  # None: what is held, or was last spoken of
    where: Location = Implied("unsaid")
    as_well: bool = False  # what is at that named place already stays there

    def goals(self, context: Context) -> tuple[Objects, Goals]:
        state, where, held = context.state, self.where, context.scene.held
        things = self.things or IT
        its_the_hand = things == IT and (state.hand_last or not (state.focus or held))
        named = self.things and state.focus
        if its_the_hand and isinstance(where, By) and (where.vector[2] < 0 or not named):
            return MoveHand(where, implied=True).goals(context)
        if self.things is None and not (held or state.focus):
            if where == Implied("down"):
                raise Impossible("I am not holding anything.")
            raise Inapplicable
        items = list(_movers(things, context, _named_outright(where, context)))
        earlier = context.acts[: _index(self, context)]
        stated = earlier and isinstance(earlier[-1], Mention) and not earlier[-1].topic
        if self.things is None and stated and _lie_there(items, where, context):
            return items, []  # "there is a cube, by the tray" only describes it
        onward = "then" in context.words or isinstance(context.acts[0], Take)
        placed = any(isinstance(act, Put) for act in earlier)
        twice = (
            things == IT and placed and not isinstance(where, By) and "then" not in context.words
        )
        if (self.things is None and context.moving and not onward) or (
            twice and not context.scene.held
        ):
            raise Misfit("That names two places. Where should it go?")
        context.said += names_of(items)
        context.subject = names_of(items) if len(items) == 1 else ()
        as_a_tower = isinstance(things, Group | Pronoun) and (
            not things.plural or isinstance(where, On)
        )
        if as_a_tower and is_one_stack(items, context) and not isinstance(where, Implied):
            items.sort(key=SCALES["bottom"])
            goals = [*where.place(items[:1], context), *piled(items)]
        else:
            if isinstance(where, On) and not isinstance(things, Listed):
                items.sort(key=lambda item: (item.shape == "sphere", -item.size))
            shared = self.as_well and isinstance(where, On) and isinstance(where.mark, Landmark)
            there = where.select(context.scene.standing, context, None) if shared else []
            goals = where.place(list(dict.fromkeys([*there, *items])), context)
        state.spot = state.spot if where == Implied("there") else where
        return items, goals

    def again(self, context: Context) -> Act:
        if not isinstance(self.where, By):
            return self
        return Put(Pronoun(many=len(context.state.focus) > 1), self.where)


def _lie_there(items: Objects, where: Location, context: Context) -> bool:
    return not isinstance(where, Implied) and len(where.select(items, context, None)) == len(items)


def _index(act: Act, context: Context) -> int:
    return next((at for at, each in enumerate(context.acts) if each is act), 0)


def _named_outright(where: Location, context: Context) -> Objects:
    """The one object that a destination names, which those that are to move are then not."""
    mark = getattr(where, "mark", None)
    plain = isinstance(mark, Description) and not mark.other and mark.noun.text != "one"
    if isinstance(mark, Description) and (plain or mark.colors):
        named = mark.named(context)
        return objects_named(named, context) if len(named) == 1 else []
    return []


def tower(things: Referent, levels: tuple[On, ...]) -> Acts:
    """ "A on B on C" begins with B."""
    movers = [things, *(level.mark for level in levels)]
    return tuple(reversed([Put(*pair) for pair in zip(movers, levels, strict=False)]))


def covered(mark: Referent, things: Referent) -> Put:
    return Put(things, On(mark))


def replaced(mark: Referent, things: Referent) -> Put:
    return Put(things, WhereIs(mark))


def lifted(things: Referent, heading: Heading, amount: Amount) -> Put:
    return Put(things, By((Offset(heading, amount),)))


def nudged(things: Referent, heading: Heading) -> Put:
    return lifted(things, heading, Amount("length", number=0.05))


def held_over(things: Referent, where: Location) -> Acts:
    return Take(things), MoveHand(where)


def placed_so(things: Referent, where: Location, subject: Referent = IT) -> Put | None:
    """ "Move the red cube so that it is ...", and not so that something else is."""
    return Put(things, where) if isinstance(subject, Pronoun) else None


@dataclass(frozen=True)
class Take(Task):
    things: Referent

    def goals(self, context: Context) -> tuple[Objects, Goals]:
        items = _movers(self.things, context)
        later = context.acts[context.acts.index(self) + 1 :] if self in context.acts else ()
        if len(items) > 1 and any(isinstance(getattr(a, "things", 0), Pronoun) for a in later):
            return items, []  # "take the cubes and stack them"
        if len(items) > 1:
            raise which(self.things, items, "I can hold only one thing at a time. Which:")
        return items, [g.Held(object=items[0].name)]


@dataclass(frozen=True)
class With(Act):
    """ "With the red one next to it" adds to a placing. After "pick up", it only describes."""

    def join(self, earlier: Acts, context: Context) -> Acts:
        if earlier and isinstance(earlier[-1], Take):
            raise Inapplicable
        return earlier


@dataclass(frozen=True)
class MoveHand(Task):
    where: Location
    implied: bool = False  # the hand was not named: "go back a bit"

    def goals(self, context: Context) -> tuple[Objects, Goals]:
        state, where = context.state, self.where
        if self.implied and isinstance(where, By):
            if context.world.status["base"] and max(map(abs, where.vector)) >= _BEYOND_THE_ARM_M:
                raise Inapplicable
            if isinstance(state.spot, By) and not state.hand_last and not where.vector[2]:
                items = Pronoun(many=len(state.focus) > 1).find(context)
                return items, where.place(items, context)
        goals = where.hover(context)
        _suppose(goals, hovering := replace(context))
        state.spot = where if isinstance(where, By) else At(Coordinates(*hovering.hand[:2]))
        return [], goals

    def undone(self, context: Context) -> Act:
        if not isinstance(self.where, By):
            return Order.undone(self, context)
        back = [replace(o, heading=OPPOSITE[o.heading or ""]) for o in self.where.offsets]
        return replace(self, where=By(tuple(back)))

    def corrected_since(self, old: Act, context: Context) -> Acts:
        return (self,)


@dataclass(frozen=True)
class Direct(Task):
    """Goals that need no grounding."""

    fixed: tuple[g.Goal, ...]

    def goals(self, context: Context) -> tuple[Objects, Goals]:
        return [], list(self.fixed)

    def undone(self, context: Context) -> Act:
        if isinstance(last := self.fixed[-1], g.Gripper):
            return gripper("open" if last.state == "closed" else "closed")
        return super().undone(context)


def gripper(*states: Any) -> Direct:
    return Direct(tuple(g.Gripper(state=state) for state in states))


def restore(name: str | None = None) -> Direct:
    return Direct((g.Restore(name=name),))


@dataclass(frozen=True)
class Redo(Task):
    """An order that was corrected too late: what it moved goes back, and it is done afresh."""

    task: Task

    def goals(self, context: Context) -> tuple[Objects, Goals]:
        state, before = context.state, context.state.before
        moved = () if context.moving or before is None else state.group
        if before and not context.moving:
            context.scene = context.seen = before.seen
            state.focus, state.domain = before.state.focus, before.state.domain
        items, goals = self.task.goals(context)
        sent = all(
            isinstance(goal, g.On | g.At | g.AtPlace | g.Beside | g.Between) for goal in goals
        )
        back = tuple(name for name in moved if not (sent and name in names_of(items)))
        return items, [g.PutBack(objects=back), *goals] if back else goals


@dataclass(frozen=True)
class Repeat(Act):
    """The last move once more: with other objects, further, or the other way."""

    things: Referent | None = None
    offset: Offset = Offset()
    opposite: bool = False

    def join(self, earlier: Acts, context: Context) -> Acts:
        tasks = [act for act in (*context.state.request, *earlier) if isinstance(act, Order)]
        last = (
            tasks[-1].task
            if tasks and isinstance(tasks[-1], Redo)
            else tasks[-1]
            if tasks
            else None
        )
        where = getattr(last, "where", None)
        if isinstance(last, Take) and self.things:
            return (*earlier, Take(self.things))
        if not isinstance(last, Put | MoveHand) or not isinstance(where, Location):
            if self.things is None:
                raise Inapplicable
            names = in_words(names_of(self.things.find(context)))
            raise Unclear(f"What should I do with {names}?")
        if isinstance(where, By):
            where = By(tuple(self._changed(offset, context) for offset in where.offsets))
        elif self.opposite and isinstance(where, On):
            undone = context.state.pending or (last in earlier and "then" not in context.words)
            if undone and isinstance(last, Put) and last.things and where.mark:
                return (*(act for act in earlier if act != last), Put(where.mark, On(last.things)))
            return (*earlier, Rearrange("reverse", IT))
        elif not self.things:
            raise Unclear("How far, and which way?")
        elif (
            isinstance(where, On) and not isinstance(where.mark, Landmark) and isinstance(last, Put)
        ):
            where = On()
        if isinstance(last, MoveHand):
            return (*earlier, replace(last, where=On(self.things) if self.things else where))
        things = self.things or Pronoun(many=len(context.state.focus) > 1)
        return (*earlier, Put(things, where, as_well=True))

    def _changed(self, offset: Offset, context: Context) -> Offset:
        size = self.offset.amount or offset.amount
        if size and not size.dimension and offset.amount:
            size = replace(offset.amount, number=size.number)
        heading = OPPOSITE[offset.heading or ""] if self.opposite else offset.heading
        return Offset(self.offset.heading or heading, size or Amount("length", number=0.1))


@dataclass(frozen=True)
class Rearrange(Task):
    verb: Literal["unstack", "reverse", "swap", "stand"]
    things: Referent | None = None

    def goals(self, context: Context) -> tuple[Objects, Goals]:
        things, scene, piles = self.things, context.scene, stacks(context)
        if self.verb == "unstack":
            if things is None:
                return [item for stack in piles for item in stack[1:]], [g.Unstack()]
            if not piles:
                raise Impossible("Nothing is stacked.")
            things = Group("stack") if isinstance(things, Pronoun) else things
        items = _movers(things or Group("stack"), context)
        names = names_of(items)
        if self.verb == "unstack":
            loose = [item for item in items if scene.support_of(item.name)]
            return items if not context.spared else loose, [g.Unstack(objects=names)]
        if self.verb == "stand":
            return items, [g.At(object=i.name, x=i.spot[0], y=i.spot[1]) for i in items]
        if self.verb == "swap":
            if len(items) != 2:
                raise Misfit("Which two should swap?", things)
            return items, [g.Swap(first=names[0], second=names[1])]
        if piles := [stack for stack in piles if set(stack) & set(items)]:
            return [i for s in piles for i in s], [g.Reverse(object=s[0].name) for s in piles]
        if len(items) == 1:
            raise Impossible(f"I can't turn {the(names[0])} over, and it is not in a stack.")
        depth, width = (
            max(i.spot[a] for i in items) - min(i.spot[a] for i in items) for a in (0, 1)
        )
        row = sorted(items, key=SCALES["back" if depth > width else "left"])
        pairs = zip(row[: len(row) // 2], reversed(row), strict=False)
        return items, [g.Swap(first=first.name, second=second.name) for first, second in pairs]


def swap(parts: tuple[Referent, ...]) -> Rearrange:
    return Rearrange("swap", Listed(parts))


@dataclass(frozen=True)
class TakeOff(Task):
    things: Referent | None = None  # None: all that is there
    source: Location | None = None

    def goals(self, context: Context) -> tuple[Objects, Goals]:
        source, scene, things = self.source, context.scene, self.things or EVERYTHING
        if source == Implied("table"):
            raise Impossible(_STAYS_ON_THE_TABLE)
        mark = source.mark if isinstance(source, On) else None
        if self.things is None and mark and not isinstance(mark, Landmark):
            return Rearrange("unstack", mark).goals(context)
        if source and isinstance(things, Description):
            test = Among(mark) if isinstance(mark, Group) else source
            if not test.select(scene.items, context, None):
                raise Misfit("There is nothing there to take away. What do you mean?")
            things = replace(things, filters=(test, *things.filters))
        items = _movers(things, context)
        if isinstance(source, Region):
            side: Any = {"front": "back", "back": "front", "middle": "corner"}.get(
                source.name, "other"
            )
            return items, [g.Side(objects=names_of(items), side=side)]
        places = [(p["x"], p["y"]) for p in context.world.places["table_places"]]
        goals: Goals = []
        for item in items:
            at_a_place = any(abs(complex(*item.spot) - complex(*p)) < 2 * item.size for p in places)
            if at_a_place and (isinstance(mark, Landmark) or not scene.support_of(item.name)):
                goals.append(g.Side(objects=(item.name,), side="middle"))
            elif len(scene.stack_of(item.name)) > 1:
                goals.append(g.Unstack(objects=(item.name,)))
            else:
                raise Misfit(f"{_STAYS_ON_THE_TABLE} Where should {the(item.name)} go?")
        return items, goals


@dataclass(frozen=True)
class Spare(Act):
    """Objects to be left alone, wherever in the sentence that is said."""

    things: Referent

    def join(self, earlier: Acts, context: Context) -> Acts:
        alone = self is context.acts[-1]
        return (*(context.revisable(earlier, pending_only=True) if alone else earlier), self)

    def constrain(self, context: Context) -> None:
        """ "Stack the red cubes but leave the left one" means the left one of those."""
        things = self.things
        if isinstance(things, Landmark | Pronoun) or getattr(things, "other", False):
            return  # not known yet, and no more than the order itself says
        groups = [act.several(context) for act in context.acts if isinstance(act, Task)]
        whole = objects_named(next(filter(None, groups), set()), context)
        if whole or (context.acts[0] is not self and not isinstance(things, Description)):
            found = find_among(things, [i for i in context.scene.items if i in whole], context)
        else:
            found = things.fitting(context) if things.plural else self._surely(context)
        context.spared.update(names_of(found))

    def _surely(self, context: Context) -> Objects:
        found = self.things.fitting(context)
        anaphoric = isinstance(self.things, Description) and self.things.noun.text == "one"
        return found if len(found) == 1 and not (anaphoric and context.acts[0] is not self) else []

    def perform(self, context: Context) -> None:
        context.replies.append(STAYING)
        if not context.moving and not isinstance(self.things, Landmark):
            state, named = context.state, self.things.named(context)
            self.things.narrow_domain(context)
            context.said += sorted(named) if named < set(state.domain) else []
            rest = tuple(name for name in state.focus if name not in named)
            state.focus = rest if rest and len(state.focus) > 1 else state.focus
        elif isinstance(self.things, Description) and not (self.things.other or context.spared):
            named = self.things.named(context)
            if named and named <= set(context.moving):
                raise Misfit(
                    f"Should {in_words(sorted(named))} move or stay? Please say it once more."
                )


@dataclass(frozen=True)
class Forbid(Act):
    """An order that is not to be carried out. It still says what "it" is."""

    acts: Acts

    def perform(self, context: Context) -> None:
        context.replies.append(STAYING)
        orders = [act for act in context.acts if act.moves]
        for act in self.acts:
            if any(_may_break(order, act, context) for order in orders):
                raise NotUnderstood("I can't promise to keep to that. What should I do instead?")
            if (things := getattr(act, "things", None)) and not context.moving:
                things.mention(context)


def _may_break(order: Act, forbidden: Act, context: Context) -> bool:
    if order.robot != forbidden.robot or isinstance(order, Direct | MoveHand):
        return order == forbidden
    if isinstance(order, Take) and not isinstance(forbidden, Take):
        return False
    if isinstance(forbidden, Take):
        moved = context.moving or getattr(order, "things", IT).named(context)
        return bool(forbidden.things.named(context).intersection(moved))
    if isinstance(order, Put) and isinstance(forbidden, Put):
        open_ended = isinstance(order.where, Beside) and not order.where.direction
        return order.where == forbidden.where or (
            open_ended and not isinstance(forbidden.where, On)
        )
    if order.robot == "base":
        return not (hasattr(order, "offset") and hasattr(forbidden, "offset")) or order == forbidden
    return not isinstance(order, Put) and not isinstance(forbidden, Rearrange)


@dataclass(frozen=True)
class Mention(Act):
    """ "There are two green cubes", "it is by the tray": what later words go back to."""

    things: Referent
    facts: tuple[Filter, ...] = ()
    topic: bool = False  # it has no verb, so an order must go on from it
    loosely: bool = False  # the rest of it was not read, so it must name all of its kind

    def join(self, earlier: Acts, context: Context) -> Acts:
        """After an order, "it is the one by the tray" says which object that was about."""
        orders = tuple(act for act in earlier if act.moves)
        if not (orders and self.facts and isinstance(self.things, Pronoun)):
            return (*earlier, self)
        return Specify(Description(filters=self.facts)).join(earlier, context)

    def perform(self, context: Context) -> None:
        things, state = self.things, context.state
        context.replies.append(NOTED)
        if self.topic and not any(
            a.moves or a.robot for a in context.acts[context.acts.index(self) :]
        ):
            raise Inapplicable
        if self.loosely and getattr(things, "count", 0) != len(things.named(context)):
            raise Inapplicable
        if not isinstance(things, Listed):
            self._note(context)
            return
        whole_first = things.parts[0].plural  # "two cubes at the back, a red and a blue"
        there = Description(THINGS, self.facts).fitting(context) if self.facts else ()
        found = [item for item in things.fitting(context) if item in there]
        if whole_first or len(found) != len(things.parts):
            facts = [self.facts, *[() if whole_first else self.facts] * len(things.parts)]
            parts = map(Mention, things.parts, facts)
            found = [item for part in parts for item in part._note(context)]
        if len(found) > 1:
            state.focus = state.domain = tuple(dict.fromkeys(names_of(found)))

    def _note(self, context: Context) -> Objects:
        things, state = self.things, context.state
        if things == IT and not IT.fitting(context):
            things = Description()  # "it is the blue one that I want"
        if isinstance(things, Description) and self.facts:
            things = replace(things, filters=things.filters + self.facts)
        found = things.fitting(context)
        for fact in self.facts if things is self.things else ():
            found = found and fact.select(found, context, None if things.plural else 1)
        if not found and context.moves and not context.moving:
            raise Misfit("I see nothing like that on the table. Which object do you mean?")
        if not found and context.moves:
            raise NotUnderstood("I did not follow the last part. Could you say it another way?")
        if found and found[0].size:
            things.narrow_domain(context)
            names = names_of(found)
            state.landmark = (
                state.focus
                if len(state.focus) == 1 != len({*names, *state.focus})
                else state.landmark
            )
            state.focus, state.domain = names, names if len(names) > 1 else state.domain
            context.said += names if len(names) == 1 else ()
        return found


def about(things: Referent, order: Act | Acts, rest: Acts = ()) -> Acts | None:
    """ "The red cube by the ball, put that on the tray" begins with no order."""
    resumed = any(node == IT for node in walk(order))
    return (Mention(things), order, *rest) if resumed and isinstance(order, Act) else None


@dataclass(frozen=True)
class Specify(Act):
    """An afterthought that tells which object was meant: "..., the one by the tray"."""

    things: Description

    def join(self, earlier: Acts, context: Context) -> Acts:
        orders = tuple(act for act in earlier if act.moves)
        described = [n for n in walk(orders) if isinstance(n, Description) and not n.plural]
        vague = [each for each in described if each.is_vague(context)]
        for old in vague or described:
            new = replace(old, filters=old.filters + self.things.filters)
            if self.things.of_its_kind(new.fitting(context), context) and len(vague) < 2:
                return tuple(substitute(earlier, old, new))
        if not orders:
            raise Inapplicable
        raise Misfit("I can't tell which object the last part is about. Could you say it again?")
