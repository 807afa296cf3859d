"""Take-offs and landings.

A recording has no terrain, so the ground is wherever an aircraft is slow and level, and never lower just before or
after. That holds for an airfield at any elevation and for a carrier under way.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from attrs import fields, frozen

from skygram.engine.api import Event, Floats, Scene, number, runs
from skygram.plugins.events.bodies import Bodies

_LEAST_STAY = 10.0
_LONG_STAY = 120.0
"""Seconds. A stay in mid-track that never comes near to rest must be long, or it may be a glider in a head wind."""
_SURROUNDINGS = 60.0


@frozen
class _Limits:
    standing_speed: float
    stopping_speed: float
    rolling_speed: float
    flying_speed: float
    highest_airfield: float
    airborne_height: float
    lift_off_rate: float
    crash_rate: float

    @classmethod
    def of(cls, parameters: Mapping[str, Any]) -> "_Limits":
        return cls(*(number(parameters, field.name) for field in fields(cls)))


@frozen(eq=False)
class _Profile:
    """One mover's heights and speeds. A landing is a take-off in its `reversed` profile."""

    z: Floats
    speed: Floats
    step: float
    limits: _Limits

    def reversed(self) -> "_Profile":
        return _Profile(self.z[::-1], self.speed[::-1], self.step, self.limits)

    def stays(self) -> list[tuple[int, int]]:
        """The first and last sample of each spell on the ground."""
        count = len(self.z)
        slow = zip(*runs(self.speed < self.limits.stopping_speed), strict=True)
        stays = [stay for first, stop in slow for stay in self._level_parts(int(first), int(stop))]
        if not (stays and stays[0][0] == 0) and self._starts_rolling():
            stays.insert(0, (0, 0))
        if not (stays and stays[-1][1] == count - 1) and self.reversed()._starts_rolling():
            stays.append((count - 1, count - 1))
        return [stay for stay in stays if self.z[stay[0]] <= self.limits.highest_airfield]

    def rolls_on(self, contact: int) -> bool:
        """A wreck does not. So this tells a crash from a feed that gives every height on the ground as 0."""
        later = self.speed[contact + round(_LEAST_STAY / self.step) :][:1]
        return bool((later > self.limits.stopping_speed).any())

    def lift_off(self, start: int, stop: int) -> tuple[int, float] | None:
        """The sample at which it leaves the ground that it is on at `start`, and its rate of climb from there."""
        if not self.z.any():
            # With no heights, speed alone must tell.
            fast = np.flatnonzero(self.speed[start:stop] > self.limits.flying_speed)
            return (start + int(fast[0]), 0.0) if len(fast) else None
        rise = self.z[start:stop] - self.z[start]
        clear = np.flatnonzero(np.abs(rise) > self.limits.airborne_height)
        if not len(clear) or rise[clear[0]] < 0:
            return None
        top = int(clear[0])
        # The least of this is where the climb first outdoes the slope of any runway.
        foot = int(np.argmin(rise[:top] - self.limits.lift_off_rate * self.step * np.arange(top)))
        return start + foot, float(rise[top] - rise[foot]) / ((top - foot) * self.step)

    def _level_parts(self, first: int, stop: int) -> Iterator[tuple[int, int]]:
        """The stays within a slow spell, which for a helicopter also holds climbs and hovers."""
        limits, count = self.limits, len(self.z)
        around = round(_SURROUNDINGS / self.step)
        floor = self.z[max(first - around, 0) : stop + around].min()
        begins, ends = runs(self.z[first:stop] < floor + limits.airborne_height / 2)
        for begin, end in zip(first + begins, first + ends, strict=True):
            duration = (end - begin) * self.step
            rests = duration >= _LEAST_STAY and self.speed[begin:end].min() < 2 * limits.standing_speed
            if begin == 0 or end == count or rests or duration >= _LONG_STAY:
                lowest = begin + np.flatnonzero(self.z[begin:end] <= np.median(self.z[begin:end]) + 1)
                yield 0 if begin == 0 else int(lowest[0]), count - 1 if end == count else int(lowest[-1])

    def _starts_rolling(self) -> bool:
        """Whether the track begins in a take-off roll: slow, and gaining much speed before it gains any height."""
        if self.speed[0] > self.limits.rolling_speed or not self.z.any():
            return False
        found = self.lift_off(0, round(_SURROUNDINGS / self.step))
        return found is not None and bool(self.speed[found[0]] > 1.25 * self.speed[0])


class _Contact(NamedTuple):
    kind: str
    """`take_off`, `landing` or `crash`."""
    time: float


def runway_events(scene: Scene) -> Iterator[Event]:
    bodies = Bodies.of(scene)
    recorded = defaultdict(list)
    for event in scene.events:
        recorded[event.kind, event.source].append(event.time)
    for mover in range(len(scene.tracks.movers)):
        for kind, time in contacts(scene, mover):
            source = bodies.id_at(mover, time)
            # A recorder may date a landing anywhere from the flare to the end of the roll.
            if kind != "crash" and all(abs(time - other) > _SURROUNDINGS for other in recorded[kind, source]):
                yield Event(time, kind, source, inferred=True)


def flies_at_its_end(scene: Scene, mover: int) -> bool:
    """False for a mover that has landed, or that never left the ground."""
    if found := contacts(scene, mover):
        return found[-1].kind != "landing"
    tracks = scene.tracks
    own = tracks.samples(mover)
    climbs = np.ptp(tracks.z[own]) > number(scene.parameters, "airborne_height")
    return bool(climbs or tracks.speed[own].max() > number(scene.parameters, "flying_speed"))


def contacts(scene: Scene, mover: int) -> list[_Contact]:
    """Each time that a mover leaves or meets the ground."""

    def find() -> Iterator[_Contact]:
        tracks, limits = scene.tracks, scene.derived("runway limits", lambda: _Limits.of(scene.parameters))
        own = tracks.samples(mover)
        if tracks.speed[own].min() > limits.rolling_speed:
            return
        time, profile = tracks.time[own], _Profile(tracks.z[own], tracks.speed[own], tracks.step, limits)
        last = len(time) - 1
        for (_, left), (reached, _) in pairwise([(-1, -1), *profile.stays(), (last + 1, last + 1)]):
            if left >= 0 and (up := profile.lift_off(left, reached)):
                yield _Contact("take_off", float(time[up[0]]))
            if reached <= last and (down := profile.reversed().lift_off(last - reached, last - left)):
                contact, sink = last - down[0], down[1]
                crashes = sink > limits.crash_rate and not profile.rolls_on(contact)
                yield _Contact("crash" if crashes else "landing", float(time[contact]))

    return scene.derived(("contacts", mover), lambda: list(find()))
