"""Between an example's named series and a network's arrays."""

from collections.abc import Sequence
from typing import Annotated

import msgspec
import numpy as np

from skygram.engine.api import Bools, Example, Floats, InputError, Lesson, did_you_mean

LONGEST = 100
"""A mission may be this many times as long as the longest one learned from."""


class Encoding(msgspec.Struct, frozen=True):
    """What a network's inputs and outputs mean.

    For each step of `period` seconds, it reads each activity's mean share, and whether each proposition ever held.
    """

    period: Annotated[float, msgspec.Meta(gt=0, le=1e12)]
    steps: Annotated[int, msgspec.Meta(ge=1, le=4096)]
    activities: tuple[str, ...]
    propositions: tuple[str, ...]
    phases: tuple[str, ...]
    objectives: tuple[str, ...]

    @classmethod
    def of(cls, lesson: Lesson, task: str, steps: int) -> "Encoding":
        """Phases are read from activities and objectives from propositions. A coupled network shares both."""
        activities = phases = propositions = objectives = tuple[str, ...]()
        if task != "objectives":
            activities = tuple(sorted({name for example in lesson.examples for name in example.activities}))
            phases = tuple(dict.fromkeys(phase[0] for example in lesson.examples for phase in example.phases))
            if not phases or not activities:
                hint = "Give recordings whose plans name the roles and whose label files list the phases."
                raise InputError("this network learns from aircraft's activities and labelled phases", hint=hint)
        if task != "phases":
            candidates = lesson.candidates
            offered = [*candidates.never, *candidates.eventually, *candidates.guards.values()]
            propositions = tuple(dict.fromkeys(offered))
            objectives = lesson.objectives
            if not objectives or not propositions:
                raise InputError("this network needs verdicts on objectives, and candidate propositions")
        longest = max(float(np.ptp(example.time)) for example in lesson.examples)
        # The last step lies beyond the longest mission's last instant, whose values would otherwise last no time.
        return cls(max(longest, 1.0) / (steps - 1), steps, activities, propositions, phases, objectives)

    @property
    def width(self) -> int:
        return len(self.activities) + len(self.propositions)

    def inputs(self, example: Example) -> tuple[Floats, Bools]:
        """The inputs at each step, and which steps are not padding."""
        for name in self.propositions:
            if name not in example.propositions:
                hint = did_you_mean(name, example.propositions)
                raise InputError(f"{example.name} has no proposition '{name}'", hint=hint)
        if self.activities and example.activities.keys().isdisjoint(self.activities):
            raise InputError(f"{example.name} has none of the roles that this network reads", hint="Give its plan.")
        absent = np.zeros(len(example.time))
        series: list[Floats | Bools] = [example.activities.get(name, absent) for name in self.activities]
        series += [example.propositions[name] for name in self.propositions]

        edges = self._edges(example)
        present = edges[:-1] <= example.time[-1] + 1e-6 * self.period
        time = np.append(example.time, edges[-1])
        integrals = np.pad(np.cumsum(np.array(series) * np.diff(time), axis=1), ((0, 0), (1, 0)))
        means = np.column_stack([np.diff(np.interp(edges, time, integral)) for integral in integrals]) / self.period
        # A hit lasts an instant, and should count the same however long a step is.
        means[:, len(self.activities) :] = means[:, len(self.activities) :] > 1e-9
        return means * present[:, None], present

    def phase_shares(self, example: Example) -> Floats:
        edges = self._edges(example)
        shares = np.zeros((len(edges) - 1, len(self.phases)))
        for name, begin, end in example.phases:
            if name in self.phases:
                covered = np.minimum(edges, example.time[-1]).clip(begin, end)
                shares[:, self.phases.index(name)] += np.diff(covered) / self.period
        return shares

    def periods(self, example: Example, beliefs: Floats) -> tuple[tuple[str, float, float], ...]:
        """The likeliest phase at each instant. Interpolating the beliefs places a change more finely than a step."""
        middles = self._edges(example)[:-1] + self.period / 2
        best = np.argmax([np.interp(example.time, middles, belief) for belief in beliefs.T], axis=0)
        changes = np.flatnonzero(np.diff(best, prepend=-1))
        bounds: Sequence[float] = example.time[[*changes, -1]].tolist()
        return tuple((self.phases[best[change]], bounds[n], bounds[n + 1]) for n, change in enumerate(changes))

    def _edges(self, example: Example) -> Floats:
        """Padded to a multiple of `steps`, since each new length costs a compilation."""
        blocks = int(np.ptp(example.time) / self.period + 1e-6) // self.steps + 1
        if blocks > LONGEST:
            raise InputError(f"{example.name} is over {LONGEST} times as long as any mission that the network learned")
        return example.time[0] + self.period * np.arange(blocks * self.steps + 1)
