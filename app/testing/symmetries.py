"""Changes to a recording that should not change what is recognised in it."""

import cmath
from collections.abc import Mapping

import numpy as np
from attrs import evolve

from skygram.engine.plane import Plane
from skygram.engine.recording import Recording


def rotated(recording: Recording, angle: float) -> Recording:
    """The recording turned clockwise about its middle, by an angle in radians."""
    plane, tracks = Plane.around(recording), []
    for track in recording.tracks:
        east, north = plane.project(track.position[:, 0], track.position[:, 1])
        turned = (north + 1j * east) * cmath.rect(1, angle)
        position = np.column_stack([*plane.unproject(turned.imag, turned.real), track.position[:, 2]])
        tracks.append(evolve(track, position=position))
    return evolve(recording, tracks=tuple(tracks))


def renamed(recording: Recording, ids: Mapping[str, str]) -> Recording:
    """The recording with new ids, in its tracks and its events."""

    def new(id: str | None) -> str | None:
        return ids.get(id, id) if id else None

    return evolve(
        recording,
        tracks=tuple(evolve(track, id=ids.get(track.id, track.id)) for track in recording.tracks),
        events=tuple(
            evolve(e, source=new(e.source), target=new(e.target), weapon=new(e.weapon)) for e in recording.events
        ),
    )
