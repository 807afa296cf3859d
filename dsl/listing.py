"""Rule tables and plugins' functions as text."""

import math
from collections.abc import Iterator

from skygram.dsl.values import describe
from skygram.engine.errors import InputError, did_you_mean
from skygram.engine.functions import REQUIRED, Function, Parameter, Sort
from skygram.engine.script import TacticPlugin
from skygram.engine.tables import Rule, RuleTables, Symbol


def list_rules(tables: RuleTables, only: str | None = None) -> str:
    """Each symbol with its factors and rules. `only` names a tactic, group, mission or category to start from."""
    roots = [*(mission.symbol for mission in tables.missions.values()), *range(len(tables.symbols))]
    if only is not None:
        titles = [symbol.name or symbol.category for symbol in tables.symbols]
        if only not in titles:
            hint = did_you_mean(only, {title for title in titles if title.isidentifier()})
            raise InputError(f"the rules have no tactic, group, mission or category '{only}'", hint=hint)
        roots = [titles.index(only)]
    return "\n".join(line for number in _depth_first(tables, roots) for line in _entry(tables, number))


def _depth_first(tables: RuleTables, roots: list[int]) -> Iterator[int]:
    """The order in which things are flown."""
    pending, seen = roots[::-1], set()
    while pending:
        if (number := pending.pop()) not in seen:
            seen.add(number)
            yield number
            pending += [child for rule in tables.rules_of[number] for child in rule.children][::-1]


def _entry(tables: RuleTables, number: int) -> Iterator[str]:
    symbol = tables.symbols[number]
    label = f"{symbol.label}: " if symbol.label and symbol.label != symbol.name else ""
    kind = "" if symbol.kind in ("category", symbol.category) else f"{symbol.kind} "
    category = f" : {symbol.category}" if symbol.name not in (None, symbol.category) else ""
    yield f"[{number}] {label}{kind}{symbol.name or symbol.category}{category}"
    yield from (f"    {detail}" for detail in _details(symbol))
    yield from (f"    {_rule(tables, rule)}" for rule in tables.rules_of[number])


def _details(symbol: Symbol) -> Iterator[str]:
    yield from (f"draw {name}" for name in symbol.draws)
    yield from (f"do {action.text}" for action in symbol.first)
    yield from (f"finally {action.text}" for action in symbol.last)
    events = [*symbol.first, *symbol.last]
    if symbol.trigger:
        events.append(symbol.trigger)
        yield f"on {symbol.trigger.text}"
    texts = {event.text for event in events}
    yield from (factor.text for factor in (*symbol.factors, *symbol.links) if factor.text not in texts)


def _rule(tables: RuleTables, rule: Rule) -> str:
    children = "  ".join(f"{tables.symbols[n].name or tables.symbols[n].category} [{n}]" for n in rule.children)
    odds = f"{math.exp(-rule.cost):.3g}" if rule.use == "script" else f"{rule.use}, cost {rule.cost:.3g}"
    return f"<- {rule.combinator or '':<2} {children}  ({odds})"


def signature(name: str, provided: object) -> str:
    """How a grammar calls a plugin's function or tactic. Anything else is known by its name alone."""
    if not isinstance(provided, Function | TacticPlugin):
        return name
    formals = ", ".join(map(_formal, provided.parameters))
    result = f" -> {_sort(provided.result)}" if isinstance(provided, Function) and provided.result != "truth" else ""
    return f"{name}({formals}){result}" if formals else f"{name}{result}"


def _formal(parameter: Parameter) -> str:
    text = f"{parameter.name}: {_sort(parameter.sort)}"
    return text if parameter.default is REQUIRED else f"[{text}]"


def _sort(sort: Sort) -> str:
    return sort if isinstance(sort, str) else describe(sort).partition(" ")[2]
