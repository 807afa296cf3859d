"""The hooks. Each runs once, at load, and hands the plugin a `register` callback."""

from collections.abc import Callable
from pathlib import Path

import pluggy

from skygram.engine.formats import Format
from skygram.engine.functions import Function
from skygram.engine.kinematics import Kinematic
from skygram.engine.learners import Learner
from skygram.engine.scoring import Scorer
from skygram.engine.script import TacticPlugin
from skygram.engine.sensing import Inference, Sensor

__all__ = ["hookimpl"]

hookimpl = pluggy.HookimplMarker("skygram")
hookspec = pluggy.HookspecMarker("skygram")


@hookspec
def register_tactics(register: Callable[[TacticPlugin], None]) -> None:
    """Add tactics whose rules are computed from their arguments."""


@hookspec
def register_kinematics(register: Callable[[Kinematic], None]) -> None:
    """Add kinds of segment."""


@hookspec
def register_functions(register: Callable[[Function], None]) -> None:
    """Add features, actions, triggers, signals and the other functions that grammars call."""


@hookspec
def register_scorers(register: Callable[[Scorer], None]) -> None:
    """Add to the debrief."""


@hookspec
def register_learners(register: Callable[[Learner], None]) -> None:
    """Add ways to learn from labelled missions."""


@hookspec
def register_sensors(register: Callable[[Sensor], None]) -> None:
    """Add sensors for the simulator."""


@hookspec
def register_inferences(register: Callable[[Inference], None]) -> None:
    """Add ways to infer events from tracks."""


@hookspec
def register_formats(register: Callable[[Format], None]) -> None:
    """Add file formats."""


@hookspec
def register_grammars(register: Callable[[Path], None]) -> None:
    """Add a `.sky` file to the library, under its stem."""
