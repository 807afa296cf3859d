"""Small recordings drawn by hand, with no help from the simulator."""

from functools import cache

import numpy as np

from skygram.engine.recording import Recording, Track
from skygram.grammars import load_grammar

grammar = cache(load_grammar)


def path(legs, speed=200.0, start=(0.0, 0.0), heading=0.0, height=6000.0, wind=(0.0, 0.0)):
    """Rows of (time, x, y, z) at 1 Hz, along legs of (seconds, degrees turned)."""
    rates = np.concatenate([np.full(seconds, np.radians(angle) / seconds) for seconds, angle in legs])
    course = np.radians(heading) + np.cumsum(rates)
    x = start[0] + np.cumsum(speed * np.sin(course) + wind[0])
    y = start[1] + np.cumsum(speed * np.cos(course) + wind[1])
    return np.column_stack([np.arange(len(x), dtype=float), x, y, np.full(len(x), height)])


def racetrack(laps, leg=90, turn=75, way=1):
    return [(turn, 180 * way), (leg, 0)] * 2 * laps


def beside(rows, east, north=0.0, up=0.0):
    """The same path moved by offsets, each a number or one for every row."""
    return rows + np.column_stack(np.broadcast_arrays(0 * rows[:, 0], east, north, up))


def sky(sides=None, every=1, **paths):
    tracks = (Track(id, rows[::every, 0], rows[::every, 1:], side=(sides or {}).get(id)) for id, rows in paths.items())
    return Recording(tuple(tracks), geographic=False)
