"""Puts a lab's own rules on a site's robots."""

import inspect
import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, TypeAlias

from adapters.extensions import load
from adapters.site.load import SiteFile
from core.errors import InputError
from core.gate.verdict import Reason
from core.site import AddedRule, Site

Rule: TypeAlias = Callable[[Any, Any], Iterable[Reason]]


def with_rules(site_file: SiteFile, given: Iterable[Rule] = ()) -> SiteFile:
    """With the rules that it lists, and the given ones, on the robots that each is for."""
    try:
        site = _with_rules(site_file.site, given)
    except InputError as error:
        raise InputError(f"{site_file.path}: rules: {error}") from error
    return site_file if site is site_file.site else replace(site_file, site=site)


def _with_rules(site: Site, given: Iterable[Rule]) -> Site:
    rules = [(getattr(rule, "__name__", type(rule).__name__), rule) for rule in given]
    at_hand = {name for name, _ in rules}
    rules += [(name, load("rule", name)) for name in site.rules if name not in at_hand]
    if not rules:
        return site
    for_base = tuple(AddedRule(*named) for named in rules if _judges("BaseSituation", *named))
    for_arm = tuple(AddedRule(*named) for named in rules if _judges("ArmSituation", *named))
    return replace(
        site,
        floor=site.floor and replace(site.floor, rules=for_base),
        table=site.table and replace(site.table, rules=for_arm),
    )


def _judges(situation: str, name: str, rule: Rule) -> bool:
    """By its first parameter's annotation. A rule that names neither robot's judges both."""
    try:
        bound = inspect.signature(rule).bind("situation", "world")
    except (TypeError, ValueError) as error:
        raise InputError(f"The rule '{name}' must be a function of two arguments.") from error
    annotation = str(next(iter(bound.signature.parameters.values())).annotation)
    return situation in annotation or not re.search("(Base|Arm)Situation", annotation)
