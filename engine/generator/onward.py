"""Flying on from the middle of a script, which is what prediction needs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from skygram.engine.account import Phrase
from skygram.engine.arrays import Floats
from skygram.engine.flight import State
from skygram.engine.generator.interpreter import Interpreter
from skygram.engine.generator.nodes import Node
from skygram.engine.generator.pilot import Pilot
from skygram.engine.generator.planner import Planner
from skygram.engine.generator.recipes import recipes_for
from skygram.engine.generator.teams import limits_of
from skygram.engine.registry import Registry
from skygram.engine.tables import RuleTables, Team
from skygram.engine.world import Unit, World


class Onward(NamedTuple):
    """One way in which a lead may go on, in the plane of its places."""

    time: Floats
    x: Floats
    y: Floats
    z: Floats
    phrases: tuple[Phrase, ...]
    """One for each pending symbol that it reached, with the lead as mover 0."""


def fly_on(
    tables: RuleTables,
    registry: Registry,
    pending: Sequence[int],
    state: State,
    rng: np.random.Generator,
    *,
    time: float = 0.0,
    horizon: float = 600.0,
    places: Mapping[str, tuple[float, float]] | None = None,
    type: str | None = None,
) -> Onward:
    """Fly the pending symbols in order from `state` at `time`, for at most `horizon` seconds, in still air.

    `places` are x and y; any other that the symbols name is drawn at random. No action is performed and no trigger
    fires. Raises `InputError` if a pending stage cannot be flown from here.
    """
    world = World(tables, rng)
    world.now = time
    world.places = {"": state.position} | {name: complex(y, x) for name, (x, y) in (places or {}).items()}
    interpreter = Interpreter(world, registry)
    kind = type or interpreter.parameter("usual_type")
    unit = Unit(Team(kind, 1, 1, kind), dict(world.draw_type(kind)))
    limits = limits_of(kind, unit.attributes, world)
    pilot = Pilot(Planner(interpreter, recipes_for(tables, registry)), unit, [], state, limits)
    pilot.performs = False
    root = Node(tables.terminals[0].symbol, None, time)
    root.script = tuple(pending)
    pilot.begin(root)
    world.run(lambda: time + horizon)
    world.now = time + horizon
    pilot.stop()
    if not pilot.course.pieces:
        nothing = np.empty(0)
        return Onward(nothing, nothing, nothing, nothing, ())
    times = np.arange(time, pilot.trajectory.end, interpreter.step)
    at = pilot.trajectory.ground.sample(times)
    phrases = tuple(filter(None, (child.phrase(lambda *_: (0,)) for child in root.children)))
    return Onward(times, at.imag, at.real, pilot.trajectory.height.sample(times), phrases)
