"""Objectives, tactical objectives and contracts, each with its evidence."""

from collections.abc import Callable

import numpy as np
from attrs import evolve

from skygram.engine.api import (
    FALSE,
    TRUE,
    UNKNOWN,
    Clause,
    Expression,
    Findings,
    Frame,
    Judgement,
    Moment,
    Name,
    Review,
    UndecidableError,
    Verdict,
    runs,
    text_of,
)
from skygram.plugins.scoring.focus import CAUSE, MOST_OCCASIONS, focal_points, subjects_of
from skygram.plugins.scoring.periods import phases_of
from skygram.plugins.scoring.sentences import moments, title_of
from skygram.plugins.scoring.witnesses import ENDS_EARLY, Inquiry, Witness

_OBJECTIVE: tuple[Verdict, ...] = ("failed", "unknown", "achieved")
_CONTRACT: tuple[Verdict, ...] = ("broken", "unknown", "kept")


def judge_clauses(review: Review) -> Findings:
    findings = Findings(
        objectives=_each(review, "objective", _objective),
        tactical_objectives=_each(review, "tactical", _tactical),
        contracts=_each(review, "contract", _contract),
    )
    return evolve(findings, focal_points=focal_points(review, findings))


def _each(review: Review, kind: str, judge: Callable[[Review, Clause], Judgement]) -> dict[str, Judgement]:
    judgements = {}
    for name, clause in review.clauses(kind).items():
        try:
            judgement = judge(review, clause)
        except UndecidableError as doubt:
            judgement = _unknown(review, clause, str(doubt))
        element = clause.attributes.get("element")
        role = element.name if isinstance(element, Name) else getattr(element, "text", None)
        judgements[name] = evolve(judgement, element=role, phase=text_of(clause, "phase"))
    return judgements


def _objective(review: Review, clause: Clause) -> Judgement:
    return _judgement(review, clause, _OBJECTIVE, *_examine(review, clause, _frame(review, clause), 0))


def _tactical(review: Review, clause: Clause) -> Judgement:
    """The formula is asked as its phase begins, and looks no further than the phase's end."""
    if (name := text_of(clause, "phase")) is None:
        return _objective(review, clause)
    frame = _frame(review, clause)
    phase = next((phase for phase in phases_of(review) if phase.name == name), None)
    if phase is None:
        reason = f"The phase '{name}' was not flown."
        raise UndecidableError(f"The recording does not reach the phase '{name}'." if frame.unfinished else reason)
    horizon = None if phase.end >= review.time[-1] else int(review.ticks(phase.end)) + 1
    outcome = _examine(review, clause, evolve(frame, horizon=horizon), int(review.ticks(phase.begin)))
    return _judgement(review, clause, _OBJECTIVE, *outcome)


def _contract(review: Review, clause: Clause) -> Judgement:
    """The formula must hold whenever `when` does, and the worst answer stands."""
    assert clause.formula
    frame, when = _frame(review, clause), clause.attributes["when"]
    called = review.evaluator.truth(when, frame)
    due = called.max(axis=0, initial=FALSE)

    def cause(tick: int) -> list[Witness]:
        return Inquiry(review.evaluator, frame, int(called[:, tick].argmax()), tick).explain(when)

    if due.max() == FALSE:
        return Judgement("not_called", title_of(clause))
    if due.max() == UNKNOWN:
        raise UndecidableError(_reason(cause(int(due.argmax()))))
    answers = review.evaluator.truth(clause.formula, frame).min(axis=0, initial=TRUE)
    worst = int(answers[due == TRUE].min())
    evidence: list[Moment] = []
    witnesses: list[Witness] = []
    for tick in runs((due == TRUE) & (answers == worst))[0][:MOST_OCCASIONS].tolist():
        _, found, told = _examine(review, clause, frame, tick)
        evidence += [*(evolve(moment, clause=CAUSE) for moment in moments(review, cause(tick), tick)), *told]
        witnesses += found
    return _judgement(review, clause, _CONTRACT, worst, witnesses, evidence)


def _frame(review: Review, clause: Clause) -> Frame:
    """The mission is unfinished unless `settled`, or else the proposition `mission_over`, holds at some time."""
    over = (review.evaluator.truth(_settled(clause), Frame(review.own)) == TRUE).any()
    return Frame(subjects_of(review, clause), unfinished=not over)


def _settled(clause: Clause) -> Expression:
    return clause.attributes.get("settled", Name("proposition", "mission_over"))


def _why_unsettled(review: Review, clause: Clause) -> str:
    """The recording may be whole, and the plan lack what would show that the mission is over."""
    frame = Frame(review.own)
    doubts = review.evaluator.truth(_settled(clause), frame) == UNKNOWN
    if not doubts.any():
        return ENDS_EARLY
    subject, tick = np.argwhere(doubts)[0].tolist()
    return _reason(Inquiry(review.evaluator, frame, subject, tick).explain(_settled(clause)))


def _examine(review: Review, clause: Clause, frame: Frame, tick: int) -> tuple[int, list[Witness], list[Moment]]:
    """A formula must hold of every subject. Gives its value, and the evidence of the subjects that decide it."""
    assert clause.formula
    values = review.evaluator.truth(clause.formula, frame)[:, tick]
    if not len(values):
        raise UndecidableError(f"The recording holds no {frame.subjects.name}.")
    inquiries = [Inquiry(review.evaluator, frame, int(index), tick) for index in np.flatnonzero(values == values.min())]
    witnesses = [witness for inquiry in inquiries for witness in inquiry.narrate(clause)]
    worded = [witness for witness in witnesses if witness.sentence]
    return int(values.min()), witnesses, moments(review, worded or witnesses, tick)


def _judgement(
    review: Review,
    clause: Clause,
    words: tuple[Verdict, ...],
    value: int,
    witnesses: list[Witness],
    evidence: list[Moment],
) -> Judgement:
    if value == UNKNOWN:
        return _unknown(review, clause, _reason(witnesses))
    distinct = {(moment.time, moment.text): moment for moment in evidence}
    return Judgement(words[value], title_of(clause), tuple(distinct.values()))


def _reason(witnesses: list[Witness]) -> str:
    """What is missing from the recording says more than that it ends."""
    doubts = [witness.doubt for witness in witnesses if witness.doubt and witness.doubt != ENDS_EARLY]
    return doubts[0] if doubts else ENDS_EARLY


def _unknown(review: Review, clause: Clause, reason: str) -> Judgement:
    reason = _why_unsettled(review, clause) if reason == ENDS_EARLY else reason
    return Judgement("unknown", title_of(clause), (Moment(float(review.time[-1]), (), reason, clause.name),), reason)
