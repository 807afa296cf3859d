"""The lexicon: draft symbols, the categories that they stand for, and the rules found so far."""

import math
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias

from attrs import define, field

from skygram.dsl import limits
from skygram.dsl.diagnostics import Diagnostics
from skygram.dsl.tracing import Decision
from skygram.engine.errors import Location
from skygram.engine.tables import Symbol

Layer: TypeAlias = Literal["sequence", "set"]


@define(eq=False)
class Draft:
    """A symbol before it has a number. Every draft is also an atomic category."""

    symbol: Symbol
    layer: Layer = "sequence"
    rules: list["DraftRule"] = field(factory=list, repr=False)
    original: "Draft | None" = None
    """A copy has the rules of its original, whenever those are found."""
    kinematic: str | None = None
    plural: bool = False

    @property
    def title(self) -> str:
        return self.symbol.name or self.symbol.category

    @property
    def all_rules(self) -> list["DraftRule"]:
        return (self.original or self).rules


class DraftRule(NamedTuple):
    children: tuple[Draft, ...]
    weight: float = 1.0
    """For a script rule, its weight among the parent's. For the others, their cost."""
    use: Literal["script", "interrupt", "departure"] = "script"
    combinator: str | None = None
    head: int = 0
    decisions: tuple[Decision, ...] = ()


class Functor(NamedTuple):
    result: "Category"
    slash: str
    argument: "Category"


Category: TypeAlias = Draft | Functor


def spell(category: Category, bracket: bool = False) -> str:
    if isinstance(category, Functor):
        text = f"{spell(category.result, True)}{category.slash}{spell(category.argument, True)}"
    else:
        text = category.title
    return f"({text})" if bracket and any(slash in text for slash in "/\\|") else text


def size(category: Category) -> int:
    return size(category.result) + size(category.argument) if isinstance(category, Functor) else 1


class Odds(NamedTuple):
    """How likely something is. What the generator never does has chance 0, and costs the parser `penalty`."""

    chance: float
    penalty: float = 0.0
    decisions: tuple[Decision, ...] = ()
    """Those that lead here, and that no rule records yet."""

    @classmethod
    def of(cls, chance: float, decisions: tuple[Decision, ...] = ()) -> "Odds":
        return cls(chance, 0.0, decisions) if chance > 0 else NEVER

    @property
    def possible(self) -> bool:
        return self.penalty < math.inf

    def both(self, other: "Odds") -> "Odds":
        return Odds(self.chance * other.chance, self.penalty + other.penalty, self.decisions + other.decisions)


SURE, NEVER = Odds(1.0), Odds(0.0, math.inf)


def any_of(ways: Iterable[Odds]) -> Odds:
    """The odds of ways that each have a rule of their own."""
    chances, penalties, _ = zip(NEVER, *ways, strict=True)
    return Odds(sum(chances), min(penalties))


def any_silent(ways: Sequence[Odds]) -> Odds:
    """The odds of ways to fly nothing. They look alike, so the likeliest is taken to be what was decided."""
    return any_of(ways)._replace(decisions=max(ways, key=lambda way: way.chance).decisions)


class Lexicon:
    def __init__(self, diagnostics: Diagnostics, tracing: bool) -> None:
        self._diagnostics, self._tracing = diagnostics, tracing
        self.drafts: list[Draft] = []
        self.sugar: list[tuple[Functor, Draft, Draft, DraftRule]] = []
        """Each hidden functor, its symbol, its argument, and how likely the rule is that would apply it."""
        self._interned: dict[Hashable, Draft] = {}
        self._ordinals: dict[str, int] = {}

    def add(self, symbol: Symbol, layer: Layer = "sequence", **fields: Any) -> Draft:
        if len(self.drafts) >= limits.SYMBOLS:
            raise self._diagnostics.stop(f"the grammar needs more than {limits.SYMBOLS:,} symbols", symbol.location)
        self.drafts.append(Draft(symbol, layer, **fields))
        return self.drafts[-1]

    def hidden(self, owner: str, location: Location | None, layer: Layer = "sequence") -> Draft:
        """A fresh category for a part of a body."""
        self._ordinals[owner] = self._ordinals.get(owner, 0) + 1
        return self.add(Symbol(f"{owner}.{self._ordinals[owner]}", location=location), layer)

    def terminal(self, kinematic: str, layer: Layer = "sequence") -> Draft:
        if kinematic not in self._interned:
            self._interned[kinematic] = self.add(Symbol(kinematic, "terminal", kinematic), layer, kinematic=kinematic)
        return self._interned[kinematic]

    def copy(self, draft: Draft, symbol: Symbol) -> Draft:
        """A symbol with the same rules, and other factors, actions or label."""
        if symbol == draft.symbol:
            return draft
        original = draft.original or draft
        key = (original, symbol)
        if key not in self._interned or self._tracing:
            self._interned[key] = self.add(symbol, draft.layer, original=original, kinematic=draft.kinematic)
        return self._interned[key]

    def offer(self, parent: Draft, slash: str, head: Draft, argument: Draft, rule: DraftRule) -> None:
        """Enter `head` under the category that takes `argument` to `parent`. Only a combinator can apply it."""
        functor = Functor(parent, slash, argument)
        entry = self.add(Symbol(spell(functor), location=parent.symbol.location), parent.layer)
        entry.rules.append(DraftRule((head,)))
        self.sugar.append((functor, entry, argument, rule))
