"""Small true flights, and the library's parameters, for the tests of cleaning, events and sensors."""

from functools import cache

import numpy as np

from skygram.engine.cleaning import clean, observe
from skygram.engine.recording import Recording, Track
from skygram.grammars import load_grammar

STEP = 0.1
RACETRACK = [(90, 0), (60, 3), (90, 0), (60, 3)]


@cache
def grammar():
    return load_grammar("sensing")


def parameters(**overrides):
    return {**grammar().tables.parameters, **overrides}


class Flight:
    """Legs of (seconds, degrees a second to the right), flown at one speed and height."""

    def __init__(self, legs, speed=220.0, start=(0, 0, 6000), heading=0.0, begin=0.0, wind=0j):
        rate = np.radians(np.concatenate([np.full(round(seconds / STEP), turn) for seconds, turn in legs]))
        course = np.radians(heading) + np.cumsum(rate) * STEP
        velocity = speed * (np.sin(course) + 1j * np.cos(course)) + wind
        place = np.append(0, np.cumsum(velocity) * STEP)
        self.time = begin + np.arange(len(place)) * STEP
        self.points = np.column_stack([place.real, place.imag, np.zeros(len(place))]) + start
        self._heading = np.unwrap(np.arctan2(velocity.real, velocity.imag))

    def at(self, time):
        return np.column_stack([np.interp(time, self.time, column) for column in self.points.T])

    def heading_at(self, time):
        return np.interp(time, self.time[1:] - STEP / 2, self._heading)

    def track(self, id="a", period=1.0, noise=0.0, span=None, offset=(0, 0, 0), seed=0, **labels):
        begin, end = span or self.time[[0, -1]]
        time = np.arange(begin, end + 1e-6, period)
        error = np.random.default_rng([seed, *id.encode()]).normal(size=(len(time), 3)) * [noise, noise, noise / 2]
        return Track(id, time, self.at(time) + offset + error, **labels)


def through(id, waypoints, period=1.0, **labels):
    """A track that goes straight between rows of (time, x, y, z)."""
    rows = np.array(waypoints, float)
    time = np.union1d(np.arange(rows[0, 0], rows[-1, 0], period), rows[-1:, 0])
    return Track(id, time, np.column_stack([np.interp(time, rows[:, 0], column) for column in rows.T[1:]]), **labels)


def flat(*tracks, **fields):
    return Recording(tracks, geographic=False, **fields)


def cleaned(*tracks, persistent=False, **overrides):
    return clean(flat(*tracks, persistent=persistent), parameters(**overrides))[1]


def observed(recording, plan=None, **overrides):
    return observe(recording, parameters(**overrides), grammar().registry, plan)


def distances(tracks, flight, mover=0, offset=(0, 0, 0)):
    own = tracks.samples(mover)
    return np.linalg.norm(
        np.column_stack([tracks.x, tracks.y, tracks.z])[own] - flight.at(tracks.time[own]) - offset, axis=1
    )


def rms(values):
    return np.sqrt(np.mean(np.square(values)))
