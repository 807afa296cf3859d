"""The lower layers of a tree: formations and single movers, their activities, and their segments."""

from bisect import bisect_right
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from itertools import islice

from skygram.engine.account import Phrase
from skygram.engine.model import Model
from skygram.engine.parser.groups import derive
from skygram.engine.situation import Derivation, Evidence, Node
from skygram.engine.trees.derivations import derivation
from skygram.engine.trees.nodes import NodeMaker
from skygram.engine.trees.pieces import Layers, Piece

_MOST_FACTORS = 12
"""A node lists the factors of its first few parts, however many laps it has."""


class Objects:
    def __init__(self, model: Model, layers: Layers, nodes: NodeMaker) -> None:
        self.model, self.layers, self.nodes, self.tables = model, layers, nodes, model.tables
        account = layers.account
        self._derived = {g: g if g.rule else (derive(model, g) or (g, 0.0))[0] for g in layers.formations}
        roots = [*self._derived.values(), *(phrase for phrases in account.activities for phrase in phrases)]
        parts = [part for root in roots for part in islice(root.walk(), 4 * _MOST_FACTORS)]
        self._evidence = model.evidence([*parts, *(account.mission.walk() if account.mission else ())])
        self._segment_ends = [[segment.end for segment in segments] for segments in account.segments]
        self._explained: set[Phrase] = set()

    def object(self, piece: Piece, stages: Callable[[], Iterable[Node]] | None = None, thread: Hashable = 0) -> Node:
        """A formation or a mover alone. Unless it is given `stages`, it has its activities."""
        stages = stages or partial(self.activities, piece, thread is not None)
        if piece.phrase is None:
            return self.nodes.make(
                "object", self.tables.parameters.get("mover_name", "mover"), piece, stages, thread=thread
            )
        phrase = self._derived[piece.phrase]
        return self.nodes.make(
            "object",
            self.layers.name(phrase),
            piece,
            stages,
            symbol=self.tables.symbols[phrase.symbol],
            thread=thread,
            derive=partial(derivation, self.tables, phrase, {}),
            factors=self.own_factors(phrase),
            confidence=phrase.confidence,
        )

    def activities(self, piece: Piece, linked: bool = True) -> Iterator[Node]:
        for activity in self.layers.activities(piece):
            phrase = activity.phrase
            yield self.nodes.make(
                "stage",
                self.layers.name(phrase),
                activity,
                partial(self._parts, activity, piece.phrase),
                symbol=self.tables.symbols[phrase.symbol] if phrase else None,
                thread="activity" if linked else None,
                derive=partial(self._first_derivation, phrase),
                factors=self.factors(phrase) if phrase else (),
                confidence=phrase.confidence if phrase else 1.0,
            )

    def own_factors(self, phrase: Phrase) -> list[Evidence]:
        return self._evidence.get(phrase, [])

    def factors(self, phrase: Phrase) -> list[Evidence]:
        """Those of the phrase and of its parts."""
        parts = islice(phrase.walk(), 4 * _MOST_FACTORS)
        return list(islice((item for part in parts for item in self.own_factors(part)), _MOST_FACTORS))

    def _first_derivation(self, phrase: Phrase | None) -> Derivation | None:
        """An activity that is cut into several nodes has its derivation in the first."""
        if phrase is None or phrase in self._explained:
            return None
        self._explained.add(phrase)
        found = derivation(self.tables, phrase, {})
        return found if found.children else None

    def _parts(self, piece: Piece, formation: Phrase | None) -> Iterator[Node]:
        """The smaller groups within a formation, with their segments, and then the segments of the rest."""
        rest = list(piece.movers)
        for part in islice(self._derived[formation].walk(), 1, None) if formation else ():
            symbol = self.tables.symbols[part.symbol]
            if symbol.kind == "group" and len(part.movers) < len(piece.movers) and set(part.movers) <= set(rest):
                rest = [mover for mover in rest if mover not in part.movers]
                inner = Piece(tuple(sorted(part.movers)), piece.begin, piece.end)
                segments, factors = partial(self._segments, inner), self.own_factors(part)
                yield self.nodes.make("object", self.layers.name(part), inner, segments, symbol=symbol, factors=factors)
        yield from self._segments(Piece(tuple(rest), piece.begin, piece.end))

    def _segments(self, piece: Piece) -> Iterator[Node]:
        for mover in piece.movers:
            first = bisect_right(self._segment_ends[mover], piece.begin)
            for segment in islice(self.layers.account.segments[mover], first, None):
                if segment.begin >= piece.end:
                    break
                yield self.nodes.segment(
                    segment.kinematic, mover, max(segment.begin, piece.begin), min(segment.end, piece.end)
                )
