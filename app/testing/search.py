"""Telling a search error, where the parser misses a cheaper tree, from a model that prefers the wrong one."""

import math

import numpy as np
from attrs import evolve

from skygram.engine.account import Phrase, company_of
from skygram.engine.arrays import Ints
from skygram.engine.model import Model
from skygram.engine.parser.activities import parse_activities
from skygram.engine.parser.flights import Flight
from skygram.engine.parser.missions import MissionParser
from skygram.engine.plan import Plan, Point
from skygram.engine.probability import down_to_tokens, score
from skygram.simulation import Simulation


def mission_costs(run: Simulation, mission: str) -> tuple[float, float]:
    """The cost of the parser's best tree, and of the one that was flown.

    The parser is given the true samples, layers, places, flights and cuts, so that the flown tree is among those that
    it chooses from.
    """
    model, flown = true_model(run), run.account.mission
    assert flown is not None
    teams = [phrase for phrase in flown.walk() if model.tables.symbols[phrase.symbol].team]
    teams = [_completed(model, _on_samples(model, team, _by_seniority(model, team.movers))) for team in teams]
    flights = [Flight(team.movers, None, None) for team in teams]
    parser = MissionParser(model, flights, [_cuts(model, team) for team in teams], model.scene.parameters["beam"])
    castings = parser.castings(model.tables.missions[mission])
    return min((casting.cost for casting in castings), default=math.inf), score(model, _with_teams(model, flown, teams))


def activity_costs(run: Simulation) -> tuple[float, float]:
    """The cost of the activities that the grammar's beam finds, and of those that an exact search does."""
    model = evolve(true_model(run), activities=None)

    def cost(beam: float) -> float:
        return sum(activity.cost for found in parse_activities(model, beam).found for activity in found)

    return cost(model.scene.parameters["beam"]), cost(math.inf)


def true_model(run: Simulation) -> Model:
    scene, account, grammar = run.scene, run.account, run.grammar
    places = {}
    for name, (x, y) in account.places.items():
        first, second = scene.plane.unproject(np.array([x]), np.array([y]))
        places[name] = Point(float(first[0]), float(second[0]))
    company = company_of(scene.tracks, account.groups)
    scene = evolve(scene, plan=Plan(places=places))
    return Model(scene, grammar.tables, grammar.registry, company, account.activities, account.places)


def _by_seniority(model: Model, movers: tuple[int, ...]) -> tuple[int, ...]:
    """The parser measures a whole team on its longest-lived member."""
    tracks = model.scene.tracks
    return tuple(sorted(movers, key=lambda mover: tracks.begins[mover] - tracks.ends[mover]))


def _on_samples(model: Model, phrase: Phrase, movers: tuple[int, ...]) -> Phrase:
    """The phrase as the parser would write it: of the whole team, and from one of the lead's samples to another."""
    tracks = model.scene.tracks
    begin, end = tracks.time[tracks.sample_at(movers[0], np.array([phrase.begin, phrase.end]))].tolist()
    children = tuple(_on_samples(model, child, movers) for child in phrase.children)
    return evolve(phrase, movers=movers, begin=begin, end=end, children=children)


def _completed(model: Model, phrase: Phrase) -> Phrase:
    """Where a track ends in mid-script, the generator just stops. The parser must account for the rest as unseen."""
    if model.is_token(phrase.symbol) or phrase.rule is None:
        return phrase
    rest = phrase.rule.children[len(phrase.children) :]
    unseen = (Phrase(symbol, phrase.movers, phrase.end, phrase.end, departure="unseen") for symbol in rest)
    return evolve(phrase, children=(*(_completed(model, child) for child in phrase.children), *unseen), departure=None)


def _cuts(model: Model, team: Phrase) -> Ints:
    times = [time for phrase in down_to_tokens(model, team) for time in (phrase.begin, phrase.end)]
    tracks, lead = model.scene.tracks, team.movers[0]
    return np.unique(tracks.sample_at(lead, np.array([tracks.begins[lead], *times, tracks.ends[lead]])))


def _with_teams(model: Model, phrase: Phrase, teams: list[Phrase]) -> Phrase:
    if model.tables.symbols[phrase.symbol].team:
        return next(team for team in teams if team.symbol == phrase.symbol)
    return evolve(phrase, children=tuple(_with_teams(model, child, teams) for child in phrase.children))
