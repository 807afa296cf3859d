"""Resolving an expression's names, and checking its sorts."""

import inspect
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import cast

from attrs import evolve

from skygram.dsl import limits, syntax
from skygram.dsl.binding import bind, default_of, requirements, split_arguments
from skygram.dsl.context import Context, Definitions
from skygram.dsl.diagnostics import Diagnostics, suggest
from skygram.dsl.operators import BUILT_IN, finite, operate
from skygram.dsl.tracing import Origin, is_literal
from skygram.dsl.values import NAMED_SORTS, Value, ValueSort, bounds_of, check_sort, listed, map_items, number_of
from skygram.engine.errors import InputError, Location, did_you_mean
from skygram.engine.expressions import Call, Constant, Expression, Name
from skygram.engine.functions import Function, Scope
from skygram.engine.registry import Registry
from skygram.engine.units import NUMBER, TIME, UNITS

_WHERE_CALLED: Mapping[Scope, str] = {
    "feature": "in a 'where' clause",
    "link": "in a group's 'link'",
    "finder": "after 'found by'",
    "position": "in a place, a window or a team's block",
    "action": "after 'do' or 'finally'",
    "trigger": "after 'on'",
    "signal": "in a proposition, an objective or another clause",
}
_DRAWING_SCOPES = ("position", "action", "trigger")


class Resolver:
    parameters: Definitions

    def __init__(
        self, registry: Registry, diagnostics: Diagnostics, known: Mapping[str, Sequence[str]], tracing: bool
    ) -> None:
        self.registry, self.diagnostics, self.tracing = registry, diagnostics, tracing
        self.known = known
        """The names of the grammar's types and tactics."""
        self.trusted: dict[Name, Location | None] = {}
        """Where each place, role or window that was taken on trust is first named."""
        self._depth = self._terms = 0

    @contextmanager
    def nested(self, location: Location | None) -> Iterator[None]:
        """Count one more term against the limits, and place any error inside it that has no place."""
        self._depth += 1
        self._terms += 1
        try:
            if self._terms > limits.TERMS:
                raise self.diagnostics.stop(f"the grammar expands to more than {limits.TERMS:,} terms", location)
            if self._depth > limits.NESTING:
                raise InputError(f"this nests more than {limits.NESTING} levels deep")
            yield
        except InputError as error:
            error.location = error.location or location
            raise
        finally:
            self._depth -= 1

    def value(self, node: syntax.Expression, context: Context, wanted: ValueSort = "any") -> Value:
        """The expression's value, which may still be a bare word. `wanted` only settles what a name means."""
        location, text, before = context.locate(node), context.spell_out(node), self._terms
        with self.nested(location):
            match node:
                case syntax.Literal(value=literal, sort=sort):
                    constant = finite(literal) if isinstance(literal, float) else literal
                    value = Value(Constant(constant), sort)
                case syntax.Reference(name=name) if node.bare and name in context.arguments:
                    self._terms += context.arguments[name].terms
                    return context.arguments[name]
                case syntax.Reference():
                    value = self._reference(node, context, wanted)
                case syntax.Operation(operator="[]"):
                    value = listed(tuple(self.value(item, context, wanted) for item in node.operands))
                case syntax.Operation():
                    value = self._operation(node, context)
                case _:
                    value = self._temporal(cast(syntax.Temporal, node), context)
        # A value that is named twice is written out twice, so its terms count each time.
        self._terms += value.terms
        terms = 0 if isinstance(value.constant, float | bool | str) else self._terms - before
        origin = Origin(context.source, node) if self.tracing and is_literal(node) else value.origin
        return Value(value.expression, value.sort, value.draw, value.items, text, location, terms, origin)

    def typed(self, node: syntax.Expression, context: Context, sort: ValueSort) -> Value:
        return self.conform(self.value(node, context, sort), sort, context)

    def known_value(self, node: syntax.Expression, context: Context) -> Value:
        """A value of any sort, but not a bare word."""
        value = self.value(node, context)
        if value.sort == "word":
            raise self.unknown(value.constant, value.location, context)
        return value

    def attribute(self, node: syntax.Expression, context: Context, sort: ValueSort = "any") -> Expression:
        """The value of a team's or a clause's attribute, where a bare word that names nothing is a text."""
        written = self.value(node, context, sort)
        value = self.conform(written, sort, context)
        if (written.sort, sort, value.sort) == ("word", "any", "text"):
            names = [name for names in (context.mission or {}).values() for name in names]
            if hint := suggest(value.constant, [*names, *self.parameters, *(context.propositions or ())], cutoff=0.8):
                message = f"'{value.constant}' names nothing, and is taken as a text"
                self.diagnostics.warn(message, value.location, f"{hint} If not, put it in quotes.")
        return value.expression

    def number(self, node: syntax.Expression, context: Context, sort: ValueSort = NUMBER) -> float:
        """A fixed quantity that is not negative."""
        value = self.typed(node, context.calling(None), sort)
        if number_of(value) < 0:
            raise value.refuse(f"'{value.text}' cannot be negative")
        return number_of(value)

    def chance(self, node: syntax.Expression, context: Context) -> float:
        value = self.known_value(node, context.calling(None))
        if isinstance(value.constant, bool):
            return float(value.constant)
        check_sort(value, NUMBER)
        if not 0 <= number_of(value) <= 1:
            raise value.refuse(f"a chance lies between 0 and 100 %, but '{value.text}' is {value.constant:g}")
        return number_of(value)

    def truth(self, node: syntax.Expression, context: Context) -> bool:
        value = self.typed(node, context.calling(None), "truth")
        if not isinstance(value.constant, bool):
            raise value.refuse(f"'{value.text}' must be true or false once the parameters are set")
        return value.constant

    def conform(self, value: Value, sort: ValueSort, context: Context) -> Value:
        """Check a value's sort. A bare word or a text becomes the name of the sort that is wanted."""
        if value.sort == "list" and sort in ("role", "type", "tactic", "text", "any"):
            return map_items(value, lambda item: self.conform(item, sort, context))
        if sort in NAMED_SORTS and value.sort in ("word", "text") and value.constant is not None:
            return self._name(value, str(sort), context)
        if sort == "text" and isinstance(value.expression, Name) and value.expression.sort != "proposition":
            return evolve(value, expression=Constant(value.expression.name), sort="text")
        if value.sort != "word":
            check_sort(value, sort)
            return value
        if sort == "any":
            for kind, names in {**(context.mission or {}), **self.known}.items():
                if value.constant in names:
                    return self._name(value, kind, context)
        elif sort != "text":
            raise self.unknown(value.constant, value.location, context)
        return evolve(value, sort="text")

    def _name(self, value: Value, sort: str, context: Context) -> Value:
        name = Name(sort, value.constant)  # type: ignore[arg-type]
        names = self.known.get(sort, (context.mission or {}).get(sort))
        if names is None:
            self.trusted.setdefault(name, value.location)
        elif name.name not in names:
            hint = did_you_mean(name.name, [*names, *self._results(sort, context)])
            raise value.refuse(f"there is no {sort} '{name.name}'", hint)
        return evolve(value, expression=name, sort=cast(ValueSort, sort))

    def _results(self, sort: str, context: Context) -> list[str]:
        return [name for name, function in self._functions(context).items() if function.result == sort]

    def _functions(self, context: Context) -> Mapping[str, Function]:
        if context.scope in ("action", "trigger", "finder"):
            return self.registry.functions["position"] if context.scope != "finder" else {}
        return self.registry.functions[context.scope] if context.scope else {}

    def unknown(self, name: str, location: Location | None, context: Context) -> InputError:
        names = [*context.arguments, *self.parameters, *self._functions(context), *(context.propositions or ())]
        hint = suggest(name, [*names, *BUILT_IN])
        elsewhere = [_WHERE_CALLED[scope] for scope, shelf in self.registry.functions.items() if name in shelf]
        if elsewhere and context.scope is None and name in self.registry.functions["feature"]:
            return InputError(f"'{name}' is measured in flight, but this must be a constant", location, hint)
        if elsewhere:
            return InputError(f"'{name}' cannot be used here", location, f"It belongs {' or '.join(elsewhere)}.")
        if name in UNITS:
            hint = f"A unit follows a number on the same line: 1 {name}."
        return InputError(f"unknown name '{name}'", location, hint)

    def _reference(self, node: syntax.Reference, context: Context, wanted: ValueSort) -> Value:
        name = node.name
        function = self._functions(context).get(name)
        if node.path and context.scope != "feature":
            raise InputError(f"'{node.path[0]}.' can only be used in a 'where' clause")
        if node.bare and (wanted in NAMED_SORTS or wanted == "text"):
            return self._name_reference(node, context, wanted)
        if node.bare and name in self.parameters:
            return self.parameters.use(node, context)
        if context.propositions and name in context.propositions:
            return context.propositions.use(node, context)
        if function and not (node.bare and _declares(context, name)):
            return self._apply(function, node, context)
        if node.bare:
            return Value(Constant(name), "word")
        if name in BUILT_IN and not node.path:
            return self._built_in(BUILT_IN[name], node, context)
        raise self.unknown(name, None, context)

    def _name_reference(self, node: syntax.Reference, context: Context, wanted: ValueSort) -> Value:
        """A name where a place, a role or the like is wanted. Namesakes of other sorts do not hide it."""
        word = Value(Constant(node.name), "word")
        if context.mission and node.name in context.mission.get(str(wanted), ()):
            return word
        for definitions in (self.parameters, context.propositions):
            if definitions and node.name in definitions:
                value = definitions.use(node, context)
                if value.sort in (wanted, "text", "list", "any"):
                    return value
        function = self._functions(context).get(node.name)
        return self._apply(function, node, context) if function and function.result == wanted else word

    def _built_in(self, function: Callable[..., Value], node: syntax.Reference, context: Context) -> Value:
        positional, named = split_arguments(node)
        values = [self.known_value(argument, context) for argument in positional]
        keywords = {key: self.known_value(argument, context) for key, argument in named.items()}
        try:
            return function(*values, **keywords)
        except TypeError:
            formals = ", ".join(inspect.signature(function).parameters).replace("others", "...")
            raise InputError(f"wrong arguments for '{node.name}'", hint=f"Write {node.name}({formals}).") from None

    def call(self, node: syntax.Reference, context: Context, scope: Scope) -> Call:
        """An action, a trigger or a finder."""
        shelf = self.registry.functions[scope]
        if node.name not in shelf or node.path:
            raise InputError(f"there is no {scope} '{node.name}'", context.locate(node), did_you_mean(node.name, shelf))
        return cast(Call, self._apply(shelf[node.name], node, context.calling(scope)).expression)

    def _apply(self, function: Function, node: syntax.Reference, context: Context) -> Value:
        given = bind(node.name, requirements(function.parameters), *split_arguments(node), context.locate(node))
        arguments: list[Expression] = []
        for parameter in function.parameters:
            if parameter.name not in given:
                arguments.append(default_of(parameter.default))
                continue
            written = self.value(given[parameter.name], context, parameter.sort)
            value = self.conform(written, parameter.sort, context)
            if (function.scope, parameter.sort, written.sort, value.sort) == ("signal", "any", "word", "text"):
                raise self.unknown(written.constant, written.location, context)
            if value.random and function.scope not in _DRAWING_SCOPES and parameter.sort != "any":
                raise value.refuse(f"'{node.name}' takes one value for '{parameter.name}', not a distribution")
            arguments.append(value.expression)
        return Value(Call(node.name, tuple(arguments), node.path, context.spell_out(node)), function.result)

    def _operation(self, node: syntax.Operation, context: Context) -> Value:
        text = context.spell_out(node)
        if node.operator == "in":
            subject = self.known_value(node.operands[0], context)
            low, high = self.ends(node.operands[1], context)
            tests = [
                self._operate(">=", [subject, low], text, context),
                self._operate("<=", [subject, high], text, context),
            ]
            return operate("and", tests, text)
        if node.operator not in ("==", "!="):
            return self._operate(node.operator, [self.known_value(o, context) for o in node.operands], text, context)
        return self._operate(node.operator, self._compared(node, context), text, context)

    def _compared(self, node: syntax.Operation, context: Context) -> list[Value]:
        """A bare word may be compared with a text or an argument. Beside anything else it is a slip."""
        values = [self.value(operand, context) for operand in node.operands]
        passed = any(isinstance(o, syntax.Reference) and o.name in context.arguments for o in node.operands)
        for side, (value, other) in enumerate((tuple(values), values[::-1])):
            if value.sort == "word" and not (other.sort == "word" and passed):
                if other.sort != "text" and other.sort not in NAMED_SORTS:
                    raise self.unknown(value.constant, value.location, context)
                values[side] = self.conform(value, other.sort, context)
        return values

    def _operate(self, operator: str, operands: list[Value], text: str, context: Context) -> Value:
        value = operate(operator, operands, text)
        drawn = next((operand for operand in operands if operand.random), None)
        if drawn and value.constant is None and context.scope not in _DRAWING_SCOPES:
            hint = "Give a quantity its distribution with '~', or its range with 'in'."
            raise drawn.refuse(f"'{drawn.text}' is a distribution, where one value is needed", hint)
        return value

    def ends(self, node: syntax.Expression, context: Context) -> tuple[Value, Value]:
        """The two ends of a range, written out or named."""
        if isinstance(node, syntax.Operation) and node.operator == "..":
            low, high = (self.known_value(end, context) for end in node.operands)
            if low.constant is not None and high.constant is not None:
                self.value(node, context)  # refuses an empty range
            return low, high
        value = self.known_value(node, context)
        if not value.random and not isinstance(node, syntax.Reference):
            raise value.refuse(f"'{value.text}' is one value, not a range", "Write a range with two dots: 'a .. b'.")
        low, high = (evolve(value, expression=Constant(bound), draw=None) for bound in bounds_of(value))
        return low, high

    def _temporal(self, node: syntax.Temporal, context: Context) -> Value:
        if context.scope != "signal":
            raise InputError(f"'{node.operator}' belongs {_WHERE_CALLED['signal']}")
        *others, last = node.operands
        bounds = list(node.bounds)
        if isinstance(last, syntax.Operation) and last.operator == "in" and self._is_truth(last.operands[0], context):
            last, span = last.operands
            bounds.append(span.operands if isinstance(span, syntax.Operation) and span.operator == ".." else (span,))
        operands = [self.typed(operand, context, "truth") for operand in (*others, last)]
        if len(bounds) > (node.operator != "next"):
            raise InputError(f"'{node.operator}' has too many time bounds")
        operator, text = node.operator, context.spell_out(node)
        if operator == "never":
            operator, operands = "always", [operate("not", operands, f"not {operands[0].text}")]
        seconds = () if operator == "next" else self._seconds(bounds[0], context) if bounds else (0.0, math.inf)
        return Value(Call(operator, (*(o.expression for o in operands), *map(Constant, seconds)), text=text), "truth")

    def _is_truth(self, node: syntax.Expression, context: Context) -> bool:
        return self.known_value(node, context).sort == "truth"

    def _seconds(self, bound: tuple[syntax.Expression, ...], context: Context) -> tuple[float, float]:
        ends = [self.typed(end, context.calling(None), TIME) for end in bound]
        span = operate("..", ends, "") if len(ends) == 2 else ends[0]
        low, high = bounds_of(span) if len(ends) == 2 or span.random else (0.0, number_of(span))
        if min(low, high) < 0:
            raise ends[0].refuse("a time bound cannot be negative", "Look back with 'once' or 'historically'.")
        return low, high


def _declares(context: Context, name: str) -> bool:
    return context.scope != "feature" and any(name in names for names in (context.mission or {}).values())
