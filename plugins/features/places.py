"""Features of a track against a place, and ways to find a place. Each docstring is the definition."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

import numpy as np

from skygram.engine.api import ANGLE, LENGTH, NUMBER, Floats, Function, Ints, Parameter, Scene, Spans, wrap_angle


def initial_range(spans: Spans, place: str) -> Floats:
    """The distance from the place at the begin."""
    return _range(spans, place, spans.first)


def final_range(spans: Spans, place: str) -> Floats:
    """The distance from the place at the end."""
    return _range(spans, place, spans.last)


def closest(spans: Spans, place: str) -> Floats:
    """The least distance from the place."""
    return spans.least(_range(spans, place, slice(None)))


def furthest(spans: Spans, place: str) -> Floats:
    """The greatest distance from the place."""
    return -spans.least(-_range(spans, place, slice(None)))


def approach(spans: Spans, place: str) -> Floats:
    """The range closed as a share of the distance travelled: 1 straight at the place, -1 straight away."""
    travelled = np.maximum(spans.change(spans.odometer) / spans.tracks.scale[spans.first], 1e-9)
    return np.clip((initial_range(spans, place) - final_range(spans, place)) / travelled, -1.0, 1.0)


def aim(spans: Spans, place: str) -> Floats:
    """The angle between the final heading and the place."""
    east, north = _offset(spans, place, spans.last)
    return np.abs(wrap_angle(np.arctan2(east, north) - spans.tracks.heading[spans.last]))


def _offset(spans: Spans, place: str, samples: Ints | slice) -> tuple[Floats, Floats]:
    x, y = spans.places.get(place, (np.nan, np.nan))
    return x - spans.tracks.x[samples], y - spans.tracks.y[samples]


def _range(spans: Spans, place: str, samples: Ints | slice) -> Floats:
    return np.hypot(*_offset(spans, place, samples)) / spans.tracks.scale[samples]


def impacts(scene: Scene) -> Floats:
    """Where weapons came down, most first, and then the `sites`."""
    points = [scene.place_of(event) for event in scene.events if event.kind == "impact"]
    return np.concatenate([_clusters(scene, filter(None, points)), sites(scene)])


def sites(scene: Scene) -> Floats:
    """Where the ground objects stand, largest cluster first."""
    grounded = (track for track in scene.recording.tracks if track.kind == "ground")
    return _clusters(scene, (tuple(scene.reports(track)[-1]) for track in grounded))


def origins(scene: Scene, side: str | None) -> Floats:
    """Where the movers of a side, or of any, are first seen, most first."""
    tracks = scene.tracks
    starts = [
        tracks.offsets[index] for index, mover in enumerate(tracks.movers) if side is None or mover.side in (side, None)
    ]
    return _clusters(scene, zip(tracks.x[starts], tracks.y[starts], strict=True))


def stations(scene: Scene, side: str | None) -> Floats:
    """The middles of the places where movers of a side, or of any, turn through a whole circle, most first."""
    tracks, middles = scene.tracks, []
    for index, mover in enumerate(tracks.movers):
        own = tracks.samples(index)
        if side is None or mover.side in (side, None):
            laps = np.trunc((tracks.heading[own] - tracks.heading[own.start]) / (2 * np.pi))
            ends = own.start + np.sort(np.unique(laps, return_index=True)[1])
            middles += [(tracks.x[a:b].mean(), tracks.y[a:b].mean()) for a, b in pairwise(ends[1:])]
    return _clusters(scene, middles)


def _clusters(scene: Scene, points: Iterable[tuple[float, ...]]) -> Floats:
    """The centres of the densest few clusters of points."""
    left = np.array([point[:2] for point in points]).reshape(-1, 2)[:2000]
    centres: list[Floats] = []
    while len(left) and len(centres) < 8:
        near = np.linalg.norm(left[:, None] - left, axis=2) < scene.parameters["place_size"]
        densest = near[near.sum(axis=1).argmax()]
        centres.append(left[densest].mean(axis=0))
        left = left[~densest]
    return np.array(centres).reshape(-1, 2)


def functions() -> Iterator[Function]:
    place = (Parameter("place", "place"),)
    for feature in (initial_range, final_range, closest, furthest):
        yield Function(feature.__name__, "feature", feature, LENGTH, place)
    yield Function("approach", "feature", approach, NUMBER, place, throughout=True)
    yield Function("aim", "feature", aim, ANGLE, place)
    yield Function("impacts", "finder", impacts, "place")
    for finder in (origins, stations):
        yield Function(finder.__name__, "finder", finder, "place", (Parameter("side", "text", None),))
    yield Function("sites", "finder", sites, "place")
