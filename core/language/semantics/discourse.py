"""Acts about the conversation itself: corrections, answers, remarks and what suits either robot."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal

from core.agent.decider import Call
from core.language.semantics.dialogue import (
    Act,
    Acts,
    Context,
    Impossible,
    Inapplicable,
    Meaning,
    NotUnderstood,
    Robot,
    Unclear,
    substitute,
    walk,
)
from core.language.semantics.quantities import Amount, Target
from core.tabletop import goals as g

STAYING = "All right. Nothing moves."
NOTED = "Noted. Nothing moves."
NOT_NOW = 'I can\'t wait for that. Tell me when it is time, or begin with "at six" or "in an hour".'
NO_REPEATS = 'I can only repeat trips, so many times or for so long, as in "three times".'
NO_HANDOVER = "I can't: the two robots cannot hand things to each other."
HELLO = 'Hello. Tell me what to do, or ask "what can I say".'
WELCOME = "You are welcome."
ABOUT_ME = (
    "I am Sayso's offline interpreter. I turn plain commands into motions for you to approve. "
    'Ask "what can I say" for examples.'
)


class Order(Act):
    """An act that moves a robot."""

    moves = True

    def withdrawn(self, earlier: Acts, instead: Acts) -> Acts:
        """What is left of the request once this, its last order, has been taken back."""
        return earlier

    def several(self, context: Context) -> set[str]:
        """The stops or objects, if it is one of a request that has more than one."""
        return set()

    def again(self, context: Context) -> Act:
        return self

    def undone(self, context: Context) -> Act:
        raise Impossible("I can't undo that. Tell me what to do instead.")

    def corrected_since(self, old: Act, context: Context) -> Acts:
        """What to do about a correction, given that `old` has been carried out already."""
        return () if self == old else (self,)


class Limit(Act):
    """A constraint on how the request is carried out. Said alone, it changes one that waits."""

    def constrain(self, context: Context) -> None:
        context.limits.append(self)

    def applied(self, arguments: dict[str, Any], context: Context) -> dict[str, Any]:
        """The arguments of a proposal for the base, with this limit among them."""
        return arguments


@dataclass(frozen=True)
class Cannot(Act):
    why: str

    def perform(self, context: Context) -> None:
        raise Impossible(self.why)


@dataclass(frozen=True)
class Say(Act):
    """A reply for when nothing else comes of the sentence."""

    text: str = NOTED

    def perform(self, context: Context) -> None:
        context.replies.append(self.text)


@dataclass(frozen=True)
class Correct(Act):
    """ "No, the desk": a phrase that replaces its like, or the one that is named as `old`."""

    new: Meaning
    old: Meaning | None = None

    def join(self, earlier: Acts, context: Context) -> Acts:
        question = context.state.question
        asked = question and not any(act.moves for act in earlier)
        acts = question.request if question and asked else context.revisable(earlier)
        orders = tuple(act for act in acts if act.moves or isinstance(act, Limit))
        candidates = [node for node in walk(orders) if node.corrected_by(self.new, context)]
        if self.old:
            candidates = [node for node in candidates if _same(node, self.old, context)]
        elif question and asked:
            candidates = [node for node in candidates if node is question.about] or candidates
        listed = any(
            self.new.named(context) & a.named(context)
            for a in orders
            if isinstance(a, Order) and a.several(context)
        )
        if not candidates or (listed and not (self.old or context.revising)):
            raise Inapplicable  # to name a stop again is to begin the list anew
        old = self.new.correction_among(candidates, context)
        fixed: Acts = substitute(acts, old, old.corrected_by(self.new, context))
        if context.revising and not context.state.pending:
            return _after_the_fact(acts, fixed, context)
        return fixed


def _same(node: Meaning, other: Meaning, context: Context) -> bool:
    if isinstance(node, Amount) and isinstance(other, Amount):
        return node.number == other.number
    return node == other or bool(node.named(context) & other.named(context))


def _after_the_fact(acts: Acts, fixed: Acts, context: Context) -> Acts:
    pairs = zip(fixed, acts, strict=True)
    changed = [
        new.corrected_since(old, context) if isinstance(new, Order) else (new,)
        for new, old in pairs
    ]
    return tuple(act for part in changed for act in part)


@dataclass(frozen=True)
class Answer(Act):
    """A phrase that fills the gap that the open question is about."""

    value: Meaning

    def join(self, earlier: Acts, context: Context) -> Acts:
        question = context.state.question
        about = question.about if question and not any(act.moves for act in earlier) else None
        if not (question and about and (new := about.corrected_by(self.value, context))):
            raise Inapplicable
        return tuple(substitute(question.request, about, new))


@dataclass(frozen=True)
class Choose(Act):
    """One of the open question's choices by its number, with 0 for the last. None is a yes."""

    number: int | None = None

    def join(self, earlier: Acts, context: Context) -> Acts:
        question = context.state.question
        if question is None and self.number is None and not earlier:
            return (Say("No question is waiting for an answer."),)
        if question is None or earlier:
            raise Inapplicable
        choices = list(question.choices.values())
        if self.number is None and len(choices) != 1:
            return question.request  # a yes does not choose, so the question comes again
        if question.about is None or not choices or (self.number or 1) > len(choices):
            raise Inapplicable
        chosen = choices[0 if self.number is None else self.number - 1]
        return tuple(substitute(question.request, question.about, chosen))


@dataclass(frozen=True)
class Replace(Act):
    """ "No, go to the desk": a whole order in place of the last one, or of all of them."""

    acts: Acts = ()
    everything: bool = False

    def join(self, earlier: Acts, context: Context) -> Acts:
        orders = [at for at, act in enumerate(earlier) if isinstance(act, Order)]
        if all(act == Say(STAYING) for act in self.acts) or any(act.moves for act in self.acts):
            for at in reversed(orders if self.everything else orders[-1:]):
                if at < len(earlier) and isinstance(order := earlier[at], Order):
                    earlier = order.withdrawn(earlier[:at], self.acts) + earlier[at + 1 :]
        return joined(self.acts or (Say(STAYING),), context, earlier)


def joined(acts: Acts, context: Context, earlier: Acts = ()) -> Acts:
    for act in acts:
        earlier = act.join(earlier, context)
    return earlier


def in_turn(first: Acts, then: Acts) -> Acts:
    return (*first, *then)


@dataclass(frozen=True)
class Again(Act):
    """The last request once more, under any limits that come with this."""

    def join(self, earlier: Acts, context: Context) -> Acts:
        if any(act.moves for act in earlier):
            raise Impossible(NO_REPEATS)
        if not context.state.request:
            raise Unclear("There is no move to repeat. What should I do?")
        if _was_cut_short(context):
            return (*earlier, CarryOn())
        acts = context.state.request
        fresh = context.state.pending
        return (
            *earlier,
            *(a if fresh or not isinstance(a, Order) else a.again(context) for a in acts),
        )


def revised_by_limits(acts: Acts, context: Context) -> Acts:
    """Limits with no order of their own are for the request that waits, or else for the next."""
    state = context.state
    if any(act.moves for act in acts):
        if all(act.robot == "arm" for act in acts if act.moves):
            return acts
        stops = {name for act in acts for name in act.named(context)}
        stated = [node for node in walk(acts) if isinstance(node, Limit)]
        standing, state.limits = state.limits, ()
        standing = tuple(
            a for a in standing if not any(a.corrected_by(new, context) for new in stated)
        )
        return (*acts, *(act for act in standing if not act.ruled_out(context) & stops))
    if not any(isinstance(act, Limit) for act in acts):
        return acts
    if _was_cut_short(context) and state.pending:
        return (CarryOn(), *acts)
    waiting = state.question.request if state.question else state.request * state.pending
    if not any(act.moves for act in waiting):
        state.limits += tuple(act for act in acts if isinstance(act, Limit))
        return acts
    for act in acts:
        old = next((node for node in walk(waiting) if node.corrected_by(act, context)), None)
        waiting = (
            substitute(waiting, old, old.corrected_by(act, context)) if old else (*waiting, act)
        )
    return waiting


def _was_cut_short(context: Context) -> bool:
    now, before = context.world.status["base"], context.state.before
    set_off = before and before.world.status["base"] != now
    return bool(context.state.moved == "base" and now and now["unfinished"] and set_off)


@dataclass(frozen=True)
class Undo(Act):
    def join(self, earlier: Acts, context: Context) -> Acts:
        orders = [act for act in (*context.state.request, *earlier) if isinstance(act, Order)]
        if not orders:
            raise Impossible("I have not moved anything that I could undo.")
        return (*earlier, orders[-1].undone(context))


@dataclass(frozen=True)
class CarryOn(Order):
    """The rest of what was cut short."""

    def join(self, earlier: Acts, context: Context) -> Acts:
        state, robots = context.state, [r for r in ("base", "arm") if context.world.status[r]]
        if any(act.moves for act in earlier):
            return earlier  # "go to the hall, go on"
        robot: Robot = (
            state.moved if state.moved in robots else "arm" if "arm" in robots else "base"
        )
        if robot == "arm" and not state.unfinished:
            return (Say("The arm has no unfinished task."),)
        return (*earlier, self)

    def perform(self, context: Context) -> None:
        if context.state.moved == "arm" or not context.world.status["base"]:
            context.steps.append(Call("propose_task", {"goals": list(context.state.unfinished)}))
        else:
            arguments: dict[str, Any] = {"resume": True}
            for limit in context.limits:
                arguments = (
                    limit.applied(arguments, context) if isinstance(limit, Limit) else arguments
                )
            context.steps.append(Call("propose_move", arguments))


@dataclass(frozen=True)
class Wait(Act):
    duration: Amount = Amount("time", number=2.0)

    def perform(self, context: Context) -> None:
        at = next(at for at, act in enumerate(context.acts) if act is self)
        nearest = [*reversed(context.acts[:at]), *context.acts[at:]]
        robot = next((act.robot for act in nearest if act.robot), context.state.robot)
        seconds = self.duration.value
        if robot == "base" and context.world.status["base"]:
            context.steps.append(Call("wait", {"seconds": seconds, "idle": True}))
        elif 0 < seconds <= g.MAX_WAIT_S:
            add_goals(context, g.Wait(seconds=seconds))
        else:
            raise Impossible(f"The arm can wait for up to {g.MAX_WAIT_S:g} seconds at a time.")


def add_goals(context: Context, *goals: g.Goal) -> None:
    """Goals in a row make one task, and so one question."""
    new = [goal.model_dump(mode="json") for goal in goals]
    last = context.steps[-1] if context.steps else None
    if isinstance(last, Call) and last.tool == "propose_task":
        context.steps[-1] = replace(last, arguments={"goals": [*last.arguments["goals"], *new]})
    elif new:
        context.steps.append(Call("propose_task", {"goals": new}))


@dataclass(frozen=True)
class Remember(Act):
    what: Literal["spot", "trip", "arrangement", "this", "that"]
    name: str | None = None

    def perform(self, context: Context) -> None:
        if self.name is None:
            raise Unclear('By what name? Say, for example, "remember this as the lookout".')
        robots = [act.robot for act in context.acts if act.robot]
        arm = [context.state.moved, *robots][-1] == "arm" or not context.world.status["base"]
        implied = {"this": "spot", "that": "trip"}
        what = ("arrangement" if arm else implied[self.what]) if self.what in implied else self.what
        context.steps.append(Call("remember", {"what": what, "name": self.name}))


@dataclass(frozen=True)
class Explain(Act):
    def perform(self, context: Context) -> None:
        context.steps.append(Call("explain_stop"))


_SOMEWHERE = re.compile(r"\b(at|in|by|near|to) (the|that|my|our|your) (?!way|moment|mood)")
Doubt = Literal["always", "afterwards", "unless ruled out", "for the arm", "never"]


@dataclass(frozen=True)
class Remark(Act):
    """Words that ask for nothing. They are passed over only if they cannot bear on the order."""

    text: str
    doubt: Doubt = "always"  # when they may bear on it
    mentions: tuple[Meaning, ...] = ()  # the places and objects in them
    reply: str = NOTED  # if nothing else comes of the sentence

    def join(self, earlier: Acts, context: Context) -> Acts:
        places = [each for each in self.mentions if isinstance(each, Target)]
        for place in places:
            place.mention(context)
        if not places and _SOMEWHERE.search(self.text) and not any(a.moves for a in earlier):
            context.state.there = None  # a later "there" means that, wherever it is
        return (*earlier, self)

    def perform(self, context: Context) -> None:
        acts = context.acts
        named = {name for mention in self.mentions for name in mention.named(context)}
        ruled_out = {
            name for node in walk(acts) for name in node.ruled_out(context)
        } | context.spared
        if not context.moves:
            context.replies.append(self.reply)
            context.understood &= len(acts) > sum(isinstance(act, Remark) for act in acts)
        follows = any(act.moves for act in acts[: acts.index(self)])
        arm = any(act.robot == "arm" for act in acts)
        narrows = len(named) > 1 or (not named and not {"one", "ones"}.isdisjoint(context.words))
        doubts = {
            "always": True,
            "afterwards": follows,
            "for the arm": arm and (follows or narrows),
        }
        doubts["unless ruled out"] = not named or not named <= ruled_out
        doubts["for the arm"] &= doubts["unless ruled out"]
        if context.moves and (doubts.get(self.doubt) or _singles_out(named - ruled_out, context)):
            raise NotUnderstood(
                f"I did not follow “{self.text}”, so nothing moves. Shall I leave that part out?",
                self,
                {"": Say()},
            )
        for mention in () if follows else self.mentions:
            mention.mention(context)


def _singles_out(named: set[str], context: Context) -> bool:
    """To name one of several stops or objects may be to make an exception of it."""
    groups = (act.several(context) for act in context.acts if isinstance(act, Order))
    return any(named & group and not group <= named for group in groups)


def naming_nothing(remark: Remark) -> Remark | None:
    """ "Before the guests arrive", but not "before the kitchen"."""
    return (
        None
        if remark.mentions or remark.text.startswith("you") or remark.text.count(" ") < 1
        else remark
    )
