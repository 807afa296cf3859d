"""Where the figures of compiled rules are written, so that they can be fitted and written again."""

from collections.abc import Mapping
from functools import cached_property
from itertools import chain
from typing import NamedTuple

from attrs import frozen

from skygram.dsl import syntax
from skygram.dsl.reading import Source
from skygram.engine.tables import Rule


class Origin(NamedTuple):
    """A literal figure or distribution, a `?`, `+` or `*`, or a choice among branches."""

    source: Source
    node: syntax.Node


class Decision(NamedTuple):
    """Which branch a rule takes. For a chance, 1 is that it happens."""

    origin: Origin
    outcome: int
    weight: float
    """As it is written."""


@frozen(eq=False, slots=False)
class Trace:
    decisions: Mapping[Rule, tuple[Decision, ...]]
    models: Mapping[tuple[int, int], Origin]
    """By the number of a symbol and the position of its factor."""
    entries: Mapping[tuple[int, int], tuple[Origin, float]]
    """By a category and its tactic's stage: the tactic and its weight, where that is a literal of its own."""

    @cached_property
    def weights(self) -> Mapping[Origin, Mapping[int, float]]:
        """The written weight of each outcome, in order."""
        weights: dict[Origin, dict[int, float]] = {}
        for origin, outcome, weight in sorted(chain(*self.decisions.values()), key=lambda decision: decision.outcome):
            weights.setdefault(origin, {})[outcome] = weight
        return weights


def decided(origin: Origin | None, outcome: int, weight: float) -> tuple[Decision, ...]:
    return (Decision(origin, outcome, weight),) if origin else ()


def is_literal(node: syntax.Expression) -> bool:
    """Whether an expression names no parameter or argument, so that other figures can take its place."""
    if isinstance(node, syntax.Reference):
        return bool(node.arguments) and all(is_literal(argument.value) for argument in node.arguments or ())
    return (
        all(map(is_literal, node.operands)) if isinstance(node, syntax.Operation) else isinstance(node, syntax.Literal)
    )
