"""The upper layers of a tree: a mission's teams and their stages."""

from collections.abc import Iterator, Sequence
from functools import partial

from attrs import evolve

from skygram.engine.account import Phrase
from skygram.engine.situation import Derivation, Node
from skygram.engine.trees.derivations import derivation
from skygram.engine.trees.objects import Objects
from skygram.engine.trees.pieces import Piece


class Stages:
    def __init__(self, objects: Objects, mission: Phrase) -> None:
        self.objects, self.mission = objects, mission
        self.layers, self.nodes, self.tables = objects.layers, objects.nodes, objects.tables
        teams = {phrase: team for phrase in mission.walk() if (team := self.tables.symbols[phrase.symbol].team)}
        declared = [
            team.name
            for template in self.tables.missions.values()
            for team in template.teams
            if template.symbol == mission.symbol
        ]
        self.teams = sorted(teams, key=lambda phrase: declared.index(teams[phrase].name))
        if not teams:
            # A tactic that was flown by itself has one team, with no name.
            self.teams = [evolve(mission, symbol=mission.symbol, rule=None, children=(mission,))]
        self._team_of = {mover: team for team in self.teams for mover in team.movers}
        self._shown: dict[Phrase, str] = {}

    def mission_stage(self, teams: Sequence[Phrase]) -> Node:
        whole = self.layers.whole(mover for team in teams for mover in team.movers)
        return self.nodes.make(
            "stage",
            self.layers.name(self.mission),
            whole,
            partial(self.team_objects, teams),
            symbol=self.tables.symbols[self.mission.symbol],
            derive=partial(self._derivation, self.mission),
            factors=self.objects.own_factors(self.mission),
            confidence=self.mission.confidence,
        )

    def team_objects(self, teams: Sequence[Phrase]) -> Iterator[Node]:
        for team in teams:
            whole = self.layers.whole(team.movers)
            node = self.nodes.make(
                "object",
                "team",
                whole,
                partial(self._script, team, whole),
                symbol=self.tables.symbols[team.symbol],
                thread="team",
                derive=partial(self._derivation, team),
                confidence=team.confidence,
            )
            self._shown[team] = node.id
            yield node
        for formation in self.layers.formations:
            # A formation that reaches beyond one team cannot stand inside it.
            host = next((team for team in self.teams if set(team.movers) & set(formation.movers)), None)
            if host and host in teams and not set(formation.movers) <= set(host.movers):
                yield self.objects.object(
                    Piece(formation.movers, formation.begin, formation.end, formation), thread=None
                )

    def _script(self, team: Phrase, whole: Piece) -> Iterator[Node]:
        """The team's stages. What it flies between them, or member by member, is a `sortie`."""
        everything = list(self._inner(team, apart=True))
        for tile in self.layers.tile(whole, map(self.layers.span, self._inner(team, apart=False))):
            piece = self.layers.present(tile)
            if tile.phrase:
                yield self._stage(tile.phrase, piece, 0)
            else:
                objects = partial(self._objects, piece, everything, 1)
                yield self.nodes.make("stage", "sortie", piece, objects, thread=("stage", 0))

    def _stage(self, phrase: Phrase, piece: Piece, depth: int) -> Node:
        inner = list(self._inner(phrase, apart=True))
        node = self.nodes.make(
            "stage",
            self.layers.name(phrase),
            piece,
            partial(self._objects, piece, inner, depth + 1),
            symbol=self.tables.symbols[phrase.symbol],
            thread=("stage", depth),
            derive=partial(self._derivation, phrase),
            factors=self.objects.factors(phrase),
            confidence=self._team_of[phrase.movers[0]].confidence,
        )
        self._shown.setdefault(phrase, node.id)
        return node

    def _objects(self, stage: Piece, inner: Sequence[Phrase], depth: int) -> Iterator[Node]:
        for piece in self.layers.memberships(stage.movers, stage.begin, stage.end):
            yield self.objects.object(piece, partial(self._fill, piece, inner, depth), thread=depth)

    def _fill(self, piece: Piece, inner: Sequence[Phrase], depth: int) -> Iterator[Node]:
        """The inner stages that these movers fly, and their activities in between."""
        own = (self.layers.span(phrase) for phrase in inner if piece.movers[0] in phrase.movers)
        for tile in self.layers.tile(piece, own):
            if tile.phrase:
                yield self._stage(tile.phrase, tile, depth)
            else:
                yield from self.objects.activities(evolve(tile, phrase=piece.phrase))

    def _inner(self, outer: Phrase, apart: bool) -> Iterator[Phrase]:
        """The nearest stages below. A stage that resumes is still one stage, and activities have their own layer."""
        name, stack = self.tables.symbols[outer.symbol].name, list(reversed(outer.children))
        is_stage = self.tables.symbols[outer.symbol].kind == "stage"
        while stack:
            phrase = stack.pop()
            symbol = self.tables.symbols[phrase.symbol]
            if symbol.kind == "stage" and symbol.name in self.tables.activity_names:
                stack += phrase.children[1:] if phrase.rule and phrase.rule.use == "interrupt" else ()
            elif symbol.kind == "stage" and not (is_stage and symbol.name == name):
                yield phrase
            elif apart or symbol.kind != "each":
                stack += reversed(phrase.children)

    def _derivation(self, phrase: Phrase) -> Derivation:
        return derivation(self.tables, phrase, {part: node for part, node in self._shown.items() if part is not phrase})
