"""Why a formula has its value: a walk down it, to the moments and the aircraft that decide."""

from collections.abc import Iterator

import numpy as np
from attrs import evolve, frozen

from skygram.engine.api import (
    COMPARISONS,
    CONNECTIVES,
    FALSE,
    TEMPORAL,
    TRUE,
    UNKNOWN,
    Call,
    Clause,
    Evaluator,
    Event,
    Expression,
    Frame,
    Name,
    Truths,
    text_of,
)

ENDS_EARLY = "The recording ends before this is settled."


@frozen
class Witness:
    """A part of a formula, at a tick at which it decides the whole."""

    tick: int
    clause: str
    holds: bool
    rows: tuple[int, ...] = ()
    events: tuple[Event, ...] = ()
    measured: tuple[float, float] | None = None
    """The two sides of a comparison."""
    sentence: str | None = None
    """That of the innermost proposition which has one."""
    doubt: str | None = None


@frozen
class Inquiry:
    """A question about one subject at one tick."""

    evaluator: Evaluator
    frame: Frame
    subject: int
    tick: int
    told: bool = False
    """A sentence is in hand, so there is no call to follow other propositions through time."""
    nested: bool = False
    """Inside a temporal operator, where a conjunction's later parts presume its first."""

    def explain(self, expression: Expression) -> list[Witness]:
        if isinstance(expression, Name) and expression.sort == "proposition":
            return self._proposition(expression)
        if not isinstance(expression, Call) or self._at_a_loss(expression):
            return [self._leaf(expression)]
        if expression.function in CONNECTIVES:
            return [witness for part in self._deciding(expression) for witness in self.explain(part)]
        if expression.function in TEMPORAL:
            return self._temporal(expression)
        if expression.function in COMPARISONS:
            return self._comparison(expression)
        return self._function(expression)

    def narrate(self, clause: Clause) -> list[Witness]:
        """Explain a clause's formula, in the clause's own words unless a proposition inside has better ones."""
        assert clause.formula
        sentence = self._sentence(clause)
        witnesses = evolve(self, told=self.told or bool(sentence)).explain(clause.formula)
        if inner := [witness for witness in witnesses if witness.sentence]:
            return inner
        if sentence is None:
            return witnesses
        return [evolve(witness, sentence=sentence, clause=clause.name) for witness in witnesses]

    def _trace(self, expression: Expression) -> Truths:
        values = self.evaluator.truth(expression, self.frame)
        return values[self.subject if len(values) > 1 else 0]

    def _now(self, expression: Expression) -> int:
        return int(self._trace(expression)[self.tick])

    def _sentence(self, clause: Clause) -> str | None:
        assert clause.formula
        return {TRUE: text_of(clause, "if_so"), FALSE: text_of(clause, "if_not")}.get(self._now(clause.formula))

    def _at_a_loss(self, call: Call) -> bool:
        return bool(self.evaluator.signal(call, self.frame).doubt) and self._now(call) == UNKNOWN

    def _leaf(self, expression: Expression) -> Witness:
        review, signal = self.evaluator.review, self.evaluator.signal(expression, self.frame)
        personal = np.ndim(signal.values) == 2 and len(signal.values) == len(self.frame.subjects)
        rows = self.frame.subjects.rows[self.subject : self.subject + 1] if personal else ()
        events = [event for event in signal.events if review.ticks(event.time) == self.tick]
        events = [event for event in events if not personal or self._is_party(event)]
        text = expression.name if isinstance(expression, Name) else getattr(expression, "text", "")
        value = self._now(expression)
        doubt = (signal.doubt or ENDS_EARLY) if value == UNKNOWN else None
        return Witness(self.tick, text, value == TRUE, rows, tuple(events), doubt=doubt)

    def _is_party(self, event: Event) -> bool:
        ids = self.frame.subjects.assets[self.subject].ids
        return event.source in ids or event.target in ids

    def _proposition(self, name: Name) -> list[Witness]:
        clause = self.evaluator.review.clauses("proposition").get(name.name)
        inquiry = evolve(self, frame=evolve(self.frame, horizon=None))
        if clause is None or not clause.formula:
            return [self._leaf(name)]
        if self.told and self._now(name) != UNKNOWN and not inquiry._sentence(clause) and _is_timed(clause.formula):
            return [self._leaf(name)]
        return inquiry.narrate(clause)

    def _deciding(self, call: Call) -> Iterator[Expression]:
        """The operands that give a connective its value."""
        value = self._now(call)
        if call.function == "not":
            yield call.arguments[0]
            return
        first, second = call.arguments
        if self._now(first) != value or (_is_implication(call) and value == FALSE):
            yield second
        else:
            yield first
            one_suffices = value == (FALSE if call.function == "and" else TRUE)
            if self._now(second) == value and not (one_suffices and (self.nested or value == TRUE)):
                yield second

    def _temporal(self, call: Call) -> list[Witness]:
        value, window = self._now(call), self._window(call)
        operand = call.arguments[0]
        if call.function == "until":
            operand, ticks = self._until(call, window)
        elif value == (TRUE if call.function in ("always", "historically") else FALSE):
            ticks = self._near_misses(call, window)
        else:
            ticks = window[self._trace(operand)[window] == value]
        if not len(ticks):
            return [self._leaf(call)]
        return evolve(self, tick=int(ticks[0]), nested=True).explain(operand)

    def _window(self, call: Call) -> np.typing.NDArray[np.int64]:
        length = len(self.evaluator.review.time)
        low, high = self.evaluator.bounds(call, self.frame)
        reach = length if high is None else high
        if call.function in ("once", "historically"):
            return np.arange(max(self.tick - reach, 0), self.tick - low + 1)
        return np.arange(self.tick + low, min(self.tick + reach + 1, self.frame.horizon or length, length))

    def _near_misses(self, call: Call, window: np.typing.NDArray[np.int64]) -> np.typing.NDArray[np.int64]:
        """No one tick decides. The most telling is one at which a first part or a premise held, else the last."""
        operand = call.arguments[0]
        ticks = window[:0]
        if isinstance(operand, Call) and call.function == "eventually" and operand.function == "and":
            ticks = window[self._trace(operand.arguments[0])[window] == TRUE]
        elif isinstance(operand, Call) and call.function == "always" and _is_implication(operand):
            ticks = window[self._trace(operand.arguments[0])[window] == FALSE]
        return ticks if len(ticks) else window[-1:]

    def _until(self, call: Call, window: np.typing.NDArray[np.int64]) -> tuple[Expression, np.typing.NDArray[np.int64]]:
        hold, goal = call.arguments[:2]
        value = self._now(call)
        if value != TRUE:
            waiting = np.arange(self.tick, window[-1] + 1) if len(window) else window
            if len(lapses := waiting[self._trace(hold)[waiting] == value]):
                return hold, lapses
        return goal, window[-1:] if value == FALSE else window[self._trace(goal)[window] == value]

    def _comparison(self, call: Call) -> list[Witness]:
        left, right = (self._measure(side) for side in call.arguments)
        leaf = evolve(self._leaf(call), measured=(left, right))
        counted = self._unfolded(call.arguments[0])
        members = self._members(counted, UNKNOWN if leaf.doubt else TRUE) if isinstance(counted, Call) else None
        if not members:
            return [leaf]
        if leaf.doubt:
            return members
        rows = tuple(row for witness in members for row in witness.rows)
        return [evolve(leaf, rows=rows, events=tuple(event for witness in members for event in witness.events))]

    def _measure(self, quantity: Expression) -> float:
        values = np.asarray(self.evaluator.value(quantity, self.frame))
        if values.dtype.kind not in "fi":
            return np.nan
        grid = np.atleast_2d(values[0] if values.ndim == 3 else values)
        return float(grid[min(self.subject, len(grid) - 1), min(self.tick, grid.shape[1] - 1)])

    def _unfolded(self, expression: Expression) -> Expression:
        while isinstance(expression, Name) and expression.sort == "proposition":
            expression = self.evaluator.definition(expression)
        return expression

    def _function(self, call: Call) -> list[Witness]:
        value = self._now(call)
        if members := self._members(call, value):
            return members
        # A function of one condition, such as `rises`, is explained by the condition.
        if (
            len(call.arguments) == 1
            and self.evaluator.is_truth(inner := call.arguments[0])
            and self._now(inner) == value
        ):
            return self.explain(inner)
        return [self._leaf(call)]

    def _members(self, call: Call, value: int) -> list[Witness]:
        """For a question about a role, the witnesses of those members of whom its condition has this value."""
        if not call.arguments or not self.evaluator.is_truth(condition := call.arguments[-1]):
            return []
        function = self.evaluator.review.signals.get(call.function)
        if function is None or function.parameters[0].sort != "role":
            return []
        frame = self.evaluator.frames(call, self.frame)[-1]
        inquiries = [evolve(self, frame=frame, subject=index) for index in range(len(frame.subjects))]
        return [witness for each in inquiries if each._now(condition) == value for witness in each.explain(condition)]


def _is_implication(call: Call) -> bool:
    """`a implies b` compiles to `not a or b`."""
    return call.function == "or" and isinstance(first := call.arguments[0], Call) and first.function == "not"


def _is_timed(expression: Expression) -> bool:
    return isinstance(expression, Call) and (
        expression.function in TEMPORAL or any(map(_is_timed, expression.arguments))
    )
