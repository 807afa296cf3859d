"""Labelled traces: executions given as runs of propositions, each acceptable or not."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from skygram._documents import structure
from skygram.engine.errors import InputError, Location, did_you_mean
from skygram.engine.learners import Candidates, Example, Lesson

OBJECTIVE = "acceptable"
"""The name of the one objective on which traces are judged."""


class _Trace(msgspec.Struct):
    acceptable: bool | None
    runs: list[tuple[Annotated[int, msgspec.Meta(ge=0, le=10**12)], list[str]]]


class _Traces(msgspec.Struct):
    traces: Annotated[list[_Trace], msgspec.Meta(min_length=1)]
    never: tuple[str, ...] = ()
    eventually: tuple[str, ...] = ()
    guards: dict[str, str] = {}


def read_traces(document: Any, path: Path | None = None) -> Lesson:
    """The lesson in a JSON value of labelled traces, which came from `path` if from any file."""
    location = Location(str(path)) if path else None
    stored = structure(document, _Traces, "a file of labelled traces", location)
    for listed in (stored.never, stored.eventually):
        if repeated := [name for name, count in Counter(listed).items() if count > 1]:
            raise InputError(f"the candidate '{repeated[0]}' is listed twice", location)
    for step in stored.guards:
        if step not in stored.eventually:
            message = f"'{step}' has a guard but is no candidate for 'eventually'"
            raise InputError(message, location, did_you_mean(step, stored.eventually))

    names = [*stored.never, *stored.eventually, *stored.guards.values()]
    spelling = {name.strip().casefold(): name for name in names}
    for name in sorted({name for trace in stored.traces for _, true in trace.runs for name in true} - set(names)):
        if meant := spelling.get(name.strip().casefold()):
            raise InputError(f"a run names '{name}', which would not count as '{meant}'", location, "Spell them alike.")
    prefix = f"{path.name} " if path else ""
    examples = [
        _example(f"{prefix}trace {number}", trace, names, location) for number, trace in enumerate(stored.traces, 1)
    ]
    return Lesson(examples, Candidates(stored.never, stored.eventually, stored.guards), demonstrated=True)


def _example(name: str, trace: _Trace, propositions: list[str], location: Location | None) -> Example:
    runs = [(steps, true) for steps, true in trace.runs if steps]
    if not runs:
        raise InputError(f"{name} has no steps", location)
    time = np.cumsum([0, *(steps for steps, _ in runs[:-1])], dtype=float)
    series = {proposition: np.array([proposition in true for _, true in runs]) for proposition in propositions}
    return Example(name, time, series, verdicts={} if trace.acceptable is None else {OBJECTIVE: trace.acceptable})
