"""Making nodes: their ids, parents, continuity links and state."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Literal

from skygram.engine.situation import Derivation, Evidence, Node
from skygram.engine.tables import Symbol
from skygram.engine.trees.pieces import Piece
from skygram.engine.trees.summaries import Summaries


class NodeMaker:
    """Numbers nodes from the top down. Ask for each mover's nodes in time order."""

    def __init__(self, summaries: Summaries, blur: float) -> None:
        self.summaries, self.blur = summaries, blur
        self._count = 0
        self._above: list[tuple[str, Literal["offensive", "defensive"] | None]] = []
        self._latest: dict[tuple[Hashable, int], str] = {}

    def make(
        self,
        kind: Literal["stage", "object"],
        name: str,
        piece: Piece,
        children: Callable[[], Iterable[Node]] = tuple,
        *,
        symbol: Symbol | None = None,
        thread: Hashable = None,
        derive: Callable[[], Derivation | None] | None = None,
        factors: Sequence[Evidence] = (),
        confidence: float = 1.0,
    ) -> Node:
        """A node follows the latest of the same `thread` that shares a mover with it. `derive` runs last."""
        identifier = self._next_id()
        parent, posture = self._above[-1] if self._above else (None, None)
        posture = (symbol.intent if symbol else None) or posture
        predecessors = self._follow(thread, piece.movers, identifier) if thread is not None else ()
        self._above.append((identifier, posture))
        below = tuple(children())
        self._above.pop()
        summaries, side = self.summaries, self.summaries.side(piece.movers)
        category = symbol.category if symbol else name.capitalize()
        structural = Derivation(category, None, below[0].id) if below else None
        return Node(
            identifier,
            kind,
            name,
            category,
            summaries.assets(piece.movers),
            round(piece.begin, 6),
            round(piece.end, 6),
            task=symbol.task if symbol else None,
            tactic=symbol.name if symbol and kind == "stage" else None,
            intent=summaries.intent(side, posture) if parent else None,
            kinematics=summaries.kinematics(piece.movers[0], piece.begin, piece.end) if thread is not None else {},
            parent=parent,
            predecessors=predecessors,
            children=below,
            derivation=(derive() if derive else None) or structural,
            label=symbol.label if symbol else None,
            role=symbol.team.role if symbol and symbol.team else None,
            side=side if parent else None,
            stores=summaries.stores(piece.movers, piece.begin, piece.end) if kind == "object" else (),
            confidence=round(confidence * (1.0 if thread is None else self._sharpness(piece)), 4),
            factors=tuple(factors),
        )

    def segment(self, name: str, mover: int, begin: float, end: float) -> Node:
        assets, kinematics = self.summaries.assets((mover,)), self.summaries.kinematics(mover, begin, end)
        times, parent = (round(begin, 6), round(end, 6)), self._above[-1][0]
        return Node(self._next_id(), "segment", name, "Segment", assets, *times, kinematics=kinematics, parent=parent)

    def _sharpness(self, piece: Piece) -> float:
        """A node that lasts only a few reports may be no more than a misplaced boundary, and any may be cut wrongly."""
        if not (self.blur and piece.movers):
            return 1.0
        period = self.summaries.tracks.movers[piece.movers[0]].period
        slip = self.summaries.scene.parameters["boundary_slip"]
        return (slip - 1) * math.expm1(-(piece.end - piece.begin) / (self.blur * period))

    def _next_id(self) -> str:
        self._count += 1
        return f"n{self._count - 1}"

    def _follow(self, thread: Hashable, movers: Sequence[int], identifier: str) -> tuple[str, ...]:
        earlier = [self._latest.get((thread, mover)) for mover in movers]
        self._latest.update({(thread, mover): identifier for mover in movers})
        return tuple(dict.fromkeys(filter(None, earlier)))
