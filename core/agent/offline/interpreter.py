"""The offline decider: it tells which robot a sentence is for, and runs that robot's grammar."""

import re
from collections.abc import Generator, Sequence
from dataclasses import replace

from core.agent.decider import Call, Data, Reply, Result, Step, Tool, Usage
from core.agent.offline.disfluency import without_filler
from core.agent.offline.floor.grammar import FloorGrammar
from core.agent.offline.grammar import Claim, Grammar, Script, World
from core.agent.offline.remembering import remembering
from core.agent.offline.table.grammar import TableGrammar
from core.dispatch.journal import RobotKind
from core.errors import SaysoError
from core.text.words import Phrases, Words, split_words, spoken, trimmed

_CARRY_ON = re.compile(
    r"(carry on|continue|resume|go on|keep going|proceed|finish( it| the (job|task))?)( then| now)?"
)
_WHY = re.compile(
    r"((huh|hm+|oh|but|and|so|well) )*(why( not| did (you|it|the arm) stop| (have you|has it)"
    r" stopped| did (it|that) (fail|not work))?|what (happened|went wrong|is wrong))"
)
_THEN = Phrases("then | and | after that | afterwards | ,")
_SMALL_TALK = {
    re.compile(pattern): reply
    for pattern, reply in {
        r"(hello|hi|hey|good (morning|afternoon|evening))( there| robot| sayso)?": (
            'Hello. Tell me what to do, or ask "what can I say".'
        ),
        r"(ok |okay |great )?(thanks|thank you|cheers|well done|good job|nice work)( \w+){0,2}": (
            "You are welcome."
        ),
        r"(who|what) are you|what can you do|what is your name": (
            "I am Sayso's offline interpreter. I turn plain commands into motions for you to "
            'approve. Ask "what can I say" for examples.'
        ),
        r"(no|nope|neither|none|cancel|never ?mind|forget it)( thanks| thank you| of them)?": (
            "All right."
        ),
    }.items()
}
_BOTH = (
    "That names things of both robots, and they cannot hand things to each other. "
    "Could you say what each should do, one after the other?"
)
_BARE_YES = re.compile(r"(yes|yeah|yep|ok|okay|sure)( do it)?|(i )?confirm")


class Interpreter:
    def __init__(self) -> None:
        self._grammars: dict[RobotKind, Grammar] = {"base": FloorGrammar(), "arm": TableGrammar()}
        self._spoken_to: RobotKind = "base"
        self._moved: RobotKind = "base"  # the one that "carry on" is for

    def begin(self, tools: Sequence[Tool]) -> "Interpretation":
        return Interpretation(self)

    def respond(self, text: str) -> Script:
        world = yield from _look()
        robots = [robot for robot in self._grammars if world.status[robot]]
        robots.sort(key=lambda robot: robot != self._spoken_to)
        words = split_words(text)
        line = spoken(without_filler(words))
        moved = self._moved if self._moved in robots else robots[0]
        if _CARRY_ON.fullmatch(line):
            self._drop_questions()
            return (yield from self._grammars[moved].carry_on(world))
        if _WHY.fullmatch(line or spoken(words)):
            return Reply((yield Call("explain_stop")).data["text"])
        if script := remembering(text, moved):
            self._drop_questions()
            return (yield from script)
        claims = self._claims(words, world, robots)
        best = max(robots, key=claims.__getitem__)
        if claims[best] < Claim.ANSWER and (reply := _small_talk(spoken(words))):
            self._drop_questions()
            return reply
        parts = [(best, words)]
        if len(robots) > 1 and claims[best] == Claim.NAMED and min(claims.values()) >= Claim.HINTED:
            torn = min(claims.values()) == Claim.NAMED
            parts = self._parts(words, world) or ([] if torn else parts)
        return (yield from self._in_turn(parts, world)) if parts else Reply(_BOTH, "clarify")

    def note(self, call: Call) -> None:
        if call.tool in ("propose_move", "propose_task"):
            self._moved = "base" if call.tool == "propose_move" else "arm"

    def _claims(
        self, words: Words, world: World, robots: Sequence[RobotKind]
    ) -> dict[RobotKind, Claim]:
        return {robot: self._grammars[robot].claim(words, world) for robot in robots}

    def _parts(self, words: Words, world: World) -> list[tuple[RobotKind, Words]]:
        """A sentence for both robots, cut where it passes from one to the other."""
        cuts = [at for at in range(1, len(words)) if _THEN.length_at(words, at)]
        parts: list[tuple[RobotKind, Words]] = []
        unclaimed: Words = ()
        for start, end in zip([0, *cuts], [*cuts, len(words)], strict=True):
            stretch = words[start:end]
            claims = self._claims(_unlinked(stretch), world, list(self._grammars))
            named = [
                robot
                for robot, claim in claims.items()
                if claim == max(*claims.values(), Claim.NAMED)
            ]
            if len(named) == 1 and not (parts and parts[-1][0] == named[0]):
                parts.append((named[0], _unlinked(unclaimed + stretch)))
                unclaimed = ()
            elif parts:
                parts[-1] = (parts[-1][0], parts[-1][1] + stretch)
            else:
                unclaimed += stretch
        return parts if len(parts) > 1 else []

    def _in_turn(self, parts: list[tuple[RobotKind, Words]], world: World) -> Script:
        replies: list[Reply] = []
        for robot, words in parts:
            if replies:
                world = yield from _look()
            self._drop_questions(but=robot)
            self._spoken_to = robot
            reply, went_well = yield from _watched(self._grammars[robot].respond(words, world))
            if len(replies) + 1 < len(parts) and not went_well:
                return replace(reply, left_out=f"{reply.left_out} I left out the rest.".strip())
            replies.append(reply)
        return Reply(
            " ".join(reply.text for reply in replies).strip(),
            replies[-1].kind,
            " ".join(reply.left_out for reply in replies).strip(),
        )

    def _drop_questions(self, but: RobotKind | None = None) -> None:
        for robot, grammar in self._grammars.items():
            if robot != but:
                grammar.drop_question()


class Interpretation:
    """Steps through the script of one turn."""

    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter = interpreter
        self._script: Script

    async def hear(self, request: str) -> Step:
        self._script = self._interpreter.respond(request)
        return self._advance(None)

    async def observe(self, result: Result) -> Step:
        return self._advance(result)

    async def review(self, request: str, scene: Data) -> str | None:
        """Geometry has already checked the very goals that the grammar made of the request."""
        return None

    def conclude(self, said: str) -> Usage:
        return Usage()

    def _advance(self, result: Result | None) -> Step:
        try:
            call = next(self._script) if result is None else self._script.send(result)
        except StopIteration as end:
            reply: Reply = end.value
            return replace(reply, from_code=True)
        self._interpreter.note(call)
        return call


def _look() -> Generator[Call, Result, World]:
    seen = []
    for tool in ("get_status", "list_places", "get_scene"):
        result = yield Call(tool)
        if result.error:
            raise SaysoError(result.error)
        seen.append(result.data)
    status, places, scene = seen
    return World(status, places, scene["base"], scene["objects"])


def _watched(script: Script) -> Generator[Call, Result, tuple[Reply, bool]]:
    """Run a script, and tell also whether it ended with nothing undone."""
    done = False
    try:
        call = next(script)
        while True:
            result = yield call
            ending = result.data.get("ending") or result.data
            if call.tool not in ("get_status", "get_scene", "wait"):
                done = "done" in (ending.get("outcome"), ending.get("status"))
            call = script.send(result)
    except StopIteration as end:
        return end.value, done and end.value.kind == "answer"


def _unlinked(words: Words) -> Words:
    while length := _THEN.length_at(words, 0):
        words = words[length:]
    return trimmed(words)


def _small_talk(line: str) -> Reply | None:
    if _BARE_YES.fullmatch(line):
        return Reply("No question is waiting for an answer.", "noted")
    replies = (reply for pattern, reply in _SMALL_TALK.items() if pattern.fullmatch(line))
    return next((Reply(reply, "noted") for reply in replies), None)
