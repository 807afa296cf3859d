"""The tactic plugin, which turns a route file into rules."""

import cmath
import math
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from skygram.engine.api import (
    ANGLE,
    LENGTH,
    SPEED,
    TIME,
    Call,
    Constant,
    Cue,
    Function,
    InputError,
    Interval,
    Location,
    Parameter,
    Part,
    Plane,
    Script,
    Step,
    TacticPlugin,
    Then,
    Where,
)
from skygram_contest.gates import Gate
from skygram_contest.routes import Waypoint, read_route, vector

_RUN_IN = 1852.0
"""How far before the first gate a simulated flight begins, and how far after the last it ends."""
_STRAIGHT_ON = math.radians(2)
"""A gate at which the course changes less than this lies along a leg, as a secret gate does."""
_SHARP = math.radians(90)
"""A greater change of course is flown as a procedure turn."""
_BY_CHANCE = 0.1
"""That a stretch of flying in the area passes through some given gate."""


def route(folder: Path, file: str, speed: float, width: float, turn_time: float) -> Script:
    """A `leg` to each turning point, through any gates on the way, and a `procedure_turn` where the turn is sharp."""
    if not all(isinstance(value, int | float) and value > 0 for value in (speed, width, turn_time)):
        raise InputError("its speed, width and turn time must be single values above 0")
    path = _find(folder, file)
    waypoints = read_route(path)
    for one, other in pairwise(waypoints):
        if (one.longitude, one.latitude) == (other.longitude, other.latitude):
            raise InputError(f"the gates {one.name} and {other.name} are in the same place", Location(str(path)))
    origin = _run_in_point(*waypoints[:2])
    steps = _steps(waypoints, Plane(origin), speed, width, turn_time)
    return Part(Then(*steps), first=[Call(ANCHOR.name, tuple(Constant(math.radians(angle)) for angle in origin))])


def _find(folder: Path, file: str) -> Path:
    """A route lies beside the grammar that calls for it. One that is set for the shipped grammar is the user's."""
    shipped = Path(__file__).parent
    if not file:
        return shipped / "practice.gpx"
    return Path(file) if folder.resolve() == shipped.resolve() else folder / file


def _run_in_point(first: Waypoint, second: Waypoint) -> tuple[float, float]:
    plane = Plane((first.longitude, first.latitude))
    back = -cmath.rect(_RUN_IN, cmath.phase(vector(plane, second.longitude, second.latitude)))
    longitude, latitude = plane.unproject(np.array([back.imag]), np.array([back.real]))
    return float(longitude[0]), float(latitude[0])


def _steps(waypoints: list[Waypoint], plane: Plane, speed: float, width: float, turn_time: float) -> Iterator[Script]:
    points = [vector(plane, waypoint.longitude, waypoint.latitude) for waypoint in waypoints]
    ways = [there - here for here, there in pairwise([0j, *points])]
    run_out = cmath.rect(_RUN_IN, cmath.phase(ways[-1]))
    leg, gates, due = 0j, [], -abs(ways[0]) / speed
    for waypoint, point, way, onward in zip(waypoints, points, ways, [*ways[1:], run_out], strict=True):
        leg, due = leg + way, due + abs(way) / speed
        course = cmath.phase(way) - float(plane.north(np.array([point.imag]), np.array([point.real]))[0])
        position = math.radians(waypoint.longitude), math.radians(waypoint.latitude)
        gates.append(Gate(waypoint.name, *position, course, waypoint.width or width, due))
        if abs(change := cmath.phase(onward / way)) > _STRAIGHT_ON:
            yield _leg(leg, gates)
            leg, gates = 0j, []
        if abs(change) > _SHARP:
            yield Step("procedure_turn", {"angle": change - math.copysign(math.tau, change), "time": turn_time})
            due += turn_time
    yield _leg(leg + run_out, gates)


def _leg(way: complex, gates: list[Gate]) -> Script:
    passes = [
        Where(gate.call(), Interval(0, gate.width / 2), against=_BY_CHANCE, text=f"where it passes {gate.name}")
        for gate in gates
    ]
    return Part(Step("leg", {"north": way.real, "east": way.imag}), where=passes)


def anchor(cue: Cue, longitude: float, latitude: float) -> None:
    """Lay the simulation on the Earth, with the mission's first place here."""
    cue.world.origin = longitude, latitude


ANCHOR = Function("anchor", "action", anchor, parameters=(Parameter("longitude", ANGLE), Parameter("latitude", ANGLE)))
ROUTE = TacticPlugin(
    "route",
    route,
    (
        Parameter("file", "text"),
        Parameter("ground_speed", SPEED),
        Parameter("width", LENGTH, 1852.0),
        Parameter("turn_time", TIME, 60.0),
    ),
    task="pass every gate on time",
)
