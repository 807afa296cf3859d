"""The time of each line, and the episode that it belongs to when a file holds several."""

from itertools import pairwise

import numpy as np
from attrs import frozen

from skygram.engine.api import Floats, Ints, Source
from skygram.plugins.formats.acmi.log import Log
from skygram.plugins.formats.notes import Notes

MOST_EPISODES = 10_000
_PAUSE = 60.0
"""Episodes are laid end to end, at least this many seconds apart and shifted by multiples of it."""
_LATE_START = 3600.0
"""Lines before the first frame stand at time 0, unless that frame is later than this."""
_LOOK = 64
"""How many frames after a step back are compared with the frames before it."""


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
    headers = log.settings.filter(key="FileType")["line"].to_numpy().astype(np.int64)
    lines, times = log.frames["line"].to_numpy().astype(np.int64), log.frames["time"].to_numpy()
    restarts = np.union1d(headers[1:], _replays(lines, times, headers, log, source))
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
    backs = np.flatnonzero(np.diff(times) < 0) + 1
    if not len(backs):
        return backs
    runs = np.concatenate([[0], backs, [len(times)]])
    # Jitter of a frame or less is most steps back, and is dismissed here without a closer look.
    repeats = times[np.minimum(backs + 1, len(times) - 1)] <= times[backs - 1]
    after_header = np.searchsorted(headers, lines[backs]) > np.searchsorted(headers, lines[backs - 1])
    candidates = np.flatnonzero(repeats & ~after_header & (np.diff(runs)[1:] > 1))
    if len(candidates) >= 10 * MOST_EPISODES:
        raise source.error(f"the clock of this file goes back more often than the limit of {10 * MOST_EPISODES:,}")
    update_lines, ids = log.updates["line"].to_numpy().astype(np.int64), log.updates["id"].to_physical().to_numpy()
    first_update = np.append(np.searchsorted(update_lines, lines), len(ids))
    found, opening = [], 0
    for back, stop in zip(backs[candidates].tolist(), runs[candidates + 2].tolist(), strict=True):
        # An episode is most like its predecessor in how it opens; a reloaded one resumes nearer the end.
        earlier = np.arange(opening, back, dtype=np.int64) if back - opening < 1 << 20 else np.arange(0)
        again = slice(back, min(stop, back + _LOOK))
        movers = ids[first_update[again.start] : first_update[again.stop]]
        if (
            _covered(times[again], times[earlier])
            and np.isin(movers, ids[first_update[opening] : first_update[back]]).any()
        ):
            found.append(lines[back])
            opening = back
    return np.array(found, dtype=np.int64)


def _covered(times: Floats, earlier: Floats) -> bool:
    """Whether most of the `times` that do not pass the `earlier` frames lie within half a step of one."""
    known = np.unique(earlier[np.isfinite(earlier)])
    if len(known) < 2:
        return False
    times = times[times <= known[-1]]
    after = np.searchsorted(known, times).clip(1, len(known) - 1)
    distance = np.minimum(np.abs(known[after] - times), np.abs(times - known[after - 1]))
    return len(times) > 1 and bool(np.median(distance) < 0.5 * np.median(np.diff(known)))


def _end_to_end(times: Floats, firsts: Ints) -> Floats:
    laid = times.copy()
    for before, (start, stop) in zip([0, *firsts], pairwise([*firsts, len(times)]), strict=False):
        overlap = np.fmax.reduce(laid[before:start]) - np.fmin.reduce(times[start:stop])
        laid[start:stop] += _PAUSE * np.fmax(0, np.ceil(overlap / _PAUSE) + 1)
    return laid
