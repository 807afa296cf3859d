"""The built-in features: what a `where` or a `link` can measure (McMichael et al., §6.1)."""

from collections.abc import Callable

from skygram.engine.api import Function, hookimpl
from skygram.plugins.features import company, laps, links, motion, places


@hookimpl
def register_functions(register: Callable[[Function], None]) -> None:
    for module in (motion, laps, places, company, links):
        for function in module.functions():
            register(function)
