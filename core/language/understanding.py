"""From a sentence to the steps that it asks for: parse it, then ground its likeliest reading."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from core.agent.decider import Call, Data, Reply
from core.arm.scene import Scene, SceneObject
from core.errors import InputError
from core.language.grammar.english import grammar_for
from core.language.lexicon.numbers import read_number
from core.language.lexicon.open_classes import open_classes
from core.language.lexicon.site_words import SiteWords
from core.language.parsing.chart import TOO_MUCH, Chart, Match, as_tuple
from core.language.parsing.lattice import Lattice
from core.language.semantics import discourse, jobs
from core.language.semantics.dialogue import (
    Acts,
    Context,
    DialogueState,
    Impossible,
    Inapplicable,
    Misfit,
    NotUnderstood,
    Step,
    Unclear,
    World,
)
from core.language.semantics.referring import Referent
from core.names import listed
from core.text.words import PAUSE, Words, split_words, trimmed

_MOST_WORDS = 120
_LONGEST_GUESS = 30
_OTHER_ROBOT_COST = 0.6
# How much dearer a reading may be than one that fails, or succeeds, and still count.
_AFTER_A_MISFIT, _AFTER_A_QUESTION, _RIVAL = 2.0, 1.4, 0.25
_ON_ITS_SIDE = (math.cos(0.7), math.sin(0.7), 0.0, 0.0)


@dataclass(frozen=True)
class Interpretation:
    state: DialogueState  # of the conversation, once this has been said
    reply: Reply = Reply()  # if there are no steps
    steps: tuple[Step, ...] = ()
    note: str = ""  # to be said before anything moves
    understood: bool = True  # the grammar gave every word its meaning


def interpret(text: str, world: World, state: DialogueState) -> Interpretation:
    """Changes nothing, so it can also be asked whether a sentence needs a model."""
    afterwards = replace(state, question=None, pending=False)
    try:
        sentence = _Sentence(text, world, state)
        context = sentence.put_off() or sentence.grounded(sentence.words)
    except Unclear as unclear:
        afterwards = replace(afterwards, question=unclear, pending=state.pending)
        understood = not isinstance(unclear, NotUnderstood)
        return Interpretation(afterwards, Reply(str(unclear), "clarify"), understood=understood)
    except Impossible as impossible:
        return Interpretation(afterwards, Reply(str(impossible), "cannot"))
    except InputError as error:
        return Interpretation(afterwards, Reply(str(error), "clarify"), understood=False)
    afterwards = replace(context.state, question=None, pending=context.moves)
    if context.moves:
        before = replace(context, state=replace(state, before=None, question=None))
        request = tuple(act for act in context.acts if not isinstance(act, discourse.Remark))
        afterwards = replace(afterwards, request=request, before=before)
    reply = Reply(max(context.replies, key=len, default=discourse.STAYING), "noted")
    note = " ".join(dict.fromkeys(context.notes))
    return Interpretation(afterwards, reply, tuple(context.steps), note, context.understood)


class _Sentence:
    def __init__(self, text: str, world: World, state: DialogueState) -> None:
        self.words = split_words(text)
        if len(self.words) > _MOST_WORDS:
            raise InputError(TOO_MUCH)
        self._world, self._state = world, state
        self._grammar = grammar_for(bool(world.status["base"]), bool(world.status["arm"]))
        self._site = SiteWords(world, self._grammar.vocabulary)
        self._readers = self._site.readers() | open_classes(text, self._site, state.question)
        self._variants = cache(self._site.variants)

    def put_off(self) -> Context | None:
        """A command with a time before or after it becomes a reminder."""
        words = trimmed(self.words)
        chart = Chart(self._grammar, Lattice(words), self._readers)
        splits = [(m.value, words[m.end :]) for m in chart.matches("later_first", 0)]
        for at in range(1, len(words)) if "then" not in words else ():
            ending = (m for m in chart.matches("later", at) if m.end == len(words))
            splits += [(m.value, _without_reminding(chart, words[:at])) for m in ending]
        for later, command in sorted(splits, key=lambda split: len(split[1])):
            try:
                context = self._best(self._readings(trimmed(command)), command) if command else None
            except Unclear as unclear:  # its answer would lose the time
                raise Unclear(f"{unclear} Please say it all again, with the time.") from None
            if not (context and context.moves):
                continue
            # In "go home, I'll be there in a minute" the time is the remark's.
            if not (isinstance(context.acts[-1], discourse.Remark) and command[0] == words[0]):
                text = " ".join(trimmed(command)).replace(" ,", ",")
                return replace(context, acts=(), steps=[later.reminder(text)], state=self._state)
        return None

    def grounded(self, words: Words) -> Context:
        if context := self._best(self._readings(words), words):
            return context
        unknown = [f"“{word}”" for word in dict.fromkeys(words) if not self._is_known(word)]
        trouble = f"I don't know {listed(unknown[:3], 'or')}." if unknown else "I didn't follow."
        for part in _parts(words):
            try:
                guess = self._best([r for r in self._readings(part) if r.cost < 2], part)
            except (Unclear, Impossible):
                continue
            if guess and guess.moves:
                offer = discourse.Say()
                question = f"{trouble} Did you mean just “{' '.join(part).replace(' ,', ',')}”?"
                unclear = NotUnderstood(question, offer, {"": offer})
                unclear.request = (*guess.acts, offer)
                raise unclear
        raise NotUnderstood(f'{trouble} Could you say it another way, or ask "what can I say"?')

    def _is_known(self, word: str) -> bool:
        return word in self._site.known or not word.isalpha() or bool(read_number((word,), 0))

    def _readings(self, words: Words) -> list[Match]:
        plain = Chart(self._grammar, Lattice(words), self._readers)
        filler = [
            (at, m.end, m.cost) for at in range(len(words)) for m in plain.matches("filler", at)
        ]
        chart = Chart(self._grammar, Lattice(words, self._variants, filler), self._readers)
        readings = []
        for end, value, cost in chart.readings("utterance"):
            others = {act.robot for act in as_tuple(value)} - {None, self._state.robot}
            others = others if self._world.status[self._state.robot] else set()
            readings.append(Match(end, as_tuple(value), cost + _OTHER_ROBOT_COST * bool(others)))
        return sorted(readings, key=lambda reading: reading.cost)

    def _best(self, readings: list[Match], words: Words) -> Context | None:
        """The cheapest that fits. A failure gives way only to a reading that is nearly as cheap."""
        best: Context | None = None
        trouble: Unclear | Impossible | None = None
        limit = first = math.inf
        for _, acts, cost in readings:
            if cost > limit:
                break
            try:
                context = self._ground(acts, words)
            except Inapplicable:
                continue
            except (Unclear, Impossible) as error:
                slack = _AFTER_A_MISFIT if isinstance(error, Misfit) else _AFTER_A_QUESTION
                if not best:
                    limit = min(limit, cost + slack * _gives_way(error))
                    if not trouble or (
                        isinstance(trouble, Misfit)
                        and not isinstance(error, Misfit)
                        and cost - first < 1
                    ):
                        trouble, first = error, cost
                continue
            if (
                best
                and _shape(context) == _shape(best)
                and context.moving
                and _calls(context) != _calls(best)
            ):
                raise Unclear("I can take that in two ways. Could you say it in shorter sentences?")
            if not best and (context.steps or not trouble):
                best, limit = context, cost + _RIVAL
        if trouble and not best:
            raise trouble
        return best

    def _ground(self, acts: Acts, words: Words) -> Context:
        world, arm = self._world, self._world.status["arm"]
        scene = Scene(tuple(map(_scene_object, world.objects)), arm["holding"] if arm else None)
        hand = (arm["x"], arm["y"], arm["z"]) if arm else (0.0, 0.0, 0.0)
        if arm and arm.get("trouble") and not scene.items and any(a.robot == "arm" for a in acts):
            raise Impossible(f"I can't: {arm['trouble']}.")  # the table need not be empty
        context = Context(world, replace(self._state), words, scene, scene, hand, acts)
        try:
            context.acts = discourse.revised_by_limits(discourse.joined(acts, context), context)
            request = context.acts
            for act in request:
                act.constrain(context)
            for act in context.acts:
                act.perform(context)
            jobs.as_jobs(context)
        except Unclear as unclear:
            unclear.request = context.acts
            raise
        return context


def _without_reminding(chart: Chart, words: Words) -> Words:
    return words[max((match.end for match in chart.matches("remind", 0)), default=0) :]


def _gives_way(error: Exception) -> bool:
    """A reading may be the wrong one if a part of it fits nothing, or too much."""
    return isinstance(error, Misfit) or isinstance(getattr(error, "about", None), Referent)


def _shape(context: Context) -> list[type]:
    """Readings of one shape differ only in what a phrase is attached to."""
    return [type(act) for act in context.acts if act.moves]


def _calls(context: Context) -> list[Call]:
    return [step for step in context.steps if isinstance(step, Call)]


def _parts(words: Words) -> Iterator[Words]:
    """The sentence without its last clauses, or without one word: to offer, never to act on."""
    if len(words) <= _LONGEST_GUESS:
        cuts = [at for at, word in enumerate(words) if word in (PAUSE, "and", "but", "then") and at]
        yield from (trimmed(words[:at]) for at in reversed(cuts[-3:]))
        yield from (trimmed(words[at + 1 :]) for at in [0, *cuts[:2]] if words[at + 1 :])


def _scene_object(seen: Data) -> SceneObject:
    position, half = (seen["x"], seen["y"], seen["z"]), seen["yaw"] / 2
    turned = (math.cos(half), 0.0, 0.0, math.sin(half)) if seen["upright"] else _ON_ITS_SIDE
    return SceneObject(seen["name"], seen["shape"], seen["color"], seen["size"], position, turned)
