"""A parsed sortie laid out for scoring: one row for each asset, and one column for each tick of one clock."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from attrs import field, frozen

from skygram.engine.arrays import Bools, Floats, Ints, ranges
from skygram.engine.clauses import clauses_in_force
from skygram.engine.clocks import clock
from skygram.engine.errors import InputError
from skygram.engine.evaluation import Evaluator, Frame, UndecidableError
from skygram.engine.expressions import Constant, Name
from skygram.engine.functions import Function
from skygram.engine.plan import Point
from skygram.engine.recording import Event, Track
from skygram.engine.scene import Scene
from skygram.engine.situation import Situation
from skygram.engine.tables import Clause, Mission, RuleTables
from skygram.engine.temporal import TRUE

__all__ = ["Asset", "Review", "Spot", "Subjects"]

T = TypeVar("T")

MOST_TICKS = 3_000_000
_CELLS_AT_ONCE = 1_000_000


@frozen(eq=False)
class Asset:
    """One mover for the whole sortie, however its track was broken, or one object on the ground."""

    ids: tuple[str, ...]
    track: Track
    """The first of its tracks, which gives its kind, side and labels."""
    movers: tuple[int, ...] = ()


@frozen(eq=False)
class Spot:
    """A place in the plane of the tracks. `x` and `y` hold one value, or one for each subject."""

    name: str
    x: Floats
    y: Floats
    radius: float = 0.0


@frozen(slots=False)
class Subjects:
    """The assets of which a formula is asked, or the members of a role. A signal gives one row for each."""

    review: "Review"
    rows: tuple[int, ...]
    name: str = field(default="", eq=False)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def assets(self) -> list[Asset]:
        return [self.review.assets[row] for row in self.rows]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.review.time)

    @property
    def samples(self) -> Ints:
        """The subjects' samples, as indices into the scene's tracks."""
        return self._layout[0]

    @property
    def owners(self) -> Ints:
        """The subject to which each of `samples` belongs."""
        return self._layout[1]

    def batches(self) -> "list[Subjects]":
        """The same subjects, a few at a time, which bounds the memory that a long day takes."""
        size = max(_CELLS_AT_ONCE // len(self.review.time), 1)
        return [Subjects(self.review, self.rows[first : first + size]) for first in range(0, len(self), size)]

    def spread(self, values: Floats | Bools) -> Any:
        """Lay a value for each of `samples` on the clock. An absent subject has NaN, or False."""
        grid = np.full(self.shape, False if values.dtype == bool else np.nan)
        grid[self.owners, self._layout[2]] = values
        return grid

    @cached_property
    def _layout(self) -> tuple[Ints, Ints, Ints]:
        tracks = self.review.scene.tracks
        pairs = [(index, mover) for index, asset in enumerate(self.assets) for mover in asset.movers]
        owners, movers = np.array(pairs, np.int64).reshape(-1, 2).T
        counts = np.diff(tracks.offsets)[movers]
        samples = ranges(tracks.offsets[movers], counts)
        return samples, np.repeat(owners, counts), self.review.ticks(tracks.time[samples])


@frozen(eq=False, slots=False)
class Review:
    """What scorers and signals read."""

    scene: Scene
    situation: Situation
    tables: RuleTables
    signals: Mapping[str, Function]
    marked_phases: Mapping[str, tuple[float, float]] = field(factory=dict)
    """Phases that a reviewer has set, which replace those of the grammar."""
    _derived: dict[Hashable, Any] = field(factory=dict, init=False)

    def derived(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something from this review once, however many signals ask for it."""
        if key not in self._derived:
            self._derived[key] = compute()
        return self._derived[key]

    @cached_property
    def mission(self) -> Mission | None:
        """The plan's mission, else the one recognised, else the only one in the grammar."""
        missions = self.tables.missions
        only = next(iter(missions)) if len(missions) == 1 else None
        return missions.get(self.scene.plan.mission or self.situation.trees[0].mission or only or "")

    def clauses(self, kind: str) -> Mapping[str, Clause]:
        return self.derived(("clauses", kind), lambda: clauses_in_force(self.tables, self.mission, kind))

    # The clock

    @cached_property
    def time(self) -> Floats:
        recording, step = self.scene.recording, self.scene.tracks.step
        first, last = round(recording.begin / step), round(recording.end / step)
        if last - first > MOST_TICKS:
            message = f"the recording spans {last - first:,} clock steps, and a debrief takes {MOST_TICKS:,} at most"
            raise InputError(message, hint="Cut it into sorties, or raise the parameter clock_step.")
        return np.arange(first, last + 1, dtype=np.float64) * step

    def ticks(self, times: Floats | float) -> Ints:
        """The columns nearest to these times."""
        steps = np.rint((times - self.time[0]) / self.scene.tracks.step)
        return np.asarray(np.clip(steps, 0, len(self.time) - 1), np.int64)

    def clock(self, seconds: float) -> str:
        """A time as a crew would say it: UTC, or the time elapsed if the recording has no date."""
        return clock(seconds, self.scene.recording.epoch, self.scene.recording.begin)

    # Who

    @cached_property
    def assets(self) -> tuple[Asset, ...]:
        """In the recording's order."""
        first_id: dict[str, str] = {}
        ids: dict[str, dict[str, None]] = defaultdict(dict)
        movers: dict[str, list[int]] = defaultdict(list)
        for index in np.argsort(self.scene.tracks.begins, kind="stable"):
            own = self.scene.tracks.movers[index].ids
            first = next((first_id[id] for id in own if id in first_id), own[0])
            first_id |= dict.fromkeys(own, first)
            ids[first] |= dict.fromkeys(own)
            movers[first].append(int(index))
        return tuple(
            Asset(tuple(ids.get(track.id, [track.id])), track, tuple(movers.get(track.id, ())))
            for track in self.scene.recording.tracks
            if track.id in movers or track.kind == "ground"
        )

    @cached_property
    def row_of(self) -> Mapping[str | None, int]:
        return {id: row for row, asset in enumerate(self.assets) for id in asset.ids}

    @cached_property
    def names(self) -> Mapping[str, str]:
        """A name for each track that tells it from the others."""
        counts = Counter(asset.track.name for asset in self.assets)
        names = {track.id: track.name or track.id for track in self.scene.recording.tracks}
        seen = Counter[str]()
        for asset in self.assets:
            name = asset.track.name or asset.track.id
            seen[name] += 1
            names |= dict.fromkeys(asset.ids, f"{name} #{seen[name]}" if counts[name] > 1 else name)
        return names

    def subjects(self, chosen: Callable[[Asset], object], name: str = "") -> Subjects:
        return Subjects(self, tuple(row for row, asset in enumerate(self.assets) if chosen(asset)), name)

    @cached_property
    def movers(self) -> Subjects:
        return self.subjects(lambda asset: asset.movers, "aircraft")

    @cached_property
    def side(self) -> str | None:
        """The side under review: the plan's, or the largest if the recording has no such side."""
        sides = Counter(asset.track.side for asset in self.movers.assets)
        if self.scene.plan.side in sides or not sides:
            return self.scene.plan.side
        return None if None in sides else sides.most_common(1)[0][0]

    @cached_property
    def own(self) -> Subjects:
        name = f"{self.side or 'friendly'} aircraft"
        return self.subjects(lambda asset: asset.movers and asset.track.side == self.side, name)

    @cached_property
    def roles(self) -> Mapping[str, Subjects]:
        """The plan's roles, and the parsed mission's for the aircraft and roles that the plan leaves out."""
        planned = {name: self._rows(ids) for name, ids in self.scene.plan.roles.items()}
        taken = set[int]().union(*planned.values())
        parsed: dict[str, set[int]] = defaultdict(set)
        for node in self.situation.root.walk():
            if node.role and node.role not in planned:
                parsed[node.role] |= self._rows(node.assets) - taken
        return {name: Subjects(self, tuple(sorted(rows)), name) for name, rows in (planned | parsed).items() if rows}

    def _rows(self, ids: Iterable[str]) -> set[int]:
        return {self.row_of[id] for id in ids if id in self.row_of}

    # Where and when

    @cached_property
    def places(self) -> Mapping[str, Point]:
        """The plan's places, and the parsed mission's for those that the plan leaves out."""
        radii = {place.name: place.radius for place in self.mission.places} if self.mission else {}
        found = {name: Point(x, y) for name, (x, y) in self.situation.trees[0].places.items()}
        points = found | dict(self.scene.plan.places)
        return {name: Point(at.x, at.y, at.radius or radii.get(name) or None) for name, at in points.items()}

    def named(self, name: Name) -> Any:
        """The value of a role, a place, a window or a tactic."""
        if name.sort == "role" and name.name in self.roles:
            return self.roles[name.name]
        if name.sort == "place" and (point := self.places.get(name.name)):
            x, y = self.scene.plane.project(np.array([point.x]), np.array([point.y]))
            return Spot(name.name, x, y, point.radius or 0.0)
        if name.sort == "window" and name.name in self.scene.plan.windows:
            return self.scene.plan.windows[name.name]
        if name.sort in ("tactic", "type"):
            return name.name
        raise UndecidableError(f"No plan gives the {name.sort} '{name.name}', and the tracks do not show it.")

    def stages(self, name: str) -> Mapping[int, list[tuple[float, float]]]:
        """When each asset is in a node of this name. Pieces that touch are joined."""
        return self._stages.get(name, {})

    @cached_property
    def _stages(self) -> Mapping[str, Mapping[int, list[tuple[float, float]]]]:
        index: dict[str, dict[int, list[tuple[float, float]]]] = defaultdict(dict)
        for node in sorted(self.situation.root.walk(), key=lambda node: node.begin):
            for row in self._rows(node.assets):
                spans = index[node.name].setdefault(row, [])
                if spans and node.begin <= spans[-1][1] + self.scene.tracks.step:
                    spans[-1] = spans[-1][0], max(spans[-1][1], node.end)
                else:
                    spans.append((node.begin, node.end))
        return dict(index)

    def events(self, *kinds: str) -> list[Event]:
        return self.derived(("events", kinds), lambda: [event for event in self.scene.events if event.kind in kinds])

    # Propositions

    @cached_property
    def evaluator(self) -> Evaluator:
        return Evaluator(self)

    @property
    def propositions(self) -> tuple[str, ...]:
        """The names of the propositions that are true or false, as opposed to roles and quantities."""
        return tuple(name for name in self.clauses("proposition") if self.evaluator.is_truth(Name("proposition", name)))

    def holds(self, proposition: str) -> Bools:
        """At each tick, whether a proposition is known to be true, of any aircraft of the side under review."""
        return (self.evaluator.truth(Name("proposition", proposition), Frame(self.own)) == TRUE).any(axis=0)

    def candidates(self) -> dict[str, list[str]]:
        """The propositions that the grammar offers to specification inference, under `never` and `eventually`."""
        marks = {name: clause.attributes.get("candidate") for name, clause in self.clauses("proposition").items()}
        return {use: [name for name in marks if marks[name] == Constant(use)] for use in ("never", "eventually")}
