"""The time of each line, and the episode that it belongs to when a file holds several."""

from itertools import pairwise

import numpy as np
from attrs import frozen

from skygram.engine.api import Floats, Ints, Source
from skygram.plugins.formats.acmi.log import Log, lines_of
from skygram.plugins.formats.notes import Notes

MOST_EPISODES = 10_000
_PAUSE = 60.0
"""Episodes are laid end to end, at least this many seconds apart and shifted by multiples of it."""
_LATE_START = 3600.0
"""Lines before the first frame stand at time 0, unless that frame is later than this."""
_LOOK = 64
"""How many frames after a step back are compared with the frames before it."""
_MOVERS = 20_000
"""How many of the updates before it are searched for the same objects."""
_MOST_STEPS_BACK = 20_000


@frozen(eq=False)
class Clock:
    """Frames in file order. The first stands for the lines before any frame."""

    lines: Ints
    times: Floats
    restarts: Ints
    """The first line of each episode after the first."""

    def time(self, lines: Ints) -> Floats:
        return self.times[np.searchsorted(self.lines, lines, side="right") - 1]

    def episode(self, lines: Ints) -> Ints:
        return np.searchsorted(self.restarts, lines, side="right")


def clock_of(log: Log, source: Source, notes: Notes) -> Clock:
    headers = lines_of(log.settings.filter(key="FileType"))
    lines, times = lines_of(log.frames), log.frames["time"].to_numpy()
    restarts = np.sort(np.append(headers[1:], _replays(lines, times, headers, log, source)))
    if len(restarts) >= MOST_EPISODES:
        raise source.error(f"this file has more episodes than the limit of {MOST_EPISODES:,}")
    openings = np.append(0, headers[1:])
    following = np.append(times, 0.0)[np.searchsorted(lines, openings)]
    before_frames = np.where((following < 0) | (following > _LATE_START), following, 0.0)
    places = np.searchsorted(lines, openings)
    lines, times = np.insert(lines, places, openings), np.insert(times, places, before_frames)
    if len(restarts):
        times = _end_to_end(times, np.searchsorted(lines, restarts))
        notes.append(
            f"The file holds {len(restarts) + 1:,} episodes, since its clock starts again. They are laid end to end,"
            " and ids in later ones end in @2, @3 and so on."
        )
    return Clock(lines, times, restarts)


def _replays(lines: Ints, times: Floats, headers: Ints, log: Log, source: Source) -> Ints:
    """The lines at which the clock goes back and the same objects fly the same seconds again.

    Frames that are merely out of order fill seconds, or move objects, that the frames before them left out.
    """
    # A step back that the next frame makes good is jitter, and is dismissed without a closer look.
    backs = np.flatnonzero((times[1:-1] < times[2:]) & (times[2:] <= times[:-2])) + 1
    shuffled = np.count_nonzero(np.diff(times) < 0) > 5 + len(times) / 3
    if shuffled or not len(backs):
        return np.arange(0)
    if len(backs) > _MOST_STEPS_BACK:
        raise source.error(f"the clock of this file goes back more often than the limit of {_MOST_STEPS_BACK:,}")
    ids = log.updates["id"].to_physical().to_numpy()
    first_update = np.append(np.searchsorted(lines_of(log.updates), lines), len(ids))
    after_header = np.searchsorted(headers, lines[backs]) > np.searchsorted(headers, lines[backs - 1])
    first, *runs = (slice(start, stop) for start, stop in pairwise([0, *backs.tolist(), len(times)]))

    def movers(run: slice) -> Ints:
        return ids[first_update[run.start] : first_update[run.stop]]

    found, opening, latest = [], first, first
    for run, announced in zip(runs, after_header.tolist(), strict=True):
        again = slice(run.start, min(run.stop, run.start + _LOOK))
        # An episode starts where the one before it did, and a reloaded mission resumes part way.
        covered = any(_covered(times[again], times[earlier]) for earlier in (opening, latest))
        if announced:
            opening = run
        elif covered and any(np.isin(movers(again), movers(earlier)[:_MOVERS]).any() for earlier in (opening, latest)):
            found.append(lines[run.start])
            opening = run
        latest = run
    return np.array(found, dtype=np.int64)


def _covered(times: Floats, earlier: Floats) -> bool:
    """Whether most of the `times` that do not pass the rising `earlier` frames lie within half a step of one."""
    times = times[times <= earlier[-1]]
    if len(earlier) < 2 or len(times) < 2:
        return False
    after = np.searchsorted(earlier, times).clip(1, len(earlier) - 1)
    distance = np.minimum(np.abs(earlier[after] - times), np.abs(times - earlier[after - 1]))
    steps = np.diff(earlier[:_LOOK])
    return bool(steps.any() and np.median(distance) < 0.49 * np.median(steps[steps != 0]))


def _end_to_end(times: Floats, firsts: Ints) -> Floats:
    laid = times.copy()
    for before, (start, stop) in zip([0, *firsts], pairwise([*firsts, len(times)]), strict=False):
        overlap = np.fmax.reduce(laid[before:start]) - np.fmin.reduce(times[start:stop])
        laid[start:stop] += _PAUSE * np.fmax(0, np.ceil(overlap / _PAUSE) + 1)
    return laid
