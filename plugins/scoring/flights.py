"""Flights: who belongs with whom for the whole sortie. Labels say so where they can, and formations elsewhere."""

import re
from collections import defaultdict
from itertools import combinations

from skygram.engine.api import Asset, Findings, Flight, Review, Subjects

TOGETHER = 0.5
"""Unlabelled aircraft are one flight if they keep formation for this share of the shorter sortie."""


def list_flights(review: Review) -> Findings:
    flights = []
    for flight in flights_of(review):
        ids = tuple(id for asset in flight.assets for id in asset.ids)
        flights.append(Flight(flight.name, ids, flight.assets[0].track.side, _role(review, flight.rows[0])))
    return Findings(flights=tuple(flights))


def flights_of(review: Review) -> list[Subjects]:
    """Every aircraft is in one flight, whose members stand in order of seniority."""
    return review.derived("flights", lambda: _find(review))


def _find(review: Review) -> list[Subjects]:
    labelled = defaultdict(list)
    for row, asset in zip(review.movers.rows, review.movers.assets, strict=True):
        labelled[_label(asset) or row, asset.track.side, _role(review, row)].append(row)
    flights = [
        Subjects(review, tuple(sorted(rows, key=lambda row: _number(review.assets[row]))), str(label))
        for (label, _, _), rows in labelled.items()
        if len(rows) > 1
    ]
    singles = [rows[0] for rows in labelled.values() if len(rows) == 1]
    flights += [Subjects(review, tuple(rows), _name(review, rows)) for rows in _by_formation(review, singles)]
    return sorted(flights, key=lambda flight: min(flight.rows))


def _name(review: Review, rows: list[int]) -> str:
    lead = review.names[review.assets[rows[0]].track.id]
    if len(rows) == 1:
        group = review.assets[rows[0]].track.properties.get("Group")
        return f"{lead} ({group})" if group else lead
    labels = [label for row in rows if (label := _label(review.assets[row]))]
    return "/".join(labels) if len(labels) == len(rows) else f"{lead} flight"


def _label(asset: Asset) -> str | None:
    """`VIPER 1` and `Colt 2-1` lose their last digit. An airliner's number means nothing, and it has no side."""
    properties = asset.track.properties
    callsign = properties.get("CallSign") or ("" if properties.keys() & {"Pilot", "Name"} else asset.track.name or "")
    numbered = re.fullmatch(r"(.*[^\W\d].*?)[\s_-]*\d", callsign.strip()) if asset.track.side else None
    return numbered[1] if numbered else properties.get("Group")


def _number(asset: Asset) -> str:
    return asset.track.properties.get("CallSign", "").strip()[-1:]


def _role(review: Review, row: int) -> str | None:
    return next((name for name, role in review.roles.items() if row in role.rows), None)


def _by_formation(review: Review, singles: list[int]) -> list[list[int]]:
    flight_of = {row: [row] for row in singles}
    together: dict[tuple[int, int], float] = defaultdict(float)
    for node in review.situation.root.find("formation"):
        members = sorted({review.row_of[id] for id in node.assets} & flight_of.keys())
        for pair in combinations(members, 2):
            together[pair] += node.end - node.begin
    for (one, other), seconds in together.items():
        alike = len({(review.assets[row].track.side, _role(review, row)) for row in (one, other)}) == 1
        if alike and seconds >= TOGETHER * min(_duration(review, one), _duration(review, other)):
            merged = sorted({*flight_of[one], *flight_of[other]})
            flight_of |= dict.fromkeys(merged, merged)
    return [flight for row, flight in flight_of.items() if flight[0] == row]


def _duration(review: Review, row: int) -> float:
    tracks, movers = review.scene.tracks, list(review.assets[row].movers)
    return float((tracks.ends[movers] - tracks.begins[movers]).sum())
