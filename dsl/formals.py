"""The parameters of tactics and propositions."""

from collections.abc import Mapping, Sequence

from attrs import evolve

from skygram.dsl import syntax
from skygram.dsl.context import Context
from skygram.dsl.resolver import Resolver
from skygram.dsl.values import SORTS, Value, ValueSort
from skygram.engine.errors import InputError
from skygram.engine.units import NUMBER


def declared_sort(formal: syntax.Formal) -> ValueSort | None:
    """The sort in `to: place`, where a default could stand."""
    if not (isinstance(formal.default, syntax.Reference) and formal.default.bare):
        return None
    return SORTS.get(formal.default.name)


def is_required(formal: syntax.Formal) -> bool:
    return formal.default is None or declared_sort(formal) is not None


def arguments_of(
    formals: Sequence[syntax.Formal], given: Mapping[str, Value], context: Context, resolver: Resolver
) -> dict[str, Value]:
    """A value for each parameter. A default may use the parameters before it, and fixes the sort of a quantity."""
    arguments: dict[str, Value] = {}
    context = evolve(context, arguments=arguments)
    for formal in formals:
        if formal.name in arguments:
            raise InputError(f"there are two parameters called '{formal.name}'", context.locate(formal))
        value, sort = given.get(formal.name), declared_sort(formal)
        if formal.default and not sort:
            default = resolver.value(formal.default, context)
            open_ended = isinstance(default.sort, str) or (default.sort == NUMBER and default.constant == 0)
            sort = "truth" if default.sort == "truth" else None if open_ended else default.sort
            value = value or default
        assert value is not None, "the call was bound first"
        arguments[formal.name] = resolver.conform(value, sort, context) if sort else value
    return arguments
