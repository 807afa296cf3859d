"""Every track's samples, thinned and packed for the page. web/sortie.js unpacks them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from attrs import frozen

from skygram.engine.arrays import Bools, Floats, Ints
from skygram.engine.recording import Track
from skygram.engine.scene import Scene
from skygram.plots.ground import SMALL_SCENE, Box

CHANNELS = ("time", "x", "y", "z", "speed", "heading", "north")
MOST_SAMPLES = 300_000
"""About this many are kept at most, which bounds the size of the page."""
NOTABLE = {"time": 20.0, "z": 60.0, "speed": 3.0, "heading": np.radians(4)}
"""A sample is kept each time that the changes since the last add up to one of these."""
LARGEST_COUNT = 2**30
"""Of quanta in a channel's range, so that differences fit 32 bits."""


@frozen(eq=False)
class Samples:
    """Stretches of track, end to end: first the scene's movers, then the other tracks that were asked for."""

    columns: dict[str, Floats]
    offsets: Ints

    def run(self, stretch: int) -> tuple[int, int]:
        """The first and last sample of a stretch."""
        return int(self.offsets[stretch]), int(self.offsets[stretch + 1]) - 1

    def pack(self, box: Box) -> tuple[list[dict[str, Any]], bytes]:
        """How to read each channel, and the channels as differences of whole numbers, which compress well."""
        length = 0.01 if box.size < SMALL_SCENE else 1.0
        quanta = {"time": 0.01, "x": length, "y": length, "z": length / 10, "speed": length / 10}
        channels, blocks = [], []
        for name, values in self.columns.items():
            origin = float(np.floor(values.min(initial=np.inf))) if len(values) else 0.0
            quantum = max(quanta.get(name, 0.001), float(values.max(initial=origin) - origin) / LARGEST_COUNT)
            channels.append({"name": name, "origin": origin, "quantum": quantum})
            blocks.append(np.diff(np.rint((values - origin) / quantum), prepend=0).astype("<i4").tobytes())
        return channels, b"".join(blocks)


def gather(scene: Scene, others: Sequence[tuple[Track, float]]) -> Samples:
    """`others` are tracks that are no mover, each with the time until which it stays where it was last seen."""
    tracks = scene.tracks
    parts = [np.stack([tracks.time, tracks.x, tracks.y, tracks.z, tracks.speed, tracks.heading])]
    parts += [_reported(scene, track, until) for track, until in others]
    lengths = np.array([*np.diff(tracks.offsets), *(part.shape[1] for part in parts[1:])], dtype=np.int64)
    offsets = np.concatenate([[0], np.cumsum(lengths)])
    every = dict(zip(CHANNELS, np.concatenate(parts, axis=1), strict=False))
    kept = np.flatnonzero(_worth_keeping(every, offsets, tracks.step))
    columns = {name: values[kept] for name, values in every.items()}
    columns["north"] = scene.plane.north(columns["x"], columns["y"])
    return Samples(columns, np.searchsorted(kept, offsets))


def _reported(scene: Scene, track: Track, until: float) -> Floats:
    time = np.append(track.time, max(until, track.time[-1] + 0.01))
    x, y, z = np.pad(scene.reports(track), ((0, 1), (0, 0)), mode="edge").T
    # The held position at the end has no motion of its own, and keeps that of the last step.
    step = np.minimum(np.arange(len(time)), max(len(time) - 3, 0))
    east, north, interval = np.diff(x)[step], np.diff(y)[step], np.diff(time)[step]
    return np.stack([time, x, y, z, np.hypot(east, north) / interval, np.unwrap(np.arctan2(east, north))])


def _worth_keeping(columns: dict[str, Floats], offsets: Ints, step: float) -> Bools:
    """Few samples on a straight leg and many in a turn, with both ends of every stretch."""
    notable = NOTABLE | {"time": NOTABLE["time"] * min(step, 1.0)}
    change = np.sum([np.abs(np.diff(columns[name], prepend=0)) / size for name, size in notable.items()], axis=0)
    change = np.minimum(change, 1.0)
    progress = np.cumsum(change) * min(1.0, MOST_SAMPLES / max(change.sum(), 1.0))
    keep = np.diff(np.floor(progress), prepend=-1) > 0
    keep[offsets[:-1]] = keep[offsets[1:] - 1] = True
    return keep
