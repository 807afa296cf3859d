"""Intersecting the layers: stretches with one membership, and the activities within each."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from attrs import frozen

from skygram.engine.account import Account, Phrase
from skygram.engine.tables import RuleTables
from skygram.engine.tracks import Tracks


@frozen(eq=False)
class Piece:
    """Movers over a stretch of time, as part of `phrase`: a formation, an activity, or None for one mover alone."""

    movers: tuple[int, ...]
    begin: float
    end: float
    phrase: Phrase | None = None


class Layers:
    def __init__(self, tracks: Tracks, tables: RuleTables, account: Account) -> None:
        self.tables, self.account = tables, account
        self._begins: list[float] = tracks.begins.tolist()
        self._ends: list[float] = tracks.ends.tolist()
        self.formations = [group for group in account.groups if group.symbol in tables.groups[:1]]
        self._formations_of: dict[int, list[Phrase]] = defaultdict(list)
        for formation in sorted(self.formations, key=lambda formation: formation.begin):
            for mover in formation.movers:
                self._formations_of[mover].append(formation)

    def whole(self, movers: Iterable[int]) -> Piece:
        """These movers, from the first one's begin to the last one's end."""
        members = sorted(movers)
        return Piece(tuple(members), min(self._begins[m] for m in members), max(self._ends[m] for m in members))

    def clip(self, piece: Piece, begin: float, end: float) -> Piece | None:
        """What there is of a piece between these times."""
        begin, end = max(begin, piece.begin), min(end, piece.end)
        movers = tuple(mover for mover in piece.movers if self._begins[mover] < end and begin < self._ends[mover])
        return Piece(movers, begin, end, piece.phrase) if movers and begin < end else None

    def memberships(self, movers: Sequence[int], begin: float, end: float) -> list[Piece]:
        """Cut these movers' time into formations of two or more of them, and stretches alone. In time order."""
        pieces: dict[object, Piece] = {}
        for mover in movers:
            time, stop = max(begin, self._begins[mover]), min(end, self._ends[mover])
            for formation in self._formations_of[mover]:
                members = tuple(sorted(set(formation.movers) & set(movers)))
                if len(members) > 1 and formation.begin < stop and time < formation.end:
                    pieces[mover, time] = Piece((mover,), time, formation.begin)
                    pieces[formation] = Piece(members, max(formation.begin, begin), min(formation.end, end), formation)
                    time = formation.end
            pieces[mover, time] = Piece((mover,), time, stop)
        return sorted((p for p in pieces.values() if p.begin < p.end), key=lambda p: (p.begin, p.movers))

    def activities(self, piece: Piece) -> list[Piece]:
        """What the movers of a piece do, end to end. A formation does one thing at a time."""
        held = [
            phrase
            for mover in piece.movers
            for phrase in self.account.activities[mover]
            if phrase.begin < piece.end and piece.begin < phrase.end
        ]
        if len(piece.movers) == 1 and held:
            return [Piece(piece.movers, max(p.begin, piece.begin), min(p.end, piece.end), p) for p in held]
        times = sorted(
            {piece.begin, piece.end, *(t for p in held for t in (p.begin, p.end) if piece.begin < t < piece.end)}
        )
        ranked = sorted(held, key=lambda phrase: self._claim(phrase, held, piece), reverse=True)
        found: list[Piece] = []
        for begin, end in pairwise(times):
            phrase = next((p for p in ranked if p.begin <= begin and end <= p.end), None)
            if found and self.name(found[-1].phrase) == self.name(phrase):
                earlier = found.pop()
                begin, phrase = earlier.begin, earlier.phrase
            found.append(Piece(piece.movers, begin, end, phrase))
        return found

    def name(self, phrase: Phrase | None) -> str:
        if phrase is None:
            return "plain"
        symbol = self.tables.symbols[phrase.symbol]
        return symbol.name or symbol.category

    def _claim(self, phrase: Phrase, held: Sequence[Phrase], piece: Piece) -> tuple[int, float]:
        """An activity speaks for a formation if half its members share it, or if it outlasts the formation."""
        name = self.name(phrase)
        if name in self.tables.activity_names[:1]:
            return 1, 0.0
        sharers = {p.movers for p in held if self.name(p) == name and p.begin < phrase.end and phrase.begin < p.end}
        outlasts = phrase.end - phrase.begin > 1.5 * (min(phrase.end, piece.end) - max(phrase.begin, piece.begin))
        return (2 if 2 * len(sharers) >= len(piece.movers) or outlasts else 0), len(sharers) + phrase.confidence
