"""From a `where` clause to a factor: its model, and the background that it is weighed against."""

import math
from collections.abc import Iterable, Sequence
from typing import Any, cast

from attrs import evolve, frozen

from skygram.dsl import syntax
from skygram.dsl.binding import default_of
from skygram.dsl.context import Context
from skygram.dsl.operators import distribution_of
from skygram.dsl.reading import Source
from skygram.dsl.resolver import Resolver
from skygram.dsl.sources import Declared, Namespace, declared
from skygram.dsl.tracing import Origin
from skygram.dsl.values import Value, check_sort, common_sort, number_of
from skygram.engine.distributions import Distribution, Either, Exactly, Interval
from skygram.engine.errors import InputError, Location, did_you_mean
from skygram.engine.expressions import OPERATORS, Call, Constant, Expression, calls
from skygram.engine.factors import Factor
from skygram.engine.functions import REQUIRED, Function, Scope
from skygram.engine.script import Draw, Where
from skygram.engine.tables import Symbol
from skygram.engine.units import NUMBER, TIME

_EVENT_CHANCE = 0.05
"""That an action or a trigger is seen anyway, unless a `background` says otherwise."""
_UPPER_BOUNDS, _LOWER_BOUNDS = ("<", "<="), (">", ">=")


@frozen
class _Background:
    model: Distribution | float
    tolerance: float | None = None


class Evidence:
    def __init__(self, sources: Sequence[Source], resolver: Resolver, slip: float) -> None:
        self._resolver, self._slip = resolver, slip
        self._functions = resolver.registry.functions
        self._origins: list[tuple[Factor, Origin]] = []
        self._backgrounds: dict[str, _Background] = {}
        names = Namespace("background", declared(sources, syntax.Background), resolver.diagnostics)
        for declaration in names.in_force():
            with resolver.diagnostics.recovering(declaration.location):
                self._backgrounds[declaration.node.name] = self._background(declaration)

    def _background(self, declaration: Declared[syntax.Background]) -> _Background:
        node, context = declaration.node, Context(declaration.source)
        measures = {**self._functions["link"], **self._functions["feature"]}
        if node.name not in measures:
            raise InputError(f"there is no feature '{node.name}'", hint=did_you_mean(node.name, measures))
        sort = measures[node.name].result
        value = self._resolver.known_value(node.distribution, context)
        if sort == "truth" or (value.sort == NUMBER and not value.random):
            return _Background(_chance(value))
        tolerance = self._resolver.number(node.tolerance, context, sort) if node.tolerance else None
        return _Background(_spread(self._resolver.conform(value, sort, context)), tolerance)

    def read(self, node: syntax.Factor, context: Context) -> Where:
        """Resolve a clause of a .sky file."""
        context = context.calling("link" if node.strength == "link" else "feature")
        subject, model = self._subject_and_model(node, context)
        if node.strength == "usually" and (node.model is None or node.against):
            raise InputError("'usually' takes a distribution and no background", hint="Write 'usually FEATURE ~ D'.")
        per = self._resolver.number(node.per, context, TIME) if node.per else None
        if per == 0:
            raise InputError("the time after 'per' must be more than 0")
        against = self._against(node.against, subject, model, context) if node.against else None
        strength: Any = "where" if node.strength == "link" else node.strength
        text = context.spell_out(node)
        origin = self._resolver.value(node.model, context.calling(None)).origin if node.model else None
        return Where(subject.expression, model, against, per, strength, text, context.locate(node), origin)

    def _subject_and_model(self, node: syntax.Factor, context: Context) -> tuple[Value, Distribution | Draw | None]:
        resolver, condition = self._resolver, node.subject
        whole = resolver.known_value(condition, context)
        if whole.constant is not None:
            condition = self._measuring(condition, context)
            whole = resolver.known_value(condition, context)
        if node.model:
            return whole, self.model(whole, resolver.value(node.model, context.calling(None)), context)
        if whole.sort not in ("truth", "any"):
            raise whole.refuse(f"'{whole.text}' is not a condition", "Go on with '~ D', 'in a .. b' or a comparison.")
        if not isinstance(condition, syntax.Operation) or whole.constant is not None:
            return whole, None
        if condition.operator == "in":
            low, high = (end.constant for end in resolver.ends(condition.operands[1], context))
            if low is not None and high is not None and low < high:
                return resolver.known_value(condition.operands[0], context), Interval(low, high)
        elif condition.operator in (*_UPPER_BOUNDS, *_LOWER_BOUNDS):
            left, right = (resolver.known_value(operand, context) for operand in condition.operands)
            for subject, bound, upper in ((left, right, _UPPER_BOUNDS), (right, left, _LOWER_BOUNDS)):
                if bound.constant is not None:
                    return subject, _half_line(bound.constant, condition.operator, condition.operator in upper)
        return whole, None

    def _measuring(self, node: syntax.Expression, context: Context) -> syntax.Expression:
        """A clause that would measure nothing means the feature by its first name, not the parameter of that name."""
        if isinstance(node, syntax.Operation) and node.operands:
            return evolve(node, operands=(self._measuring(node.operands[0], context), *node.operands[1:]))
        if (
            isinstance(node, syntax.Reference)
            and node.bare
            and node.name in self._functions[context.scope or "feature"]
        ):
            return evolve(node, arguments=())
        return node

    def model(self, subject: Value, value: Value, context: Context) -> Distribution | Draw:
        """The distribution that a clause or a step's argument gives to a quantity."""
        if subject.constant is not None:
            raise subject.refuse(f"'{subject.text}' measures nothing, so it cannot have a distribution")
        distribution = distribution_of(self._resolver.conform(value, common_sort(subject), context))
        return Draw(value.draw, distribution) if value.draw else distribution

    def _against(
        self, node: syntax.Expression, subject: Value, model: object, context: Context
    ) -> Distribution | float:
        value = self._resolver.known_value(node, context.calling(None))
        bounded = model is None or isinstance(model.distribution if isinstance(model, Draw) else model, Interval)
        if bounded and not value.random:
            return _chance(value)
        if model is None:
            raise value.refuse("the background of a condition is a chance, such as 15 %")
        check_sort(value, subject.sort)
        return _spread(value)

    def goal(self, feature: str, value: Value, context: Context) -> Where:
        """A step's argument that names a feature."""
        call = self.complete(Call(feature, text=feature), "feature")
        subject = Value(call, self._functions["feature"][feature].result, text=feature, location=value.location)
        return self.goal_of(subject, value, context)

    def goal_of(self, subject: Value, value: Value, context: Context) -> Where:
        text = f"{subject.text}: {value.text}"
        if subject.sort == "truth" and isinstance(value.constant, bool):
            condition = subject.expression if value.constant else Call("not", (subject.expression,), text=text)
            return Where(condition, text=text, location=subject.location)
        model = self.model(subject, value, context)
        return Where(subject.expression, model, text=text, location=subject.location, origin=value.origin)

    def factors(self, clauses: Iterable[Where]) -> tuple[Factor, ...]:
        """The factors of the clauses, less those that the parameters have made true."""
        return tuple(self._factor(clause) for clause in clauses if not _always_holds(clause))

    def _factor(self, clause: Where) -> Factor:
        subject = cast(Expression, clause.subject)
        background = self._backgrounds.get(subject.function) if isinstance(subject, Call) else None
        draw = clause.model.name if isinstance(clause.model, Draw) else None
        written = clause.model.distribution if isinstance(clause.model, Draw) else clause.model
        model = None if written is None else distribution_of(Value.of(written))
        against = clause.against if clause.against is not None else _default_against(clause, model, background)
        if model is not None and _has_exact(model):
            tolerance = background.tolerance if background else None
            model, against = _tolerate(model, tolerance), against if tolerance else None
        slip = self._slip if clause.strength == "where" else 0.0
        against = model if clause.strength == "usually" else against
        factor = Factor(subject, model, against, slip, clause.per, draw, clause.text, clause.location)
        if clause.origin and clause.strength != "require":
            self._origins.append((factor, clause.origin))
        return factor

    def origins(self, symbols: Sequence[Symbol]) -> dict[tuple[int, int], Origin]:
        """Where the model of each factor is written. Equal factors can differ in this, so they go by identity."""
        known = {id(factor): origin for factor, origin in self._origins}
        return {
            (number, position): known[id(factor)]
            for number, symbol in enumerate(symbols)
            for position, factor in enumerate(symbol.factors)
            if id(factor) in known
        }

    def witnesses(self, events: Iterable[Call], location: Location | None) -> tuple[Factor, ...]:
        """Actions and triggers are recognised through the features of the same names."""
        factors = []
        for event in events:
            if feature := self._functions["feature"].get(event.function):
                background = self._backgrounds.get(event.function)
                chance = background.model if background and _is_chance(background.model) else _EVENT_CHANCE
                call = _filled(evolve(event, arguments=event.arguments[: len(feature.parameters)]), feature)
                factors.append(Factor(call, None, chance, self._slip, text=event.text, location=location))
        return tuple(factors)

    def throughout(self, factor: Factor) -> bool:
        """Whether the factor still applies to a stage that is cut short."""
        features = self._functions["feature"]
        return all(features[call.function].throughout and not call.of for call in calls(factor.subject))

    def complete(self, expression: Expression, scope: Scope) -> Expression:
        """Check the names in an expression that was built in Python, and fill in its defaults."""
        if not isinstance(expression, Call):
            return expression
        inner: Scope = "position" if scope in ("action", "trigger") else scope
        arguments = tuple(self.complete(Value.of(argument).expression, inner) for argument in expression.arguments)
        call = evolve(expression, arguments=arguments, text=expression.text or expression.function)
        return call if call.function in OPERATORS else _filled(call, self._functions[scope].named(call.function))


def _default_against(
    clause: Where, model: Distribution | None, background: _Background | None
) -> Distribution | float | None:
    """The declared background, where it is of a kind that the model can be weighed against."""
    if background is None:
        return None
    if model is not None and not isinstance(model, Interval):
        return None if _is_chance(background.model) else background.model
    # A guard is no evidence: in a step that repeats, each lap would be rewarded for it.
    if clause.strength == "require":
        return None
    return background.model if model is not None or _is_chance(background.model) else None


def _filled(call: Call, function: Function) -> Call:
    rest = function.parameters[len(call.arguments) :]
    if len(call.arguments) > len(function.parameters) or any(parameter.default is REQUIRED for parameter in rest):
        formals = ", ".join(parameter.name for parameter in function.parameters)
        raise InputError(f"wrong arguments for '{call.function}'", hint=f"Write {call.function}({formals}).")
    return evolve(call, arguments=(*call.arguments, *(default_of(parameter.default) for parameter in rest)))


def _half_line(bound: float, operator: str, upper: bool) -> Interval:
    """An interval holds its ends, so a strict bound moves to the next number: `count > 0` must fail at 0."""
    inward = -math.inf if upper else math.inf
    end = bound if "=" in operator else math.nextafter(bound, inward)
    return Interval(-math.inf, end) if upper else Interval(end, math.inf)


def _always_holds(clause: Where) -> bool:
    if not isinstance(clause.subject, Constant):
        return False
    if not clause.subject.value:
        raise InputError(f"'{clause.text}' can never hold", clause.location, "Leave steps out with 'if'.")
    return True


def _is_chance(against: object) -> bool:
    return isinstance(against, float)


def _chance(value: Value) -> float:
    check_sort(value, NUMBER)
    if not 0 < number_of(value) <= 1:
        raise value.refuse(f"a background chance is more than 0 and at most 100 %, but this is {value.text}")
    return number_of(value)


def _spread(value: Value) -> Distribution:
    distribution = distribution_of(value)
    if _has_exact(distribution):
        hint = "A chance can be the background of a range or a comparison only."
        raise value.refuse(f"this background must be a distribution with some spread, not '{value.text}'", hint)
    return distribution


def _has_exact(model: Distribution) -> bool:
    if isinstance(model, Either):
        return any(map(_has_exact, model.options))
    return isinstance(model, Exactly) and not model.deviation


def _tolerate(model: Distribution, tolerance: float | None) -> Distribution:
    """Give bare values their width. With no tolerance they are no evidence, and the width only keeps sums finite."""
    if isinstance(model, Either):
        return Either(tuple(_tolerate(option, tolerance) for option in model.options))
    if isinstance(model, Exactly) and not model.deviation:
        return Exactly(model.mean, tolerance or abs(model.mean) / 10 or 1.0)
    return model
