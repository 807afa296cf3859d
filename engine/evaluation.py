"""The value of a clause's formula, for each subject at each tick."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from attrs import evolve, frozen

from skygram.engine import temporal
from skygram.engine.expressions import OPERATORS, Call, Constant, Expression, Name
from skygram.engine.recording import Event
from skygram.engine.temporal import FALSE, TRUE, UNKNOWN, Truths, negation, truths

if TYPE_CHECKING:
    from skygram.engine.review import Review, Subjects

__all__ = ["COMPARISONS", "CONNECTIVES", "TEMPORAL", "Evaluator", "Frame", "Signal", "UndecidableError"]

CONNECTIVES = ("and", "or", "not")
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
TEMPORAL = ("always", "eventually", "once", "historically", "until", "next")


class UndecidableError(Exception):
    """The recording cannot tell. The nearest truth value that encloses it becomes UNKNOWN, for this reason."""


@frozen(eq=False)
class Signal:
    """What a signal returns when it has more to give than values."""

    values: Any
    events: tuple[Event, ...] = ()
    """The events behind the values, which the evidence quotes."""
    doubt: str | None = None
    """Why the values that are UNKNOWN are so."""


@frozen
class Frame:
    """Of whom a formula is asked, and of how much time."""

    subjects: "Subjects"
    unfinished: bool = False
    """The mission outlasts the recording, so an operator with no bound may be UNKNOWN."""
    horizon: int | None = None
    """The tick at which the formula's own operators stop looking. Its propositions still see everything."""


class Evaluator:
    """Evaluates expressions, and remembers each result for the evidence.

    A value has one row for each subject, or a single row if it is the same for all. A quantity that is known only
    between bounds has a further axis in front, for the least and the most that it may be.
    """

    def __init__(self, review: "Review") -> None:
        self.review = review
        self._known: dict[tuple[Expression, Frame], Signal] = {}

    def value(self, expression: Expression, frame: Frame) -> Any:
        return self.signal(expression, frame).values

    def truth(self, expression: Expression, frame: Frame) -> Truths:
        values = np.atleast_2d(truths(self.value(expression, frame)))
        return np.broadcast_to(values, (len(values), len(self.review.time)))

    def signal(self, expression: Expression, frame: Frame) -> Signal:
        if isinstance(expression, Constant):
            return Signal(expression.value)
        if (known := self._known.get((expression, frame))) is None:
            known = self._known[expression, frame] = self._compute(expression, frame)
        return known

    def is_truth(self, expression: Expression) -> bool:
        if isinstance(expression, Constant):
            return isinstance(expression.value, bool)
        if isinstance(expression, Name):
            return expression.sort == "proposition" and self.is_truth(self.definition(expression))
        if expression.function in (*CONNECTIVES, *COMPARISONS, *TEMPORAL):
            return True
        return expression.function not in OPERATORS and self.review.signals[expression.function].result == "truth"

    def definition(self, proposition: Name) -> Expression:
        clause = self.review.clauses("proposition").get(proposition.name)
        return clause.formula if clause and clause.formula else Constant(False)

    def frames(self, call: Call, frame: Frame) -> list[Frame]:
        """The frame of each argument. One that follows a role is asked of that role's members."""
        function = self.review.signals.get(call.function)
        if function is None:
            return [frame] * len(call.arguments)
        frames = []
        for parameter, argument in zip(function.parameters, call.arguments, strict=True):
            frames.append(frame)
            if parameter.sort == "role":
                frame = evolve(frame, subjects=self.value(argument, frame))
        return frames

    def bounds(self, call: Call, frame: Frame) -> tuple[int, int | None]:
        """A temporal operator's bounds, in ticks."""
        if call.function == "next":
            return 1, 1
        low, high = (float(self.value(bound, frame)) / self.review.scene.tracks.step for bound in call.arguments[-2:])
        return round(low), None if math.isinf(high) else round(high)

    def _compute(self, expression: Call | Name, frame: Frame) -> Signal:
        try:
            result = (
                self._apply(expression, frame) if isinstance(expression, Call) else self._look_up(expression, frame)
            )
        except UndecidableError as doubt:
            if not self.is_truth(expression):
                raise
            return Signal(np.int8(UNKNOWN), doubt=str(doubt))
        result = result if isinstance(result, Signal) else Signal(result)
        return evolve(result, values=truths(result.values)) if self.is_truth(expression) else result

    def _look_up(self, name: Name, frame: Frame) -> Any:
        if name.sort == "proposition":
            return self.value(self.definition(name), evolve(frame, horizon=None))
        return self.review.named(name)

    def _apply(self, call: Call, frame: Frame) -> Any:
        if call.function in CONNECTIVES:
            return self._connect(call, frame)
        if call.function in TEMPORAL:
            return self._temporal(call, frame)
        if call.function in OPERATORS:
            with np.errstate(divide="ignore", invalid="ignore"):
                result = OPERATORS[call.function](*(self.value(argument, frame) for argument in call.arguments))
            if call.function in COMPARISONS and np.ndim(result) == 3:
                return np.where(result[0] == result[1], truths(result[0]), np.int8(UNKNOWN))
            return result
        function = self.review.signals[call.function]
        arguments = [
            self.truth(argument, inner) if parameter.sort == "truth" else self.value(argument, inner)
            for parameter, argument, inner in zip(
                function.parameters, call.arguments, self.frames(call, frame), strict=True
            )
        ]
        return function.call(frame.subjects, *arguments)

    def _connect(self, call: Call, frame: Frame) -> Truths:
        first = self.truth(call.arguments[0], frame)
        if call.function == "not":
            return negation(first)
        # Most conditions of combat never arise in a given recording, and what follows them can be costly.
        if (first == (FALSE if call.function == "and" else TRUE)).all():
            return first
        return (np.minimum if call.function == "and" else np.maximum)(first, self.truth(call.arguments[1], frame))

    def _temporal(self, call: Call, frame: Frame) -> Truths:
        low, high = self.bounds(call, frame)
        first = self.truth(call.arguments[0], frame)
        if call.function in ("once", "historically"):
            return getattr(temporal, call.function)(first, low, high)
        length = len(self.review.time)
        horizon = min(frame.horizon or length, length)
        # A deadline that falls after the recording ends is never missed, however complete the mission.
        open_ended = horizon == length and (frame.unfinished or high is not None)
        if call.function == "until":
            goal = self.truth(call.arguments[1], frame)
            result = temporal.until(first[:, :horizon], goal[:, :horizon], low, high, open_ended=open_ended)
        else:
            operator = temporal.always if call.function == "always" else temporal.eventually
            result = operator(first[:, :horizon], low, high, open_ended=open_ended)
        if horizon == length:
            return result
        return np.pad(result, [(0, 0), (0, length - horizon)], constant_values=TRUE * (call.function == "always"))
