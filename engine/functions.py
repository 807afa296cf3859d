"""The functions that plugins lend to grammars."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias

from attrs import frozen

from skygram.engine.units import Dimension

__all__ = ["REQUIRED", "Function", "Parameter", "Scope", "Sort"]

Sort: TypeAlias = Dimension | Literal["truth", "text", "place", "role", "window", "type", "tactic", "any"]
"""What a value is: a quantity of some dimension, or one of the other things that a grammar can name."""

Scope: TypeAlias = Literal["feature", "link", "finder", "position", "action", "trigger", "signal"]
"""Where a function may be called. Each scope has names of its own, and its own first argument.

| Scope | Called in | First argument | Returns |
|---|---|---|---|
| `feature` | `where`, `require`, `usually` | `Spans` | a value for each span |
| `link` | a group's `link` | `Pairs` | a value for each pair of samples |
| `finder` | `found by` | `Scene` | candidate points, likeliest first |
| `position` | a place, or a team's attributes | the generator's world | a point |
| `action` | `do`, `finally` | the generator's world | nothing |
| `trigger` | `on` | the generator's world | when it fires |
| `signal` | propositions, objectives and other clauses | the review | a value for each instant |

An action or a trigger is recognised through the `feature` of the same name and parameters, if there is one.
"""

REQUIRED: Any = ...
"""The default of a parameter that has none."""


@frozen
class Parameter:
    name: str
    sort: Sort
    default: Any = REQUIRED
    """In SI units. None passes None."""


@frozen
class Function:
    """A vectorised function. `call` takes its scope's first argument, then the parameters in order."""

    name: str
    scope: Scope
    call: Callable[..., Any]
    result: Sort = "truth"
    parameters: tuple[Parameter, ...] = ()
    throughout: bool = False
    """For a feature: any part of a stage measures much as the whole does, so it counts in one cut short."""
    contextual: bool = False
    """For a feature: it reads other movers or events, so the generator can judge it only on a finished mission."""
