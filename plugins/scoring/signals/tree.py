"""What the parser found: stages, formations and who leads."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from skygram.engine.api import Bools, Floats, Ints, Subjects, runs
from skygram.plugins.scoring.flights import flights_of
from skygram.plugins.scoring.signals.motion import present


def flying(subjects: Subjects, tactic: str) -> Bools:
    """The aircraft is in a stage of this tactic, in the best tree."""
    review = subjects.review
    grid = np.zeros(subjects.shape, bool)
    for index, row in enumerate(subjects.rows):
        for begin, end in review.stages(tactic).get(row, ()):
            grid[index, review.ticks(begin) : review.ticks(end) + 1] = True
    return grid & present(subjects)


def in_formation(subjects: Subjects) -> Bools:
    """The aircraft is in a formation."""
    return flying(subjects, "formation")


def leading(subjects: Subjects) -> Bools:
    """The aircraft is the senior one of its flight that is still there."""
    review = subjects.review
    grid = np.zeros(subjects.shape, bool)
    index_of = {row: index for index, row in enumerate(subjects.rows)}
    for flight in flights_of(review):
        if index_of.keys().isdisjoint(flight.rows):
            continue
        there = present(flight)
        for row, leads in zip(flight.rows, there & (np.cumsum(there, axis=0) == 1), strict=True):
            if row in index_of:
                grid[index_of[row]] = leads
    return grid


def from_centre(subjects: Subjects, tactic: str) -> Floats:
    """The distance from the centre of the latest stage of this tactic, during it and ever after."""
    tracks = subjects.review.scene.tracks

    def measure(stage: Ints, later: Ints) -> Floats:
        # Midway between the two farthest points of its turns: neither a part lap nor a long last leg shifts that.
        turning = np.abs(np.diff(tracks.heading[stage], prepend=tracks.heading[stage[0]]))
        bends = stage[turning >= turning.mean() / 2]
        points = tracks.x[bends] + 1j * tracks.y[bends]
        one = points[np.abs(points - points.mean()).argmax()]
        centre = (one + points[np.abs(points - one).argmax()]) / 2
        return np.abs(tracks.x[later] + 1j * tracks.y[later] - centre) / tracks.scale[later]

    return _by_stage(subjects, tactic, measure)


def turn_flown(subjects: Subjects, tactic: str) -> Floats:
    """The net turn since this stage of the tactic began."""
    heading = subjects.review.scene.tracks.heading
    return _by_stage(subjects, tactic, lambda stage, _: np.abs(heading[stage] - heading[stage[0]]))


def turn_to_go(subjects: Subjects, tactic: str) -> Floats:
    """The net turn from now until this stage of the tactic ends."""
    heading = subjects.review.scene.tracks.heading
    return _by_stage(subjects, tactic, lambda stage, _: np.abs(heading[stage[-1]] - heading[stage]))


def _by_stage(subjects: Subjects, tactic: str, measure: Callable[[Ints, Ints], Floats]) -> Floats:
    """Lay down values from the start of each stage. `measure` gets its samples, and those from its start on."""
    ticks = subjects.review.ticks(subjects.review.scene.tracks.time[subjects.samples])
    flown = flying(subjects, tactic)[subjects.owners, ticks]
    values = np.full(len(flown), np.nan)
    edges = np.searchsorted(subjects.owners, np.arange(len(subjects) + 1))
    for first, last in pairwise(edges):
        samples, own = subjects.samples[first:last], values[first:last]
        for begin, end in zip(*runs(flown[first:last]), strict=True):
            measured = measure(samples[begin:end], samples[begin:])
            own[begin : begin + len(measured)] = measured
    return subjects.spread(values)
