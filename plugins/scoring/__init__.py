"""The signals that clauses read, and the scorers that turn clauses into a debrief."""

from collections.abc import Callable

from skygram.engine.api import Function, Scorer, hookimpl
from skygram.plugins.scoring.flights import list_flights
from skygram.plugins.scoring.periods import find_periods
from skygram.plugins.scoring.shots import list_shots
from skygram.plugins.scoring.signals import SIGNALS
from skygram.plugins.scoring.verdicts import judge_clauses


@hookimpl
def register_functions(register: Callable[[Function], None]) -> None:
    for signal in SIGNALS:
        register(signal)


@hookimpl
def register_scorers(register: Callable[[Scorer], None]) -> None:
    register(Scorer("flights", list_flights))
    register(Scorer("periods", find_periods))
    register(Scorer("shots", list_shots))
    register(Scorer("verdicts", judge_clauses))
