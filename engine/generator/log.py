"""The generator's own account of a run, from what it did and never from the tracks."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from attrs import asdict, frozen

from skygram.engine.recording import Event
from skygram.engine.world import Member, Note


class Period(NamedTuple):
    name: str
    begin: float
    end: float


@frozen
class Log:
    end: float
    events: tuple[Event, ...]
    remarks: tuple[tuple[float, str, str | None], ...]
    """The time, the text and the member of each `note` in the grammar."""
    phases: tuple[Period, ...]
    activities: Mapping[str, tuple[Period, ...]]
    objectives: Mapping[str, str]
    contracts: Mapping[str, str]
    candidates: int
    """How many candidates importance sampling weighed, over all nodes."""
    effective_sample_size: float
    """How many candidates of equal weight those were worth."""

    @property
    def verdicts(self) -> Mapping[str, str]:
        return {**self.objectives, **self.contracts}

    def to_json(self) -> dict[str, Any]:
        return {
            "end": self.end,
            "phases": {phase.name: round(phase.begin, 1) for phase in self.phases},
            "objectives": dict(self.objectives),
            "contracts": dict(self.contracts),
            "activities": {id: list(map(_period, periods)) for id, periods in self.activities.items()},
            "events": [asdict(event, filter=_is_given) for event in self.events],
            "remarks": [{"time": round(time, 1), "text": text, "asset": id} for time, text, id in self.remarks],
            "candidates": self.candidates,
            "effective_sample_size": round(self.effective_sample_size, 1),
        }


def _is_given(_: object, value: object) -> bool:
    return value is not None and value is not False


def _period(period: Period) -> dict[str, Any]:
    return {"name": period.name, "begin": round(period.begin, 1), "end": round(period.end, 1)}


def phases_of(notes: Iterable[Note], end: float) -> tuple[Period, ...]:
    """Each phase runs from its first note until the next phase's."""
    begins: dict[str, float] = {}
    for note in sorted((note for note in notes if note.kind == "phase"), key=lambda note: note.time):
        begins.setdefault(note.name, note.time)
    spans = pairwise([*begins.values(), end])
    return tuple(
        Period(name, begin, until) for name, (begin, until) in zip(begins, spans, strict=True) if until > begin
    )


def activities_of(
    member: Member, notes: Sequence[Note], begin: float, end: float, ranks: Sequence[str]
) -> tuple[Period, ...]:
    """What a member was doing. Where notes overlap, the name that comes first in `ranks` wins."""
    own = [note for note in notes if note.member is member and note.kind == "activity"]
    lasting = sorted((note for note in own if note.end is None), key=lambda note: note.time)
    ends = [*(note.time for note in lasting[1:]), end][: len(lasting)]
    claims = [Period(note.name, note.time, until) for note, until in zip(lasting, ends, strict=True)]
    claims += [Period(note.name, note.time, note.end) for note in own if note.end is not None]
    claims.sort(key=lambda claim: ranks.index(claim.name) if claim.name in ranks else len(ranks))
    periods: list[Period] = []
    for first, last in pairwise(sorted({min(max(time, begin), end) for claim in claims for time in claim[1:]})):
        name = next((claim.name for claim in claims if claim.begin <= first < claim.end), None)
        if periods and periods[-1].name == name and periods[-1].end == first:
            periods[-1] = periods[-1]._replace(end=last)
        elif name:
            periods.append(Period(name, first, last))
    return tuple(periods)
