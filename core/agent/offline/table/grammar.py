"""The arm's side of the offline interpreter: it understands, asks back, and runs the task."""

import math
from collections.abc import Sequence
from dataclasses import replace

from core.agent.decider import Call, Data, Reply
from core.agent.offline.grammar import Claim, Script, World
from core.agent.offline.mood import is_enquiry, is_negated
from core.agent.offline.table import meaning as m
from core.agent.offline.table.asking import Asked, written
from core.agent.offline.table.context import Context, Impossible, Memory, Misfit, Unclear
from core.agent.offline.table.hearing import Ear
from core.agent.offline.table.lexicon import SHAPES, Lexicon
from core.agent.offline.table.orders import Request, request_of
from core.arm.scene import Scene, SceneObject
from core.errors import InputError
from core.names import listed, the
from core.site import Place
from core.tabletop import goals as g
from core.text.words import Words, split_words, vocabulary

_ARM_WORDS = vocabulary("arm gripper claw stack unstack tower cube cylinder sphere")
_HINTS = vocabulary("pick grab put lift swap").union(*SHAPES.values()) - {"can"}
_OPEN_M = 0.01
_ON_ITS_SIDE = (math.cos(0.7), math.sin(0.7), 0.0, 0.0)


class TableGrammar:
    def __init__(self) -> None:
        self._memory = Memory()
        self._asked: Asked | None = None
        self._unfinished: Sequence[Data] = ()

    def claim(self, words: Words, world: World) -> Claim:
        context = self._context(world)
        lexicon = _lexicon(context)
        ear = Ear(lexicon)
        try:
            if self._asked and self._asked.completed_by(words, ear, context):
                return Claim.ANSWER
            words, readings = ear.understood(words)
        except InputError:
            readings = []
        said = {lexicon.singular(word) for word in words}
        named = said & _ARM_WORDS or lexicon.names_an_object(words)
        ours = said & {*lexicon.names, "table", "hand"}
        if readings and not all(map(_is_remark, readings[0])):
            own = named or ours or not all(map(_suits_either_robot, readings[0]))
            return Claim.WHOLE if own else Claim.POSSIBLE
        if named:
            return Claim.NAMED
        if said & _HINTS:
            return Claim.HINTED
        return Claim.POSSIBLE if readings or ours else Claim.NONE

    def respond(self, words: Words, world: World) -> Script:
        context = self._context(world)
        ear = Ear(_lexicon(context))
        asked, self._asked = self._asked, None
        try:
            words = (asked and asked.completed_by(words, ear, context)) or words
            words, readings = ear.understood(words)
            if not readings:
                return Reply(self._not_understood(words, ear, world), "clarify")
            request, memory = self._first_that_fits(readings, world)
        except Unclear as unclear:
            return Reply(self._question(unclear, words), "clarify")
        except Impossible as impossible:
            return Reply(str(impossible), "cannot")
        except InputError as error:
            return Reply(str(error), "clarify")
        answers = " ".join(request.answers)
        before, self._memory = self._memory, memory
        if not request.goals:
            return Reply(answers) if answers else Reply("All right. Nothing moves.", "noted")
        reply = yield from self._run(
            [goal.model_dump(mode="json") for goal in request.goals], before
        )
        return replace(reply, text=f"{answers} {reply.text}".strip())

    def carry_on(self, world: World) -> Script:
        if not self._unfinished:
            return Reply("The arm has no unfinished task.", "noted")
        return (yield from self._run(self._unfinished, self._memory))

    def drop_question(self) -> None:
        self._asked = None

    def _run(self, goals: Sequence[Data], before: Memory) -> Script:
        """Propose the task, then take each step that code names, until there is none."""
        were, self._memory.were = self._memory.were, before.were  # until something has moved
        call = Call("propose_task", {"goals": goals})
        while not (result := (yield call)).error:
            data = result.data
            if call.tool == "propose_task":
                if data["status"] != "started":
                    return Reply()
                self._unfinished, self._memory.were = data["goals"], were
                call = Call("finish_task", {"task": data["task"]})
            elif step := data["next"]:
                call = Call(step["tool"], step["arguments"])
            else:
                self._unfinished = () if data["outcome"] == "done" else self._unfinished
                return Reply()
        return Reply(result.error, "cannot")

    def _context(self, world: World) -> Context:
        arm = world.status["arm"]
        return Context(
            Scene(tuple(map(_item, world.objects)), arm["holding"]),
            [
                Place(place["name"], place["x"], place["y"], aliases=tuple(place["aliases"]))
                for place in world.places["table_places"]
            ],
            [zone["name"] for zone in world.places["table_zones"]],
            world.places["arrangements"],
            (arm["x"], arm["y"], arm["z"]),
            arm["opening"] > _OPEN_M,
            replace(self._memory),
        )

    def _first_that_fits(
        self, readings: Sequence[Sequence[m.Clause]], world: World
    ) -> tuple[Request, Memory]:
        """Only a reading that the table rules out gives way to the next."""
        misfits: list[Misfit] = []
        for clauses in readings:
            context = self._context(world)
            try:
                return request_of(clauses, context), context.memory
            except Misfit as misfit:
                misfits.append(misfit)
            except (Unclear, Impossible):
                if not misfits:
                    raise
                break
        raise misfits[0]

    def _question(self, unclear: Unclear, words: Words) -> str:
        if not (unclear.gap and unclear.gap.example):
            return unclear.question
        self._asked = Asked(words, unclear.gap)
        return f"{unclear.question} You could say “{written(self._asked.suggestion)}”."

    def _not_understood(self, words: Words, ear: Ear, world: World) -> str:
        if is_negated(words) and not is_enquiry(words):
            return "I heard a “not”, so nothing moves. What should I do instead?"
        unknown = [f"“{word}”" for word in dict.fromkeys(ear.unknown(words))]
        trouble = f"I don't know {listed(unknown[:3], 'or')}." if unknown else "I didn't follow."
        for guess in dict.fromkeys(ear.guesses(words)):
            try:
                readings = ear.parse("sentence", guess)
                request = self._first_that_fits(readings, world)[0] if readings else None
            except (Unclear, Impossible):
                continue
            if request and (request.answers if is_enquiry(words) else request.goals):
                self._asked = Asked(guess)
                return f"{trouble} Did you mean “{written(guess)}”?"
        example = _example(words, self._context(world).scene.items)
        return f"{trouble} Could you say it another way? For example: “{example}”."


def _item(seen: Data) -> SceneObject:
    position, half = (seen["x"], seen["y"], seen["z"]), seen["yaw"] / 2
    turned = (math.cos(half), 0.0, 0.0, math.sin(half)) if seen["upright"] else _ON_ITS_SIDE
    return SceneObject(seen["name"], seen["shape"], seen["color"], seen["size"], position, turned)


def _lexicon(context: Context) -> Lexicon:
    return Lexicon(context.scene.items, context.places, context.arrangements)


def _is_remark(clause: m.Clause) -> bool:
    return isinstance(clause, m.Handle) and clause.verb == "mention"


def _suits_either_robot(clause: m.Clause) -> bool:
    """Such as "left a bit", "again", "wait" and "what do you see"."""
    if isinstance(clause, m.Put | m.Ask):
        return clause.things in (None, m.EVERYTHING) and getattr(clause, "topic", "") != "gripper"
    if isinstance(clause, m.Direct):
        return isinstance(clause.goal, g.Wait | g.PutBack)
    return isinstance(clause, m.MoveHand | m.Again | m.Decline) or clause == m.Handle("mention")


def _example(words: Words, items: Sequence[SceneObject]) -> str:
    """With the objects that were named, as far as any were."""
    ranked = sorted(items, key=lambda item: -len(set(split_words(item.name)) & set(words)))
    names = [the(item.name) for item in ranked]
    if not names:
        return "move the hand up 10 centimetres"
    if is_enquiry(words):
        return f"where is {names[0]}?"
    return f"put {names[0]} {f'next to {names[1]}' if names[1:] else 'in the middle'}"
