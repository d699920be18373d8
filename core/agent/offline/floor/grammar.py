"""The base's side of the conversation: understand, ask back, propose and answer."""

import math
from collections.abc import Generator, Iterator
from dataclasses import replace

from core.agent.decider import Call, Data, Reply, Result
from core.agent.offline.floor.answers import answer, zone_rule
from core.agent.offline.floor.clarify import answered, question_for
from core.agent.offline.floor.lexicon import KNOWN
from core.agent.offline.floor.names import Gazetteer, Mention
from core.agent.offline.floor.orders import NOWHERE
from core.agent.offline.floor.parser import parse
from core.agent.offline.floor.sentence import Sentence, tag_of
from core.agent.offline.floor.steps import (
    Again,
    Ask,
    Back,
    Command,
    Nudge,
    Pause,
    Point,
    Resume,
    Step,
    Visit,
)
from core.agent.offline.grammar import Claim, Script, World
from core.geometry import wrap_angle
from core.names import listed
from core.text.words import PAUSE, Words, vocabulary

_BEYOND_THE_ARM_M = 0.3
_ONLY_THE_BASE = vocabulary("drive navigate base battery charge recharge dock")
_OF_THE_WAY = vocabulary(
    "go past round around along across through via down left right way route avoid avoiding clear"
)
_SETTING_OFF = vocabulary("go head come visit")
_HINT = 'Try "go to" and a place, "forward half a metre", or "what can I say".'


class FloorGrammar:
    def __init__(self) -> None:
        self._gazetteer: Gazetteer | None = None
        self._topic: Mention | None = None
        self._waiting: Command | None = None  # for the answer to a question about it
        self._last = Command()

    def claim(self, words: Words, world: World) -> Claim:
        sentence = self._sentence(words, world)
        command, _ = parse(sentence, self._topic)
        if sentence.mentions:
            known = all(word in KNOWN or word == PAUSE or tag_of(word) for word in sentence.words)
            return Claim.WHOLE if known and command.steps else Claim.NAMED
        if _ONLY_THE_BASE & set(words):
            return Claim.NAMED
        if self._waiting and answered(self._waiting, words, command):
            return Claim.ANSWER
        if any(map(_needs_wheels, command.steps)) and not command.details:
            return Claim.NAMED
        understood = [step for step in command.steps if step != Ask("unknown", self._topic)]
        if any(isinstance(step, Visit) and step.mention.heard for step in command.steps):
            return Claim.HINTED if sentence.words[0] in _SETTING_OFF else Claim.POSSIBLE
        return Claim.POSSIBLE if understood or command.slow else Claim.NONE

    def respond(self, words: Words, world: World) -> Script:
        topic = self._topic
        command, self._topic = parse(self._sentence(words, world), topic)
        waiting, self._waiting = self._waiting, None
        command = (waiting and answered(waiting, words, command)) or self._in_context(
            command, world
        )
        if command.chores and self._topic and self._topic is not topic:
            command = _towards_chore(command, self._topic)
        if question := question_for(command, world.places):
            self._waiting = command
            return Reply(question, "clarify")
        if not command.steps:
            return _without_steps(command)
        if command.moves and Resume() not in command.steps:
            self._last = command
        return (yield from _carry_out(command, world))

    def carry_on(self, world: World) -> Script:
        return _carry_out(Command([Resume()]), world)

    def drop_question(self) -> None:
        self._waiting = None

    def _sentence(self, words: Words, world: World) -> Sentence:
        if self._gazetteer is None or self._gazetteer.listing != world.places:
            self._gazetteer = Gazetteer(world.places)
        return Sentence(words, self._gazetteer)

    def _in_context(self, command: Command, world: World) -> Command:
        """ "Again", and a bare "go" or "slowly", are about the last command."""
        only_slow = command.slow and not (command.steps or command.aside or command.chores)
        only_go = command.steps == [Visit(NOWHERE)] and not (command.chores or command.details)
        if (only_slow or only_go or command.steps == [Again()]) and world.status["base"][
            "unfinished"
        ]:
            return replace(command, steps=[Resume()])
        if only_slow or command.steps == [Again()]:
            return replace(self._last, slow=self._last.slow or command.slow)
        return command


def _towards_chore(command: Command, place: Mention) -> Command:
    """ "Go and see who is in the hall" asks for the trip. "Clean the hall" only may."""
    verb, _, rest = command.chores[0].partition(" ")
    if command.steps == [Visit(NOWHERE)] or (not command.steps and verb in ("go", "come")):
        chores = command.chores if command.steps else [rest, *command.chores[1:]]
        return replace(command, steps=[Visit(place)], chores=chores)
    if command.steps:
        return command
    doubt = f"I can only drive, so I cannot {command.chores[0]}."
    return Command([Visit(place)], command.slow, doubt=doubt)


def _needs_wheels(step: Step) -> bool:
    if isinstance(step, Nudge):
        return (step.turning and step.size != 0) or (step.size or 0) >= _BEYOND_THE_ARM_M
    return isinstance(step, Back) or (isinstance(step, Ask) and step.topic in ("where", "going"))


def _without_steps(command: Command) -> Reply:
    if command.chores:
        return Reply(
            f'I can only drive, so I cannot do "{command.chores[0]}". Where shall I go? {_HINT}',
            "clarify",
        )
    if command.aside:
        return Reply(command.aside, "noted")
    if command.doubt:
        return Reply(command.doubt, "noted")
    if command.details:
        return Reply(
            f'I did not understand "{command.details[0]}". Where shall I go? {_HINT}', "clarify"
        )
    return Reply(f"Where shall I go? {_HINT}", "clarify")


def _quoted(parts: list[str]) -> str:
    return listed([f'"{part}"' for part in parts])


def _carry_out(command: Command, world: World) -> Script:
    left_out = f"I left out {_quoted(command.chores)}: I can only drive." if command.chores else ""
    of_the_way = any(_OF_THE_WAY.intersection(part.split()) for part in command.details)
    unused = f"I left out {_quoted(command.details)}{', and plan the way myself' * of_the_way}."
    said = [unused] if command.details and command.moves else []
    remark = " ".join(filter(None, [left_out, *said]))
    if refusal := _zone_as_goal(command, world):
        return refusal
    start, moved = world.status["base"], False
    stages = list(_stages(command.steps, start))
    for number, stage in enumerate(stages, 1):
        step = stage[-1]
        if moved and (isinstance(step, Ask) or (isinstance(step, Visit) and step.facing)):
            world = replace(world, status=(yield Call("get_status")).data)
        if isinstance(step, Ask):
            said.append((yield from _answer(step, world)))
            continue
        if isinstance(step, Pause):
            result = yield Call("wait", {"seconds": step.seconds, "idle": True})
            said += [] if command.moves else [f"I waited {step.seconds:g} s."]
        else:
            arguments = _arguments(stage, world.status["base"])
            arguments |= {"slow": True} if command.slow else {}
            result = yield Call("propose_move", arguments, remark)
            moved, remark = True, ""
        if result.error:
            return Reply(result.error, "cannot")
        if not isinstance(step, Pause) and result.data.get("ending", {}).get("outcome") != "done":
            return Reply(left_out="I left out the rest." if number < len(stages) else "")
    return Reply(" ".join(said), left_out=left_out)


def _answer(step: Ask, world: World) -> Generator[Call, Result, str]:
    if step.topic == "why":
        result = yield Call("explain_stop")
        return str(result.error or result.data["text"])
    return answer(step.topic, step.about.name if step.about else None, world)


def _zone_as_goal(command: Command, world: World) -> Reply | None:
    names = [step.mention.name for step in command.steps if isinstance(step, Visit)]
    for zone in world.places["zones"]:
        if any(name and name.kind == "zone" and name.text == zone["name"] for name in names):
            ask = "It is a zone, not a place to drive to. Where shall I go instead?"
            return Reply(f"{zone_rule(zone)} {ask}", "clarify")
    return None


def _stages(steps: list[Step], start: Data) -> Iterator[list[Step]]:
    """Places in a row make one trip, and so one question."""
    trip: list[Step] = []
    moved = False
    for step in steps:
        if isinstance(step, Back) and moved and start["x"] is not None:
            step = Point(start["x"], start["y"], start["yaw"])
        moved |= not isinstance(step, Ask | Pause)
        name = step.mention.name if isinstance(step, Visit) and not step.facing else None
        if name and name.kind == "place":
            trip.append(step)
            continue
        if trip and not isinstance(step, Point):
            yield trip
            trip = []
        yield [*trip, step]
        trip = []
    if trip:
        yield trip


def _arguments(stage: list[Step], base: Data) -> dict[str, object]:
    *before, step = stage
    via = [s.mention.names[0].text for s in before if isinstance(s, Visit)]
    arguments: dict[str, object] = {"via": via} if via else {}
    match step:
        case Visit(mention, facing):
            name = mention.names[0]
            if facing and name.point and base["x"] is not None:
                bearing = math.atan2(name.point[1] - base["y"], name.point[0] - base["x"])
                return {"turn": wrap_angle(bearing - base["yaw"])}
            return {name.kind: name.text, **arguments}
        case Point(x, y, yaw):
            return {"x": x, "y": y, **({} if yaw is None else {"yaw": yaw}), **arguments}
        case Nudge(turning, size, sign):
            return {"turn" if turning else "forward": (size or 0) * (sign or 0)}
        case Back():
            return {"back": True}
    return {"resume": True}
