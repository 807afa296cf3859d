"""From drafts to numbered rows: pruning what cannot be derived or reached, normalising, and hashing."""

import hashlib
import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs

from skygram.dsl.lexicon import Draft, DraftRule
from skygram.dsl.tracing import Decision
from skygram.engine.tables import Rule, Terminal

_LEAST_WEIGHT = math.ulp(0.0)
"""Stands for a product of chances that has underflowed."""


def productive(drafts: Sequence[Draft]) -> set[Draft]:
    """The drafts from which script rules lead to terminals."""
    waiting: dict[Draft, list[tuple[Draft, DraftRule]]] = {}
    for draft in drafts:
        for rule in draft.all_rules:
            for child in rule.children if rule.use == "script" else ():
                waiting.setdefault(child, []).append((draft, rule))
    queue = [draft for draft in drafts if draft.kinematic]
    found = set(queue)
    for draft in queue:
        for parent, rule in waiting.get(draft, ()):
            if parent not in found and found.issuperset(rule.children):
                found.add(parent)
                queue.append(parent)
    return found


class Rows:
    """The drafts that the roots reach by rules that can be completed, numbered in the order in which they are met."""

    def __init__(self, roots: Iterable[Draft], alive: set[Draft]) -> None:
        self.drafts = [draft for draft in dict.fromkeys(roots) if draft in alive]
        self.index = {draft: number for number, draft in enumerate(self.drafts)}
        self._rules: list[Rule] = []
        self.decisions: dict[Rule, tuple[Decision, ...]] = {}
        for parent, draft in enumerate(self.drafts):
            rules = _merged(rule for rule in draft.all_rules if alive.issuperset(rule.children))
            total = sum(rule.weight for rule in rules if rule.use == "script") or _LEAST_WEIGHT
            for rule in rules:
                cost = math.log(total) - math.log(rule.weight or _LEAST_WEIGHT) if rule.use == "script" else rule.weight
                children = tuple(map(self._number, rule.children))
                self._rules.append(Rule(parent, children, cost, rule.combinator, rule.head, rule.use))
                if rule.decisions:
                    self.decisions[self._rules[-1]] = rule.decisions

    def _number(self, draft: Draft) -> int:
        if draft not in self.index:
            self.index[draft] = len(self.drafts)
            self.drafts.append(draft)
        return self.index[draft]

    def binary_rules(self, layer: str) -> tuple[Rule, ...]:
        return tuple(
            rule for rule in self._rules if len(rule.children) == 2 and self.drafts[rule.parent].layer == layer
        )

    def replacement_rules(self) -> tuple[Rule, ...]:
        return tuple(rule for rule in self._rules if len(rule.children) == 1)

    def terminals(self) -> tuple[Terminal, ...]:
        return tuple(Terminal(number, draft.kinematic) for number, draft in enumerate(self.drafts) if draft.kinematic)


def _merged(rules: Iterable[DraftRule]) -> list[DraftRule]:
    """Two ways to the same children are one rule. A departure adds nothing to a script rule."""
    merged: dict[tuple[Draft, ...], DraftRule] = {}
    for rule in rules:
        twin = merged.get(rule.children)
        if twin and twin.use == rule.use == "script":
            rule = twin._replace(weight=twin.weight + rule.weight)
        elif twin:
            rule = min(twin, rule, key=lambda r: (r.use != "script", r.weight))
        merged[rule.children] = rule
    return list(merged.values())


def digest(content: object) -> str:
    """A hash that ignores what equality ignores: layout, comments and file names."""
    return hashlib.sha256(repr(_essence(content)).encode()).hexdigest()


def _essence(item: Any) -> Any:
    if isinstance(item, str | float | int | None):
        return item
    if isinstance(item, tuple | list):
        return [_essence(part) for part in item]
    if isinstance(item, Mapping):
        return [(key, _essence(item[key])) for key in sorted(item)]
    if attrs.has(type(item)):
        return type(item).__name__, [_essence(getattr(item, f.name)) for f in attrs.fields(type(item)) if f.eq]
    return item
