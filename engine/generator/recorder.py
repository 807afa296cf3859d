"""True samples as the tracks of a recording, labelled as a flight simulator's recorder would."""

from collections.abc import Container, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from attrs import frozen

from skygram.engine.generator.mapping import unproject
from skygram.engine.generator.sampling import Sampler, Samples
from skygram.engine.plane import Plane
from skygram.engine.recording import Track, TrackKind
from skygram.engine.world import Member, World


class _Body(NamedTuple):
    id: str
    kind: TrackKind
    side: str
    attributes: Mapping[str, object]
    callsign: str | None
    samples: Samples
    removed: float | None


@frozen
class Recorder:
    world: World
    sampler: Sampler
    plane: Plane
    end: float

    def tracks(self, samples: Mapping[Member, Samples], sites: Container[Member]) -> tuple[Track, ...]:
        """In order of appearance, since the order of the teams would give them away."""
        bodies = [*self._members(samples, sites), *self._projectiles(samples)]
        bodies.sort(key=lambda body: (body.samples.time[0], body.id))
        at = np.concatenate([body.samples.at for body in bodies])
        height = np.concatenate([body.samples.height for body in bodies])
        position = np.column_stack([*unproject(self.plane, at.imag, at.real), height])
        ends = np.cumsum([len(body.samples.time) for body in bodies])
        tracks = []
        for body, own in zip(bodies, np.split(position, ends[:-1]), strict=True):
            labels = {
                "Name": body.attributes.get("model"),
                "Type": body.attributes.get("tags"),
                "CallSign": body.callsign,
            }
            properties = {key: str(value) for key, value in labels.items() if value}
            name = body.callsign or properties.get("Name")
            tracks.append(Track(body.id, body.samples.time, own, body.kind, name, body.side, properties, body.removed))
        return tuple(tracks)

    def _members(self, samples: Mapping[Member, Samples], sites: Container[Member]) -> Iterator[_Body]:
        for member, own in samples.items():
            kind: TrackKind = "ground" if member in sites else "aircraft"
            last, unit = float(own.time[-1]), member.unit
            removed = last if kind == "aircraft" and last + self.sampler.step <= self.end else member.lost
            yield _Body(member.id, kind, unit.team.side, unit.attributes, member.name, own, removed)

    def _projectiles(self, samples: Mapping[Member, Samples]) -> Iterator[_Body]:
        for shot in self.world.projectiles:
            own = self.sampler.projectile(shot, samples, self.end)
            if len(own.time):
                kind, removed = self.world.tables.types[shot.type], shot.end if shot.end <= self.end else None
                yield _Body(shot.id, "weapon", shot.source.unit.team.side, kind, None, own, removed)
