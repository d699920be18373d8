"""The whole grammar: the rules for the robots that a site has, and the meanings that they name."""

from functools import cache

from core.language.grammar import (
    amounts,
    conversation,
    questions,
    rounds,
    tasks,
    things,
    trips,
    where,
)
from core.language.parsing.rules import Grammar
from core.language.semantics import (
    base_answers,
    building,
    descriptions,
    discourse,
    driving,
    jobs,
    locations,
    manipulation,
    quantities,
    referring,
    table_answers,
)

_SEMANTICS = [quantities, discourse, driving, jobs, base_answers]
_SEMANTICS += [referring, descriptions, locations, manipulation, building, table_answers]


@cache
def grammar_for(base: bool, arm: bool) -> Grammar:
    texts = [conversation.RULES, amounts.RULES, rounds.REMINDERS]
    texts += [trips.RULES, rounds.RULES, questions.BASE] * base
    texts += [things.RULES, where.RULES, tasks.RULES, questions.TABLE] * arm
    return Grammar(texts, {k: v for module in _SEMANTICS for k, v in vars(module).items()})
