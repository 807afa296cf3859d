"""Operators and distributions: checking their operands' sorts, and working out what is constant."""

import math
from collections.abc import Callable, Mapping
from functools import reduce

from attrs import evolve

from skygram.dsl.values import Value, ValueSort, check_sort, common_sort, describe, number_of
from skygram.engine.distributions import Distribution, Either, Exactly, Exponential, Interval, LogNormal, Normal
from skygram.engine.errors import InputError
from skygram.engine.expressions import Call, Constant, evaluate
from skygram.engine.units import NUMBER, Dimension

COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
LOGICAL = ("and", "or", "not", "implies")
_LARGEST = 1e30


def operate(operator: str, operands: list[Value], text: str) -> Value:
    if operator in LOGICAL:
        return _logical(operator, operands, text)
    if operator == "..":
        return uniform(*operands)
    if operator in ("==", "!=") and not any(isinstance(operand.sort, Dimension) for operand in operands):
        return _equality(operator, operands, text)
    sort = _product_sort(operator, *operands) if operator in "*/" else common_sort(*operands)
    if any(operand.draw for operand in operands):
        raise InputError("a drawn value cannot be computed with", hint="Draw the result itself.")
    if scaled := _affine(operator, operands):
        return Value(Constant(scaled), sort)
    return _apply(operator, operands, "truth" if operator in COMPARISONS else sort, text)


def _apply(operator: str, operands: list[Value], sort: ValueSort, text: str) -> Value:
    call = Call(operator, tuple(operand.expression for operand in operands), text=text)
    if any(operand.constant is None or operand.random for operand in operands):
        return Value(call, sort)
    if operator == "/" and operands[1].constant == 0:
        raise operands[1].refuse("division by zero")
    result = evaluate(call, str)
    return Value(Constant(bool(result) if sort == "truth" else finite(float(result))), sort)


def finite(number: float) -> float:
    if not abs(number) < _LARGEST:
        raise InputError("this number is too large")
    return number


def _product_sort(operator: str, left: Value, right: Value) -> ValueSort:
    first, second = common_sort(left), common_sort(right)
    if isinstance(first, Dimension) and isinstance(second, Dimension):
        return first * second if operator == "*" else first / second
    return "any"


def _equality(operator: str, operands: list[Value], text: str) -> Value:
    left, right = operands
    if not {left.sort, right.sort} <= {"text", "word"}:
        check_sort(right, left.sort)
    if left.constant is None or right.constant is None:
        return _apply(operator, operands, "truth", text)
    return Value(Constant((left.constant == right.constant) == (operator == "==")), "truth")


def _logical(operator: str, operands: list[Value], text: str) -> Value:
    for operand in operands:
        check_sort(operand, "truth")
    if operator == "implies":
        denied = _logical("not", operands[:1], f"not {operands[0].text}")
        return _logical("or", [denied, operands[1]], text)
    if operator != "not":
        for known, other in (operands, operands[::-1]):
            if isinstance(known.constant, bool):
                return known if known.constant == (operator == "or") else evolve(other, sort="truth")
    return _apply(operator, operands, "truth", text)


def _affine(operator: str, operands: list[Value]) -> Distribution | None:
    """A distribution shifted or scaled by a constant, where that is again one of the language's."""
    match operator, [operand.constant for operand in operands]:
        case "negate", [Distribution() as drawn]:
            return _moved(drawn, -1.0, 0.0)
        case "+", [Distribution() as drawn, float(shift)] | [float(shift), Distribution() as drawn]:
            return _moved(drawn, 1.0, shift)
        case "-", [Distribution() as drawn, float(shift)]:
            return _moved(drawn, 1.0, -shift)
        case "-", [float(shift), Distribution() as drawn]:
            return _moved(drawn, -1.0, shift)
        case "*", [Distribution() as drawn, float(scale)] | [float(scale), Distribution() as drawn] if scale:
            return _moved(drawn, scale, 0.0)
        case "/", [Distribution() as drawn, float(scale)] if scale:
            return _moved(drawn, 1 / scale, 0.0)
    return None


def _moved(distribution: Distribution, scale: float, shift: float) -> Distribution | None:
    match distribution:
        case Normal(mean, deviation):
            return type(distribution)(finite(mean * scale + shift), finite(deviation * abs(scale)))
        case Interval(low, high):
            low, high = sorted((finite(low * scale + shift), finite(high * scale + shift)))
            return Interval(low, high) if low < high else Exactly(low)
        case Either(options):
            moved = tuple(filter(None, (_moved(option, scale, shift) for option in options)))
            return Either(moved) if len(moved) == len(options) else None
        case LogNormal(median, factor) if scale > 0 and not shift:
            return LogNormal(finite(median * scale), factor)
        case Exponential(mean) if scale > 0 and not shift:
            return Exponential(finite(mean * scale))
    return None


def distribution_of(value: Value) -> Distribution:
    """A bare number is flown exactly."""
    if isinstance(value.constant, Distribution):
        return value.constant
    if isinstance(value.constant, float):
        return Exactly(value.constant)
    what = describe(value.sort) if value.constant is not None else "not known until the mission is flown"
    raise value.refuse(f"expected a fixed quantity or a distribution, but '{value.text}' is {what}")


def _above(value: Value, floor: float, what: str) -> float:
    if not number_of(value) > floor:
        raise value.refuse(f"the {what} must be more than {floor:g}, but it is {value.text}")
    return number_of(value)


def normal(mean: Value, deviation: Value) -> Value:
    sort = common_sort(mean, deviation)
    return Value(Constant(Normal(number_of(mean), _above(deviation, 0, "deviation"))), sort)


def lognormal(median: Value, factor: Value) -> Value:
    check_sort(factor, NUMBER)
    return Value(Constant(LogNormal(_above(median, 0, "median"), _above(factor, 1, "factor"))), common_sort(median))


def exponential(mean: Value) -> Value:
    return Value(Constant(Exponential(_above(mean, 0, "mean"))), common_sort(mean))


def uniform(low: Value, high: Value) -> Value:
    sort = common_sort(low, high)
    least, most = number_of(low), number_of(high)
    if least > most and not math.isclose(least, most):
        raise InputError(f"this range is empty: {low.text} is more than {high.text}", hint="Put the lower end first.")
    return Value(Constant(Interval(least, most) if least < most else least), sort)


def either(first: Value, *others: Value) -> Value:
    options = first.items if first.items and not others else (first, *others)
    sort = common_sort(*options)
    return Value(Constant(Either(tuple(map(distribution_of, options)))), sort)


def _extreme(operator: str) -> Callable[..., Value]:
    def extreme(first: Value, second: Value, *others: Value) -> Value:
        def pair(left: Value, right: Value) -> Value:
            return operate(operator, [left, right], f"{operator}({left.text}, {right.text})")

        return reduce(pair, (second, *others), first)

    return extreme


def _absolute(quantity: Value) -> Value:
    return operate("abs", [quantity], f"abs({quantity.text})")


BUILT_IN: Mapping[str, Callable[..., Value]] = {
    "normal": normal,
    "lognormal": lognormal,
    "exponential": exponential,
    "uniform": uniform,
    "either": either,
    "abs": _absolute,
    "min": _extreme("min"),
    "max": _extreme("max"),
}
"""The functions that every scope has. Their Python parameters are their parameters in the language."""
