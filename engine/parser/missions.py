"""The mission layer (§8.3): each flight is parsed as each team's sequence, then the teams are parsed as a set."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

import numpy as np
from attrs import evolve, frozen

from skygram.engine.account import Phrase
from skygram.engine.arrays import Ints
from skygram.engine.expressions import evaluate
from skygram.engine.model import Model
from skygram.engine.parser.automaton import Automaton
from skygram.engine.parser.cover import Cover, Coverer
from skygram.engine.parser.flights import Flight
from skygram.engine.parser.forest import Forest, Trees
from skygram.engine.parser.lattice import Lattice
from skygram.engine.parser.pivot_table import MOST_MEMBERS
from skygram.engine.parser.spaces import Sets
from skygram.engine.tables import Mission, Rule, Team

Places = Mapping[str, tuple[float, float]]

_BINDINGS = 6
"""The most ways of placing the places that are tried."""
_RIVALS = 4
"""With a finite beam, each team tries this many flights, and up to twice as many. So many castings are kept."""
_NAMED = 25.0
"""What is taken off a flight's cost as the team that the plan names it for, so that it is never left out."""


@frozen(eq=False)
class Casting:
    """One way in which the flights are a mission."""

    mission: Mission
    phrase: Phrase
    places: Places
    cost: float


@frozen(eq=False)
class _Audition:
    """A flight's best parse as one team."""

    rule: Rule
    flight: int
    cover: Cover
    cost: float

    def phrase(self) -> Phrase:
        (script,) = self.cover.phrases
        return Phrase(self.rule.parent, script.movers, script.begin, script.end, self.rule, (script,))


class MissionParser:
    def __init__(self, model: Model, flights: Sequence[Flight], cuts: Sequence[Ints], beam: float) -> None:
        self.model, self.flights, self.beam = model, flights, beam
        self.lattice = Lattice.of_teams(model.scene, [flight.movers for flight in flights], cuts)
        self._automata: dict[int, Automaton] = {}

    def castings(self, mission: Mission) -> list[Casting]:
        """The mission's best casting for each set of flights, best first."""
        best: dict[frozenset[int], Casting] = {}
        for places in islice(bindings(self.model, mission), _BINDINGS):
            model = evolve(self.model, places=places)
            auditions = list(self._auditions(model, mission))
            for side in self._sides():
                fitting = [a for a in auditions if self._may_side(mission, self._team(a.rule), a.flight, side)]
                for casting in self._cast(model, mission, fitting):
                    key = frozenset(casting.phrase.movers)
                    if key not in best or casting.cost < best[key].cost:
                        best[key] = casting
        return sorted(best.values(), key=lambda casting: casting.cost)

    def _team(self, rule: Rule) -> Team:
        team = self.model.tables.symbols[rule.parent].team
        assert team is not None
        return team

    def _auditions(self, model: Model, mission: Mission) -> Iterator[_Audition]:
        tables, coverer = model.tables, Coverer(model, self.lattice, self.beam)
        for symbol in tables.below(mission.symbol):
            for rule in tables.rules_of[symbol] if tables.symbols[symbol].kind == "team" else ():
                team, (script,) = self._team(rule), rule.children
                if script not in self._automata:
                    self._automata[script] = Automaton(self.model, script, run=False)
                lanes = [lane for lane in range(len(self.flights)) if self._may_play(mission, team, lane)]
                for cover in coverer.cover(self._automata[script], lanes):
                    cost = cover.cost + rule.cost + model.team_cost(team, self.flights[cover.lane].movers)
                    if math.isfinite(cost):
                        yield _Audition(rule, cover.lane, cover, cost)

    def _may_play(self, mission: Mission, team: Team, lane: int) -> bool:
        flight = self.flights[lane]
        if flight.role or team.role in self.model.scene.plan.roles:
            return flight.role == team.role
        return any(self._may_side(mission, team, lane, side) for side in self._sides())

    def _sides(self) -> list[str]:
        """Who may be flying the mission."""
        plan = self.model.scene.plan
        sides = {flight.side for flight in self.flights if flight.side and flight.side != "neutral"}
        return [plan.side] if plan.mission or not sides else sorted(sides)

    def _may_side(self, mission: Mission, team: Team, lane: int, flying: str) -> bool:
        """The side of a mission's first team stands for whichever side flies it."""
        flight = self.flights[lane]
        if flight.side is None or flight.role:
            return True
        if "neutral" in (team.side, flight.side):
            return team.side == flight.side
        return (team.side == mission.teams[0].side) == (flight.side == flying)

    def _cast(self, model: Model, mission: Mission, auditions: Sequence[_Audition]) -> Iterator[Casting]:
        by_team = _shortlists(auditions, exact=math.isinf(self.beam))
        lanes = list(dict.fromkeys(a.flight for rivals in by_team.values() for a in rivals))[:MOST_MEMBERS]
        named = sum(1 << bit for bit, lane in enumerate(lanes) if self.flights[lane].role)
        tracks = model.scene.tracks
        wholes = [self.flights[lane].movers for lane in lanes]
        elements = [Phrase(-1, team, tracks.begins[team[0]], tracks.ends[team[0]]) for team in wholes]
        leaves = {
            symbol: _tokens([a for a in rivals if a.flight in lanes], lanes) for symbol, rivals in by_team.items()
        }
        trees = Forest(model, Sets(model, elements, leaves), math.inf).trees(mission.symbol)
        costs = trees.cost + _NAMED * np.bitwise_count(named & ~trees.first)
        for row in np.argsort(costs, kind="stable")[:_RIVALS].tolist():
            if math.isfinite(costs[row]):
                yield Casting(mission, trees.phrase(row), model.places, float(costs[row]))


def _shortlists(auditions: Sequence[_Audition], exact: bool) -> dict[int, list[_Audition]]:
    """Each team's best few flights. Teams with like scripts want the same ones, so each adds a place to the lists."""
    by_team: dict[int, list[_Audition]] = defaultdict(list)
    for audition in sorted(auditions, key=lambda audition: audition.cost):
        by_team[audition.rule.parent].append(audition)
    if exact:
        return by_team
    wanted = Counter(audition.flight for ranked in by_team.values() for audition in ranked[:2])
    room = {team: _RIVALS + min(wanted[ranked[0].flight], _RIVALS) for team, ranked in by_team.items()}
    return {team: ranked[: room[team]] for team, ranked in by_team.items()}


def _tokens(auditions: Sequence[_Audition], lanes: Sequence[int]) -> Trees:
    bits = np.array([1 << lanes.index(audition.flight) for audition in auditions], np.int64)
    costs, rows = np.array([audition.cost for audition in auditions]), np.arange(len(auditions))
    return Trees(bits, np.full(len(bits), (1 << len(lanes)) - 1), costs, rows, lambda row: auditions[row].phrase())


def bindings(model: Model, mission: Mission) -> Iterator[Places]:
    """Ways to place the mission's places, likeliest first: as the plan says, or where their finders suggest."""
    scene = model.scene
    options: dict[str, list[tuple[float, float]]] = {}
    for place in mission.places:
        if point := scene.plan.places.get(place.name):
            x, y = scene.plane.project(np.array([point.x]), np.array([point.y]))
            options[place.name] = [(float(x[0]), float(y[0]))]
        elif place.finder:
            arguments = [
                evaluate(argument, lambda name: getattr(name, "name", None)) for argument in place.finder.arguments
            ]
            found = model.registry.functions["finder"][place.finder.function].call(scene, *arguments)
            if len(found):
                options[place.name] = [(float(x), float(y)) for x, y in found[:_BINDINGS]]
    for ranks in sorted(product(*(range(len(points)) for points in options.values())), key=sum):
        yield {name: points[rank] for (name, points), rank in zip(options.items(), ranks, strict=True)}
