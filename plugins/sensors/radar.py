"""A rotating surveillance radar, and the tracker behind it."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from attrs import fields, frozen

from skygram.engine.api import EARTH_RADIUS, Bools, Floats, Plane, Recording, Sighting, Track, number, runs
from skygram.plugins.sensors.reports import Path, coordinates, errors, fresh_numbers, spells

_RADIO_RADIUS = 4 / 3 * EARTH_RADIUS
"""Refraction bends the beam as if the Earth were this large."""
_SHARES = ("detection", "dropout_share", "ghost_share", "weapons")
_LEAST_PLOTS = 3
"""The tracker starts a track only from this many plots."""


@frozen
class _Settings:
    """The parameters whose names begin `radar_`."""

    period: float
    noise: float
    bearing_noise: float
    height_noise: float
    distance: float
    bearing: float
    height: float
    range: float
    least_speed: float
    detection: float
    dropout_share: float
    dropout: float
    coast: float
    ghost_share: float
    ghost: float
    resolution: float
    weapons: float

    @classmethod
    def of(cls, parameters: Mapping[str, Any]) -> "_Settings":
        def read(name: str) -> float:
            return number(parameters, f"radar_{name}", positive=name == "period", most=1 if name in _SHARES else np.inf)

        return cls(*(read(field.name) for field in fields(cls)))


@frozen(eq=False)
class _Echoes:
    """Where one target truly was each time that the beam lit it."""

    id: str
    time: Floats
    points: Floats


def radar(recording: Recording, parameters: Mapping[str, Any], rng: np.random.Generator) -> Iterator[Sighting]:
    """Tracks have numbers, and no name, side or type. What is on the ground is lost in the clutter."""
    settings, plane = _Settings.of(parameters), Plane.around(recording)
    paths = [
        Path(track, plane)
        for track in recording.tracks
        if track.kind == "aircraft" or (track.kind == "weapon" and rng.random() < settings.weapons)
    ]
    if not paths:
        return
    middle = np.mean([path.at(path.track.time[[0, len(path.track.time) // 2, -1]]) for path in paths], axis=(0, 1))
    site = middle[:2] + settings.distance * np.array([np.sin(settings.bearing), np.cos(settings.bearing)])
    targets = [_echoes(path, site, settings) for path in paths]
    numbers = fresh_numbers(rng, 100_000)
    for target, merged in zip(targets, _merged(targets, settings), strict=True):
        for time, points in _tracks(target, merged, settings, rng):
            position = coordinates(_measured(points, site, settings, rng), plane)
            yield Sighting(Track(f"T{next(numbers):05d}", time, position), target.id)


def _echoes(path: Path, site: Floats, settings: _Settings) -> _Echoes:
    scans = path.beats(settings.period)
    east, north = (path.at(scans)[:, :2] - site).T
    time = np.round(scans + settings.period * (np.arctan2(east, north) / (2 * np.pi) % 1), 2)
    points = path.at(time)
    distance = np.hypot(*(points[:, :2] - site).T)
    horizon = np.sqrt(2 * _RADIO_RADIUS * settings.height) + np.sqrt(2 * _RADIO_RADIUS * np.fmax(points[:, 2], 0))
    speed = np.hypot(*(path.at(time + 0.5) - path.at(time - 0.5))[:, :2].T)
    lit = (distance <= np.minimum(horizon, settings.range)) & (speed >= settings.least_speed)
    # A target that crosses north against the beam would otherwise be plotted twice in an instant.
    lit &= (time <= path.track.time[-1]) & (np.diff(time, prepend=-np.inf) > settings.period / 4)
    return _Echoes(path.track.id, time[lit], points[lit])


def _merged(targets: list[_Echoes], settings: _Settings) -> list[Bools]:
    """For each echo, whether it is lost in that of a target listed earlier, which is too near to resolve."""
    scan = np.concatenate([target.time for target in targets]) // settings.period
    points = np.nan_to_num(np.concatenate([target.points for target in targets]))
    order = np.lexsort((points[:, 0], scan))
    merged = np.zeros(len(order), bool)
    # Sweep from west to east through each scan, for as long as some neighbour in that order is near.
    rank = np.arange(len(order))
    for shift in range(1, len(targets)):
        rank = rank[rank + shift < len(order)]
        one, other = order[rank], order[rank + shift]
        near = (scan[one] == scan[other]) & (points[other, 0] - points[one, 0] < settings.resolution)
        rank, one, other = rank[near], one[near], other[near]
        merged[np.maximum(one, other)[np.linalg.norm(points[one] - points[other], axis=1) < settings.resolution]] = True
    return np.split(merged, np.cumsum([len(target.time) for target in targets])[:-1])


def _tracks(
    target: _Echoes, merged: Bools, settings: _Settings, rng: np.random.Generator
) -> Iterator[tuple[Floats, Floats]]:
    """The times and places of each track that the tracker makes of one target, ghosts included."""
    detected = rng.random(len(target.time)) < settings.detection
    detected &= ~merged & ~spells(target.time, settings.dropout_share, settings.dropout, rng)
    time, points = target.time[detected], target.points[detected]
    silences = np.flatnonzero(np.diff(time) > max(settings.coast, 1.5 * settings.period)) + 1
    for rows in np.split(np.arange(len(time)), silences):
        if len(rows) < _LEAST_PLOTS:
            continue
        yield time[rows], points[rows]
        established = rows[_LEAST_PLOTS + 1 :]
        for first, stop in zip(
            *runs(spells(time[established], settings.ghost_share, settings.ghost, rng)), strict=True
        ):
            if stop - first >= _LEAST_PLOTS:
                ghost = established[first:stop]
                yield time[ghost], points[ghost] + errors(1, settings.noise / 2, 0, rng)


def _measured(points: Floats, site: Floats, settings: _Settings, rng: np.random.Generator) -> Floats:
    east, north = (points[:, :2] - site).T
    swing = rng.normal(0, settings.bearing_noise, len(points))
    across = np.column_stack([north * swing, -east * swing, np.zeros_like(swing)])
    return points + across + errors(len(points), settings.noise, settings.height_noise, rng)
