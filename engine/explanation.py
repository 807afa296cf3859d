"""Why some movers, over some time, were or were not read as a tactic."""

import math
from collections.abc import Iterator, Sequence

import numpy as np
from attrs import evolve, frozen

from skygram.engine.account import Phrase
from skygram.engine.model import Model
from skygram.engine.parser.activities import propose_cuts
from skygram.engine.parser.automaton import Automaton
from skygram.engine.parser.cover import Coverer
from skygram.engine.parser.lattice import Lattice
from skygram.engine.parser.missions import Places, bindings
from skygram.engine.tables import RuleTables

_BROKEN = 1e-5
"""The slip that a `require` is given, so that a parse exists which shows it failing."""
_MOST_CUTS = 48
_DETOUR_COST = 3.0
"""Only a little of the time may be left unexplained."""


@frozen(eq=False)
class Attempt:
    """The best parse of the movers as the tactic, with the model that scores it."""

    model: Model
    phrase: Phrase
    cost: float


def attempt(
    model: Model,
    symbol: int,
    movers: Sequence[int],
    begin: float,
    end: float,
    times: Sequence[float] = (),
    departure_cost: float = 30.0,
) -> Attempt | None:
    """`model` has its lower layers known. Each way of placing the places of the tactic's missions is tried.

    `times` are cuts to consider besides the proposed ones. A step is left out, and so dodges its factors, only if
    they would cost more than `departure_cost`.
    """
    tables, tracks = model.tables, model.scene.tracks
    first, last = tracks.sample_at(movers[0], np.array([begin, end])).tolist()
    if first == last:
        return None
    inside = first + np.flatnonzero(propose_cuts(model)[first:last])
    extra = tracks.sample_at(movers[0], np.array(times, float)).clip(first, last)
    cuts = np.unique([first, *inside[:: math.ceil((len(inside) + 1) / _MOST_CUTS)], last, *extra])
    is_activity = symbol in tables.below(tables.activity) if tables.activity is not None else False
    departures = dict.fromkeys(("skip_cost", "unseen_cost", "cut_short_cost"), departure_cost)
    scene = evolve(model.scene, parameters={**model.scene.parameters, **departures, "detour_cost": _DETOUR_COST})
    lenient = evolve(model, scene=scene, tables=_lenient(tables), activities=None if is_activity else model.activities)
    lattice = Lattice.of_teams(scene, [tuple(movers)], [cuts])
    attempts = []
    for places in _placings(model, symbol):
        placed = evolve(lenient, places=places)
        (cover,) = Coverer(placed, lattice, math.inf).cover(Automaton(placed, symbol, run=False), [0])
        if math.isfinite(cover.cost):
            attempts.append(Attempt(placed, cover.phrases[0], cover.cost))
    return min(attempts, key=lambda attempt: attempt.cost, default=None)


def _lenient(tables: RuleTables) -> RuleTables:
    symbols = (evolve(s, factors=tuple(evolve(f, slip=f.slip or _BROKEN) for f in s.factors)) for s in tables.symbols)
    return evolve(tables, symbols=tuple(symbols))


def _placings(model: Model, symbol: int) -> Iterator[Places]:
    """The places that the best parse chose, if it chose any. Else the likeliest for each mission with the tactic."""
    missions = [m for m in model.tables.missions.values() if symbol in model.tables.below(m.symbol)]
    if model.places or not missions:
        yield model.places
    else:
        yield from (next(bindings(model, mission)) for mission in missions)
