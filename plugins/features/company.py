"""Features of a node's members, and of who else is about. Each docstring is the feature's definition."""

from collections.abc import Iterator

import numpy as np

from skygram.engine.api import ANGLE, LENGTH, NUMBER, Floats, Function, Ints, Parameter, Scene, Spans

_NOBODY = 1e7
"""The range, in metres, to a foe when there is none."""
_LOOK = 8
"""Foes are sought at one instant in this many."""


def count(spans: Spans) -> Floats:
    """How many members it has."""
    return spans.by_team(lambda some, team: np.full(len(some), float(len(team))))


def cohesion(spans: Spans) -> Floats:
    """The share of the time that the lead is in a formation."""
    company = spans.company
    if company is None:
        return np.full(len(spans), np.nan)
    return spans.change(np.append(0.0, np.cumsum(company >= 0))) / np.maximum(spans.last - spans.first, 1)


def mates_turned(spans: Spans) -> Floats:
    """`turned` by the rest of its formation, on average. While it is alone, its own turning counts."""
    company, tracks = spans.company, spans.tracks
    if company is None:
        return np.full(len(spans), np.nan)
    turns = np.diff(tracks.heading, append=tracks.heading[-1])
    turns[tracks.offsets[1:] - 1] = 0.0
    together = np.flatnonzero(company >= 0)
    ticks = np.rint((tracks.time[together] - tracks.time.min()) / tracks.step).astype(np.int64)
    _, moment = np.unique(company[together] * (ticks.max(initial=0) + 1) + ticks, return_inverse=True)
    others = np.bincount(moment, turns[together])[moment] - turns[together]
    turns[together] = others / np.maximum(np.bincount(moment)[moment] - 1, 1)
    return np.abs(spans.change(np.append(0.0, np.cumsum(turns))))


def joins(spans: Spans) -> Floats:
    """Whether it is alone until it ends, and then forms up with others who were already about."""
    return _changes_company(spans, spans.last, spans.tracks.offsets[:-1])


def splits(spans: Spans) -> Floats:
    """Whether it leaves a formation as it begins, with no one lost, and is alone from then on."""
    return _changes_company(spans, np.maximum(spans.first - 1, 0), spans.tracks.offsets[1:] - 1)


def _changes_company(spans: Spans, together: Ints, track_ends: Ints) -> Floats:
    company, owner = spans.company, spans.tracks.owner
    if company is None:
        return np.full(len(spans), np.nan)
    by_choice = ~np.isin(company[together], np.append(company[track_ends], -1))
    return (by_choice & (owner[together] == owner[spans.first]) & (cohesion(spans) == 0)).astype(float)


def spread(spans: Spans) -> Floats:
    """The typical distance between its two furthest members."""
    return spans.by_team(lambda some, team: np.median(_distances(some, team, team).max(axis=(1, 2)), axis=1))


def isolation(spans: Spans) -> Floats:
    """The typical distance to the nearest one who shares its formation but is not a member. 0 if there is none."""
    company, tracks = spans.company, spans.tracks

    def measure(some: Spans, team: tuple[int, ...]) -> Floats:
        if company is None:
            return np.full(len(some), np.nan)
        middle = (some.first[0] + some.last[0]) // 2
        present = np.flatnonzero((tracks.begins <= tracks.time[middle]) & (tracks.time[middle] <= tracks.ends))
        mates = present[company[tracks.sample_at(present, tracks.time[middle])] == company[middle]]
        others = tuple(set(mates.tolist()) - set(team)) if company[middle] >= 0 else ()
        return np.median(_distances(some, team, others).min(axis=(1, 2)), axis=1) if others else np.zeros(len(some))

    return spans.by_team(measure)


def _distances(spans: Spans, these: tuple[int, ...], those: tuple[int, ...]) -> Floats:
    """By span, one of these, one of those, and each of a few instants."""
    tracks = spans.tracks
    times = tracks.time[spans.first, None] + spans.duration[:, None] * np.linspace(0.05, 0.95, 9)
    one, other = (tracks.sample_at(np.array(movers)[:, None], times[:, None]) for movers in (these, those))
    one, other = one[:, :, None], other[:, None]
    return np.hypot(tracks.x[one] - tracks.x[other], tracks.y[one] - tracks.y[other]) / tracks.scale[one]


def events(spans: Spans, kind: str) -> Floats:
    """How many events of this kind its members are the source of."""
    tracks = spans.tracks
    happened = [(tracks.mover_of(e.source, e.time), e.time) for e in spans.scene.events if e.kind == kind]

    def measure(some: Spans, team: tuple[int, ...]) -> Floats:
        times = np.array([time for mover, time in happened if mover in team]) - tracks.step / 2
        before, until = (np.searchsorted(times, tracks.time[ends]) for ends in (some.first, some.last))
        return (until - before).astype(float)

    return spans.by_team(measure) if happened else np.zeros(len(spans))


def foe_range(spans: Spans) -> Floats:
    """The mean distance to the nearest mover of an opposing side. Unknown for one with no side."""
    return _known(spans, spans.mean("foe range", lambda: _foes(spans.scene)[0]))


def final_foe_range(spans: Spans) -> Floats:
    """That distance at the end."""
    return _known(spans, _foes(spans.scene)[0][spans.last])


def pursuit(spans: Spans) -> Floats:
    """How directly it heads for the nearest foe: 1 straight at it, -1 straight away."""
    return _known(spans, spans.mean("pursuit", lambda: _foes(spans.scene)[1]))


def sided(spans: Spans) -> Floats:
    """Whether the recording gives the lead's side."""
    return np.array([float(mover.side is not None) for mover in spans.tracks.movers])[spans.tracks.owner[spans.first]]


def _known(spans: Spans, values: Floats) -> Floats:
    return np.where(sided(spans), values, np.nan)


def _foes(scene: Scene) -> tuple[Floats, Floats]:
    """For each sample, the range to the nearest foe and the cosine of the angle off it."""
    return scene.derived("foes", lambda: _find_foes(scene))


def _find_foes(scene: Scene) -> tuple[Floats, Floats]:
    tracks = scene.tracks
    sides = sorted({mover.side for mover in tracks.movers if mover.side and mover.side != "neutral"})
    ranges, cosines = np.full(len(tracks.time), _NOBODY), np.zeros(len(tracks.time))
    if len(sides) < 2:
        return ranges, cosines
    from scipy.spatial import KDTree

    side = np.array([sides.index(m.side) if m.side in sides else -1 for m in tracks.movers])[tracks.owner]
    ticks = np.rint((tracks.time - tracks.time.min()) / tracks.step)
    looks = np.flatnonzero((ticks % _LOOK == 0) & (side >= 0))
    points = np.column_stack([tracks.x[looks], tracks.y[looks], ticks[looks] * _NOBODY])
    for own in range(len(sides)):
        ours = side[looks] == own
        distance, nearest = map(np.asarray, KDTree(points[~ours]).query(points[ours], distance_upper_bound=_NOBODY))
        seen = np.isfinite(distance)
        one, foe = looks[ours][seen], looks[~ours][nearest[seen]]
        ranges[one] = distance[seen] / tracks.scale[one]
        cosines[one] = np.cos(
            np.arctan2(tracks.x[foe] - tracks.x[one], tracks.y[foe] - tracks.y[one]) - tracks.heading[one]
        )
    held = np.arange(len(ticks)) - (ticks % _LOOK).astype(np.int64)
    held = np.minimum(
        np.where(held < tracks.offsets[tracks.owner], held + _LOOK, held), tracks.offsets[tracks.owner + 1] - 1
    )
    return ranges[held], cosines[held]


def functions() -> Iterator[Function]:
    yield Function("count", "feature", count, NUMBER, throughout=True, contextual=True)
    yield Function("cohesion", "feature", cohesion, NUMBER, throughout=True, contextual=True)
    yield Function("mates_turned", "feature", mates_turned, ANGLE, contextual=True)
    yield Function("joins", "feature", joins, contextual=True)
    yield Function("splits", "feature", splits, contextual=True)
    yield Function("spread", "feature", spread, LENGTH, throughout=True, contextual=True)
    yield Function("isolation", "feature", isolation, LENGTH, throughout=True, contextual=True)
    yield Function("events", "feature", events, NUMBER, (Parameter("kind", "text"),), contextual=True)
    yield Function("sided", "feature", sided, throughout=True, contextual=True)
    yield Function("foe_range", "feature", foe_range, LENGTH, throughout=True, contextual=True)
    yield Function("final_foe_range", "feature", final_foe_range, LENGTH, contextual=True)
    yield Function("pursuit", "feature", pursuit, NUMBER, throughout=True, contextual=True)
