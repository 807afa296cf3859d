"""Sequence, choice and repetition as lexical entries. No rule derives nothing, and each reading has one derivation."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from attrs import frozen

from skygram.dsl.lexicon import NEVER, SURE, Draft, DraftRule, Layer, Lexicon, Odds, any_of, any_silent
from skygram.dsl.tracing import Origin, decided
from skygram.engine.errors import Location
from skygram.engine.script import Repeat


class Piece(NamedTuple):
    """A part of a body. `draft` derives it when it is there at all."""

    draft: Draft | None
    present: Odds = SURE
    absent: Odds = NEVER


NOTHING = Piece(None, NEVER, SURE)


def optional(piece: Piece, chance: float, origin: Origin | None) -> Piece:
    taken, left = Odds.of(chance, decided(origin, 1, chance)), Odds.of(1 - chance, decided(origin, 0, 1 - chance))
    present, absent = piece.present.both(taken), any_silent([left, piece.absent.both(taken)])
    return Piece(piece.draft, present, absent) if present.possible else NOTHING


def recognised(piece: Piece, weight: float) -> Piece:
    return Piece(piece.draft, Odds(0.0, piece.present.penalty - math.log(weight)), SURE) if piece.draft else NOTHING


def rule(children: tuple[Draft, ...], odds: Odds, among: Odds = SURE) -> DraftRule:
    """The rule for one way to derive a parent whose ways together have the odds `among`."""
    penalty = odds.penalty - among.penalty
    if odds.chance or not (among.chance or penalty):
        return DraftRule(children, odds.chance or 1.0, decisions=odds.decisions)
    return DraftRule(children, penalty, "departure", decisions=odds.decisions)


@frozen
class Sugar:
    """Makes the hidden categories of one tactic or mission."""

    lexicon: Lexicon
    owner: str
    location: Location | None
    layer: Layer = "sequence"

    def hidden(self) -> Draft:
        return self.lexicon.hidden(self.owner, self.location, self.layer)

    def chain(self, pieces: Sequence[Piece]) -> Piece:
        whole = NOTHING
        for piece in pieces:
            whole = self._join(whole, piece)
        return whole

    def _join(self, left: Piece, right: Piece) -> Piece:
        """P <= (P/right) right, with P/right <= left; and P <= either alone, where the other may be missing."""
        if left.draft is None or right.draft is None:
            return right if left.draft is None else left
        both = left.present.both(right.present)
        alone = [(left.draft, left.present.both(right.absent)), (right.draft, left.absent.both(right.present))]
        present = any_of([both, *(odds for _, odds in alone)])
        parent = self.hidden()
        slash = "/" if self.layer == "sequence" else "|"
        self.lexicon.offer(parent, slash, left.draft, right.draft, rule((), both, present))
        parent.rules += [rule((draft,), odds, present) for draft, odds in alone if odds.possible]
        return Piece(parent, present, left.absent.both(right.absent))

    def choice(self, pieces: Sequence[Piece], weights: Sequence[float], origin: Origin | None) -> Piece:
        # A branch that is only recognised takes no share from those that are flown.
        flown = [index for index, piece in enumerate(pieces) if piece.present.chance or not piece.draft]
        total = sum(weights[index] for index in flown)
        shares = {index: Odds(weights[index] / total, 0.0, decided(origin, index, weights[index])) for index in flown}
        ways = [(p.draft, p.present.both(shares.get(index, SURE))) for index, p in enumerate(pieces) if p.draft]
        return self.alternatives(ways, any_silent([pieces[i].absent.both(shares[i]) for i in flown] or [SURE]))

    def alternatives(self, ways: Sequence[tuple[Draft, Odds]], absent: Odds) -> Piece:
        if len(ways) <= 1:
            return Piece(*ways[0], absent) if ways else NOTHING
        parent, present = self.hidden(), any_of(odds for _, odds in ways)
        parent.rules += [rule((draft,), odds, present) for draft, odds in ways]
        return Piece(parent, present, absent)

    def repeat(self, piece: Piece, repeat: Repeat) -> Piece:
        """Laps that happen to be empty are not counted, so the chances are those of the laps that are flown."""
        if piece.draft is None:
            return NOTHING
        if not piece.present.chance:
            inner = self.repeat(Piece(piece.draft), repeat)
            return Piece(inner.draft, piece.present, SURE)
        if repeat.most is not None:
            return self._counted(piece.draft, _lap_counts(repeat.least, repeat.most, piece.present.chance))
        if repeat.least == 0:
            return optional(self._unbounded(piece, repeat), repeat.again, repeat.origin)
        fixed = _lap_counts(repeat.least - 1, repeat.least - 1, piece.present.chance)
        return self.chain([self._counted(piece.draft, fixed), self._unbounded(piece, repeat)])

    def _unbounded(self, piece: Piece, repeat: Repeat) -> Piece:
        """R <= lap | (R/R) R, with R/R <= lap: the recursion is at the tail."""
        if piece.draft is None or not repeat.again:
            return piece
        again, skipped = repeat.again, piece.absent.chance
        # Where a lap may be empty, the laps that are seen do not tell how many were tried.
        origin = None if skipped else repeat.origin
        more = again * (1 - skipped) / (1 - again * skipped)
        empty = skipped * (1 - again) / (1 - again * skipped)
        run = self.hidden()
        run.rules.append(DraftRule((piece.draft,), 1 - more, decisions=decided(origin, 0, 1 - again)))
        self.lexicon.offer(run, "/", piece.draft, run, DraftRule((), more, decisions=decided(origin, 1, again)))
        return Piece(run, Odds(1 - empty), Odds.of(empty))

    def _counted(self, lap: Draft, chances: Sequence[float]) -> Piece:
        """`chances[n]` is that of n laps. One category stands for each number of laps flown so far."""
        if len(chances) == 1:
            return NOTHING
        rest, later = lap, chances[-1]
        for chance in reversed(chances[1:-1]):
            run = self.hidden()
            run.rules += [DraftRule((lap,), chance)] if chance else []
            self.lexicon.offer(run, "/", lap, rest, DraftRule((), later))
            rest, later = run, later + chance
        return Piece(rest, Odds(later), Odds.of(chances[0]))


def _lap_counts(least: int, most: int, flown: float) -> list[float]:
    """The chance of each number of laps, when each of a uniform number of tries is flown by the chance `flown`."""
    chances, binomial = [0.0] * (most + 1), [1.0]
    for tries in range(most + 1):
        if tries >= least:
            for count, chance in enumerate(binomial):
                chances[count] += chance / (most - least + 1)
        binomial = [a * (1 - flown) + b * flown for a, b in zip([*binomial, 0.0], [0.0, *binomial], strict=True)]
    while len(chances) > 1 and not chances[-1]:
        chances.pop()
    return chances
