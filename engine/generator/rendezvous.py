"""The earliest turn, run and turn that puts a member in its slot on a moving lead, with the end time solved for."""

import cmath
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from skygram.engine.arrays import Bools, Floats
from skygram.engine.flight import Limits, Manoeuvre, Spline, State, Trajectory, Vectors

OVERTAKE = 1.15
"""How much faster than its lead's limit a member may go, to hold its slot or to reach it."""

_SIDES = np.array([(1, 1), (-1, -1), (1, -1), (-1, 1)]).T[:, :, None]
_SHARES = np.linspace(0, 1, 13)[:, None]
_DELAYS = np.geomspace(0.3, 150, 120)


class Motion(NamedTuple):
    """Position, velocity, height and climb rate, at one time or at many."""

    at: Vectors
    velocity: Vectors
    height: Floats
    climb_rate: Floats


def rendezvous(
    own: Trajectory,
    lead: Trajectory,
    earliest: float,
    slot: complex,
    stack: float,
    limits: Limits,
    names: Sequence[str],
) -> Manoeuvre | None:
    """From the end of `own`, or None if the lead cannot be caught. `names` are those of the three segments."""
    times = max(own.end, earliest) + _DELAYS * limits.cruise_speed / limits.usual_load
    start, goal = _motion(own, np.array([own.end])), _motion(lead, times)
    goal = Motion(
        goal.at + slot * np.exp(1j * np.angle(goal.velocity)),
        goal.velocity,
        goal.height * stack,
        goal.climb_rate * stack,
    )
    top = min(
        1.3 * np.abs(np.append(goal.velocity, start.velocity)).max(), OVERTAKE * limits.max_speed * limits.downwind
    )
    radius = top * top / math.sqrt(limits.usual_load * limits.max_load)
    if not radius:
        return None
    turns_and_run = _dubins(start, goal, radius)
    lengths = np.abs(turns_and_run).sum(axis=0)
    feasible = np.flatnonzero(_within_limits(start, goal, lengths, times - own.end, top, limits))
    if not len(feasible):
        return None
    i = feasible[0]
    end = Motion._make(values[i : i + 1] for values in goal)
    return _fly(start, end, float(times[i] - own.end), turns_and_run[:, i].tolist(), radius, limits, names)


def _motion(trajectory: Trajectory, times: Floats) -> Motion:
    return Motion(*trajectory.ground.trace(times), *trajectory.height.trace(times))


def _dubins(start: Motion, goal: Motion, radius: float) -> Floats:
    """For each goal, the lengths of the shortest turn, run and turn. Turns to the left are negative."""
    first, last = _SIDES
    heading, final = np.angle(start.velocity), np.angle(goal.velocity)
    between = goal.at - start.at + 1j * radius * (last * np.exp(1j * final) - first * np.exp(1j * heading))
    across = (last - first) * radius
    squared = np.abs(between) ** 2 - across**2
    run = np.sqrt(np.maximum(squared, 0))
    course = np.angle(between) - np.arctan2(across, run)
    out, back = (first * (course - heading)) % math.tau, (last * (final - course)) % math.tau
    best = np.where(squared < 0, np.inf, radius * (out + back) + run).argmin(axis=0)
    return np.stack([first * radius * out, run, last * radius * back])[:, best, np.arange(len(best))]


def _slopes(change: Floats, first: Floats, last: Floats, duration: Floats) -> Floats:
    """The slope of each cubic at several shares of its duration."""
    bulge = change / duration - (first + last) / 2
    return first + (last - first) * _SHARES + 6 * bulge * _SHARES * (1 - _SHARES)


def _within_limits(start: Motion, goal: Motion, length: Floats, duration: Floats, top: float, limits: Limits) -> Bools:
    first, last, part = np.abs(start.velocity), np.abs(goal.velocity), duration / (len(_SHARES) - 1)
    speed = _slopes(length, first, last, duration)
    climb = _slopes(goal.height - start.height, start.climb_rate, goal.climb_rate, duration)
    height = start.height + np.cumsum(climb[1:] + climb[:-1], axis=0) * part / 2
    least = np.minimum(np.minimum(first, last), max(limits.min_speed * limits.downwind, limits.cruise_speed * 0.7))
    return np.asarray(
        ((speed <= top) & (speed >= least - 1e-9) & (np.abs(climb) <= limits.max_climb_rate * 1.02 + 1e-9)).all(axis=0)
        & (np.abs(np.diff(speed, axis=0)) <= limits.acceleration * part).all(axis=0)
        & (height >= np.minimum(start.height, goal.height) * 0.8).all(axis=0)
    )


def _fly(
    start: Motion,
    end: Motion,
    duration: float,
    lengths: list[float],
    radius: float,
    limits: Limits,
    names: Sequence[str],
) -> Manoeuvre:
    """Lay the three pieces, and time them by one cubic of distance."""
    gone: Spline[float] = Spline()
    gone.add(0.0, 0.0, abs(start.velocity.item()))
    gone.add(duration, sum(map(abs, lengths)), abs(end.velocity.item()))
    times = np.linspace(0, duration, 200)
    marks = np.interp(np.cumsum(np.abs(lengths)), gone.sample(times), times)
    trajectory = Trajectory()
    for time in np.linspace(
        0, duration, math.ceil(duration * limits.usual_load / limits.cruise_speed * 6) + 1
    ).tolist():
        distance, speed = gone.at(time)
        position, heading = _along(start.at.item(), cmath.phase(start.velocity.item()), lengths, radius, distance)
        trajectory.ground.add(time, position, cmath.rect(speed, heading))
    trajectory.height.add(0.0, start.height.item(), start.climb_rate.item())
    trajectory.height.add(duration, end.height.item(), end.climb_rate.item())
    pieces = tuple(zip(names, (*marks[:2].tolist(), duration), strict=True))
    state: State = trajectory.state(duration, limits)
    return Manoeuvre(trajectory, state, pieces)


def _along(
    position: complex, heading: float, lengths: list[float], radius: float, gone: float
) -> tuple[complex, float]:
    for length, turning in zip(lengths, (True, False, True), strict=True):
        part = min(abs(length), gone)
        gone -= part
        if turning:
            side = math.copysign(radius, length)
            position += 1j * side * (cmath.rect(1, heading) - cmath.rect(1, heading + part / side))
            heading += part / side
        else:
            position += cmath.rect(part, heading)
    return position, heading
