"""Where the figures of compiled rules are written, so that they can be fitted and written again."""

from collections.abc import Mapping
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


@frozen(eq=False)
class Trace:
    decisions: Mapping[Rule, tuple[Decision, ...]]
    models: Mapping[tuple[int, int], Origin]
    """By the number of a symbol and the position of its factor."""


def decided(origin: Origin | None, outcome: int) -> tuple[Decision, ...]:
    return (Decision(origin, outcome),) if origin else ()


def is_literal(node: syntax.Expression) -> bool:
    """Whether an expression names no parameter or argument, so that other figures can take its place."""
    if isinstance(node, syntax.Reference):
        return bool(node.arguments) and all(is_literal(argument.value) for argument in node.arguments or ())
    return (
        all(map(is_literal, node.operands)) if isinstance(node, syntax.Operation) else isinstance(node, syntax.Literal)
    )
