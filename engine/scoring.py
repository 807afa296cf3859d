"""A debrief, and how a scoring plugin adds to it. Times are the recording's seconds, and assets are track ids."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from attrs import field, fields, frozen

if TYPE_CHECKING:
    from skygram.engine.review import Review

__all__ = [
    "Element",
    "Findings",
    "Flight",
    "FocalPoint",
    "Judgement",
    "Loss",
    "Moment",
    "Period",
    "Scorer",
    "Shot",
    "Table",
    "Verdict",
]

Verdict: TypeAlias = Literal["achieved", "failed", "kept", "broken", "not_called", "unknown"]


@frozen
class Period:
    """A phase of the mission (Level III), or an activity of one aircraft (Level II)."""

    name: str
    begin: float
    end: float
    title: str | None = None


@frozen
class Moment:
    """One piece of evidence: when, who, a sentence for a pilot, and the clause that it bears on."""

    time: float
    assets: tuple[str, ...]
    text: str
    clause: str = ""


@frozen
class Judgement:
    """The verdict on an objective, a tactical objective or a contract."""

    verdict: Verdict
    title: str
    evidence: tuple[Moment, ...] = ()
    reason: str | None = None
    """Why the verdict is `unknown`."""
    element: str | None = None
    phase: str | None = None
    """The role and the phase to which a tactical objective belongs."""


@frozen
class Shot:
    time: float
    shooter: str | None
    target: str | None
    weapon: str | None
    """The weapon's model."""
    range: float | None
    """From shooter to target at launch, in metres."""
    result: Literal["kill", "hit", "miss", "unknown"]
    end: float | None = None
    id: str | None = None
    """The weapon's own track."""


@frozen
class Loss:
    time: float
    asset: str
    side: str | None
    kind: str
    """`aircraft` or `ground`."""
    killer: str | None = None
    weapon: str | None = None


@frozen
class Flight:
    """Aircraft that belong together for the whole sortie, the lead first."""

    name: str
    assets: tuple[str, ...]
    side: str | None = None
    role: str | None = None


@frozen
class FocalPoint:
    """A moment worth discussing. The greater its weight, the sooner."""

    time: float
    assets: tuple[str, ...]
    title: str
    text: str
    weight: float = 1.0
    about: tuple[str, ...] = ()
    """The names of the clauses that raised it."""


@frozen
class Element:
    """One role's view of the mission, for its own debrief. With no roles, each side is an element."""

    name: str
    assets: tuple[str, ...]
    flights: tuple[str, ...]
    tactical_objectives: tuple[str, ...]
    focal_points: tuple[FocalPoint, ...]
    shots: int
    kills: int
    losses: int


@frozen
class Table:
    """Anything else that a plugin has to report. The scorecard and the page show it as it stands."""

    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[str | float | None, ...], ...]


@frozen
class Findings:
    """What one scorer found, or all of them together."""

    phases: tuple[Period, ...] = ()
    activities: Mapping[str, tuple[Period, ...]] = field(factory=dict)
    objectives: Mapping[str, Judgement] = field(factory=dict)
    tactical_objectives: Mapping[str, Judgement] = field(factory=dict)
    contracts: Mapping[str, Judgement] = field(factory=dict)
    shots: tuple[Shot, ...] = ()
    losses: tuple[Loss, ...] = ()
    flights: tuple[Flight, ...] = ()
    focal_points: tuple[FocalPoint, ...] = ()
    tables: Mapping[str, Table] = field(factory=dict)


@frozen
class Scorer:
    """Adds to every debrief. One that has nothing to say of a mission returns empty findings."""

    name: str
    score: "Callable[[Review], Findings]"


def pooled(parts: Iterable[Findings]) -> dict[str, Any]:
    """The fields of several findings, joined."""
    pool: dict[str, Any] = {attribute.name: getattr(Findings(), attribute.name) for attribute in fields(Findings)}
    for part in parts:
        for name, held in pool.items():
            more = getattr(part, name)
            pool[name] = {**held, **more} if isinstance(held, Mapping) else (*held, *more)
    return pool
