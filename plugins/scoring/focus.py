"""Debrief focal points: what failed, and what the grammar's `focus` clauses pick out, ranked."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import numpy as np
from attrs import evolve

from skygram.engine.api import (
    TRUE,
    Clause,
    Constant,
    Evaluator,
    Expression,
    Findings,
    FocalPoint,
    Frame,
    InputError,
    Moment,
    Review,
    Subjects,
    UndecidableError,
)
from skygram.plugins.scoring.periods import phases_of
from skygram.plugins.scoring.sentences import moments, title_of
from skygram.plugins.scoring.witnesses import Inquiry

SAME_EPISODE = 90.0
"""Points within so many seconds are one, if they share an aircraft or a clause."""
CAUSE = "when"
"""The `clause` of the evidence that tells why a contract fell due."""
MOST_SENTENCES = 3
MOST_OCCASIONS = 100


def subjects_of(review: Review, clause: Clause) -> Subjects:
    """Of whom a clause is asked: its `each` or `element`, or else the side under review."""
    role = clause.attributes.get("each") or clause.attributes.get("element")
    return _role(review, clause, role) if role else review.own


def _role(review: Review, clause: Clause, role: Expression) -> Subjects:
    subjects = review.evaluator.value(role, Frame(review.own))
    if not isinstance(subjects, Subjects):
        raise InputError(f"{clause.kind} '{clause.name}' needs a role to be asked of", clause.location)
    return subjects


def focal_points(review: Review, findings: Findings) -> tuple[FocalPoint, ...]:
    """Every point, the weightiest first."""
    points = list(_failures(review, findings))
    for clause in review.clauses("focus").values():
        with suppress(UndecidableError):
            for subjects in subjects_of(review, clause).batches():
                points += _occasions(review, clause, Frame(subjects))
    episodes: list[list[FocalPoint]] = []
    for point in sorted(points, key=_rank):
        if episode := next((episode for episode in episodes if _belongs(point, episode[0])), None):
            episode.append(point)
        else:
            episodes.append([point])
    return tuple(sorted(map(_merged, episodes), key=_rank))


def _failures(review: Review, findings: Findings) -> Iterator[FocalPoint]:
    kinds = [
        ("objective", findings.objectives, "objective failed", 8.0),
        ("contract", findings.contracts, "contract broken", 7.0),
        ("tactical", findings.tactical_objectives, "not done", 3.0),
    ]
    for kind, judgements, heading, usual in kinds:
        for name, judgement in judgements.items():
            if judgement.verdict in ("failed", "broken") and (evidence := judgement.evidence):
                clause = review.clauses(kind)[name]
                lapses = [moment for moment in evidence if moment.clause != CAUSE] or evidence
                text = " ".join(moment.text for moment in lapses[:MOST_SENTENCES])
                title, weight = f"{judgement.title} ({heading})", _weight(clause, usual)
                assets = _contributors(review, clause, lapses)
                yield FocalPoint(_moment_of(review, lapses[0]), assets, title, text, weight, (name,))


def _moment_of(review: Review, lapse: Moment) -> float:
    """What never happened has its evidence at the recording's end, but is best discussed as the last phase begins."""
    phases = phases_of(review)
    return phases[-1].begin if phases and lapse.time >= review.time[-1] else lapse.time


def _contributors(review: Review, clause: Clause, lapses: Sequence[Moment]) -> tuple[str, ...]:
    """Those in the evidence, and the clause's `owner` or `element` if that names nobody of the side under review."""
    ids = [id for moment in lapses for id in moment.assets]
    answerable = clause.attributes.get("owner") or clause.attributes.get("element")
    if answerable and not any(review.row_of.get(id) in review.own.rows for id in ids):
        with suppress(UndecidableError):
            ids += [asset.track.id for asset in _role(review, clause, answerable).assets]
    return tuple(dict.fromkeys(ids))


def _occasions(review: Review, clause: Clause, frame: Frame) -> Iterator[FocalPoint]:
    assert clause.formula
    evaluator = Evaluator(review)
    holds = evaluator.truth(clause.formula, frame) == TRUE
    onsets = holds & np.diff(holds, axis=1, prepend=False)
    for tick in np.flatnonzero(onsets.any(axis=0))[:MOST_OCCASIONS].tolist():
        inquiries = [Inquiry(evaluator, frame, int(index), tick) for index in np.flatnonzero(onsets[:, tick])]
        for moment in moments(review, [each for inquiry in inquiries for each in inquiry.narrate(clause)], tick)[:1]:
            yield FocalPoint(
                moment.time, moment.assets, title_of(clause), moment.text, _weight(clause, 2.0), (clause.name,)
            )


def _weight(clause: Clause, usual: float) -> float:
    stated = clause.attributes.get("weight")
    return float(stated.value) if isinstance(stated, Constant) and isinstance(stated.value, int | float) else usual


def _rank(point: FocalPoint) -> tuple[float, float]:
    return -point.weight, point.time


def _belongs(point: FocalPoint, chief: FocalPoint) -> bool:
    related = point.about == chief.about or not set(point.assets).isdisjoint(chief.assets)
    return related and abs(point.time - chief.time) <= SAME_EPISODE


def _merged(episode: list[FocalPoint]) -> FocalPoint:
    """Each further point adds half as much as the one before, so that many trifles never outrank a failure."""
    texts = list(dict.fromkeys(point.text for point in episode))
    return evolve(
        episode[0],
        assets=tuple(dict.fromkeys(id for point in episode for id in point.assets)),
        text=" ".join(texts[:MOST_SENTENCES]),
        weight=round(sum(point.weight / 2**place for place, point in enumerate(episode[:20])), 2),
        about=tuple(dict.fromkeys(name for point in episode for name in point.about)),
    )
