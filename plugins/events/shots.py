"""One weapon's flight: who fired it, what it was meant for, and what it ended near."""

from functools import cached_property

import numpy as np
from attrs import frozen

from skygram.engine.api import Bools, Floats, Ints, Track, number
from skygram.plugins.events.bodies import Bodies

_GUIDANCE_SAMPLES = np.linspace(0.05, 1, 20)
"""The shares of its flight at which a weapon's aim is judged."""
_BEST_AIM = 0.01
"""Radians. Errors below this tell nothing."""
_SHORTFALL_WEIGHT = 6.0
"""How much it counts against a foe that the weapon never got near, beside the logarithm of the error in aim."""
_SWERVE = 0.3
"""How far a weapon may stray from a straight line, as a share of the distance that it flies."""


@frozen
class Strike:
    """A weapon's end near a body."""

    shot: "Shot"
    body: int
    distance: float


@frozen(eq=False, slots=False)
class Shot:
    weapon: Track
    bodies: Bodies
    recording_end: float

    @property
    def begin(self) -> float:
        return float(self.weapon.time[0])

    @property
    def end(self) -> float:
        return float(self.weapon.time[-1] if self.weapon.removed is None else self.weapon.removed)

    @property
    def has_ended(self) -> bool:
        """False for a weapon that is still in flight when the recording stops."""
        return self.weapon.removed is not None or self.end < self.recording_end

    @property
    def speed(self) -> float:
        """At its end."""
        return float(np.linalg.norm(self._velocity(-1)))

    @property
    def is_falling(self) -> bool:
        return bool(self._velocity(-1)[2] < 0)

    @cached_property
    def shooter(self) -> int | None:
        """The recorded parent, or else the body that the weapon's path leads back to."""
        parent = self.bodies.find(self.weapon.properties.get("Parent"), self.begin)
        if parent is not None:
            return parent
        near = self.bodies.present(self.begin, self.begin)
        near = near[self.bodies.gone[near] >= self.begin - self._number("event_tolerance")]
        # Its own side comes first, though some files paint weapons in a colour of their own.
        is_foreign = self.bodies.sides[near] != self.weapon.side
        for unseen in self._interval(0), self._number("event_tolerance"):
            distance = self._passes(near, self.begin - unseen, self.begin)
            within = np.flatnonzero(distance <= self._number("launch_distance"))
            if len(within):
                return int(near[within[np.lexsort((distance[within], is_foreign[within]))[0]]])
        return None

    @cached_property
    def strikes(self) -> list[Strike]:
        """The bodies that it may have hit, likeliest first. One that vanishes with it may be farther off."""
        if not self.has_ended:
            return []
        near = self._others(self.end, self.end)
        last = float(self.weapon.time[-1])
        interval = self._interval(-1)
        until = last + interval if self.weapon.removed is None else min(self.end, last + interval)
        distance = self._passes(near, last - interval, until)
        vanishes = np.abs(self.bodies.gone[near] - self.end) <= self._number("event_tolerance")
        # Either may have swerved since its last report.
        kill_distance = self._number("kill_distance") + _SWERVE * self.speed * (until - last)
        hit_distance = np.where(
            self.bodies.on_ground[near], self._number("blast_distance"), self._number("hit_distance")
        )
        reach = np.where(vanishes, kill_distance, hit_distance) + 2 * self.bodies.noise[near]
        # A friend that it ends near, and that comes to no harm, was not hit.
        struck = np.flatnonzero((distance < reach) & (vanishes | ~self._are_friends(near)))
        likeliest = struck[np.argsort(distance[struck] / reach[struck], kind="stable")]
        return [Strike(self, int(near[i]), float(distance[i])) for i in likeliest]

    @cached_property
    def target(self) -> int | None:
        """What it hit, or else what it flew at."""
        if self.strikes:
            return self.strikes[0].body
        foes = self._foes()
        if not len(foes) or len(self.weapon.time) < 2:
            return None
        distance = self._passes(foes, self.end, self.end)
        falls_near = distance <= self._number("aim_distance")
        if self.has_tag("Bomb") and self.has_ended:
            return int(foes[distance.argmin()]) if falls_near.any() else None
        error, shortfall = self._aim(foes)
        # Every spent missile falls toward something on the ground, and a target there does not dodge.
        cone = self._number("aim_cone") * np.where(self.bodies.on_ground[foes] & ~falls_near, 0.2, 1)
        plausible = np.flatnonzero(error <= cone)
        cost = np.log(error) + _SHORTFALL_WEIGHT * np.sqrt(shortfall)
        return int(foes[plausible[cost[plausible].argmin()]]) if len(plausible) else None

    def has_tag(self, *tags: str) -> bool:
        return not set(self.weapon.properties.get("Type", "").split("+")).isdisjoint(tags)

    def _foes(self) -> Ints:
        bodies = self.bodies
        near = self._others(self.begin, self.begin)
        near = near[~self._are_friends(near)]
        if self.has_tag("Bomb"):
            return near[bodies.on_ground[near]]
        if self.shooter is not None and "AntiAircraft" in bodies.tracks[self.shooter].properties.get("Type", ""):
            return near[~bodies.on_ground[near]]
        return near

    def _are_friends(self, bodies: Ints) -> Bools:
        side = self.weapon.side if self.shooter is None else self.bodies.sides[self.shooter]
        return (self.bodies.sides[bodies] == side) & bool(side)

    def _aim(self, foes: Ints) -> tuple[Floats, Floats]:
        """For each foe, the usual angle by which the weapon was off it, and the share of the range left unclosed."""
        time = self.begin + (self.weapon.time[-1] - self.begin) * _GUIDANCE_SAMPLES
        instant = self._interval(0)
        here, there = self._at(time), self.bodies.at(foes, time)
        sight = there - here
        flight = here - self._at(time - instant)
        closing = flight - (there - self.bodies.at(foes, time - instant))
        exists = self.bodies.exist(foes, time)
        distance = np.linalg.norm(sight, axis=-1)
        closest = np.where(exists, distance, np.inf)
        approaching = exists & (np.arange(len(time)) < np.maximum(closest.argmin(axis=1), 3)[:, None])
        # A weapon either points at its target or leads it. The mean is geometric, since it may lose its lock.
        logs = np.log(np.array([_angle(flight, sight), _angle(closing, sight)]) + _BEST_AIM)
        error = np.exp((logs * approaching).sum(axis=-1).min(axis=0) / np.maximum(approaching.sum(axis=1), 1))
        unclosed = (closest.min(axis=1) + np.where(exists[:, -1], distance[:, -1], closest.min(axis=1))) / 2
        return error, np.minimum(unclosed / np.maximum(distance[:, 0], 1), 1)

    def _others(self, begin: float, end: float) -> Ints:
        near = self.bodies.present(begin, end)
        return near[near != self.shooter]

    def _passes(self, bodies: Ints, begin: float, end: float) -> Floats:
        """How near the weapon comes to each body in a span so short that both go straight."""
        if not len(bodies):
            return np.empty(0)
        time = np.array([begin, end])
        first, last = np.moveaxis(self.bodies.at(bodies, time) - self._at(time), 1, 0)
        stride = last - first
        share = np.clip(-(first * stride).sum(axis=1) / np.maximum((stride * stride).sum(axis=1), 1e-9), 0, 1)
        return np.linalg.norm(first + share[:, None] * stride, axis=1)

    def _at(self, time: Floats) -> Floats:
        own = self.weapon.time
        points = np.column_stack([np.interp(time, own, column) for column in self._points.T])
        before, after = np.minimum(time - own[0], 0), np.maximum(time - own[-1], 0)
        return points + np.outer(before, self._velocity(0)) + np.outer(after, self._velocity(-1))

    def _velocity(self, tip: int) -> Floats:
        if len(self.weapon.time) < 2:
            return np.zeros(3)
        first = 0 if tip == 0 else -2
        return (self._points[first + 1] - self._points[first]) / (self.weapon.time[first + 1] - self.weapon.time[first])

    def _interval(self, tip: int) -> float:
        """How long it may have flown unreported, before its first report or after its last."""
        time = self.weapon.time[:3] if tip == 0 else self.weapon.time[-3:]
        return min(float(np.diff(time).max(initial=0)), self._number("event_tolerance"))

    @cached_property
    def _points(self) -> Floats:
        return self.bodies.scene.reports(self.weapon)

    def _number(self, name: str) -> float:
        return number(self.bodies.scene.parameters, name)


def _angle(one: Floats, other: Floats) -> Floats:
    return np.arctan2(np.linalg.norm(np.cross(one, other), axis=-1), (one * other).sum(axis=-1))
