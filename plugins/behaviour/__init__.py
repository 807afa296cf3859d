"""What simulated aircraft and sites do and know: places, radio calls, shots, triggers and the generator's log."""

from collections.abc import Callable

from skygram.engine.api import Function, hookimpl
from skygram.plugins.behaviour import combat, evidence, logbook, places, radio, triggers


@hookimpl
def register_functions(register: Callable[[Function], None]) -> None:
    for module in (places, radio, combat, triggers, logbook, evidence):
        for function in module.FUNCTIONS:
            register(function)
