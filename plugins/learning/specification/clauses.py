"""The clauses of which a formula is a conjunction, and their truth on an execution."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from skygram.engine.api import Bools, Candidates, Example, Floats, InputError, did_you_mean


class Conjunct(NamedTuple):
    """`G !first`, `F first` or `!second U first`. The last two bind only where `first`'s guard held at the start."""

    kind: Literal["never", "eventually", "order"]
    first: str
    second: str = ""

    def __str__(self) -> str:
        return f"{self.first} before {self.second}" if self.kind == "order" else f"{self.kind} {self.first}"


def conjuncts(candidates: Candidates) -> list[Conjunct]:
    """The columns of every table of clauses: threats, steps, then the square of (earlier, later) steps."""
    steps = candidates.eventually
    return [
        *(Conjunct("never", threat) for threat in candidates.never),
        *(Conjunct("eventually", step) for step in steps),
        *(Conjunct("order", earlier, later) for earlier in steps for later in steps),
    ]


def part_of(example: Example, during: str | None) -> Example | None:
    """The instants at which a proposition holds, or None if there are none. With no proposition, all of them."""
    if during is None:
        return example
    kept = _series(example, during)
    series = {name: values[kept] for name, values in example.propositions.items()}
    return Example(example.name, example.time[kept], series, verdicts=example.verdicts) if kept.any() else None


def truth_table(examples: Sequence[Example], candidates: Candidates) -> Bools:
    """Whether each example (a row) satisfies each clause. Nothing else about an example matters."""
    return np.array([_truths(example, candidates) for example in examples])


def _truths(example: Example, candidates: Candidates) -> Bools:
    threats = _onsets(example, candidates.never)
    steps = _onsets(example, candidates.eventually)
    guards = [candidates.guards.get(step) for step in candidates.eventually]
    excused = np.array([guard is not None and not _series(example, guard)[0] for guard in guards], dtype=bool)
    done = np.isfinite(steps)
    in_order = done[:, None] & (steps[:, None] <= steps)
    return np.concatenate([np.isinf(threats), done | excused, (in_order | excused[:, None]).ravel()])


def _onsets(example: Example, names: Sequence[str]) -> Floats:
    """The first instant at which each proposition holds, or infinity."""
    series = [_series(example, name) for name in names]
    return np.array([values.argmax() if values.any() else np.inf for values in series], dtype=float)


def _series(example: Example, name: str) -> Bools:
    if name not in example.propositions:
        raise InputError(f"{example.name} has no proposition '{name}'", hint=did_you_mean(name, example.propositions))
    return example.propositions[name]
