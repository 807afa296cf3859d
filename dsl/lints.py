"""Faults of meaning in tables that compile: what `check` looks for beyond what loading does."""

import math
from collections.abc import Hashable, Iterator
from itertools import combinations

import numpy as np

from skygram.dsl.diagnostics import Diagnostics
from skygram.engine.distributions import Distribution, Either, Exponential, Interval, LogNormal, Normal
from skygram.engine.expressions import Call
from skygram.engine.factors import Factor
from skygram.engine.tables import RuleTables

_DEVIATIONS = 3.0
"""Two models contradict each other if no value lies within this many deviations of both."""
_GENERATIONS = 2000
_DEEPEST = 100
"""How many rules deep two tactics are compared."""


def lint(tables: RuleTables, diagnostics: Diagnostics) -> None:
    _contradictions(tables, diagnostics)
    _idle_clauses(tables, diagnostics)
    _endless_growth(tables, diagnostics)
    _twins(tables, diagnostics)


def _only_child(tables: RuleTables, symbol: int) -> int | None:
    rules = [rule for rule in tables.rules_of[symbol] if rule.use != "interrupt"]
    return rules[0].children[0] if len(rules) == 1 and len(rules[0].children) == 1 else None


def _same_span(tables: RuleTables, symbol: int | None) -> Iterator[int]:
    """A symbol, and those that always stand for the same flying as it does."""
    for _ in range(_DEEPEST):
        if symbol is None:
            return
        yield symbol
        symbol = None if tables.symbols[symbol].kind == "each" else _only_child(tables, symbol)


def _contradictions(tables: RuleTables, diagnostics: Diagnostics) -> None:
    for number, symbol in enumerate(tables.symbols):
        below = (
            [factor for other in _same_span(tables, number) for factor in tables.symbols[other].factors]
            if symbol.factors
            else []
        )
        for first, second in (*combinations(below, 2), *combinations(symbol.links, 2)):
            if _contradict(first, second):
                line = f" (line {first.location.line})" if first.location else ""
                binding = not (first.slip or second.slip or _is_idle(first) or _is_idle(second))
                report = diagnostics.error if binding else diagnostics.warn
                report(f"'{second.text}' contradicts '{first.text}'{line}", second.location, "Nothing can meet both.")


def _contradict(first: Factor, second: Factor) -> bool:
    if first.model is None or second.model is None:
        denials = [Call("not", (factor.subject,)) for factor in (first, second)]
        return first.model == second.model and (first.subject == denials[1] or second.subject == denials[0])
    if first.subject != second.subject:
        return False
    return not any(a <= d and c <= b for a, b in _support(first.model) for c, d in _support(second.model))


def _support(model: Distribution) -> list[tuple[float, float]]:
    match model:
        case Interval(low, high):
            return [(low, high)]
        case Normal(mean, deviation):
            return [(mean - _DEVIATIONS * deviation, mean + _DEVIATIONS * deviation)]
        case LogNormal(median, factor):
            return [(median / factor**_DEVIATIONS, median * factor**_DEVIATIONS)]
        case Exponential(mean):
            return [(0.0, 2 * _DEVIATIONS * mean)]
        case Either(options):
            return [span for option in options for span in _support(option)]
    return [(-math.inf, math.inf)]


def _is_idle(factor: Factor) -> bool:
    """Whether the factor steers the generator and tells the parser nothing."""
    density = factor.model is not None and not isinstance(factor.model, Interval)
    return (factor.model is not None and factor.against == factor.model) or (density and factor.against is None)


def _idle_clauses(tables: RuleTables, diagnostics: Diagnostics) -> None:
    for factor in (factor for symbol in tables.symbols for factor in (*symbol.factors, *symbol.links)):
        if _is_idle(factor) and factor.text.startswith(("where ", "require ", "link ")):
            hint = "Add 'against D' or a 'background' (with 'within', for a bare value), or write 'usually'."
            diagnostics.warn(f"'{factor.text}' has no background, so it is no evidence", factor.location, hint)


def _endless_growth(tables: RuleTables, diagnostics: Diagnostics) -> None:
    """Sampling from the top ends only if the expected number of symbols in each generation falls to 0."""
    rules = [rule for rule in (*tables.replacement_rules, *tables.sequence_rules) if rule.use == "script"]
    edges = [(rule.parent, child, math.exp(-rule.cost)) for rule in rules for child in rule.children]
    if not edges:
        return
    parents, children, chances = map(np.array, zip(*edges, strict=True))
    expected = np.ones(len(tables.symbols))
    halfway = expected
    for generation in range(_GENERATIONS):
        # Averaging with the last generation damps the oscillation that a cycle of rules would give.
        grown = np.bincount(parents, chances * expected[children], minlength=len(expected))
        expected = np.minimum((expected + grown) / 2, 1e100)
        halfway = expected if generation == _GENERATIONS // 2 else halfway
        if expected.max() < 1e-6:
            return
    in_sets = {rule.parent for rule in tables.set_rules}
    for number in set(np.flatnonzero((expected > 1e-6) & (expected > 0.99 * halfway)).tolist()) - in_sets:
        symbol = tables.symbols[number]
        title = symbol.name or symbol.category
        if title.isidentifier() and _recurs(tables, number):
            hint = "Give more weight to the branches that end it."
            diagnostics.warn(f"'{title}' recurs so often that flying it may never end", symbol.location, hint)


def _recurs(tables: RuleTables, symbol: int) -> bool:
    rules = [rule for rule in tables.rules_of[symbol] if rule.use == "script"]
    return symbol in tables.below(*(child for rule in rules for child in rule.children))


def _twins(tables: RuleTables, diagnostics: Diagnostics) -> None:
    """Rival tactics that have the same steps and the same evidence, whatever their names and weights."""
    classes = _lookalike_classes(tables)
    for rules in tables.rules_of:
        firsts: dict[int, int] = {}
        for child in (rule.children[0] for rule in rules if len(rule.children) == 1):
            stage = next((n for n in _same_span(tables, child) if tables.symbols[n].kind == "stage"), None)
            if stage is not None:
                first, second = tables.symbols[firsts.setdefault(classes[child], stage)], tables.symbols[stage]
                if first.name != second.name:
                    hint = "They have the same steps and clauses. Add a 'where' that holds of one only."
                    diagnostics.warn(f"'{second.name}' cannot be told apart from '{first.name}'", second.location, hint)


def _lookalike_classes(tables: RuleTables) -> list[int]:
    """Refine a partition of the symbols until those of one class have rules that lead to the same classes."""
    chains = [list(_same_span(tables, number)) for number in range(len(tables.symbols))]
    classes = _numbered([_appearance(tables, chain) for chain in chains])
    for _ in range(_DEEPEST):
        ways = [
            frozenset(tuple(classes[c] for c in rule.children) for rule in tables.rules_of[chain[-1]])
            for chain in chains
        ]
        refined = _numbered(list(zip(classes, ways, strict=True)))
        if refined == classes:
            return classes
        classes = refined
    return list(range(len(chains)))


def _appearance(tables: RuleTables, chain: list[int]) -> Hashable:
    symbols = [tables.symbols[number] for number in chain]
    evidence = frozenset((f.subject, f.model, f.against) for s in symbols for f in s.factors if not _is_idle(f))
    layers = frozenset(symbol.kind for symbol in symbols) & {"each", "together"}
    triggers = frozenset(
        tables.symbols[rule.children[0]].trigger
        for n in chain
        for rule in tables.rules_of[n]
        if rule.use == "interrupt"
    )
    return evidence, layers, triggers, tables.kinematic_of.get(chain[-1])


def _numbered(keys: list[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]
