"""The data of Craven et al., simulated: 24 offensive counter-air missions, labelled by the simulator's own log."""

from collections.abc import Iterable
from pathlib import Path

import msgspec
from attrs import frozen

from skygram.debriefing import debrief
from skygram.engine.learners import Prediction
from skygram.engine.recording import Recording
from skygram.grammars import load_grammar
from skygram.labels import Labels, fingerprint, write_labels
from skygram.learning.lessons import Reviews, pool_reviews, reviews_of
from skygram.learning.sorties import LABELS, PLAN
from skygram.learning.validation import Validation
from skygram.recordings import read
from skygram.simulation import Simulation, simulate

MISSION = "oca"
VARIANTS = "ABBBCCFFGGHHIIJJKKLLMMNN"
"""Table 3, each flown twice, except that the authors flew B by mistake for the second A."""


@frozen(eq=False)
class Missions:
    """One draw of the data."""

    lesson: Reviews
    grammar: Validation
    """What the grammar, which learned nothing, reads in the same recordings."""


def fly_missions(draw: int = 0, *, keep: Path | None = None, plugins: Iterable[object] = ()) -> Missions:
    """Simulate and debrief the 24 missions. Given a folder to `keep` them in, write each with its plan and labels."""
    grammar = load_grammar(MISSION, plugins=plugins)
    parts, readings = [], []
    for index, variant in enumerate(VARIANTS):
        seed = draw * len(VARIANTS) + index
        name = f"{MISSION}-{variant.lower()}-{seed}"
        run = simulate(MISSION, grammar, seed=seed, settings={"variant": variant})
        if keep:
            _write(run, keep, name)
        # The debrief is not shown the labels, so nothing that a learner reads is made from them.
        scored = debrief(run.recording, grammar, plan=run.plan)
        parts.append(reviews_of(scored, labels_of(run, run.recording), name))
        belief = {"achieved": 1.0, "failed": 0.0}
        success = {name: belief[verdict] for name, verdict in scored.verdicts.items() if verdict in belief}
        readings.append(Prediction(tuple((phase.name, phase.begin, phase.end) for phase in scored.phases), success))
    lesson = pool_reviews(parts)
    return Missions(lesson, Validation(lesson.examples, readings))


def labels_of(run: Simulation, recording: Recording) -> Labels:
    """The simulator's log, as a label file for its recording."""
    document = {
        "recording": fingerprint(recording),
        "reviewer": "The simulator",
        "phases": [{"name": name, "begin": float(begin), "end": float(end)} for name, begin, end in run.log.phases],
        "objectives": dict(run.log.objectives),
        "contracts": dict(run.log.contracts),
    }
    return msgspec.convert(document, Labels)


def _write(run: Simulation, folder: Path, name: str) -> None:
    path = folder / f"{name}.zip.acmi"
    run.write(path, plan=folder / f"{name}{PLAN}")
    # A file rounds its positions, and the labels are tied to what it holds.
    write_labels(labels_of(run, read(path, registry=run.grammar.registry)), folder / f"{name}{LABELS}")
