"""What a learning plugin provides, and what it learns from."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

import numpy as np
from attrs import field, frozen

from skygram.engine.arrays import Bools, Floats

__all__ = ["Candidates", "Example", "Learner", "Lesson", "Model", "Prediction"]


@frozen(eq=False)
class Example:
    """One execution, as series on one clock, with whatever a reviewer said of it."""

    name: str
    time: Floats
    """Rising, and not always evenly. Each value of a series holds until the next instant."""
    propositions: Mapping[str, Bools]
    activities: Mapping[str, Floats] = field(factory=dict)
    """The share of a role's members in an activity, under a key such as `strike.ingress`."""
    phases: tuple[tuple[str, float, float], ...] = ()
    """The name, begin and end of each labelled phase."""
    verdicts: Mapping[str, bool] = field(factory=dict)
    """Whether each objective that was judged was achieved."""


@frozen
class Candidates:
    """The propositions of which a standard may be made."""

    never: tuple[str, ...] = ()
    eventually: tuple[str, ...] = ()
    guards: Mapping[str, str] = field(factory=dict, hash=False)
    """For a step, the proposition that must be true at the first instant for the step to be required."""


@frozen(eq=False)
class Lesson:
    """Labelled examples, and what may be said of them."""

    examples: Sequence[Example]
    candidates: Candidates
    during: Mapping[str, str] = field(factory=dict)
    """For an objective that concerns one phase alone, the proposition that is true in that phase."""
    demonstrated: bool = False
    """Whether the examples were made to show the standard, as opposed to flown first and judged afterwards."""

    @property
    def objectives(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for example in self.examples for name in example.verdicts))


@frozen
class Prediction:
    """A model's reading of one example. Any part may be empty."""

    phases: tuple[tuple[str, float, float], ...] = ()
    success: Mapping[str, float] = field(factory=dict, hash=False)
    """The probability that each objective was achieved."""
    reasons: Mapping[str, tuple[str, ...]] = field(factory=dict, hash=False)
    """For an objective, phrases that say what counts against the example."""


class Model(Protocol):
    def predict(self, example: Example) -> Prediction: ...

    def to_json(self) -> dict[str, Any]:
        """All that `Learner.from_json` needs. A saved model is data, so loading one runs no code."""


@frozen
class Learner:
    """A way to learn. Both functions raise `InputError` for what the user can correct."""

    name: str
    fit: Callable[[Lesson, Mapping[str, Any], np.random.Generator], Model]
    """Takes the lesson, the user's settings (which may be text) and the source of every draw."""
    from_json: Callable[[Mapping[str, Any]], Model]
