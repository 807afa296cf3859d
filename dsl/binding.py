"""Matching a call's arguments to the callee's parameters."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from skygram.dsl import syntax
from skygram.dsl.values import Value
from skygram.engine.errors import InputError, Location, did_you_mean
from skygram.engine.expressions import Constant, Expression
from skygram.engine.functions import REQUIRED, Parameter

T = TypeVar("T")


def requirements(parameters: Iterable[Parameter]) -> dict[str, bool]:
    return {parameter.name: parameter.default is REQUIRED for parameter in parameters}


def default_of(default: object) -> Expression:
    return Constant(None) if default is None else Value.of(default).expression


def split_arguments(node: syntax.Reference) -> tuple[list[syntax.Expression], dict[str, syntax.Expression]]:
    positional: list[syntax.Expression] = []
    named: dict[str, syntax.Expression] = {}
    for argument in node.arguments or ():
        if isinstance(argument.key, syntax.Expression):
            raise InputError(f"only a step can take a feature as an argument, and '{node.name}' is not one")
        if argument.key in named:
            raise InputError(f"'{argument.key}' is given twice")
        if argument.key is not None:
            named[argument.key] = argument.value
        elif named:
            raise InputError("an argument without a name cannot follow one that has a name")
        else:
            positional.append(argument.value)
    return positional, named


def bind(
    callee: str, required: Mapping[str, bool], positional: Iterable[T], named: Mapping[str, T], at: Location | None
) -> dict[str, T]:
    """Match arguments to parameters. `required` has every parameter in order, and says if it lacks a default."""
    usage = f"Write {callee}({', '.join(required)})." if required else f"'{callee}' has no parameters."
    arguments = list(positional)
    if len(arguments) > len(required):
        raise InputError(f"too many arguments for '{callee}'", at, usage)
    given = dict(zip(required, arguments, strict=False))
    for key, argument in named.items():
        if key not in required:
            raise InputError(
                f"'{callee}' has no parameter '{key}'", at, did_you_mean(key, required) if required else None
            )
        if key in given:
            raise InputError(f"'{key}' is given twice", at, usage)
        given[key] = argument
    if missing := [name for name, needed in required.items() if needed and name not in given]:
        raise InputError(f"'{callee}' needs a value for '{missing[0]}'", at, usage)
    return given
