"""Scripts: the form that a tactic's body is lowered to, and that a tactic plugin returns.

Numbers are in SI units. `Then(Step("straight", {"duration": 60.0}), Step("turn"))` is the script of
`straight(duration: 60 s) then turn`. An `origin` is where a .sky file writes a figure that can be fitted.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeAlias

from attrs import field, frozen

from skygram.engine.distributions import Distribution
from skygram.engine.errors import Location
from skygram.engine.expressions import Call, Expression
from skygram.engine.functions import Parameter

__all__ = [
    "Choice",
    "Draw",
    "Each",
    "Handler",
    "Maybe",
    "Part",
    "Recognise",
    "Repeat",
    "Script",
    "Step",
    "TacticPlugin",
    "Then",
    "Together",
    "Where",
]


@frozen
class Draw:
    """A value that is drawn once each time the `Part` that lists it is flown, and is the same in all its uses."""

    name: str
    distribution: Distribution


@frozen
class Where:
    """A factor as it is written. The compiler adds the grammar's background, tolerance and slip."""

    subject: Expression | str
    """An expression over features, or the name of one."""
    model: Distribution | Draw | float | None = None
    """None when the subject is a condition."""
    against: Distribution | float | None = None
    per: float | None = None
    strength: Literal["where", "require", "usually"] = "where"
    text: str = ""
    location: Location | None = None
    origin: Any = None


@frozen
class Step:
    """A kinematic, `plain`, `resume`, a tactic or a category."""

    name: str
    arguments: Mapping[str, Any] = field(factory=dict)
    """By the name of a parameter. Any other name is that of a feature, and its value the feature's model."""
    positional: Sequence[Any] = ()
    location: Location | None = None


@frozen(init=False)
class Then:
    """One part after another. With no parts, nothing is flown."""

    parts: "tuple[Script, ...]"

    def __init__(self, *parts: "Script") -> None:
        self.__attrs_init__(parts)


@frozen(init=False)
class Choice:
    """One of the options, which are equally likely unless they are given weights."""

    options: "tuple[Script, ...]"
    weights: tuple[float, ...]
    origin: Any

    def __init__(self, *options: "Script", weights: Sequence[float] | None = None, origin: Any = None) -> None:
        self.__attrs_init__(options, (1.0,) * len(options) if weights is None else tuple(weights), origin)


@frozen
class Maybe:
    body: "Script"
    chance: float = 0.5
    origin: Any = None


@frozen
class Repeat:
    """Any count from `least` to `most`, equally likely. With no `most`, one more follows by the chance `again`."""

    body: "Script"
    least: int = 1
    most: int | None = None
    again: float = 0.5
    origin: Any = None


@frozen
class Recognise:
    """The parser accepts the body here, at a cost of `-ln(weight)`. The generator never flies it."""

    body: "Script"
    weight: float = 0.3


@frozen
class Each:
    """Every member of the team flies the body apart."""

    body: "Script"


@frozen
class Together:
    """The team flies the body in formation."""

    body: "Script"


@frozen
class Handler:
    """`on trigger { body }`."""

    trigger: Call
    body: "Script"
    location: Location | None = None


@frozen
class Part:
    """A body with a label, factors, actions (`do` is `first`, `finally` is `last`) or handlers of its own."""

    body: "Script"
    where: Sequence[Where] = ()
    label: str | None = None
    first: Sequence[Call] = ()
    last: Sequence[Call] = ()
    handlers: Sequence[Handler] = ()
    draws: Sequence[Draw] = ()


Script: TypeAlias = Step | Then | Choice | Maybe | Repeat | Recognise | Each | Together | Part


@frozen
class TacticPlugin:
    """A tactic whose script is computed when the grammar is compiled, once for each distinct list of arguments."""

    name: str
    build: Callable[..., Script]
    """Takes the folder of the grammar that calls it, then the parameters in order. A quantity arrives as a float, a
    `Distribution` or a `Draw`, and a place as a `Name`. It raises `InputError` for arguments that it cannot use."""
    parameters: tuple[Parameter, ...] = ()
    task: str | None = None
    intent: Literal["offensive", "defensive"] | None = None
