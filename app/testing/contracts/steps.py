"""The contracts of tactic plugins, kinematics and shipped grammars."""

import cmath
import math
from itertools import pairwise
from pathlib import Path

import numpy as np

from skygram.dsl import check_sources, load_sources
from skygram.engine.errors import InputError
from skygram.engine.flight import Brief, Limits, Manoeuvre, State
from skygram.engine.functions import REQUIRED
from skygram.engine.kinematics import Kinematic
from skygram.engine.script import TacticPlugin
from skygram.testing.case import Case
from skygram.testing.contracts.bench import MISSION, Bench, demand
from skygram.testing.contracts.functions import check_spanwise
from skygram.testing.laws import BrokenError, flyable, terminates

_SEEDS = range(3)
_LIMITS = Limits(70.0, 200.0, 300.0, 3.0, 8.0, 30.0, 50.0, wind=8 + 6j)
_STATES = (State(1000 + 2000j, 3000.0, 1.0, 200.0), State(-5000j, 6000.0, -2.5, 150.0, climb_rate=10.0))
_SLACK = 0.01
"""In metres, or metres a second."""


def check_tactic(tactic: TacticPlugin, bench: Bench) -> None:
    """It gives the same rules each time, and they can be flown."""
    needed = [parameter.name for parameter in tactic.parameters if parameter.default is REQUIRED]
    if needed and tactic.name not in bench.calls:
        raise InputError(f"`calls` does not give its {' and '.join(needed)}")
    body = bench.calls.get(tactic.name, tactic.name)
    try:
        digests = {bench.grammar(body).tables.digest for _ in range(2)}
    except InputError as error:
        raise BrokenError(f"`{body}` does not compile: {error.message}") from None
    demand(len(digests) == 1, "it gives different rules for the same arguments")
    _check_flyable(body, bench)


def check_kinematic(kinematic: Kinematic, bench: Bench) -> None:
    """It flies on from where the mover is, within its limits, and gives every span a misfit of 0 or more."""
    for state in _STATES:
        one, other = (kinematic.fly(Brief(state, {}, _LIMITS, np.random.default_rng(0))) for _ in range(2))
        demand(one.end == other.end, "it flies differently from the same seed: draw from `brief.rng` alone")
        _check_joins(one, state)
        _check_pieces(one, bench)
    _check_flyable(f"straight then {kinematic.name} then straight", bench)
    misfit = check_spanwise(kinematic.misfit, bench)
    demand((misfit >= 0).all(), "its misfit is negative or NaN for some span")


def check_grammar(path: Path, bench: Bench) -> None:
    """It is there, and has no errors."""
    try:
        errors = check_sources(load_sources([path], bench.registry), bench.registry, {}, variants=True).errors
    except InputError as error:
        errors = (error,)
    demand(not errors, "\n".join(map(str, errors)))


def _check_flyable(body: str, bench: Bench) -> None:
    grammar = bench.grammar(body)
    for seed in _SEEDS:
        case = Case.dialled(grammar, MISSION, seed, lambda most: most)
        terminates(case)
        flyable(case)


def _check_joins(flown: Manoeuvre, start: State) -> None:
    trajectory = flown.trajectory
    demand(trajectory.begin == 0 < trajectory.end < math.inf, "its trajectory must run from time 0 to a later time")
    for which, time, state in (("the brief's state", 0.0, start), ("its own `end`", trajectory.end, flown.end)):
        actual = trajectory.state(time, _LIMITS)
        gaps = {
            "position": actual.position - state.position,
            "height": actual.height - state.height,
            "velocity": cmath.rect(actual.speed, actual.heading) - cmath.rect(state.speed, state.heading),
            "climb rate": actual.climb_rate - state.climb_rate,
        }
        for name, gap in gaps.items():
            demand(abs(gap) < _SLACK, f"its trajectory misses {which} by {abs(gap):.3g} in {name}")


def _check_pieces(flown: Manoeuvre, bench: Bench) -> None:
    times = [0.0, *(time for _, time in flown.pieces)]
    rising = all(before < after for before, after in pairwise(times))
    demand(rising and math.isclose(times[-1], flown.trajectory.end), "its `pieces` must rise to the trajectory's end")
    for name, _ in flown.pieces:
        demand(name in bench.registry.kinematics, f"its piece '{name}' is no kinematic")
