"""The generator's world, as actions, triggers and position functions see it."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Mapping
from itertools import count
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from attrs import Factory, define, frozen

from skygram.engine.distributions import Distribution
from skygram.engine.flight import Trajectory
from skygram.engine.recording import Event
from skygram.engine.tables import RuleTables, Team

__all__ = ["Actor", "Cue", "Member", "Note", "Projectile", "Unit", "World"]

NoteKind: TypeAlias = Literal["phase", "activity", "objective", "contract", "remark"]


@define(eq=False)
class Member:
    """One aircraft, pedestrian or site."""

    id: str
    name: str | None
    unit: "Unit"
    stores: Counter[str]
    lost: float | None = None


@define(eq=False)
class Unit:
    """A team, as it was drawn for this run."""

    team: Team
    attributes: dict[str, Any]
    """Those of its type, and over them its own, with every distribution drawn."""
    members: list[Member] = Factory(list)
    news: list[Event] = Factory(list)
    """What it has learnt and not yet acted on. A trigger takes out the item that it answers."""

    def number(self, name: str, default: float = 0.0) -> float:
        value = self.attributes.get(name)
        return float(value) if isinstance(value, int | float) else default


class Actor:
    """Members that are in one place and act as one: a formation, a member flying apart, or a site."""

    def __init__(self, unit: Unit, members: list[Member]) -> None:
        self.unit, self.members = unit, members
        self.trajectory = Trajectory()
        """Its past, and the rest of the segment that it is flying."""

    def position(self, time: float) -> complex:
        return self.trajectory.ground.at(time)[0]

    def stir(self) -> None:
        """Its unit has learnt something."""

    def remove(self, member: Member) -> None:
        self.members.remove(member)


@frozen
class Projectile:
    """A store in flight. Its track is drawn afterwards, from where its source truly was to where its aim truly was."""

    id: str
    type: str
    source: Member
    aim: Member | complex
    begin: float
    end: float
    miss: float = 0.0
    """How far short of its aim it ends."""

    def event(self, time: float, kind: str) -> Event:
        return Event(time, kind, self.source.id, self.aim.id if isinstance(self.aim, Member) else None, self.id)


@frozen
class Note:
    """An entry in the generator's log. An activity with no `end` lasts until its member's next such note."""

    time: float
    kind: NoteKind
    name: str
    member: Member | None = None
    value: str | None = None
    end: float | None = None

    @property
    def source(self) -> str | None:
        return self.member.id if self.member else None


class World:
    """A clock with its agenda, and all that has happened so far."""

    def __init__(self, tables: RuleTables, rng: np.random.Generator) -> None:
        self.tables, self.rng = tables, rng
        self.now = 0.0
        self.wind = 0j
        self.origin = tables.parameters.get("origin")
        """The longitude and latitude of the first place, in radians. An action may move it."""
        self.places: dict[str, complex] = {}
        self.windows: dict[str, tuple[float, float]] = {}
        self.units: list[Unit] = []
        self.actors: list[Actor] = []
        """Those that are present now."""
        self.events: list[Event] = []
        self.projectiles: list[Projectile] = []
        self.notes: list[Note] = []
        self._agenda: list[tuple[float, int, Callable[[], object]]] = []
        self._order = count()
        self._ids: set[str] = set()

    def at(self, time: float, act: Callable[[], object]) -> None:
        """Call `act` at this time. Things due at one instant happen in the order asked."""
        if time < math.inf:
            heapq.heappush(self._agenda, (max(time, self.now), next(self._order), act))

    def run(self, until: Callable[[], float]) -> None:
        """Work through the agenda up to a time that may change as things happen."""
        while self._agenda and self._agenda[0][0] <= until():
            self.now, _, act = heapq.heappop(self._agenda)
            act()

    def new_id(self) -> str:
        """An id that says nothing of teams or of order."""
        while (id := f"{self.rng.integers(0x1000, 0x100000):x}") in self._ids:
            pass
        self._ids.add(id)
        return id

    def draw(self, value: Any) -> Any:
        """The value itself, or a draw if it is a distribution."""
        return value.draw(self.rng) if isinstance(value, Distribution) else value

    def draw_type(self, name: str) -> Mapping[str, Any]:
        return {key: self.draw(value) for key, value in self.tables.types[name].items()}

    def actor_of(self, member: Member) -> Actor | None:
        return next((actor for actor in self.actors if actor.unit is member.unit and member in actor.members), None)

    def tell(self, unit: Unit, event: Event) -> None:
        """Let a unit know of an event, and ask its triggers again."""
        unit.news.append(event)
        for actor in self.actors:
            if actor.unit is unit:
                actor.stir()

    def lose(self, member: Member) -> None:
        """End a member's existence now."""
        if actor := self.actor_of(member):
            member.lost = self.now
            actor.remove(member)
            if not actor.members and actor in self.actors:
                self.actors.remove(actor)


class Cue(NamedTuple):
    """The first argument of an action, a trigger or a position function.

    A trigger returns 0 to fire now. Otherwise it returns the seconds before which it cannot fire unless its unit is
    told something, and may return infinity.
    """

    world: World
    actor: Actor | None = None
    """Who flies the stage. None in a mission's own clauses."""
    since: float = 0.0
    """When the stage began."""
