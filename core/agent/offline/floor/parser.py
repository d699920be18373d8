"""From a sentence to a Command: clauses put in order, corrections applied."""

import re
from dataclasses import replace

from core.agent.offline.disfluency import CORRECTION
from core.agent.offline.floor import lexicon
from core.agent.offline.floor.answers import topic_of
from core.agent.offline.floor.clauses import Clause, split_clauses, wished
from core.agent.offline.floor.names import Mention, Name
from core.agent.offline.floor.orders import NOWHERE, OrderReader, is_vague
from core.agent.offline.floor.sentence import Sentence, tag_of
from core.agent.offline.floor.steps import Ask, Command, Nudge, Point, Resume, Step, Visit
from core.text.words import Words, spoken, trimmed

STAYING = "All right, I am staying where I am."
_NOTED = "Noted. I am not moving for that."
_NOT_NOW = "I can only set off now, not on a condition or later."
_RETRACTION = re.compile(
    r"((no|wait|actually|oh) )*(no|never mind|nevermind|forget (it|that|about it)"
    r"|cancel( that| it)?|do not( bother| do (it|that)| go( there)?)?|(let us|better|maybe) not"
    r"|not( now| yet)?|stay( put| here| there| where you are)|scratch that|ignore that|kidding"
    r"|joking|i am joking)"
)
_TAKEN_BACK = re.compile(
    r"\b(not|changed the mind|(scratch|scrap|strike) that|no wait|only joking)$"
)
_FIND_ME = re.compile(r"\b(come|find me|join me|meet me)\b.* (i am|we are) (in|at|by) ")
_LATER = re.compile(
    r"\b(later|tomorrow|tonight|yesterday|someday|sometime|eventually|every \w+|(in|after) TIME\d+"
    r"|at (noon|midnight|NUM\d+)|(this|in the) (morning|afternoon|evening)|next (week|time))\b"
)
# Remarks that are one misheard word away from an order, and so worth a question.
_NEARLY_AN_ORDER = re.compile(r"(i|we) (needed|wanted) you|you need |have (\w+ )?to ")
_AFTER_A_VERB = frozenset({"yourself", "over", "across", "on"})
# In a remark that names another place, these leave it open which is meant.
_SECOND_THOUGHTS = frozenset({"rather", "instead", "prefer", "better", "meant", "mean", "really"})
_ADDING = frozenset({"also", "too", "then", "and"})


def parse(sentence: Sentence, topic: Mention | None) -> tuple[Command, Mention | None]:
    """`topic` is the place last talked about, which is returned as it stands afterwards."""
    reader = OrderReader(sentence, topic)
    first, *corrections = map(trimmed, CORRECTION.split(sentence.words))
    command = _Draft(sentence, reader).read(first)
    for before, words in zip([first, *corrections], corrections, strict=False):
        while words[:1] in (("no",), ("wait",)) and len(words) > 1:
            words = trimmed(words[1:])
        newer = _Draft(sentence, reader).read(words)
        restarted = words[:1] == ("then",) and "then" in before  # "A then B, no, then C"
        adding = not restarted and bool(_ADDING & {*words[:1], *words[-1:], *before[-1:]})
        command = _corrected(command, newer, adding)
    clauses = split_clauses(sentence.words)
    last = spoken(clauses[-1].words) if clauses else ""
    if last == "stay there" or (last[:4] == "stay" and clauses[-1].links & {"and", "then"}):
        last = ""  # on arrival
    if command.moves and (
        _RETRACTION.fullmatch(last) or _TAKEN_BACK.search(spoken(sentence.words))
    ):
        return Command(aside=STAYING), reader.topic
    return command, reader.topic


def _corrected(old: Command, new: Command, adding: bool) -> Command:
    """A correction replaces the last step, or only the size or direction that it gives."""
    steps = list(old.steps)
    if new.aside == STAYING and not new.moves:
        return new
    if new.moves and steps and not adding:
        last, first = steps.pop(), new.steps[0]
        if isinstance(last, Nudge) and isinstance(first, Nudge):
            new.steps[0] = last.amended(first)
        elif new.verb and len(new.steps) > 1:
            steps = []
    doubt = new.doubt or old.doubt
    if new.moves and not new.verb and not old.moves and old.aside:
        return old  # "I was in the hall, no, the kitchen"
    return Command(
        steps + new.steps,
        old.slow or new.slow,
        old.verb or new.verb,
        new.chores + (old.chores if not new.moves else []),
        new.details + (old.details if not new.moves else []),
        doubt,
        new.aside or old.aside,
    )


class _Draft:
    """Gathers the clauses of one stretch without corrections."""

    def __init__(self, sentence: Sentence, reader: OrderReader) -> None:
        self._sentence = sentence
        self._reader = reader
        self._command = Command()
        self._deferred: list[Step] = []  # "before you go to the hall, ..."
        self._alone = True
        self._last = 0  # where the steps of the last order begin

    def read(self, words: Words) -> Command:
        command = self._command
        clauses = split_clauses(words)
        self._alone = len(clauses) == 1
        for clause in clauses:
            self._read_clause(clause)
        command.steps = _tidied(command.steps + self._deferred, bool(command.details))
        if (
            self._reader.topic
            and command.steps == [Visit(NOWHERE)]
            and _FIND_ME.search(spoken(words))
        ):
            command.steps = [Visit(self._reader.topic)]
        if any(clause.mood == "condition" for clause in clauses):
            command.doubt = _NOT_NOW
        return command

    def _read_clause(self, clause: Clause) -> None:
        command, words = self._command, clause.words
        mentions = [self._sentence.mentions[word] for word in words if tag_of(word) == "NAME"]
        timed = bool(clause.links & {"before", "after"})
        if timed and words[0] == "you" and wished(words):
            self._read_order(replace(clause, words=words[1:]))
        elif topic := topic_of(words, clause.mood, bool(mentions)):
            if topic == "unknown" and command.steps:
                command.details.append(self._sentence.heard(words))
            elif "reason" not in clause.links and (
                clause.mood == "enquiry" or words[0] != "the" or self._alone
            ):
                command.steps.append(Ask(topic, mentions[-1] if mentions else self._reader.topic))
        elif clause.mood == "order":
            self._read_order(clause)
            return
        elif clause.mood == "negation":
            command.aside = STAYING if words[0] not in lexicon.PRONOUNS else _NOTED
            ruled_out = [Visit(mention) for mention in mentions] if words[0] == "not" else []
            command.steps = [step for step in command.steps if step not in ruled_out]
            of_the_way = words[0] != "not" or {"via", "through", "past"} & set(words)
            if command.moves and of_the_way and "instead" not in clause.links:
                command.details.append(self._sentence.heard(words))
            return
        elif (wish := wished(words)) and not command.moves and "reason" not in clause.links:
            self._read_order(replace(clause, words=wish))
            command.doubt = ""
        elif (
            command.moves
            and mentions
            and _SECOND_THOUGHTS.intersection(words)
            and not ("reason" in clause.links or Visit(mentions[-1]) in command.steps)
        ):
            command.steps = [
                Visit(Mention("", (*_names(command.steps), *mentions[-1].names), True))
            ]
        elif self._alone and mentions and _NEARLY_AN_ORDER.match(spoken(words)):
            command.steps, command.doubt = [Visit(mentions[-1])], ""
        else:
            command.aside = command.aside or _NOTED
            command.slow |= command.moves and "SLOW" in words
        self._reader.topic = mentions[-1] if mentions else self._reader.topic

    def _read_order(self, clause: Clause) -> None:
        command, words, links = self._command, clause.words, clause.links
        if later := _LATER.search(spoken(words)):
            command.doubt = _NOT_NOW
            words = tuple(spoken(words).replace(later[0], "").split())
        also_there = command.moves and words[:1] in (("in",), ("at",)) and links & {"and", "then"}
        order = self._reader.read(("go", *words) if also_there else words)
        if not (order.steps or order.verb or order.slow or order.chores) and order.details:
            order = self._unplaced(clause, order)
        if order.moves and not order.verb and command.aside == _NOTED and not command.verb:
            plain = words[0] in ("to", "off", "over", "now") or tag_of(words[0]) in (
                "LENGTH",
                "ANGLE",
            )
            command.doubt = None if plain else ""
        if order.moves and not (order.verb or command.moves) and "then" in links:
            # "Clean the hall, then the kitchen": the place shares a verb that was not understood.
            unread = [*command.chores, *command.details]
            order.doubt = f'I cannot do "{unread[0]}".' if unread else order.doubt
        if order.verb and order.moves and command.doubt == "":
            command.steps, command.doubt = [], None  # a plain order outranks a wish
        command.slow |= order.slow
        command.verb |= order.verb
        command.chores += order.chores
        command.details += order.details
        command.doubt = command.doubt if order.doubt is None else order.doubt
        self._place(order.steps, links, words)

    def _unplaced(self, clause: Clause, order: Command) -> Command:
        """Words without a known verb: a place that the site lacks, a chore, or chatter."""
        words, command = clause.words, self._command
        noun = tuple(word for word in words if word not in lexicon.PARTICLES)
        short = 0 < len(noun) <= 3 and not {*noun} & (lexicon.KNOWN | {"one", "way"})
        guess = self._sentence.gazetteer.guess(tuple(self._sentence.heard(noun).split()))
        listed = bool(clause.links & {"and", "then", "or"})
        if command.moves and short and not noun[-1].endswith(("ed", "ing")):
            if words[0] == "the" or (listed and guess.names):
                return Command([Visit(guess)])
        elif short and len(self._sentence.words) == len(words) and guess.names:
            return Command([Visit(guess)], doubt=None if guess.sure else "")
        if words[1:2] and not command.moves and not words[0].endswith(("ed", "ing")):
            rest = self._reader.read(words[1:] if words[1] in lexicon.VERBS else ("go", *words[1:]))
            aimed = "to" in words and all(_is_known(step) for step in rest.steps)
            if rest.moves and words[1] in _AFTER_A_VERB and all(map(_is_known, rest.steps)):
                return rest  # "waddle over to the hall"
            if rest.moves and aimed and words[0] != "the":
                return replace(rest, verb=False, doubt=f'I do not know "{words[0]}".')
        return Command(chores=order.details) if listed and command.moves else order

    def _place(self, steps: list[Step], links: frozenset[str], words: Words) -> None:
        known = self._command.steps
        if not steps:
            return
        last = known[-1] if known else None
        first = steps[0]
        if "or" in links and isinstance(last, Visit) and isinstance(first, Visit):
            names = last.mention.names + first.mention.names
            known[-1] = Visit(Mention("", names, sure=len(names) > 1))
        elif "or" in links and known:
            self._command.doubt = "That gives me a choice."
        elif "before" in links and not self._command.moves:
            self._deferred += steps
        elif links & {"early", "after"} or words[0] in ("via", "through"):
            known[self._last : self._last] = steps
            self._last += len(steps)
        else:
            self._last = len(known)
            known += steps


def _names(steps: list[Step]) -> list[Name]:
    return [name for step in steps if isinstance(step, Visit) for name in step.mention.names]


def _is_known(step: Step) -> bool:
    return isinstance(step, Point) or (isinstance(step, Visit) and step.mention.sure)


def _tidied(steps: list[Step], described: bool) -> list[Step]:
    """Drop repeats, and directions that only describe the way to a named place."""
    kept: list[Step] = []
    for at, step in enumerate(steps):
        later = steps[at + 1 :]
        named_later = any(isinstance(s, Visit | Point) and s != Visit(NOWHERE) for s in later)
        signpost = isinstance(step, Nudge) and described and step.assumed
        if (is_vague(step) or signpost) and named_later:
            continue
        if step == Visit(NOWHERE) and (kept or later):
            continue
        if later and _broken_off(step, later[0]):
            continue
        if step == Resume() and step in kept:
            continue
        if isinstance(step, Visit) and kept and _same_place(kept[-1], step):
            continue
        kept.append(step)
    return kept


def _broken_off(step: Step, following: Step) -> bool:
    """ "The bed, the bedroom", or "where we eat, the dining table"."""
    if not (isinstance(step, Visit) and isinstance(following, Visit)) or step.mention.name:
        return False
    heard, known = step.mention.heard, following.mention
    groping = heard.startswith(("where ", "place", "room", "thing", "spot"))
    return known.name is not None and (groping or known.heard.startswith(heard))


def _same_place(before: Step, step: Visit) -> bool:
    if not isinstance(before, Visit) or before.facing != step.facing:
        return False
    return step.mention.name is not None and before.mention.name == step.mention.name
