"""Scoring a sortie: activities, phases, objectives, contracts, and the moments worth discussing."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from attrs import evolve

from skygram.debriefing.corrections import corrected
from skygram.debriefing.requirements import Requirement, requirement
from skygram.debriefing.result import Debrief, write_debrief
from skygram.dsl import Setting
from skygram.engine.formats import Reading
from skygram.engine.recording import Event
from skygram.engine.review import Review
from skygram.engine.scoring import pooled
from skygram.folders import sortie_name
from skygram.grammars import GrammarLike
from skygram.labels import Labels, read_labels
from skygram.parsing import Analysis, PlanLike, analyse
from skygram.recordings import Inputs

__all__ = ["Debrief", "Requirement", "debrief", "requirement", "review_of", "score", "write_debrief"]


def debrief(
    recording: Inputs,
    grammar: GrammarLike = None,
    *,
    plan: PlanLike = None,
    labels: str | Path | Labels | None = None,
    settings: Mapping[str, Setting] | None = None,
    reading: Reading | None = None,
    plugins: Iterable[object] = (),
) -> Debrief:
    """Parse a recording, and score it by the clauses of the grammar, which is the plan's mission unless given.

    With no mission, the result still has flights, activities, shots, losses and focal points. A reviewer's `labels`
    add calls, and overrule the phases and verdicts that they give.
    """
    analysis = analyse(recording, grammar, plan=plan, settings=settings, reading=reading, plugins=plugins)
    first = recording[0] if isinstance(recording, list | tuple) else recording
    return evolve(score(analysis, labels), name=sortie_name(Path(first)) if isinstance(first, str | Path) else None)


def score(analysis: Analysis, labels: str | Path | Labels | None = None) -> Debrief:
    """Score a recording that is parsed already."""
    marked = read_labels(labels, analysis.scene.recording) if labels else None
    review = review_of(analysis, marked)
    findings = pooled(scorer.score(review) for scorer in analysis.grammar.registry.scorers.values())
    result = Debrief.of(review, findings, marked)
    return corrected(result, marked) if marked else result


def review_of(analysis: Analysis, labels: Labels | None = None) -> Review:
    """Lay an analysis out for scoring, with a reviewer's calls and phases."""
    scene, grammar = analysis.scene, analysis.grammar
    if labels and labels.calls:
        heard = {(round(call.time), (call.text or "").casefold()) for call in scene.events if call.kind == "call"}
        fresh = [call for call in labels.calls if (round(call.time), call.word.casefold()) not in heard]
        events = [*scene.events, *(Event(call.time, "call", text=call.word) for call in fresh)]
        scene = evolve(scene, events=tuple(sorted(events, key=lambda event: event.time)))
    phases = {phase.name: (phase.begin, phase.end) for phase in labels.phases} if labels else {}
    return Review(scene, analysis.situation, grammar.tables, grammar.registry.functions["signal"], phases)
