"""A run's entries, sorted into the commands that they belong to."""

from dataclasses import dataclass, field

from adapters.journal.reader import Entry
from app.history_words import entry_text
from core.gate.verdict import Level

_ANSWERS = ("yes", "no", "unsure", "more_time", "details")  # words about an open question
_ASKING_TOOLS = ("propose_", "confirm_move", "remember")


@dataclass(eq=False)
class Command:
    number: int
    began: Entry  # what was heard, or another assistant's call
    entries: list[Entry] = field(default_factory=list)  # all the rest, but no tool calls

    @property
    def text(self) -> str:
        return entry_text(self.began)

    @property
    def source(self) -> str:
        return str(self.began.data.get("source", "outside"))

    @property
    def verdict(self) -> str:
        """The strictest, or nothing if the gate was not asked."""
        levels = (entry.level for entry in self.entries if entry.level)
        return max(levels, key=Level.__getitem__, default="")

    @property
    def outcome(self) -> str:
        """As `say` reports it. Another assistant gets no reply, so there the entries tell."""
        for entry in reversed(self.entries):
            if "outcome" in entry.data:
                return str(entry.data["outcome"])
        if reflex := self.began.data.get("reflex"):
            return "stopped" if reflex == "stop" else "answered"
        if answers := self.of_kind("answer"):
            return "unfinished" if answers[-1].data.get("approved") else "declined"
        if self.verdict == "STOP":
            return "refused"
        return "proposed" if self.began.kind == "tool_call" else "unfinished"

    @property
    def last_word(self) -> str:
        """How it ended, so far."""
        told = self.of_kind("outcome", "answer", "reply")
        return told[-1].text if told else ""

    def of_kind(self, *kinds: str) -> list[Entry]:
        return [entry for entry in self.entries if entry.kind in kinds]


class Timeline:
    """Commands overlap: the person may speak, and others may call, while a robot moves."""

    def __init__(self) -> None:
        self.items: list[Command | Entry] = []  # an entry here belongs to no command
        self.commands: list[Command] = []
        self._open: list[Command] = []  # the person's, still without their reply
        self._outside_call: Entry | None = None  # if the latest to ask for something was one
        self._outside: Command | None = None
        self._asking: Command | None = None
        self._moving: Command | None = None
        self._halted: Command | None = None  # cut short by a Stop, whose entry is still to come
        self._moved: Command | None = None
        self._reflex: Command | None = None  # whose reply comes next, if it has one

    def add(self, entry: Entry) -> None:
        reflex, self._reflex = self._reflex, None
        if entry.kind == "tool_call":
            if entry.text.startswith(_ASKING_TOOLS):
                self._outside_call = entry if entry.data.get("outside") else None
        elif entry.kind == "utterance":
            self._hear(entry)
        elif entry.kind == "reply" and reflex and "outcome" not in entry.data:
            reflex.entries.append(entry)
        elif owner := self._owner(entry):
            owner.entries.append(entry)
        else:
            self.items.append(entry)

    def _hear(self, entry: Entry) -> None:
        reflex = entry.data.get("reflex")
        if reflex in _ANSWERS and self._asking:
            self._asking.entries.append(entry)
            self._reflex = self._asking
        elif reflex:
            self._reflex = self._begin(entry)
        else:
            self._open.append(self._begin(entry))

    def _begin(self, entry: Entry) -> Command:
        self.commands.append(command := Command(len(self.commands) + 1, entry))
        self.items.append(command)
        return command

    def _owner(self, entry: Entry) -> Command | None:
        data, latest = entry.data, self._open[-1] if self._open else None
        match entry.kind:
            case "decision" if data.get("moment") == "proposal":
                return self._caller()
            case "decision" if data.get("moment") == "confirmation":
                self._moving = self._moved = self._asking
                return self._asking
            case "question":
                self._asking = self._caller()
                return self._asking
            case "answer":
                self._halted = self._asking if data.get("by") == "Stop" else None
                return self._asking
            case "outcome":
                owner, self._moving = self._moving or self._caller(), None
                by_hand = data.get("outcome") == "stopped" and not data.get("rule")
                self._halted = owner if by_hand else None
                return owner
            case "stop":
                owner, self._halted = self._halted or latest, None
                return owner
            case "reply" if "outcome" in data:
                return self._answered(entry)
            case "notice" if data.keys() & {"base", "arm"}:  # where a motion came to rest
                return self._moved
        return self._moving or latest

    def _caller(self) -> Command | None:
        if not (call := self._outside_call):
            return self._open[-1] if self._open else None
        goes_on = self._outside and (self._outside.began is call or call.text == "confirm_move")
        if not goes_on:
            self._outside = self._begin(call)
        return self._outside

    def _answered(self, reply: Entry) -> Command | None:
        """The latest, unless this tells how an earlier one ended, or that it was cut short."""
        if not self._open:
            return None
        cut_short = reply.data["outcome"] in ("declined", "stopped")
        earlier = (
            command
            for command in self._open
            if command is not self._moving
            and (cut_short or (command.last_word and command.last_word in reply.text))
        )
        self._open.remove(command := next(earlier, self._open[-1]))
        return command
