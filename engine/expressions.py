"""Compiled expressions, and their evaluation on arrays."""

from collections.abc import Callable, Iterator, Mapping
from types import MappingProxyType
from typing import Any, Literal, TypeAlias

import numpy as np
from attrs import field, frozen

from skygram.engine.distributions import Distribution

__all__ = ["Call", "Constant", "Expression", "Name"]


@frozen
class Constant:
    """A number in SI units, a truth value, a text, a distribution, a list, or None for an argument left out."""

    value: "float | bool | str | Distribution | tuple[Any, ...] | None"


@frozen
class Name:
    """Something that the grammar declares and only a scene or a plan can give a value."""

    sort: Literal["place", "role", "window", "type", "tactic", "proposition"]
    name: str


@frozen
class Call:
    """An operator, or a plugin's function with every parameter filled in, in order."""

    function: str
    arguments: "tuple[Expression, ...]" = ()
    of: tuple[str, ...] = ()
    """For a feature, the labels that lead to the node that it measures: `("run_in",)` in `run_in.altitude`."""
    text: str = field(default="", eq=False)
    """The source, for messages and evidence."""


Expression: TypeAlias = Constant | Name | Call

OPERATORS: Mapping[str, Callable[..., Any]] = MappingProxyType(
    {
        "+": np.add,
        "-": np.subtract,
        "*": np.multiply,
        "/": np.divide,
        "negate": np.negative,
        "abs": np.abs,
        "min": np.minimum,
        "max": np.maximum,
        "<": np.less,
        "<=": np.less_equal,
        ">": np.greater,
        ">=": np.greater_equal,
        "==": np.equal,
        "!=": np.not_equal,
        "and": np.logical_and,
        "or": np.logical_or,
        "not": np.logical_not,
    }
)


def evaluate(expression: Expression, resolve: Callable[[Call | Name], Any]) -> Any:
    """Apply the operators, and leave each name and function to `resolve`."""
    if isinstance(expression, Constant):
        return expression.value
    if isinstance(expression, Call) and expression.function in OPERATORS:
        operands = [evaluate(argument, resolve) for argument in expression.arguments]
        with np.errstate(divide="ignore", invalid="ignore"):
            return OPERATORS[expression.function](*operands)
    return resolve(expression)


def calls(expression: Expression) -> Iterator[Call]:
    """Every call in the expression that is not an operator."""
    if isinstance(expression, Call):
        if expression.function not in OPERATORS:
            yield expression
        for argument in expression.arguments:
            yield from calls(argument)


def names(expression: Expression) -> Iterator[Name]:
    """Every name in the expression, those in lists too."""
    if isinstance(expression, Name):
        yield expression
    elif isinstance(expression, Call):
        for argument in expression.arguments:
            yield from names(argument)
    elif isinstance(expression.value, tuple):
        yield from (item for item in expression.value if isinstance(item, Name))
