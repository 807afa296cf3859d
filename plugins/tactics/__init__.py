"""The built-in tactics whose scripts have to be computed."""

from collections.abc import Callable

from skygram.engine.api import TacticPlugin, hookimpl
from skygram.plugins.tactics.search import SEARCH


@hookimpl
def register_tactics(register: Callable[[TacticPlugin], None]) -> None:
    register(SEARCH)
