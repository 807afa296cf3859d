"""From users' files to the examples that learners read."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from attrs import evolve, field, frozen

from skygram._documents import read_json
from skygram.engine.errors import InputError, Location, did_you_mean
from skygram.engine.formats import Progress
from skygram.engine.learners import Candidates, Example, Lesson
from skygram.engine.registry import Registry
from skygram.labels import Labels, read_labels
from skygram.learning.sorties import Sortie, find_sorties, holds_traces
from skygram.learning.traces import read_traces
from skygram.plugins.learning.specification.writing import Heading

if TYPE_CHECKING:
    from skygram.debriefing import Debrief

Input: TypeAlias = str | os.PathLike[str] | Mapping[str, Any]
Inputs: TypeAlias = Input | Sequence[Input] | Lesson
"""Paths of labelled traces, labelled recordings or their folders; the JSON value of labelled traces; or a lesson."""


@frozen(eq=False, kw_only=True)
class Reviews(Lesson):
    """A lesson made of labelled recordings, with what it takes to write its objectives back as a grammar."""

    grammars: tuple[str | Path, ...] = ()
    mission: str | None = None
    headings: Mapping[str, Heading] = field(factory=dict)
    files: tuple[Path, ...] = ()


def read_lesson(
    inputs: Inputs,
    grammar: str | Path | Sequence[str | Path] | None = None,
    *,
    plan: str | Path | None = None,
    plugins: Iterable[object] = (),
    progress: Progress | None = None,
) -> Lesson:
    """Read labelled traces, or debrief labelled recordings. `plan` serves those that have none of their own."""
    if isinstance(inputs, Lesson):
        return inputs
    listed: Sequence[Input] = [inputs] if isinstance(inputs, str | os.PathLike | Mapping) else inputs
    if not listed:
        raise InputError("there is nothing to learn from")
    given = [item if isinstance(item, Mapping) else Path(item) for item in listed]
    paths = [item for item in given if isinstance(item, Path) and not holds_traces(item)]
    if not paths:
        return _pool_traces(given)
    sorties = find_sorties(paths, Registry(plugins := tuple(plugins)))
    if len(paths) < len(given):
        stray = next(item for item in given if item not in paths)
        location = Location(str(stray)) if isinstance(stray, Path) else None
        raise InputError("labelled traces and recordings cannot be mixed", location, "Name the recordings alone.")

    roots = (grammar,) if isinstance(grammar, str | Path) else tuple(grammar or ())
    parts = []
    for done, sortie in enumerate(sorties, 1):
        parts.append(_review(sortie, roots, plan, plugins))
        if progress:
            progress(done / len(sorties))
    return pool_reviews(parts)


def only(lesson: Lesson, objectives: Sequence[str]) -> Lesson:
    """The lesson without its verdicts on other objectives."""
    for name in objectives:
        if name not in lesson.objectives:
            raise InputError(f"no label gives a verdict on '{name}'", hint=did_you_mean(name, lesson.objectives))
    examples = [
        evolve(example, verdicts={name: example.verdicts[name] for name in objectives if name in example.verdicts})
        for example in lesson.examples
    ]
    return evolve(lesson, examples=examples)


def example_of(debrief: "Debrief", labels: Labels | None = None, name: str | None = None) -> Example:
    """A debrief's propositions and activities as series. Phases and verdicts come from `labels` alone."""
    review = debrief.review
    propositions = {proposition: review.holds(proposition) for proposition in review.propositions}
    propositions |= {_in_phase(phase): np.zeros(len(review.time), dtype=bool) for phase in debrief.phase_names}
    for period in debrief.phases:
        propositions[_in_phase(period.name)] = (period.begin <= review.time) & (review.time <= period.end)
    ids, codes = debrief.activity_codes()
    activities = {
        f"{role}.{activity}": (codes[np.isin(ids, members)] == code).mean(axis=0)
        for role, members in debrief.roles.items()
        if not set(members).isdisjoint(ids)
        for code, activity in enumerate(debrief.activity_names)
    }
    phases = tuple((phase.name, phase.begin, phase.end) for phase in labels.phases) if labels else ()
    verdicts = labels.verdicts if labels else {}
    return Example(name or debrief.title, review.time, propositions, activities, phases, verdicts)


def reviews_of(debrief: "Debrief", labels: Labels, name: str) -> Reviews:
    """The lesson in one sortie. The grammar's account of a tactical objective's element and phase comes first."""
    headings = {key: Heading(None, entry.element, entry.phase) for key, entry in labels.tactical_objectives.items()}
    for key, judgement in {**debrief.objectives, **debrief.tactical_objectives}.items():
        if judgement.element or key not in headings:
            headings[key] = Heading(judgement.title, judgement.element, judgement.phase)
    offered = debrief.review.candidates()
    if not any(offered.values()):
        hint = 'Give its plan or --grammar. A grammar offers a proposition with candidate: "never" or "eventually".'
        raise InputError(f"the grammar of {name} offers no proposition to learn from", hint=hint)
    return Reviews(
        examples=[example_of(debrief, labels, name)],
        candidates=Candidates(tuple(offered["never"]), tuple(offered["eventually"])),
        during={key: _in_phase(heading.phase) for key, heading in headings.items() if heading.phase},
        grammars=(debrief.mission,) if debrief.mission else (),
        mission=debrief.mission,
        headings=headings,
    )


def pool_reviews(parts: Sequence[Reviews]) -> Reviews:
    return evolve(
        parts[0],
        examples=_examples(parts),
        during={name: phase for part in parts for name, phase in part.during.items()},
        headings={name: heading for part in parts for name, heading in part.headings.items()},
        files=tuple(file for part in parts for file in part.files),
    )


def _in_phase(phase: str) -> str:
    return f"phase.{phase}"


def _review(
    sortie: Sortie, grammars: tuple[str | Path, ...], plan: str | Path | None, plugins: Iterable[object]
) -> Reviews:
    from skygram.debriefing import debrief

    labels = read_labels(sortie.labels)
    scored = debrief(sortie.recordings, grammars, plan=sortie.plan or plan, labels=sortie.labels, plugins=plugins)
    part = reviews_of(scored, labels, sortie.name)
    files = (*sortie.recordings, sortie.labels, *filter(None, [sortie.plan]))
    return evolve(part, grammars=grammars or part.grammars, files=files)


def _pool_traces(given: Sequence[Path | Mapping[str, Any]]) -> Lesson:
    parts = [read_traces(read_json(item), item) if isinstance(item, Path) else read_traces(item) for item in given]
    return evolve(parts[0], examples=_examples(parts))


def _examples(parts: Sequence[Lesson]) -> list[Example]:
    def offered(part: Lesson) -> tuple[object, ...]:
        return set(part.candidates.never), set(part.candidates.eventually), part.candidates.guards

    for part in parts:
        if offered(part) != offered(parts[0]):
            raise InputError(f"{part.examples[0].name} and {parts[0].examples[0].name} have different candidates")
    return [example for part in parts for example in part.examples]
