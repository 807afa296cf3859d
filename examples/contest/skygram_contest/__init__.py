"""Precision flying: a crew flies a route from gate to gate, and is timed at each."""

from collections.abc import Callable
from pathlib import Path

from skygram.engine.api import Function, Kinematic, Scorer, TacticPlugin, hookimpl
from skygram_contest import gates, kinematics, scoring, tactic


@hookimpl
def register_tactics(register: Callable[[TacticPlugin], None]) -> None:
    register(tactic.ROUTE)


@hookimpl
def register_kinematics(register: Callable[[Kinematic], None]) -> None:
    register(kinematics.DIRECT)
    register(kinematics.LOOP)


@hookimpl
def register_functions(register: Callable[[Function], None]) -> None:
    for function in (gates.OFF_GATE, kinematics.NORTHING, kinematics.EASTING, tactic.ANCHOR):
        register(function)


@hookimpl
def register_scorers(register: Callable[[Scorer], None]) -> None:
    register(Scorer("gates", scoring.time_gates))


@hookimpl
def register_grammars(register: Callable[[Path], None]) -> None:
    register(Path(__file__).with_name("contest.sky"))
