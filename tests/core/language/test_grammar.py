"""The notation, and that every rule is well formed."""

import inspect
from collections import Counter

import pytest

from core.language.grammar import english
from core.language.grammar.english import grammar_for
from core.language.parsing.chart import Chart
from core.language.parsing.lattice import Lattice
from core.language.parsing.rules import Grammar, Part
from core.text.words import split_words

RULES = grammar_for(base=True, arm=True).rules
READERS = {"number", "count", "choice", "new_name", "statement", "enquiry", "purpose", "name"}
READERS |= {"unknown_name", "table_name", "arrangement", "noun", "attribute"}
VALUELESS_READERS = {"yes", "no", "phrase", "word", "unknown_word", "any"}
TOY = """
order -> dict: <go> [slowly] to <stops+=place> [(, | and) <stops+=place>]
go: go/drive
    potter
        /amble @2
place -> "hall": the ~ hall
place -> "lab": lab
"""


def parts(symbol):
    if isinstance(symbol, Part):
        yield symbol
    elif isinstance(symbol, list):
        for each in symbol:
            yield from parts(each)


def categories_with_values():
    found = set(READERS)
    for _ in range(10):
        for name, rules in RULES.items():
            passed_on = {p.category for r in rules for p in parts(r.pattern) if p.key != "_"}
            found |= {name} if passed_on & found or any(r.meaning for r in rules) else set()
    return found


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("go to lab", [({"stops": ("lab",)}, 0)]),
        ("amble, slowly to the hall, lab", [({"stops": ("hall", "lab")}, 2)]),
        ("go to the, hall", []),
        ("go to the hall lab", []),
        ("go to lab now", []),
    ],
)
def test_a_reading_accounts_for_every_word(text, readings):
    chart = Chart(Grammar([TOY], {"dict": dict}), Lattice(split_words(text)), {})
    assert [(match.value, match.cost) for match in chart.readings("order")] == readings


def test_every_category_is_both_defined_and_used():
    used = {p.category for rules in RULES.values() for r in rules for p in parts(r.pattern)}
    assert (
        used | {"utterance", "later_first", "filler"} == RULES.keys() | READERS | VALUELESS_READERS
    )


def test_each_meaning_takes_the_values_that_its_patterns_give():
    valued = categories_with_values()
    faults = []
    for name, rule in ((name, r) for name, rules in RULES.items() for r in rules if r.meaning):
        keys = {p.key.rstrip("+") for p in parts(rule.pattern) if p.category in valued} - {"_"}
        try:
            inspect.signature(rule.meaning).bind_partial(**dict.fromkeys(keys))
        except TypeError as error:
            faults.append(f"{name}: {error}")
    assert faults == []


def test_no_two_meanings_share_a_name():
    homes = Counter(
        name
        for module in english._SEMANTICS
        for name, value in vars(module).items()
        if getattr(value, "__module__", None) == module.__name__ and not name.startswith("_")
    )
    assert [name for name, count in homes.items() if count > 1] == []
