"""Measuring what was flown with the parser's own features."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from skygram.engine.account import Phrase
from skygram.engine.arrays import Bools, Ints, wrap_angle
from skygram.engine.expressions import calls, names
from skygram.engine.flight import Trajectory, Vectors
from skygram.engine.generator.importance import Weight, weigh
from skygram.engine.generator.interpreter import Interpreter
from skygram.engine.generator.nodes import Node
from skygram.engine.generator.recipes import Demand
from skygram.engine.generator.sampling import Samples
from skygram.engine.model import Model
from skygram.engine.plane import Plane
from skygram.engine.recording import Recording
from skygram.engine.scene import Scene
from skygram.engine.spans import Spans
from skygram.engine.tracks import Mover, Tracks

_STANDING = 1e-3
"""Below this speed, in metres a second, a velocity has no direction."""


def tracks_of(movers: Iterable[Mover], step: float, offsets: Ints, samples: Samples, velocity: Vectors) -> Tracks:
    """True samples as the parser's tracks."""
    time, at, height = samples
    speed, heading = np.abs(velocity), np.angle(velocity)
    if speed.min(initial=math.inf) < _STANDING:
        heading = heading[_nearest_moving(speed >= _STANDING, offsets)]
    heading[1:] = heading[:1] + np.cumsum(wrap_angle(heading[1:] - heading[:-1]))
    observed = np.ones(len(time), bool)
    return Tracks(tuple(movers), step, offsets, time, at.imag.copy(), at.real.copy(), height, speed, heading, observed)


def _nearest_moving(moving: Bools, offsets: Ints) -> Ints:
    """For each sample, the last at which its mover moved, or else the first at which it will."""
    index = np.arange(len(moving))
    before = np.maximum.accumulate(np.where(moving, index, -1))
    after = np.minimum.accumulate(np.where(moving, index, index[-1])[::-1])[::-1]
    return np.where(before >= np.repeat(offsets[:-1], np.diff(offsets)), before, after)


def in_plane(places: Mapping[str, complex]) -> dict[str, tuple[float, float]]:
    return {name: (place.imag, place.real) for name, place in places.items()}


def model_of(scene: Scene, interpreter: Interpreter, company: Ints | None = None) -> Model:
    world = interpreter.world
    return Model(scene, world.tables, interpreter.registry, company, places=in_plane(world.places))


def weigh_rehearsal(node: Node, demands: Sequence[Demand], interpreter: Interpreter) -> Weight:
    """Weigh a candidate on its lead's track alone."""
    for demand in demands:
        for name in names(demand.factor.subject):
            if name.sort == "place":
                interpreter.place(name.name)
    model = model_of(_scene_of(node, interpreter), interpreter)
    last = len(model.scene.tracks.time) - 1
    spans, parts = Spans(model.scene, np.zeros(1, np.int64), np.full(1, last)), None
    if any(call.of for demand in demands for call in calls(demand.factor.subject)):
        phrase = node.phrase(lambda begin, end: (0,))
        parts = model.parts_of([phrase or Phrase(node.symbol, (0,), node.begin, node.end)])
    return weigh((demand, model.measure(demand.factor.subject, spans, parts)) for demand in demands)


def _scene_of(node: Node, interpreter: Interpreter) -> Scene:
    trajectory = Trajectory()
    for leaf in node.walk():
        if leaf.manoeuvre:
            trajectory.extend(leaf.manoeuvre.trajectory, leaf.begin)
    count = math.ceil((node.end - node.begin) / interpreter.step)
    step = (node.end - node.begin) / count
    time = node.begin + step * np.arange(count + 1)
    at, velocity = trajectory.ground.trace(time)
    mover = Mover((("", node.begin, node.end),), period=step)
    samples = Samples(time, at, trajectory.height.sample(time))
    tracks = tracks_of([mover], step, np.array([0, count + 1]), samples, velocity)
    return Scene(Recording((), geographic=False), Plane(), tracks, interpreter.world.tables.parameters)
