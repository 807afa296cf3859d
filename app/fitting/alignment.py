"""From a truth file to phrases: its stages are taken as they are, and only the steps inside them are parsed."""

from collections.abc import Container, Iterable, Iterator, Sequence

import numpy as np
from attrs import evolve, field, fields, frozen

from skygram.engine.account import Phrase
from skygram.engine.arrays import Floats
from skygram.engine.explanation import Attempt, attempt
from skygram.engine.model import Model
from skygram.engine.situation import Node, Tree
from skygram.engine.spans import Spans

_TOLD = 1000.0
"""Nats saved by each true stage that a reading has, so that it has all that the script can hold."""
_AGREEMENT = 0.7
_ABUTTING = 1e-3


@frozen
class _Stage:
    """A true stage, put together again where the tree cuts it at a join or a split."""

    name: str
    begin: float
    end: float
    pieces: tuple[Node, ...]


@frozen(eq=False, slots=False)
class _Told(Model):
    """A model in which the tactics below one stage are tokens, found where the truth has them and nowhere else."""

    outer: str | None = None
    told: Sequence[_Stage] = field(factory=tuple)

    def is_told(self, symbol: int) -> bool:
        row = self.tables.symbols[symbol]
        return row.kind == "stage" and row.name != self.outer and row.name not in self.tables.activity_names

    def is_token(self, symbol: int) -> bool:
        return self.is_told(symbol) or super().is_token(symbol)

    def token_cost(self, symbol: int, spans: Spans) -> Floats:
        if not self.is_told(symbol):
            return super().token_cost(symbol, spans)
        cost, tracks = np.full(len(spans), np.inf), self.scene.tracks
        for stage in self.told if len(spans) else ():
            if stage.name == self.tables.symbols[symbol].name:
                first, last = tracks.sample_at(spans.teams[0][0], np.array([stage.begin, stage.end]))
                cost[(spans.first == first) & (spans.last == last)] = -_TOLD
        return cost

    def partial_cost(self, symbol: int, spans: Spans) -> Floats:
        return self.token_cost(symbol, spans) if self.is_told(symbol) else super().partial_cost(symbol, spans)


class Alignment:
    def __init__(self, model: Model, truth: Tree) -> None:
        """`model` has the formations and activities that the parser found."""
        self._truth, self._tables, self._tracks = truth, model.tables, model.scene.tracks
        places = {name: model.scene.plane.project(*np.array([point]).T) for name, point in truth.places.items()}
        self.model = evolve(model, places={name: (float(x[0]), float(y[0])) for name, (x, y) in places.items()})
        stages = {row.name for row in self._tables.symbols if row.kind == "stage"}
        self._tactics = stages.difference(self._tables.activity_names)

    def activities(self) -> Iterator[Phrase]:
        """A truth does not show an activity's steps. They are the parser's where it agrees, and else parsed anew."""
        names, symbols = self._tables.activity_names, self._tables.tactics
        for mover, parsed in enumerate(self.model.activities or ()):
            for stage in _stages([self._truth.root], names, self._tracks.movers[mover].ids):
                if stage.name == names[0] or stage.name not in symbols:
                    continue
                alike = (phrase for phrase in parsed if phrase.symbol == symbols[stage.name])
                if agreed := next((phrase for phrase in alike if _overlap(phrase, stage) > _AGREEMENT), None):
                    yield agreed
                elif found := attempt(self.model, symbols[stage.name], (mover,), stage.begin, stage.end):
                    yield found.phrase

    def scripts(self) -> Iterator[Phrase]:
        """What each team flew. The tactic of a team that no mission has is taken with its default arguments."""
        mission = self._tables.missions.get(self._truth.mission or "")
        below = self._tables.below(mission.symbol) if mission else []
        for team in (node for node in self._truth.root.find("team") if node.kind == "object"):
            found = (self._tracks.mover_of(id, team.begin) for id in team.assets)
            if not (movers := tuple(dict.fromkeys(mover for mover in found if mover is not None))):
                continue
            tokens = [n for n in below if (flying := self._tables.symbols[n].team) and flying.name == team.label]
            scripts = [self._tables.rules_of[token][0].children[0] for token in tokens]
            if scripts:
                yield from self._align(scripts, movers, _Stage("", team.begin, team.end, (team,)))
            for stage in () if scripts else self._inner([team], movers):
                if stage.name in self._tables.tactics:
                    yield from self._align([self._tables.tactics[stage.name]], movers, stage)

    def _inner(self, pieces: Iterable[Node], movers: Sequence[int]) -> list[_Stage]:
        return _stages(pieces, self._tactics, self._tracks.movers[movers[0]].ids)

    def _align(self, symbols: Sequence[int], movers: tuple[int, ...], stage: _Stage) -> list[Phrase]:
        """The best reading of the stage as one of the symbols, if there is any."""
        inner = self._inner(stage.pieces, movers)
        parts = {attribute.name: getattr(self.model, attribute.name) for attribute in fields(Model)}
        model = _Told(**parts, outer=stage.name, told=inner)
        times = [time for part in inner for time in (part.begin, part.end)]
        attempts: list[Attempt | None] = [
            attempt(model, s, movers, stage.begin, stage.end, times=times) for s in symbols
        ]
        best = min(filter(None, attempts), key=lambda found: found.cost, default=None)
        return [self._graft(best.phrase, model)] if best else []

    def _graft(self, phrase: Phrase, model: _Told) -> Phrase:
        """Open each token into the reading of its own stage."""
        if not model.is_told(phrase.symbol) or phrase.departure not in (None, "cut_short"):
            return evolve(phrase, children=tuple(self._graft(child, model) for child in phrase.children))
        stage = min(model.told, key=lambda told: abs(told.begin - phrase.begin) + abs(told.end - phrase.end))
        opened = self._align([phrase.symbol], phrase.movers, stage)
        return _unfinished(opened[0]) if opened and phrase.departure else next(iter(opened), phrase)


def _overlap(phrase: Phrase, stage: _Stage) -> float:
    shared = min(phrase.end, stage.end) - max(phrase.begin, stage.begin)
    return shared / (max(phrase.end, stage.end) - min(phrase.begin, stage.begin))


def _unfinished(phrase: Phrase) -> Phrase:
    children = (*phrase.children[:-1], *map(_unfinished, phrase.children[-1:]))
    return evolve(phrase, departure=phrase.departure or "cut_short", children=children)


def _stages(nodes: Iterable[Node], names: Container[str | None], ids: Sequence[str]) -> list[_Stage]:
    """The nearest stages of these names below the nodes, that one mover flies."""
    stages: list[_Stage] = []
    for piece in sorted(_pieces(nodes, names, set(ids)), key=lambda node: node.begin):
        last = stages[-1] if stages else None
        # Two laps of one tactic stand under one object. Two pieces of one stage do not.
        if (
            last
            and last.name == piece.name
            and last.pieces[-1].parent != piece.parent
            and piece.begin - last.end < _ABUTTING
        ):
            stages[-1] = evolve(last, end=piece.end, pieces=(*last.pieces, piece))
        else:
            stages.append(_Stage(piece.name, piece.begin, piece.end, (piece,)))
    return stages


def _pieces(nodes: Iterable[Node], names: Container[str | None], ids: set[str]) -> Iterator[Node]:
    for child in (child for node in nodes for child in node.children if not ids.isdisjoint(child.assets)):
        if child.kind == "stage" and child.name in names:
            yield child
        else:
            yield from _pieces([child], names, ids)
