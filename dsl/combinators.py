"""Combinators, and the closure of a set of categories under them (McMichael et al., §5)."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from attrs import frozen

from skygram.dsl import limits
from skygram.dsl.lexicon import Category, Draft, DraftRule, Functor, Layer, Lexicon, size, spell
from skygram.engine.errors import InputError, Location
from skygram.engine.tables import Symbol


class Slashed(NamedTuple):
    result: "Pattern"
    slash: str
    argument: "Pattern"


Pattern: TypeAlias = str | Draft | Slashed
"""A letter, a particular category, or a functor of patterns."""
_Binding: TypeAlias = Mapping[str, Category]


def letters(pattern: Pattern) -> set[str]:
    if isinstance(pattern, Slashed):
        return letters(pattern.result) | letters(pattern.argument)
    return {pattern} if isinstance(pattern, str) else set()


@frozen(eq=False)
class Combinator:
    name: str
    layer: Layer
    inputs: tuple[Pattern, ...]
    output: Pattern
    location: Location

    @property
    def head(self) -> int:
        """What a modifier modifies, or else the functor that gives the result."""
        modifiers = [isinstance(p, Slashed) and p.result == p.argument for p in self.inputs]
        if any(modifiers) and not all(modifiers):
            return modifiers.index(False)
        return next(
            (i for i, p in enumerate(self.inputs) if isinstance(p, Slashed) and _core(p) == _core(self.output)), 0
        )

    def order_for(self, functor: Functor) -> int | None:
        """Where the functor stands, if this combinator simply applies it to its argument."""
        for position, pattern in enumerate(self.inputs if len(self.inputs) == 2 else ()):
            if isinstance(pattern, Slashed) and (pattern.result, pattern.argument) == (
                self.output,
                self.inputs[1 - position],
            ):
                in_order = self.layer == "set" or position == 0
                if in_order and _match(pattern, functor, {}) is not None:
                    return position
        return None


def _core(pattern: Pattern) -> Pattern:
    return _core(pattern.result) if isinstance(pattern, Slashed) else pattern


def _match(pattern: Pattern, category: Category, binding: _Binding) -> _Binding | None:
    if isinstance(pattern, str):
        if pattern in binding:
            return binding if binding[pattern] == category else None
        return None if category in binding.values() else {**binding, pattern: category}
    if isinstance(pattern, Draft):
        return binding if pattern is category else None
    if not isinstance(category, Functor) or category.slash != pattern.slash:
        return None
    partial = _match(pattern.result, category.result, binding)
    return None if partial is None else _match(pattern.argument, category.argument, partial)


def _fill(pattern: Pattern, binding: _Binding) -> Category:
    if isinstance(pattern, Slashed):
        return Functor(_fill(pattern.result, binding), pattern.slash, _fill(pattern.argument, binding))
    return binding[pattern] if isinstance(pattern, str) else pattern


def apply_sugar(lexicon: Lexicon, combinators: Sequence[Combinator]) -> list[Functor]:
    """Close the hidden categories, and return those that no combinator applies.

    They are only ever applied: composing them would bypass a step's factors.
    """
    unapplied = []
    for functor, entry, argument, rule in lexicon.sugar:
        for combinator in combinators:
            position = combinator.order_for(functor) if combinator.layer == entry.layer else None
            if position is not None and isinstance(functor.result, Draft):
                children = (argument, entry) if position else (entry, argument)
                functor.result.rules.append(
                    rule._replace(children=children, combinator=combinator.name, head=combinator.head)
                )
                break
        else:
            unapplied.append(functor)
    return unapplied


class Item(NamedTuple):
    category: Category
    teams: int = 0
    """In a mission, a bit for each team that is used."""


class Closure:
    """Everything that the combinators derive from some items. `draft_of` gives the symbol of an item."""

    def __init__(self, lexicon: Lexicon, combinators: Iterable[Combinator], draft_of: Callable[[Item], Draft]) -> None:
        self._lexicon, self._combinators, self._draft_of = lexicon, list(combinators), draft_of
        self.items: dict[Category, list[int]] = {}
        self._done: set[tuple[Item, tuple[Item, ...]]] = set()
        self._tries = self._derived = 0

    def close(self, items: Iterable[Item], replacements: Sequence[tuple[Category, Category, float]] = ()) -> None:
        for item in items:
            self._admit(item)
        count = -1
        while count != len(self._done):
            count = len(self._done)
            for child, parent, weight in replacements:
                for teams in list(self.items.get(child, ())):
                    self._record(Item(parent, teams), (Item(child, teams),), None, weight)
            for combinator in self._combinators:
                self._combine(combinator)

    def _admit(self, item: Item) -> bool:
        masks = self.items.setdefault(item.category, [])
        if item.teams in masks:
            return False
        masks.append(item.teams)
        return True

    def _combine(self, combinator: Combinator) -> None:
        # The pattern with most letters goes first, so that the others are mostly looked up, not searched for.
        order = sorted(range(len(combinator.inputs)), key=lambda i: isinstance(combinator.inputs[i], str))
        for binding, found in list(self._matches(combinator, order, {}, 0)):
            result = _fill(combinator.output, binding)
            if size(result) <= limits.CATEGORY_ATOMS and _conjoinable(combinator, binding):
                inputs = tuple(found[position] for position in range(len(order)))
                self._record(Item(result, sum(item.teams for item in inputs)), inputs, combinator)
        if self._derived > limits.CATEGORIES:
            message = f"the combinator '{combinator.name}' derives more than {limits.CATEGORIES:,} categories"
            raise InputError(message, combinator.location)

    def _matches(
        self, combinator: Combinator, order: list[int], binding: _Binding, used: int
    ) -> Iterator[tuple[_Binding, dict[int, Item]]]:
        if not order:
            yield binding, {}
            return
        pattern = combinator.inputs[order[0]]
        for category in [_fill(pattern, binding)] if letters(pattern) <= binding.keys() else self.items:
            masks = self.items.get(category, ())
            self._tries += len(masks)
            if self._tries > limits.COMBINATIONS:
                raise InputError(f"the combinator '{combinator.name}' applies in too many ways", combinator.location)
            extended = _match(pattern, category, binding)
            for teams in masks if extended is not None else ():
                if extended is not None and not teams & used:
                    for whole, found in self._matches(combinator, order[1:], extended, used | teams):
                        yield whole, {**found, order[0]: Item(category, teams)}

    def _record(self, result: Item, inputs: tuple[Item, ...], combinator: Combinator | None, weight: float = 1) -> None:
        unordered = combinator is not None and combinator.layer == "set"
        key = (result, tuple(sorted(inputs, key=lambda i: (i.teams, spell(i.category)))) if unordered else inputs)
        if key in self._done or inputs == (result,):
            return
        self._done.add(key)
        self._derived += self._admit(result)
        name, head = (combinator.name, combinator.head) if combinator else (None, 0)
        first, *rest = map(self._draft_of, inputs)
        # An m-ary combinator takes its inputs one at a time, through hidden symbols.
        for position, child in enumerate(rest[:-1], start=1):
            symbol = Symbol(f"{first.symbol.category} {child.symbol.category}", location=first.symbol.location)
            pair = self._lexicon.add(symbol, first.layer)
            pair.rules.append(DraftRule((first, child), combinator=name, head=int(head == position)))
            first = pair
        last_is_head = int(bool(rest) and head == len(rest))
        self._draft_of(result).rules.append(DraftRule((first, *rest[-1:]), weight, combinator=name, head=last_is_head))


def _conjoinable(combinator: Combinator, binding: _Binding) -> bool:
    """A bare letter that stands twice among the inputs must be a plural category."""
    repeated = {p for p in combinator.inputs if isinstance(p, str) and combinator.inputs.count(p) > 1}
    return all(isinstance(category := binding[letter], Draft) and category.plural for letter in repeated)
