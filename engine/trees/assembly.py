"""Building the situation tree of an account, with stages and objects in alternate layers (§4)."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import partial
from itertools import chain

import numpy as np

from skygram.engine.account import Account, Phrase, company_of
from skygram.engine.model import Model
from skygram.engine.partitions import components
from skygram.engine.registry import Registry
from skygram.engine.scene import Scene
from skygram.engine.situation import Node, Situation, TrackSummary, Tree
from skygram.engine.tables import RuleTables
from skygram.engine.trees.nodes import NodeMaker
from skygram.engine.trees.objects import Objects
from skygram.engine.trees.pieces import Layers, Piece
from skygram.engine.trees.stages import Stages
from skygram.engine.trees.summaries import Summaries

Unit = tuple[int, ...]
"""Movers that are in no mission, connected by their formations."""


def assemble(
    scene: Scene,
    tables: RuleTables,
    registry: Registry,
    account: Account,
    probability: float = 1.0,
    cost: float = 0.0,
    blur: float = 0.0,
) -> Tree:
    """The tree of an account, whether the parser found it or the generator flew it.

    `blur` is how many reports a boundary may be out by. It is 0 for the truth.
    """
    root = _Forces(scene, tables, registry, account, blur).root()
    mission = tables.symbols[account.mission.symbol].name if account.mission else None
    places = {}
    for name, (x, y) in account.places.items():
        first, second = scene.plane.unproject(np.array([x]), np.array([y]))
        places[name] = float(first[0]), float(second[0])
    return Tree(root, probability, cost, mission, places)


def situation_of(scene: Scene, tables: RuleTables, trees: Iterable[Tree]) -> Situation:
    recording = scene.recording
    tracks = [TrackSummary(t.id, t.kind, t.name, t.side, float(t.time[0]), float(t.time[-1])) for t in recording.tracks]
    return Situation(recording.epoch, tuple(tracks), scene.events, tuple(trees), tables.digest)


class _Forces:
    """The top of a tree: a force for each side, with its part in the mission and its other operations."""

    def __init__(self, scene: Scene, tables: RuleTables, registry: Registry, account: Account, blur: float) -> None:
        self.tables, self.layers = tables, Layers(scene.tracks, tables, account)
        self.nodes = NodeMaker(Summaries(scene, tables, account), blur)
        company = company_of(scene.tracks, self.layers.formations)
        self.objects = Objects(Model(scene, tables, registry, company, places=account.places), self.layers, self.nodes)
        self.stages = Stages(self.objects, account.mission) if account.mission else None
        self.everyone = range(len(scene.tracks.movers))

    def root(self) -> Node:
        recording = self.objects.model.scene.recording
        whole = self.layers.whole(self.everyone) if self.everyone else Piece((), recording.begin, recording.end)
        return self.nodes.make("stage", "situation", whole, self._forces)

    def _forces(self) -> Iterator[Node]:
        side_of = self.nodes.summaries.side
        teams: dict[str | None, list[Phrase]] = defaultdict(list)
        units: dict[str | None, list[Unit]] = defaultdict(list)
        free = set(self.everyone)
        for team in self.stages.teams if self.stages else ():
            teams[side_of(team.movers)].append(team)
            free -= set(team.movers)
        for unit in components(_ties(self.layers.formations, free), free):
            units[side_of(unit)].append(unit)
        for side in sorted({*units, *teams}, key=lambda side: (side is None, side)):
            whole = self._whole(teams[side], units[side])
            yield self.nodes.make("object", "force", whole, partial(self._efforts, teams[side], units[side]))

    def _whole(self, teams: Sequence[Phrase], units: Sequence[Unit]) -> Piece:
        return self.layers.whole(chain(*(team.movers for team in teams), *units))

    def _efforts(self, teams: Sequence[Phrase], units: Sequence[Unit]) -> Iterator[Node]:
        """The mission is a stage of the force that has its first team. The teams of others only take part."""
        if self.stages and self.stages.teams[0] in teams:
            yield self.stages.mission_stage(teams)
            teams = ()
        if teams or units:
            objects = chain(self.stages.team_objects(teams) if self.stages else (), self._packages(units))
            yield self.nodes.make("stage", "operations", self._whole(teams, units), lambda: objects)

    def _packages(self, units: Sequence[Unit]) -> Iterator[Node]:
        """Units that a larger group ever joins stand under it."""
        unit_of = {mover: index for index, unit in enumerate(units) for mover in unit}
        larger = [group for group in self.layers.account.groups if group.symbol in self.tables.groups[1:]]
        ties = [(unit_of[one], unit_of[other]) for one, other in _ties(larger, unit_of.keys())]
        for package in components(ties, range(len(units))):
            members = [units[index] for index in package]
            if len(members) == 1:
                yield self._unit(members[0])
                continue
            joining = (g for g in larger if len({unit_of.get(mover) for mover in g.movers} & set(package)) > 1)
            group, whole = max(joining, key=lambda group: group.confidence), self._whole((), members)
            yield self.nodes.make(
                "object",
                self.layers.name(group),
                whole,
                partial(self._one_stage, "operations", whole, map(self._unit, members)),
                symbol=self.tables.symbols[group.symbol],
                confidence=group.confidence,
            )

    def _unit(self, movers: Unit) -> Node:
        """An object that outlasts its joins and splits is a team."""
        whole = self.layers.whole(movers)
        pieces = self.layers.memberships(whole.movers, whole.begin, whole.end)
        if len(pieces) == 1:
            return self.objects.object(pieces[0])
        sortie = partial(self._one_stage, "sortie", whole, map(self.objects.object, pieces))
        return self.nodes.make("object", "team", whole, sortie, thread="team")

    def _one_stage(self, name: str, piece: Piece, objects: Iterable[Node]) -> list[Node]:
        return [self.nodes.make("stage", name, piece, lambda: objects)]


def _ties(groups: Iterable[Phrase], among: Set[int]) -> list[tuple[int, int]]:
    members = ([mover for mover in group.movers if mover in among] for group in groups)
    return [(movers[0], mover) for movers in members for mover in movers[1:]]
