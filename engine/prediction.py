"""What comes next (§1): the stages that a parse leaves pending, and tracks sampled by flying them."""

import cmath
from collections.abc import Iterator, Sequence

import numpy as np
from attrs import evolve, frozen

from skygram.engine.account import Phrase
from skygram.engine.arrays import Floats
from skygram.engine.errors import InputError
from skygram.engine.expressions import Name, calls
from skygram.engine.flight import State
from skygram.engine.generator import fly_on
from skygram.engine.model import Model
from skygram.engine.parser.missions import Places
from skygram.engine.spans import Spans
from skygram.engine.tables import RuleTables

_TRIES = 4


@frozen(eq=False)
class Progress:
    """How far some movers, lead first, have got with their script."""

    movers: tuple[int, ...]
    now: tuple[str, ...] = ()
    """The stages under way, outermost first."""
    next: tuple[str, ...] = ()
    pending: tuple[int, ...] = ()
    """The symbols that are still to be flown, in order."""


def team_progress(model: Model, team: Phrase) -> Progress:
    tables, end = model.tables, team.end
    under_way = [phrase for phrase in team.walk() if phrase.begin < phrase.end == end]
    unseen = [phrase.symbol for phrase in team.walk() if phrase.departure == "unseen" and phrase.begin == end]
    # A step that makes for a place can be flown again from here. Any other that reads as whole is over.
    unfinished = [
        step.symbol
        for step in under_way
        if not step.children and (step.departure or model.is_activity(step.symbol) or _places(tables, step.symbol))
    ]
    now = [name for phrase in under_way if (name := _stage_name(tables, phrase.symbol))]
    following = [name for symbol in unseen for name in _first_stages(tables, symbol)]
    return Progress(team.movers, tuple(dict.fromkeys(now)), tuple(following), (*unfinished, *unseen))


def sample_future(
    model: Model, progress: Progress, horizon: float, rng: np.random.Generator, type: str | None = None
) -> Iterator[tuple[int, Floats, Floats]]:
    """One way on for each mover: the times, and x, y and z in the plane. Wingmen keep their offsets from the lead."""
    tracks, lead = model.scene.tracks, progress.movers[0]
    at, now = tracks.offsets[lead + 1] - 1, float(tracks.ends[lead])
    start = np.array([tracks.x[at], tracks.y[at], tracks.z[at]])
    state = State(complex(start[1], start[0]), start[2], float(tracks.heading[at]), float(tracks.speed[at]))
    model = evolve(model, places={**_ahead(model, progress, state, horizon, rng), **model.places})
    times, path = _fly(model, progress.pending, state, now, horizon, rng, type)
    if len(times) < 2:
        times, path = _carry_on(model, lead, horizon)
    for mover in progress.movers:
        own = tracks.sample_at(mover, now)
        yield mover, times, path + (np.array([tracks.x[own], tracks.y[own], tracks.z[own]]) - start)


def _ahead(model: Model, progress: Progress, state: State, horizon: float, rng: np.random.Generator) -> Places:
    """An unknown place that the stage under way makes for lies somewhere straight ahead."""
    share = rng.uniform(0.1, 1) if progress.pending[1:] else 2.0
    point = state.position + state.speed * share * horizon * cmath.exp(1j * state.heading)
    return dict.fromkeys(_places(model.tables, *progress.pending[:1]), (point.imag, point.real))


def _places(tables: RuleTables, *symbols: int) -> list[str]:
    """The places that these symbols' clauses name."""
    factors = (factor for symbol in tables.below(*symbols) for factor in tables.symbols[symbol].factors)
    arguments = (argument for factor in factors for call in calls(factor.subject) for argument in call.arguments)
    return [argument.name for argument in arguments if isinstance(argument, Name) and argument.sort == "place"]


def _fly(
    model: Model,
    pending: Sequence[int],
    state: State,
    now: float,
    horizon: float,
    rng: np.random.Generator,
    type: str | None,
) -> tuple[Floats, Floats]:
    """Unknown places are drawn, and may make a stage impossible. Then try again, fly less, or pass the first by."""
    scripts = [pending] * _TRIES + [pending[:count] for count in range(len(pending) - 1, 0, -1)] + [pending[1:]]
    for script in filter(None, scripts):
        try:
            onward = fly_on(
                model.tables,
                model.registry,
                script,
                state,
                rng,
                time=now,
                horizon=horizon,
                places=model.places,
                type=type,
            )
        except InputError:
            continue
        return onward.time, np.column_stack([onward.x, onward.y, onward.z])
    return np.empty(0), np.empty((0, 3))


def _carry_on(model: Model, mover: int, horizon: float) -> tuple[Floats, Floats]:
    """Go round the last lap again if the track has just closed one, and else go straight on."""
    tracks = model.scene.tracks
    last = tracks.offsets[mover + 1 : mover + 2] - 1
    steps = np.arange(int(horizon / tracks.step) + 1)
    before = int(Spans(model.scene, last, last).passes(-1)[0])
    points = np.column_stack([tracks.x, tracks.y, tracks.z])[tracks.samples(mover)]
    if before >= 0:
        lap = points[before - tracks.offsets[mover] :]
        laps, phase = np.divmod(steps, len(lap) - 1)
        path = points[-1] + lap[phase] - lap[0] + laps[:, None] * (lap[-1] - lap[0])
    else:
        path = points[-1] + steps[:, None] * (points[-1] - points[-2]) * [1, 1, 0]
    return tracks.ends[mover] + steps * tracks.step, path


def _stage_name(tables: RuleTables, symbol: int) -> str | None:
    row = tables.symbols[symbol]
    return row.name if row.kind == "stage" else None


def _first_stages(tables: RuleTables, symbol: int, depth: int = 12) -> list[str]:
    """The outermost stages of the symbol's likeliest script."""
    if name := _stage_name(tables, symbol):
        return [name]
    script = [rule for rule in tables.rules_of[symbol] if rule.use == "script"]
    if not (script and depth):
        return []
    likeliest = min(script, key=lambda rule: (rule.cost, len(rule.children)))
    return list(dict.fromkeys(name for child in likeliest.children for name in _first_stages(tables, child, depth - 1)))
