"""Judging a sortie by learned models."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import evolve

from skygram.engine.errors import InputError
from skygram.engine.learners import Prediction
from skygram.engine.scoring import Judgement, Moment, Period, Table
from skygram.labels import Verdict
from skygram.learning.lessons import example_of
from skygram.learning.models import Learned, read_model

if TYPE_CHECKING:
    from skygram.debriefing import Debrief


def verdict_of(success: float, confidence: float = 0.5) -> Verdict:
    """The likelier verdict, or `unknown` if its probability is below `confidence`."""
    if not 0.5 <= confidence <= 1:
        raise InputError(f"a confidence lies between 0.5 and 1, and {confidence:g} does not")
    if success >= confidence:
        return "achieved"
    return "failed" if 1 - success >= confidence else "unknown"


def assess(
    debrief: "Debrief", models: Iterable[str | Path | Learned], confidence: float = 0.5, plugins: Iterable[object] = ()
) -> "Debrief":
    """The debrief with the models' phases and verdicts in place of the grammar's, and a table `learned` of both.

    A later model overrides an earlier one, and a reviewer's labels override them all.
    """
    plugins = tuple(plugins)
    example = example_of(debrief)
    predictions = [read_model(model, plugins).predict(example) for model in models]
    rows: list[tuple[str | float | None, ...]] = []
    result = debrief
    for prediction in predictions:
        result = _with_verdicts(_with_phases(result, prediction), prediction, confidence)
        for name, success in prediction.success.items():
            rows.append((name, round(success, 3), verdict_of(success, confidence), debrief.verdicts.get(name)))
    table = Table("Learned standard", ("objective", "P(success)", "learned", "otherwise"), tuple(rows))
    return evolve(result, tables={**debrief.tables, "learned": table}) if rows else result


def _with_phases(debrief: "Debrief", prediction: Prediction) -> "Debrief":
    if not prediction.phases or (debrief.labels and debrief.labels.phases):
        return debrief
    titles = {name: clause.title for name, clause in debrief.review.clauses("phase").items()}
    return evolve(debrief, phases=tuple(Period(*phase, titles.get(phase[0])) for phase in prediction.phases))


def _with_verdicts(debrief: "Debrief", prediction: Prediction, confidence: float) -> "Debrief":
    labels = debrief.labels
    marked = {*labels.objectives, *labels.tactical_objectives} if labels else set()
    known: Mapping[str, Judgement] = {**debrief.objectives, **debrief.tactical_objectives}
    objectives, tactical = dict(debrief.objectives), dict(debrief.tactical_objectives)
    for name, success in prediction.success.items():
        if name in marked:
            continue
        verdict = verdict_of(success, confidence)
        computed = known.get(name, Judgement("unknown", name.replace("_", " ").capitalize()))
        reasons = "; ".join(prediction.reasons.get(name, ()))
        text = f"By the learned standard, P(success) is {success:.2f}{f': it {reasons}' if reasons else ''}."
        note = Moment(float(debrief.review.time[-1]), (), text, name)
        # The grammar's evidence explains the grammar's verdict, so it stays only where the two agree.
        evidence = (*computed.evidence, note) if verdict == computed.verdict else (note,)
        reason = f"{text} That is short of a confidence of {confidence:g}." if verdict == "unknown" else None
        (tactical if name in tactical else objectives)[name] = evolve(
            computed, verdict=verdict, evidence=evidence, reason=reason
        )
    return evolve(debrief, objectives=objectives, tactical_objectives=tactical)
