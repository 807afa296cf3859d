"""Intersecting the layers: stretches with one membership, and the activities within each."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from attrs import evolve, frozen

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
        self._shortest: float = tables.parameters.get("shortest_node", 0.0)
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

    def present(self, piece: Piece) -> Piece:
        """The piece without the movers that are never seen during it."""
        seen = tuple(m for m in piece.movers if self._begins[m] < piece.end and piece.begin < self._ends[m])
        return evolve(piece, movers=seen or piece.movers)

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
        held = [phrase for mover in piece.movers for phrase in self._doing(mover, piece.begin, piece.end)]
        if len(piece.movers) == 1:
            return self.tile(piece, [Piece(piece.movers, p.begin, p.end, p) for p in held], merge=True)
        times = sorted({piece.begin, piece.end, *(time for p in held for time in (p.begin, p.end))})
        parts = [
            Piece(piece.movers, begin, end, self._vote([p for p in held if p.begin <= begin and end <= p.end], piece))
            for begin, end in pairwise(times)
        ]
        return self.tile(piece, parts, merge=True)

    def tile(self, piece: Piece, parts: Iterable[Piece], merge: bool = False) -> list[Piece]:
        """Cover a piece with these parts, in their order, and with parts of no phrase in the gaps.

        A scrap joins its neighbour, unless it is all there is of its phrase. With `merge`, so does a namesake.
        """
        laid, time = [], piece.begin
        for part in parts:
            begin, end = max(part.begin, time), min(part.end, piece.end)
            if begin < end:
                laid += [(time, begin, None), (begin, end, part.phrase)]
                time = end
        tiles: list[Piece] = []
        for begin, end, phrase in (*laid, (time, piece.end, None)):
            entire = phrase is not None and not self._is_usual(phrase) and (begin, end) == (phrase.begin, phrase.end)
            if end - begin < self._shortest and not entire:
                continue
            if tiles and self.name(tiles[-1].phrase) == self.name(phrase) and (merge or phrase is None):
                continue
            tiles.append(Piece(piece.movers, begin if tiles else piece.begin, end, phrase))
        if not tiles:
            return [evolve(piece, phrase=max(laid, key=lambda part: part[1] - part[0])[2] if laid else None)]
        return [evolve(tile, end=after.begin) for tile, after in pairwise(tiles)] + [evolve(tiles[-1], end=piece.end)]

    def span(self, phrase: Phrase) -> Piece:
        """A stage that reaches an end of its lead's track takes in whatever its other members fly beyond it."""
        whole, lead = self.whole(phrase.movers), phrase.movers[0]
        begin = whole.begin if phrase.begin <= self._begins[lead] < phrase.end else phrase.begin
        end = whole.end if phrase.begin < self._ends[lead] <= phrase.end else phrase.end
        changes = [time for m in phrase.movers for f in self._formations_of[m] for time in (f.begin, f.end)]
        return Piece(whole.movers, self._snap(begin, changes), self._snap(end, changes), phrase)

    def _snap(self, time: float, changes: Iterable[float]) -> float:
        """The nearest change of membership, if it is too near to leave a node between."""
        nearest = min(changes, key=lambda change: abs(change - time), default=time)
        return nearest if abs(nearest - time) < self._shortest else time

    def _doing(self, mover: int, begin: float, end: float) -> list[Phrase]:
        return [phrase for phrase in self.account.activities[mover] if phrase.begin < end and begin < phrase.end]

    def _is_usual(self, phrase: Phrase) -> bool:
        return self.name(phrase) in self.tables.activity_names[:1]

    def name(self, phrase: Phrase | None) -> str:
        if phrase is None:
            return "plain"
        symbol = self.tables.symbols[phrase.symbol]
        return symbol.name or symbol.category

    def _vote(self, phrases: Sequence[Phrase], piece: Piece) -> Phrase | None:
        """An activity speaks for a formation if half its members share it, or if it outlasts the formation."""
        votes = Counter(map(self.name, phrases))

        def claim(phrase: Phrase) -> tuple[int, float]:
            if self._is_usual(phrase):
                return 1, 0.0
            outlasts = phrase.end - phrase.begin > 1.5 * (min(phrase.end, piece.end) - max(phrase.begin, piece.begin))
            shared = votes[self.name(phrase)]
            return (2 if outlasts or 2 * shared >= len(phrases) else 0), shared + phrase.confidence

        return max(phrases, key=claim, default=None)
