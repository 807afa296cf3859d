"""What sensor and event inference plugins provide."""

import math
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from attrs import evolve, frozen

from skygram.engine.errors import InputError
from skygram.engine.recording import Event, Recording, Track
from skygram.engine.scene import Scene
from skygram.engine.tracks import Mover

__all__ = ["Inference", "Sensed", "Sensor", "Sighting", "number", "sense"]


@frozen
class Inference:
    """A way to find events that a file does not record."""

    name: str
    infer: Callable[[Scene], Iterable[Event]]
    """The new events, given a scene that holds the recorded and planned ones. An event that the scene already has,
    within `event_tolerance`, only fills in what the recorded one leaves out."""


@frozen
class Sighting:
    """A track that a sensor made, and the id of the true track that it shows."""

    track: Track
    of: str


@frozen
class Sensor:
    """A way to degrade true tracks (McMichael et al., §7.2)."""

    name: str
    sight: Callable[[Recording, Mapping[str, Any], np.random.Generator], Iterable[Sighting]]
    """The tracks that it makes of a true recording, given the grammar's parameters."""


@frozen(eq=False, slots=False)
class Sensed:
    """A degraded recording, and what each of its tracks truly is."""

    truth: Recording
    sightings: tuple[Sighting, ...]

    @cached_property
    def recording(self) -> Recording:
        """What the sensor saw, and the radio calls."""
        calls = [self._renamed(event, keep_unseen=False) for event in self.truth.events if event.kind == "call"]
        tracks = tuple(sighting.track for sighting in self.sightings)
        return evolve(self.truth, tracks=tracks, events=tuple(calls), persistent=False)

    @cached_property
    def origins(self) -> Mapping[str, str]:
        """The true id behind each id of the degraded recording."""
        return {sighting.track.id: sighting.of for sighting in self.sightings}

    def align(self, scene: Scene) -> Scene:
        """A true scene under the degraded ids. Its samples stay true, and what was never seen keeps its own id."""
        roles = {role: self._ids(members) for role, members in scene.plan.roles.items()}
        return evolve(
            scene,
            recording=self.recording,
            tracks=evolve(scene.tracks, movers=tuple(map(self._aligned, scene.tracks.movers))),
            events=tuple(map(self._renamed, scene.events)),
            plan=evolve(scene.plan, roles=roles, calls=tuple(map(self._renamed, scene.plan.calls))),
        )

    @cached_property
    def _pieces(self) -> Mapping[str, list[tuple[str, float, float]]]:
        pieces: dict[str, list[tuple[str, float, float]]] = {}
        for sighting in sorted(self.sightings, key=lambda sighting: float(sighting.track.time[0])):
            track = sighting.track
            pieces.setdefault(sighting.of, []).append((track.id, float(track.time[0]), float(track.time[-1])))
        return pieces

    def _ids(self, true_ids: Iterable[str]) -> tuple[str, ...]:
        return tuple(piece[0] for id in true_ids for piece in self._pieces.get(id, ()))

    def _aligned(self, mover: Mover) -> Mover:
        pieces = tuple(piece for id in mover.ids for piece in self._pieces.get(id, ()))
        return evolve(mover, pieces=pieces or mover.pieces)

    def _renamed(self, event: Event, keep_unseen: bool = True) -> Event:
        def rename(id: str | None) -> str | None:
            if id is None or id not in self._pieces:
                return id if keep_unseen else None
            return min(self._pieces[id], key=lambda piece: max(piece[1] - event.time, event.time - piece[2], 0))[0]

        return evolve(event, source=rename(event.source), target=rename(event.target), weapon=rename(event.weapon))


def sense(recording: Recording, sensor: Sensor, parameters: Mapping[str, Any], rng: np.random.Generator) -> Sensed:
    """See a true recording through a sensor."""
    sightings = sensor.sight(recording, parameters, rng)
    # In order of appearance, since the true order would give away which tracks belong together.
    return Sensed(recording, tuple(sorted(sightings, key=lambda seen: (float(seen.track.time[0]), seen.track.id))))


def number(parameters: Mapping[str, Any], name: str, *, positive: bool = False, most: float = math.inf) -> float:
    """A parameter that must be one number, and not a negative one."""
    if name not in parameters:
        raise InputError(f"the grammar has no parameter '{name}'", hint="Add `import sensing` or `import air` to it.")
    value = parameters[name]
    if not isinstance(value, int | float) or not 0 <= value <= most or (positive and value == 0):
        bounds = ("above 0" if positive else "0 or more") + (f", up to {most:g}" if most < math.inf else "")
        raise InputError(f"parameter '{name}' must be a single value, {bounds}")
    return float(value)
