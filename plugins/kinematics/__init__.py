"""The four built-in kinds of segment (McMichael et al., §7.2)."""

from collections.abc import Callable

from skygram.engine.api import Kinematic, hookimpl
from skygram.plugins.kinematics import fitting, flying


@hookimpl
def register_kinematics(register: Callable[[Kinematic], None]) -> None:
    register(Kinematic("straight", fitting.misfit_straight, flying.fly_straight))
    register(Kinematic("turn", fitting.misfit_turn, flying.fly_turn))
    register(Kinematic("climb", fitting.misfit_climb, flying.fly_climb))
    register(Kinematic("accelerate", fitting.misfit_accelerate, flying.fly_accelerate))
