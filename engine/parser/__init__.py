"""Situation extraction (§8): from a scene to a portfolio of accounts."""

import math
from collections.abc import Sequence

from attrs import evolve, frozen

from skygram.engine.account import Account, company_of
from skygram.engine.model import Model
from skygram.engine.parser.activities import Activities, parse_activities
from skygram.engine.parser.flights import find_flights, propose_cuts
from skygram.engine.parser.groups import Group, parse_groups
from skygram.engine.parser.missions import Casting, MissionParser
from skygram.engine.parser.portfolio import Reading, chances_of, readings
from skygram.engine.parser.settings import check_settings

__all__ = ["Extraction", "extract"]


@frozen(eq=False)
class Extraction:
    """All that the parser found."""

    model: Model
    """With the formations and the activities known."""
    activities: Activities
    castings: Sequence[tuple[Casting | None, float]]
    """The rival missions and their probabilities, best first. None stands for no mission."""
    readings: Sequence[Reading]


def extract(model: Model, *, most: int = 3, beam: float | None = None) -> Extraction:
    """Parse the layers from the bottom up, and keep at most `most` readings, best first.

    A smaller `beam` is faster and may miss the best parse. An infinite one is exact over the proposed cuts.
    """
    check_settings(model.tables)
    if not model.scene.tracks.movers:
        return Extraction(model, Activities((), ()), [(None, 1.0)], [Reading(Account((), ()), 1.0, 0.0)])
    beam = model.scene.parameters["beam"] if beam is None else beam
    formations = parse_groups(model, model.tables.groups[0]) if model.tables.groups else []
    model = evolve(model, company=company_of(model.scene.tracks, (group.phrase for group in formations)))
    larger = [group for symbol in model.tables.groups[1:] for group in parse_groups(model, symbol)]
    activities = parse_activities(model, beam)
    model = evolve(model, activities=[[activity.phrase for activity in found] for found in activities.found])
    castings = _missions(model, formations, beam)
    found = readings(model, activities, formations + larger, castings, most)
    return Extraction(model, activities, list(zip(castings, chances_of(castings), strict=True)), found)


def _missions(model: Model, formations: list[Group], beam: float) -> list[Casting | None]:
    """The rival missions, best first. Having none competes too, unless the plan names one."""
    tables, planned = model.tables, model.scene.plan.mission
    missions = [tables.missions[planned]] if planned else list(tables.missions.values())
    if not missions:
        return [None]
    phrases = [group.phrase for group in formations]
    flights = find_flights(model, phrases)
    parser = MissionParser(model, flights, [propose_cuts(model, flight, phrases) for flight in flights], beam)
    castings: list[Casting | None] = [
        evolve(casting, cost=casting.cost + model.scene.parameters["mission_cost"] - math.log(mission.weight))
        for mission in missions
        for casting in parser.castings(mission)
    ]
    if not (planned and castings):
        castings.append(None)
    return sorted(castings, key=lambda casting: casting.cost if casting else 0.0)
