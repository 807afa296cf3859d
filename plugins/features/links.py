"""Features of two movers at one instant, for a group's `link` clauses. Each docstring is the definition."""

from collections.abc import Iterator

import numpy as np

from skygram.engine.api import (
    ANGLE,
    LENGTH,
    SPEED,
    TIME,
    TURN_RATE,
    Floats,
    Function,
    Ints,
    Pairs,
    Parameter,
    wrap_angle,
)


def spacing(pairs: Pairs) -> Floats:
    """The horizontal distance between them."""
    tracks = pairs.tracks
    return np.hypot(pairs.difference(tracks.x), pairs.difference(tracks.y)) / tracks.scale[pairs.one]


def abeam(pairs: Pairs) -> Floats:
    """The part of `spacing` that lies across their course."""
    tracks = pairs.tracks
    course = tracks.heading[pairs.one] + wrap_angle(pairs.difference(tracks.heading)) / 2
    across = pairs.difference(tracks.x) * np.cos(course) - pairs.difference(tracks.y) * np.sin(course)
    return np.abs(across) / tracks.scale[pairs.one]


def astern(pairs: Pairs) -> Floats:
    """The part of `spacing` that lies along their course."""
    return np.sqrt(np.maximum(spacing(pairs) ** 2 - abeam(pairs) ** 2, 0.0))


def stack(pairs: Pairs) -> Floats:
    """The difference in their heights."""
    return np.abs(pairs.difference(pairs.tracks.z))


def heading_gap(pairs: Pairs) -> Floats:
    """The angle between their headings."""
    return np.abs(wrap_angle(pairs.difference(pairs.tracks.heading)))


def speed_gap(pairs: Pairs) -> Floats:
    """The difference in their speeds."""
    return np.abs(pairs.difference(pairs.tracks.speed))


def drift(pairs: Pairs, over: float) -> Floats:
    """How fast `spacing` changes, over this long about the instant."""
    tracks, reach = pairs.tracks, max(round(over / 2 / pairs.tracks.step), 1)
    owners = [(samples, tracks.owner[samples]) for samples in (pairs.one, pairs.other)]
    before = np.minimum(np.minimum(*(samples - tracks.offsets[owner] for samples, owner in owners)), reach)
    after = np.minimum(np.minimum(*(tracks.offsets[owner + 1] - 1 - samples for samples, owner in owners)), reach)
    earlier, later = (spacing(Pairs(pairs.scene, pairs.one + shift, pairs.other + shift)) for shift in (-before, after))
    return np.abs(later - earlier) / (np.maximum(before + after, 1) * tracks.step)


def speed(pairs: Pairs) -> Floats:
    """Their mean speed."""
    return _mean(pairs, pairs.tracks.speed)


def altitude(pairs: Pairs) -> Floats:
    """Their mean height."""
    return _mean(pairs, pairs.tracks.z)


def climb_rate(pairs: Pairs) -> Floats:
    """Their mean rate of climb."""
    return _mean(pairs, _rate(pairs, "z"))


def turn_rate(pairs: Pairs) -> Floats:
    """Their mean rate of turn, whichever way each turns."""
    return _mean(pairs, np.abs(_rate(pairs, "heading")))


def opposed(pairs: Pairs) -> Floats:
    """Whether they are known to be of different sides."""
    one, other = _sides(pairs, unknown=(None,))
    return ((one != other) & (one * other > 0)).astype(float)


def allied(pairs: Pairs) -> Floats:
    """Whether they are known to be of one side, and not neutral."""
    one, other = _sides(pairs, unknown=(None, "neutral"))
    return ((one == other) & (one > 0)).astype(float)


def _sides(pairs: Pairs, unknown: tuple[str | None, ...]) -> tuple[Ints, Ints]:
    """A number for each one's side, or 0."""
    sides = [mover.side for mover in pairs.tracks.movers]
    distinct = list(set(sides))
    codes = np.array([0 if side in unknown else distinct.index(side) + 1 for side in sides])
    return codes[pairs.tracks.owner[pairs.one]], codes[pairs.tracks.owner[pairs.other]]


def in_formation(pairs: Pairs) -> Floats:
    """Whether each is in some formation. Known to every group but the first."""
    if pairs.company is None:
        return np.full(len(pairs.one), np.nan)
    return ((pairs.company[pairs.one] >= 0) & (pairs.company[pairs.other] >= 0)).astype(float)


def _mean(pairs: Pairs, values: Floats) -> Floats:
    return (values[pairs.one] + values[pairs.other]) / 2


def _rate(pairs: Pairs, signal: str) -> Floats:
    tracks = pairs.tracks
    rate = np.diff(getattr(tracks, signal), append=0.0) / tracks.step
    rate[tracks.offsets[1:] - 1] = rate[tracks.offsets[1:] - 2]
    return rate


def functions() -> Iterator[Function]:
    measures = {
        LENGTH: (spacing, abeam, astern, stack, altitude),
        SPEED: (speed, speed_gap, climb_rate),
        ANGLE: (heading_gap,),
        TURN_RATE: (turn_rate,),
    }
    for dimension, links in measures.items():
        yield from (Function(link.__name__, "link", link, dimension) for link in links)
    yield Function("drift", "link", drift, SPEED, (Parameter("over", TIME),))
    yield Function("opposed", "link", opposed)
    yield Function("allied", "link", allied)
    yield Function("in_formation", "link", in_formation)
