"""From reports in any order to each track's samples in rising time. Every reader ends here."""

import numpy as np
from attrs import frozen

from skygram.engine.api import Bools, Floats, Ints, Source
from skygram.plugins.formats.notes import Notes

MOST_TRACKS = 500_000
_NEAR_ORIGIN = 1.0
"""Degrees. A track that comes no nearer than this to latitude 0, longitude 0 was never there."""
LATEST = 1e10
"""Seconds, which is three centuries. A larger time is a damaged one."""
FARTHEST = 1e9
"""Metres. A larger coordinate is a logger's mark for a missing value."""


@frozen(eq=False)
class Samples:
    """Reports of many objects. `owner` numbers the object that each belongs to."""

    owner: Ints
    time: Floats
    position: Floats

    def take(self, index: Ints) -> "Samples":
        return Samples(self.owner[index], self.time[index], self.position.take(index, axis=0))

    def without(self, unwanted: Bools, why: str, notes: Notes) -> "Samples":
        notes.dropped(int(np.count_nonzero(unwanted)), "report", why)
        return self.take(np.flatnonzero(~unwanted)) if unwanted.any() else self


def in_order(samples: Samples, geographic: bool, source: Source, notes: Notes) -> Samples:
    """The reports that have a time and a place, by owner and then by time."""
    samples = _located(samples, geographic, source, notes)
    owner_step = np.diff(samples.owner)
    if np.any((owner_step < 0) | ((owner_step == 0) & (np.diff(samples.time) < 0))):
        return samples.take(np.lexsort((samples.time, samples.owner)))
    return samples


def split(samples: Samples, source: Source, notes: Notes) -> dict[int, tuple[Floats, Floats]]:
    """Each owner's times and positions, from samples `in_order`. Of its reports at one time, the last is kept."""
    repeated = np.zeros(len(samples.time), dtype=bool)
    repeated[:-1] = (samples.time[1:] == samples.time[:-1]) & (samples.owner[1:] == samples.owner[:-1])
    samples = samples.without(repeated, "with the same time as another of the same track", notes)
    starts = np.flatnonzero(np.diff(samples.owner, prepend=-1))
    check_track_count(len(starts), source)
    stops = np.append(starts[1:], len(samples.time))
    return {
        owner: (samples.time[start:stop], samples.position[start:stop])
        for owner, start, stop in zip(samples.owner[starts].tolist(), starts.tolist(), stops.tolist(), strict=False)
    }


def check_track_count(count: int, source: Source) -> None:
    if count > MOST_TRACKS:
        raise source.error(f"this file has {count:,} tracks, and the limit is {MOST_TRACKS:,}")


def _located(samples: Samples, geographic: bool, source: Source, notes: Notes) -> Samples:
    first, second, height = samples.position.T
    height[np.abs(height) > FARTHEST] = np.nan
    whole = (np.abs(samples.time) < LATEST) & (np.abs(first) < FARTHEST) & (np.abs(second) < FARTHEST)
    samples = samples.without(~whole, "with no time or no position", notes)
    if not geographic:
        return samples
    off_globe = (np.abs(samples.position[:, 0]) > 360) | (np.abs(samples.position[:, 1]) > 90)
    if 2 * np.count_nonzero(off_globe) > len(off_globe):
        longitude, latitude, _ = samples.position[off_globe.argmax()]
        raise source.error(
            f"latitude {latitude:g}, longitude {longitude:g} is not on the globe, nor are most other positions",
            hint="They must be in degrees. Are latitude and longitude swapped?",
        )
    samples = samples.without(off_globe, "with a position that is not on the globe", notes)
    longitude = samples.position[:, 0]
    longitude[longitude > 180] -= 360
    longitude[longitude < -180] += 360
    return samples.without(_without_fix(samples), "at latitude 0, longitude 0, where a logger had no fix", notes)


def _without_fix(samples: Samples) -> Bools:
    """Tell a receiver that reports 0, 0 until it has a fix from an object that really is there."""
    longitude, latitude, _ = samples.position.T
    at_origin = (longitude == 0) & (latitude == 0)
    if not at_origin.any():
        return at_origin
    near = ~at_origin & (np.hypot(longitude, latitude) < _NEAR_ORIGIN)
    comes_near = np.isin(samples.owner, samples.owner[near])
    never_leaves = ~np.isin(samples.owner, samples.owner[~at_origin])
    return at_origin & ~comes_near & ~(never_leaves & near.any())
