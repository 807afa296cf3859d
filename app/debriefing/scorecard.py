"""A debrief as a page of plain text."""

import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from skygram.engine.scoring import Flight, Judgement, Period, Shot
from skygram.engine.units import UNITS
from skygram.wording import printable

if TYPE_CHECKING:
    from skygram.debriefing.result import Debrief

WIDTH = 118
MOST_ROWS = 24
BRIEF = 20.0
"""An activity shorter than this many seconds is left out of a flight's story."""

Row = Sequence[str]


def scorecard(debrief: "Debrief") -> str:
    sections: dict[str, list[Row]] = {
        "Phases": [(debrief.clock(phase.begin), phase.title or phase.name) for phase in debrief.phases],
        "Objectives": list(_verdicts(debrief, debrief.objectives)),
        "Contracts": list(_verdicts(debrief, debrief.contracts)),
        "Elements": list(_elements(debrief)),
    }
    if not debrief.objectives:
        sections["Flights"] = [_flight(debrief, flight) for flight in debrief.flights]
        sections["Shots"] = [_shot(debrief, shot) for shot in debrief.shots]
        sections["Losses"] = list(_losses(debrief))
    for table in debrief.tables.values():
        sections[table.title] = [table.columns, *([_cell(value) for value in row] for row in table.rows)]
    sections["Focal points"] = [
        (f"{rank}.", debrief.clock(point.time), f"{point.title}. {point.text}")
        for rank, point in enumerate(debrief.focal_points, 1)
    ]
    blocks = ["\n".join([heading, *_aligned(rows)]) for heading, rows in sections.items() if rows]
    if debrief.mission is None and not debrief.objectives:
        blocks.append(
            "There are no objectives, since no mission is named. A plan's `mission`, or --grammar, names one."
        )
    return "\n\n".join([_heading(debrief), *blocks])


def _heading(debrief: "Debrief") -> str:
    time = debrief.review.time
    sides = Counter(asset.track.side for asset in debrief.review.movers.assets)
    forces = ", ".join(f"{count} {side}" if side else str(count) for side, count in sides.most_common()) or "no"
    return printable(f"{debrief.title}: {debrief.clock(time[0])} to {debrief.clock(time[-1])}, {forces} aircraft")


def _verdicts(debrief: "Debrief", judgements: Mapping[str, Judgement]) -> Iterator[Row]:
    for name, judgement in judgements.items():
        lapsed = judgement.verdict in ("failed", "broken")
        told = " ".join(f"{debrief.clock(moment.time)} {moment.text}" for moment in judgement.evidence[:3])
        verdict = judgement.verdict.replace("_", " ")
        yield name, verdict.upper() if lapsed else verdict, told if lapsed else judgement.reason or judgement.title


def _elements(debrief: "Debrief") -> Iterator[Row]:
    for element in debrief.elements if debrief.shots or debrief.roles else ():
        tally = f"shots {element.shots}, kills {element.kills}, losses {element.losses}."
        judged = [debrief.tactical_objectives[name] for name in element.tactical_objectives]
        if known := [judgement for judgement in judged if judgement.verdict != "unknown"]:
            failed = [judgement.title for judgement in known if judgement.verdict == "failed"]
            tally += f" Tactical objectives: {len(known) - len(failed)} of {len(known)}."
            tally += f" Not done: {'; '.join(failed)}." if failed else ""
        yield element.name, tally


def _flight(debrief: "Debrief", flight: Flight) -> Row:
    """The story is that of the member that flew longest."""
    assets = {debrief.review.assets[debrief.review.row_of[id]]: None for id in flight.assets}
    models = Counter(asset.track.properties.get("Name", "aircraft") for asset in assets)
    stories = [debrief.activities.get(id, ()) for id in flight.assets]
    periods = max(stories, key=lambda story: sum(each.end - each.begin for each in story if each.name != "shot_down"))
    steps = [f"{debrief.clock(period.begin)} {period.name.replace('_', ' ')}" for period in _gist(periods)]
    kinds = ", ".join(f"{count} {model}" for model, count in models.items())
    return flight.name, f"{flight.side or ''} {kinds}".strip(), ", ".join(steps)


def _gist(periods: Sequence[Period]) -> list[Period]:
    kept: list[Period] = []
    for period in periods:
        if period.end - period.begin >= BRIEF and not (kept and kept[-1].name == period.name):
            kept.append(period)
    return kept


def _shot(debrief: "Debrief", shot: Shot) -> Row:
    shooter, target = (debrief.names.get(id or "", "unknown") for id in (shot.shooter, shot.target))
    reach = "" if shot.range is None else f"{shot.range / UNITS['nm'][0]:.1f} nm"
    return (
        debrief.clock(shot.time),
        shooter,
        shot.weapon or "",
        f"at {target}" if shot.target else "",
        reach,
        shot.result,
    )


def _losses(debrief: "Debrief") -> Iterator[Row]:
    for loss in debrief.losses:
        cause = f"to {debrief.names.get(loss.killer, loss.killer)}" if loss.killer else "cause unseen"
        yield debrief.clock(loss.time), debrief.names[loss.asset], loss.side or "", cause, loss.weapon or ""


def _cell(value: str | float | None) -> str:
    return "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)


def _aligned(rows: list[Row]) -> Iterator[str]:
    """Columns, of which the last wraps."""
    shown = [[printable(cell) for cell in row] for row in rows[:MOST_ROWS]]
    widths = [max(map(len, column)) for column in zip(*shown, strict=False)]
    for row in shown:
        lead = "  " + "".join(cell.ljust(width + 2) for cell, width in zip(row[:-1], widths, strict=False))
        room = max(WIDTH, len(lead) + 40)
        yield textwrap.fill(row[-1], room, initial_indent=lead, subsequent_indent=" " * len(lead)) or lead.rstrip()
    if len(rows) > MOST_ROWS:
        yield f"  and {len(rows) - MOST_ROWS} more, which the page and the JSON list"
