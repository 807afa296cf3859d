"""The value of an expression at compile time: what it compiles to, and its sort."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias, get_args, get_type_hints

from attrs import evolve, field, frozen

from skygram.dsl.tracing import Origin
from skygram.engine import units
from skygram.engine.distributions import Distribution, Interval
from skygram.engine.errors import InputError, Location
from skygram.engine.expressions import Call, Constant, Expression, Name
from skygram.engine.functions import Sort
from skygram.engine.script import Draw
from skygram.engine.units import Dimension

ValueSort: TypeAlias = Sort | Literal["word", "list"]
"""A `word` is a bare name that nothing declares. Where it is used decides whether it is a place, a text or a slip."""

NAMED_SORTS = frozenset(get_args(get_type_hints(Name)["sort"])) - {"proposition"}

DIMENSIONS = {
    "number": units.NUMBER,
    "length": units.LENGTH,
    "time": units.TIME,
    "angle": units.ANGLE,
    "speed": units.SPEED,
    "acceleration": units.ACCELERATION,
    "turn_rate": units.TURN_RATE,
}
_PLAIN_SORTS: tuple[ValueSort, ...] = get_args(get_args(Sort)[1])
SORTS: dict[str, ValueSort] = {**{str(sort): sort for sort in _PLAIN_SORTS}, **DIMENSIONS}
"""The sorts that a grammar can name."""


@frozen
class Value:
    """A distribution has the sort of the quantity that it draws."""

    expression: Expression
    sort: ValueSort
    draw: str | None = None
    items: tuple["Value", ...] = ()
    text: str = field(default="", eq=False)
    location: Location | None = field(default=None, eq=False)
    terms: int = field(default=0, eq=False)
    """Roughly how large it is."""
    origin: Origin | None = None
    """Given only when tracing, where it keeps apart equal figures that are written in different places."""

    @classmethod
    def of(cls, raw: Any, location: Location | None = None) -> "Value":
        """Wrap what a plugin wrote. Its numbers are in SI units, so they fit any dimension."""
        match raw:
            case Value():
                return raw
            case Draw():
                return cls(Constant(raw.distribution), "any", raw.name, text=raw.name, location=location)
            case Name(sort=sort) if sort != "proposition":
                return cls(raw, sort, text=raw.name, location=location)
            case Name() | Call() | Constant():
                return cls(raw, "any", text=str(raw), location=location)
            case bool() | str():
                return cls(Constant(raw), "text" if isinstance(raw, str) else "truth", text=str(raw), location=location)
            case list() | tuple():
                return listed(tuple(cls.of(item, location) for item in raw))
            case Distribution():
                return cls(Constant(raw), "any", text=str(raw), location=location)
        return cls(Constant(float(raw)), "any", text=f"{raw:g}", location=location)

    @property
    def constant(self) -> Any:
        """The number, truth, text, distribution or list, if it is known already."""
        return self.expression.value if isinstance(self.expression, Constant) else None

    @property
    def plain(self) -> Any:
        """The value as a plugin or a list holds it."""
        if self.draw:
            return Draw(self.draw, self.constant)
        return self.expression.value if isinstance(self.expression, Constant) else self.expression

    @property
    def random(self) -> bool:
        return isinstance(self.constant, Distribution)

    def refuse(self, message: str, hint: str | None = None) -> InputError:
        return InputError(message, self.location, hint)


def listed(items: tuple[Value, ...]) -> Value:
    return Value(Constant(tuple(item.plain for item in items)), "list", items=items)


def map_items(value: Value, change: Callable[[Value], Value]) -> Value:
    changed = listed(tuple(map(change, value.items)))
    return evolve(value, expression=changed.expression, items=changed.items)


def describe(sort: ValueSort) -> str:
    """The sort with its article: `an angle`."""
    if not isinstance(sort, Dimension):
        return {"truth": "a condition", "word": "a name", "any": "a value"}.get(sort, f"a {sort}")
    name = next((name for name, dimension in DIMENSIONS.items() if dimension == sort), None)
    if name is None:
        powers = zip(("m", "s", "rad"), (sort.length, sort.time, sort.angle), strict=True)
        return "a quantity in " + " ".join(f"{unit}^{power}" for unit, power in powers if power)
    return f"{'an' if name[0] == 'a' else 'a'} {name.replace('_', ' ')}"


def check_sort(value: Value, sort: ValueSort) -> None:
    """Refuse a value of another sort. Zero needs no unit."""
    if value.sort == sort or "any" in (value.sort, sort):
        return
    unitless = isinstance(sort, Dimension) and value.sort == units.NUMBER
    if unitless and value.constant == 0:
        return
    hint = "A condition is true or false." if sort == "truth" else None
    if unitless and (fitting := [unit for unit, (_, dimension) in units.UNITS.items() if dimension == sort]):
        hint = f"Give each number a unit: {', '.join(fitting)}."
    raise value.refuse(f"expected {describe(sort)}, but '{value.text}' is {describe(value.sort)}", hint)


def common_sort(*values: Value) -> Sort:
    """The one dimension of quantities that are added, compared or mixed."""
    for value in values:
        if not isinstance(value.sort, Dimension) and value.sort != "any":
            raise value.refuse(f"expected a quantity, but '{value.text}' is {describe(value.sort)}")
    dimensions = [value.sort for value in values if isinstance(value.sort, Dimension) and value.sort != units.NUMBER]
    if not dimensions:
        return "any" if any(value.sort == "any" for value in values) else units.NUMBER
    for value in values:
        check_sort(value, dimensions[0])
    return dimensions[0]


def number_of(value: Value) -> float:
    """The one fixed number that the value must be."""
    if not isinstance(value.constant, float):
        raise value.refuse(f"expected one fixed number, but '{value.text}' is not")
    return value.constant


def bounds_of(value: Value) -> tuple[float, float]:
    """The ends of a range. One number is a range of its own."""
    if isinstance(value.constant, Interval):
        return value.constant.low, value.constant.high
    if isinstance(value.constant, float):
        return value.constant, value.constant
    raise value.refuse(f"expected a range such as 'a .. b', but '{value.text}' is not one")


def counts_of(value: Value) -> tuple[int, int]:
    """The ends of a range of whole numbers."""
    check_sort(value, units.NUMBER)
    least, most = bounds_of(value)
    if least < 0 or not (least.is_integer() and most.is_integer()):
        raise value.refuse(f"expected a count, but '{value.text}' is not made of whole numbers from 0 up")
    return int(least), int(most)
