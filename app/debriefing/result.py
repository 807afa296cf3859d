"""A debrief, and its JSON."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from attrs import frozen

from skygram.debriefing.scorecard import scorecard
from skygram.engine.arrays import Ints
from skygram.engine.files import write_json
from skygram.engine.plan import Point
from skygram.engine.recording import Event
from skygram.engine.review import Review, Subjects
from skygram.engine.scene import Scene
from skygram.engine.scoring import Element, Findings, FocalPoint
from skygram.engine.situation import Situation
from skygram.engine.trees import to_json
from skygram.labels import Labels

FORMAT = "skygram.debrief/1"
MOST_FOCAL_POINTS = 5
MOST_FOR_AN_ELEMENT = 3

_PLAIN_FIELDS = (
    *("title", "mission", "side", "phases", "activities", "objectives", "tactical_objectives", "shots", "contracts"),
    *("losses", "flights", "focal_points", "elements", "roles", "windows", "tables"),
)


@frozen(kw_only=True, repr=False)
class Debrief(Findings):
    """What every scorer found, with what it was found in. `focal_points` holds only the weightiest few."""

    review: Review
    labels: Labels | None = None
    all_focal_points: tuple[FocalPoint, ...] = ()
    name: str | None = None
    """The first recording's file name, without its suffixes."""

    @classmethod
    def of(cls, review: Review, findings: Mapping[str, Any], labels: Labels | None = None) -> "Debrief":
        ranked = tuple(sorted(findings["focal_points"], key=lambda point: (-point.weight, point.time)))
        chosen = {**findings, "focal_points": ranked[:MOST_FOCAL_POINTS]}
        return cls(**chosen, review=review, labels=labels, all_focal_points=ranked)

    def __repr__(self) -> str:
        return self.scorecard()

    @property
    def scene(self) -> Scene:
        return self.review.scene

    @property
    def situation(self) -> Situation:
        return self.review.situation

    @property
    def mission(self) -> str | None:
        return self.review.mission.name if self.review.mission else None

    @property
    def title(self) -> str:
        return self.scene.recording.title or self.name or (f"Mission {self.mission}" if self.mission else "Sortie")

    @property
    def side(self) -> str | None:
        return self.review.side

    @property
    def names(self) -> Mapping[str, str]:
        return self.review.names

    @property
    def roles(self) -> dict[str, tuple[str, ...]]:
        return {name: _ids(role) for name, role in self.review.roles.items()}

    @property
    def places(self) -> Mapping[str, Point]:
        return self.review.places

    @property
    def windows(self) -> Mapping[str, tuple[float, float]]:
        return self.scene.plan.windows

    @property
    def calls(self) -> tuple[Event, ...]:
        return tuple(self.review.events("call"))

    @property
    def threats(self) -> dict[str, float]:
        """The notional reach of each hostile SAM site, in metres."""
        radius = self.review.tables.parameters.get("threat_radius")
        return dict.fromkeys(_ids(self.review.signals["sam_sites"].call(self.review.own)), radius) if radius else {}

    @property
    def verdicts(self) -> dict[str, str]:
        """The verdict on each objective, tactical objective and contract."""
        judgements = {**self.tactical_objectives, **self.contracts, **self.objectives}
        return {name: judgement.verdict for name, judgement in judgements.items()}

    @property
    def phase_names(self) -> tuple[str, ...]:
        """The mission's phases in order, flown or not."""
        return tuple(self.review.clauses("phase"))

    @property
    def activity_names(self) -> tuple[str, ...]:
        return tuple(self.review.clauses("activity"))

    @property
    def elements(self) -> tuple[Element, ...]:
        """A view for each role of the side under review, or for each side if there are no roles."""
        own = set(_ids(self.review.own))
        roles = [(name, ids) for name, ids in self.roles.items() if not own.isdisjoint(ids)]
        return tuple(self._element(name, ids) for name, ids in roles or self._sides())

    def clock(self, seconds: float) -> str:
        return self.review.clock(seconds)

    def activity_codes(self) -> tuple[tuple[str, ...], Ints]:
        """Each aircraft's id, and its index into `activity_names` at each tick of `review.time`, or -1."""
        review = self.review
        ids = tuple(asset.track.id for asset in review.movers.assets)
        codes = np.full(review.movers.shape, -1)
        for row, id in zip(codes, ids, strict=True):
            for period in self.activities.get(id, ()):
                row[review.ticks(period.begin) : review.ticks(period.end) + 1] = self.activity_names.index(period.name)
        return ids, codes

    def scorecard(self) -> str:
        """A page of plain text."""
        return scorecard(self)

    def to_json(self) -> dict[str, Any]:
        plain = {name: getattr(self, name) for name in _PLAIN_FIELDS}
        east, north = ("lon", "lat") if self.scene.recording.geographic else ("x_m", "y_m")
        plain["places"] = {name: {north: at.y, east: at.x, "radius": at.radius} for name, at in self.places.items()}
        plain["calls"] = [{"time": call.time, "source": call.source, "text": call.text} for call in self.calls]
        return {
            "format": FORMAT,
            **msgspec.json.decode(msgspec.json.encode(plain)),
            "situation": to_json(self.situation),
        }

    def _sides(self) -> Iterator[tuple[str, tuple[str, ...]]]:
        for side in dict.fromkeys([self.side, *(flight.side for flight in self.flights)]):
            if side and (ids := tuple(id for flight in self.flights if flight.side == side for id in flight.assets)):
                yield side, ids

    def _element(self, name: str, ids: tuple[str, ...]) -> Element:
        members = set(ids)
        tactical = tuple(key for key, judgement in self.tactical_objectives.items() if judgement.element == name)
        points = [
            point
            for point in self.all_focal_points
            if not members.isdisjoint(point.assets) or not set(tactical).isdisjoint(point.about)
        ]
        return Element(
            name=name,
            assets=ids,
            flights=tuple(flight.name for flight in self.flights if flight.assets[0] in members),
            tactical_objectives=tactical,
            focal_points=tuple(points[:MOST_FOR_AN_ELEMENT]),
            shots=sum(shot.shooter in members for shot in self.shots),
            kills=sum(loss.killer in members for loss in self.losses),
            losses=sum(loss.asset in members for loss in self.losses),
        )


def write_debrief(debrief: Debrief, path: str | Path) -> None:
    """Write the debrief as JSON, atomically."""
    write_json(Path(path), debrief.to_json())


def _ids(subjects: Subjects) -> tuple[str, ...]:
    return tuple(id for asset in subjects.assets for id in asset.ids)
