"""Where an aircraft is and how it moves. An absent aircraft measures NaN, so every comparison with it is false."""

import numpy as np

from skygram.engine.api import TRUE, Bools, Floats, Spot, Subjects, Truths, UndecidableError, wrap_angle
from skygram.plugins.scoring.signals.timing import change


def present(subjects: Subjects) -> Bools:
    """The aircraft is in the recording."""
    return subjects.spread(np.ones(len(subjects.samples), bool))


def altitude(subjects: Subjects) -> Floats:
    """Height, as recorded."""
    return _sampled(subjects, subjects.review.scene.tracks.z)


def speed(subjects: Subjects) -> Floats:
    """Speed over the ground."""
    return _sampled(subjects, subjects.review.scene.tracks.speed)


def turn_rate(subjects: Subjects, over: float) -> Floats:
    """The rate of turn either way, averaged over a short time."""
    return np.abs(change(subjects, _heading(subjects), over)) / over


def turn_ahead(subjects: Subjects, time: float) -> Floats:
    """The greatest net turn from the present course that the aircraft reaches within this time."""
    heading = _heading(subjects)
    least, most = heading.copy(), heading.copy()
    width, covered = round(min(time / subjects.review.scene.tracks.step, heading.shape[1])) + 1, 1
    while covered < width:
        reach = min(covered, width - covered)
        least[:, :-reach] = np.fmin(least[:, :-reach], least[:, reach:])
        most[:, :-reach] = np.fmax(most[:, :-reach], most[:, reach:])
        covered += reach
    return np.maximum(most - heading, heading - least)


def turned_since(subjects: Subjects, condition: Truths) -> Floats:
    """The angle between the course now and the course when the condition last held."""
    heading = _heading(subjects)
    marks = np.where(condition == TRUE, np.arange(heading.shape[1]), -1)
    latest = np.broadcast_to(np.maximum.accumulate(marks, axis=1), heading.shape)
    turned = np.abs(wrap_angle(heading - np.take_along_axis(heading, latest, axis=1)))
    return np.where(latest < 0, np.nan, turned)


def starting_point(subjects: Subjects) -> Spot:
    """Where each aircraft's own track begins."""
    scene = subjects.review.scene
    points = [scene.position_of(asset.track.id, asset.track.time[0]) for asset in subjects.assets]
    x, y, _ = np.array(points, float).reshape(-1, 3).T
    return Spot("starting_point", x, y)


def distance(subjects: Subjects, place: Spot) -> Floats:
    """The distance over the ground to a place. It serves for objects on the ground too."""
    tracks = subjects.review.scene.tracks
    grid = subjects.spread(np.abs(_towards(subjects, place)) / tracks.scale[subjects.samples])
    if fixed := [index for index, asset in enumerate(subjects.assets) if not asset.movers]:
        start = starting_point(subjects)
        grid[fixed] = np.hypot(start.x - place.x, start.y - place.y)[fixed, None]
    return grid


def inside(subjects: Subjects, place: Spot) -> Bools:
    """The aircraft is within the place's radius."""
    if not place.radius:
        raise UndecidableError(f"The place '{place.name}' has no radius.")
    return distance(subjects, place) <= place.radius


def off_course(subjects: Subjects, place: Spot) -> Floats:
    """The angle between the course and the bearing of a place: 0 straight at it, 180 deg straight away."""
    offset = _towards(subjects, place)
    heading = subjects.review.scene.tracks.heading[subjects.samples]
    return subjects.spread(np.abs(wrap_angle(np.arctan2(offset.real, offset.imag) - heading)))


def off_route(subjects: Subjects, start: Spot, finish: Spot) -> Floats:
    """The distance from the straight route between two places."""
    near = _towards(subjects, start)
    leg = _towards(subjects, finish) - near
    along = np.clip(-(near * leg.conj()).real / np.maximum(np.abs(leg) ** 2, 1e-9), 0, 1)
    return subjects.spread(np.abs(near + along * leg) / subjects.review.scene.tracks.scale[subjects.samples])


def nearest(subjects: Subjects, role: Subjects) -> Floats:
    """The distance to the nearest other aircraft of a role. It is infinite when there is none."""
    tracks = subjects.review.scene.tracks
    order = np.argsort(tracks.time[subjects.samples], kind="stable")
    samples = subjects.samples[order]
    time, rows = tracks.time[samples], np.array(subjects.rows, np.int64)[subjects.owners[order]]
    least = np.full(len(samples), np.inf)
    for row, asset in zip(role.rows, role.assets, strict=True):
        for mover in asset.movers:
            meanwhile = slice(time.searchsorted(tracks.begins[mover]), time.searchsorted(tracks.ends[mover], "right"))
            one, other = samples[meanwhile], tracks.sample_at(mover, time[meanwhile])
            squares = (tracks.x[one] - tracks.x[other]) ** 2 + (tracks.y[one] - tracks.y[other]) ** 2
            np.minimum(least[meanwhile], squares, out=least[meanwhile], where=rows[meanwhile] != row)
    return subjects.spread((np.sqrt(least) / tracks.scale[samples])[np.argsort(order)])


def _heading(subjects: Subjects) -> Floats:
    return _sampled(subjects, subjects.review.scene.tracks.heading)


def _sampled(subjects: Subjects, values: Floats) -> Floats:
    return subjects.spread(values[subjects.samples])


def _towards(subjects: Subjects, place: Spot) -> np.typing.NDArray[np.complex128]:
    """From each sample to the place, as east + i north."""
    tracks, samples = subjects.review.scene.tracks, subjects.samples
    there = np.broadcast_to(place.x + 1j * place.y, len(subjects))[subjects.owners]
    return there - (tracks.x[samples] + 1j * tracks.y[samples])
