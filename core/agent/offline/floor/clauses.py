"""A sentence cut into clauses, each with its mood. Only an order may lead to a proposal."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from core.agent.offline.disfluency import without_filler
from core.agent.offline.floor import lexicon
from core.agent.offline.floor.sentence import tag_of
from core.agent.offline.mood import is_enquiry, is_negated
from core.text.words import PAUSE, Phrases, Words, spoken, vocabulary

Mood: TypeAlias = Literal["order", "negation", "enquiry", "remark", "condition"]

_LINKS = {
    "pause": Phrases(PAUSE),
    "and": Phrases("and | plus"),
    "then": Phrases("then | finally | lastly | last of all | and next | , next"),
    "but": Phrases("but | however"),
    "or": Phrases("or"),
    "so": Phrases("so"),
    "before": Phrases("before"),
    "after": Phrases("after"),
    "reason": Phrases(
        "because | cause | cos | coz | since | so that | in case | in order to | while | until"
        "| as i | as we | as it | as the | as there | as you are"
    ),
    "condition": Phrases("if | unless | whenever | once you | once the | as soon as | provided"),
    "instead": Phrases("instead of | rather than | except"),
}
_TAKES_IF = vocabulary("see check know me us out ask wonder wondering what even")
_OPENS_A_REMARK = Phrases(
    "i | we | it is | there is | there are | they | he | she | someone | somebody | where | which"
    "| that is | you are | you have | you need"
)
_STARTS_ANEW = vocabulary("go drive head move turn come return rotate reverse")
_SUBORDINATE = frozenset({"instead", "condition", "before", "after"})
_BEFORE_A_VERB = vocabulary("i we you they to can could will would not do the")
_ENDS_AN_ORDER = lexicon.DIRECTIONS | {"around"}
_ABOUT_MOTION = _STARTS_ANEW | vocabulary("went going goes drove driving came get visit visited")
_NARRATING = vocabulary("that this going moving heading driving coming")
_SUBJECTS = vocabulary("i we you he she they")
_QUOTING = re.compile(r".*\b(said|says|say|saying|told \w+|asked|wrote|reads|shouted|example)")
_FORBIDDING = re.compile(
    r"(no(?! (NAME|the|go|to))|stop \w+ing|quit|skip|forget|cancel|ignore|anywhere|nowhere"
    r"|under no|on no|stay (out|away)|keep (out|away))\b|avoid (\w+ing\b|(the )?NAME)"
)
_PUZZLED = re.compile(r"i (do|can) not (understand|see|get|know|tell) (why|where|what)")
_WISH = re.compile(r"(i|we) (want|need|would like|have|ought) to |(we should|we must|we will|you) ")


@dataclass(frozen=True)
class Clause:
    links: frozenset[str]  # what joins it to the clause before
    words: Words
    mood: Mood


def split_clauses(words: Words) -> list[Clause]:
    clauses: list[Clause] = []
    for links, raw in _cut(words):
        said = without_filler(raw)
        while said[:1] and said[0] in (
            "first",
            "next",
            "also",
            "instead",
            "now",
            "second",
            "EARLY",
        ):
            early = said[0] in ("first", "EARLY")
            said, links = without_filler(said[1:]), links | ({"early"} if early else set())
        if "EARLY" in said or said[-1:] == ("first",):
            links |= {"early"}
        if said:
            mood = _own_mood(links, said)
            if mood == "order" and clauses and _in_scope(clauses[-1], links, said):
                mood = clauses[-1].mood
            clauses.append(Clause(links, said, mood))
        elif links - {"pause"}:
            clauses.append(Clause(links, (), clauses[-1].mood if clauses else "order"))
    return _without_empty(clauses)


def wished(words: Words) -> Words:
    """What is left of "I want to go to the hall", which may or may not be meant for the robot."""
    wish = _WISH.match(spoken(words))
    rest = words[len(wish[0].split()) :] if wish else ()
    return rest if rest[:1] and rest[0] in _STARTS_ANEW | {"visit", "get"} else ()


def _without_empty(clauses: list[Clause]) -> list[Clause]:
    """In "but first, go home" the links belong to what follows."""
    kept: list[Clause] = []
    carried: frozenset[str] = frozenset()
    for clause in clauses:
        if clause.words:
            kept.append(Clause(clause.links | carried, clause.words, clause.mood))
        carried = frozenset() if clause.words else carried | clause.links
    return kept


def _cut(words: Words) -> Iterator[tuple[frozenset[str], Words]]:
    links: frozenset[str] = frozenset()
    clause: Words = ()
    at = 0
    while at < len(words):
        length, link = max((each.length_at(words, at), link) for link, each in _LINKS.items())
        if link == "condition" and clause[-1:] and clause[-1] in _TAKES_IF:
            length = 0
        if words[at] == "when" and (clause or lexicon.FINITE.isdisjoint(words[at + 1 : at + 2])):
            length, link = int(not clause or clause[-1] not in _TAKES_IF), "condition"
        if clause and (length or _runs_on(links, clause, words, at)):
            yield links, clause
            links, clause = frozenset(), ()
        if length:
            links |= {link}
        else:
            clause += (words[at],)
        at += length or 1
    yield links, clause


def _runs_on(links: frozenset[str], clause: Words, words: Words, at: int) -> bool:
    """Whether a new clause begins here, though nothing marks it."""
    complete = tag_of(clause[-1]) in ("NAME", "POINT", "LENGTH", "ANGLE")
    if words[at] in _STARTS_ANEW:
        if links & _SUBORDINATE and clause[-1] not in _BEFORE_A_VERB:
            return True
        ordered = clause[0] in lexicon.VERBS and words[at] not in lexicon.DIRECTIONS
        return ordered and (complete or clause[-1] in _ENDS_AN_ORDER)
    if words[at] in ("not", "avoiding", "keeping", "staying", "taking") or words[at : at + 2] == (
        "do",
        "not",
    ):
        return complete and clause[0] in lexicon.VERBS
    if words[at] in ("like", "as") or (words[at] == "the" and not any(map(tag_of, words[at:][:2]))):
        return tag_of(clause[-1]) == "NAME" and "to" in clause
    return complete and clause[0] in lexicon.VERBS and _OPENS_A_REMARK.length_at(words, at) > 0


def _own_mood(links: frozenset[str], words: Words) -> Mood:
    if "condition" in links:
        return "condition"
    if "reason" in links:
        return "remark"
    relative = not links and words[0] in ("where", "which") and words[1:2] != ("are",)
    if is_enquiry(words) and words[:2] != ("report", "to") and words[:2] != ("do", "not"):
        return "remark" if relative and words[1:2] and words[1] in ("i", "we", "the") else "enquiry"
    if _PUZZLED.match(spoken(words)):
        return "enquiry"
    if is_negated(words) or "instead" in links or _FORBIDDING.match(spoken(words)):
        return "negation"
    if words[0] in lexicon.VERBS | lexicon.CHORES:
        # "Go to the kitchen is a command", but not "see if the door is shut".
        finite = next((at for at, word in enumerate(words) if word in lexicon.FINITE), 0)
        embedded = {"if", "whether", "what", "who", "how", "when", "that"} & set(words[:finite])
        return "remark" if finite and not embedded and tag_of(words[finite - 1]) else "order"
    if words[0] in lexicon.PRONOUNS | _NARRATING or lexicon.FINITE & set(words):
        return "remark"
    if words[0] == "the" and words[-1].endswith("ed") and len(words) > 2:
        return "remark"
    if words[1:2] and words[1] in _SUBJECTS and words[0] not in lexicon.KNOWN:
        return "remark"
    return "order"


def _in_scope(previous: Clause, links: frozenset[str], words: Words) -> bool:
    """Whether a would-be order only goes on with a negation, enquiry or remark."""
    if previous.mood == "order" or set(words) <= {"SLOW", "go", "drive"}:
        return False
    if previous.mood == "remark" and _QUOTING.fullmatch(spoken(previous.words)):
        return True
    about_motion = bool(_ABOUT_MOTION & set(previous.words))
    if words[0] not in lexicon.VERBS:
        if previous.mood == "negation":
            return bool(links & {"or", "and", "then"}) or (
                about_motion and "instead" not in words and "but" not in links
            )
        listed = any(tag_of(word) == "NAME" for word in previous.words)
        return listed and not ("then" in links and not about_motion)
    if "reason" in previous.links or ({"pause", "and"} <= links and previous.mood != "negation"):
        return False
    return about_motion and bool(links & {"and", "then", "or", "before", "after"})
