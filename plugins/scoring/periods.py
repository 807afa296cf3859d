"""Level III phases and Level II activities (Craven et al., Table 1)."""

import numpy as np

from skygram.engine.api import TRUE, Clause, Evaluator, Findings, Frame, Ints, Period, Review, Subjects
from skygram.plugins.scoring.sentences import title_of
from skygram.plugins.scoring.signals.motion import present


def find_periods(review: Review) -> Findings:
    return Findings(phases=phases_of(review), activities=_activities(review))


def phases_of(review: Review) -> tuple[Period, ...]:
    """Each phase begins when its formula first holds. One that a later phase forestalls was not flown."""
    clauses = review.clauses("phase")
    if review.marked_phases:
        titles = {name: title_of(clause) for name, clause in clauses.items()}
        return tuple(Period(name, *span, titles.get(name)) for name, span in review.marked_phases.items())
    phases: list[Period] = []
    end = float(review.time[-1])
    for clause in reversed(list(clauses.values())):
        assert clause.formula
        holds = (review.evaluator.truth(clause.formula, Frame(review.own)) == TRUE).any(axis=0)
        if holds.any() and (begin := float(review.time[holds.argmax()])) < end:
            phases.insert(0, Period(clause.name, begin, end, title_of(clause)))
            end = begin
    return tuple(phases)


def _activities(review: Review) -> dict[str, tuple[Period, ...]]:
    clauses = list(review.clauses("activity").values())
    found: dict[str, tuple[Period, ...]] = {}
    for subjects in review.movers.batches():
        for asset, codes in zip(subjects.assets, _codes(subjects, clauses), strict=True):
            found |= dict.fromkeys(asset.ids, _periods(review, codes, clauses))
    return found


def _codes(subjects: Subjects, clauses: list[Clause]) -> Ints:
    """The first activity that holds at each tick from an aircraft's first report on, or -1."""
    evaluator = Evaluator(subjects.review)
    codes = np.full(subjects.shape, -1, np.int16)
    for code, clause in reversed(list(enumerate(clauses))):
        assert clause.formula
        np.copyto(codes, code, where=evaluator.truth(clause.formula, Frame(subjects)) == TRUE)
    return np.where(np.logical_or.accumulate(present(subjects), axis=1), codes, -1)


def _periods(review: Review, codes: Ints, clauses: list[Clause]) -> tuple[Period, ...]:
    starts = np.flatnonzero(np.diff(codes, prepend=-2))
    edges = review.time[np.append(starts, len(codes) - 1)].tolist()
    return tuple(
        Period(clauses[code].name, begin, end, title_of(clauses[code]))
        for code, begin, end in zip(codes[starts], edges[:-1], edges[1:], strict=True)
        if code >= 0 and end > begin
    )
