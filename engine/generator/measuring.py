"""Measuring what was flown with the parser's own features."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence

import numpy as np

from skygram.engine.account import Phrase
from skygram.engine.arrays import Bools, Ints, wrap_angle
from skygram.engine.flight import Manoeuvre, Trajectory, Vectors
from skygram.engine.generator.importance import Weight, weigh
from skygram.engine.generator.interpreter import Interpreter
from skygram.engine.generator.nodes import Node
from skygram.engine.generator.recipes import Demand, Recipe
from skygram.engine.generator.sampling import Samples
from skygram.engine.model import Model
from skygram.engine.plane import Plane
from skygram.engine.recording import Recording
from skygram.engine.scene import Scene
from skygram.engine.spans import Spans
from skygram.engine.tracks import Mover, Tracks

_MOST_SAMPLES = 10_000
"""On which a candidate is measured."""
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


class Judge:
    """Weighs candidates on their lead's track alone."""

    def __init__(self, interpreter: Interpreter) -> None:
        self.interpreter = interpreter
        self.undecided: set[Demand] = set()
        """What must be judged on the finished run."""
        self._known: dict[Hashable, Weight] = {}

    def weigh(self, node: Node, recipe: Recipe) -> Weight:
        demands = [d for d in recipe.rehearsed if d.index not in node.aims or not node.aims[d.index].met]
        self.undecided.update(demand for demand in recipe.reviewed if demand.sufficient is None)
        wider = [demand for demand in recipe.reviewed if demand not in self.undecided]
        if not demands and not wider:
            return Weight()
        if not all(demand.is_portable for demand in (*demands, *wider)):
            return self._measure(node, demands, wider)
        # Laps repeat, so a shape is measured once.
        key = (*demands, *wider, *(_shape(leaf.manoeuvre) for leaf in node.walk() if leaf.manoeuvre))
        if key not in self._known:
            self._known[key] = self._measure(node, demands, wider)
        return self._known[key]

    def _measure(self, node: Node, demands: Sequence[Demand], wider: Sequence[Demand]) -> Weight:
        for demand in (*demands, *wider):
            for place in demand.places:
                self.interpreter.place(place)
        model = model_of(_scene_of(node, self.interpreter), self.interpreter)
        last = len(model.scene.tracks.time) - 1
        spans, parts = Spans(model.scene, np.zeros(1, np.int64), np.full(1, last)), None
        if any(demand.reads_parts for demand in (*demands, *wider)):
            phrase = node.phrase(lambda begin, end: (0,))
            parts = model.parts_of([phrase or Phrase(node.symbol, (0,), node.begin, node.end)])
        self.undecided.update(d for d in wider if d.sufficient and model.measure(d.sufficient, spans, parts)[0] != 1)
        return weigh((demand, model.measure(demand.factor.subject, spans, parts)) for demand in demands)


def _scene_of(node: Node, interpreter: Interpreter) -> Scene:
    trajectory = Trajectory()
    for leaf in node.walk():
        if leaf.manoeuvre:
            trajectory.extend(leaf.manoeuvre.trajectory, leaf.begin)
    count = min(math.ceil((node.end - node.begin) / interpreter.step), _MOST_SAMPLES)
    step = (node.end - node.begin) / count
    time = node.begin + step * np.arange(count + 1)
    at, velocity = trajectory.ground.trace(time)
    mover = Mover((("", node.begin, node.end),), period=step)
    samples = Samples(time, at, trajectory.height.sample(time))
    tracks = tracks_of([mover], step, np.array([0, count + 1]), samples, velocity)
    return Scene(Recording((), geographic=False), Plane(), tracks, interpreter.world.tables.parameters)


def _shape(manoeuvre: Manoeuvre) -> Hashable:
    """What tells one manoeuvre from another, apart from where and when it was flown."""
    ground, height = manoeuvre.trajectory.ground, manoeuvre.trajectory.height
    first, last = ground.slopes[0], ground.slopes[-1]
    way = ground.values[-1] - ground.values[0]
    ends = (first.real, first.imag, last.real, last.imag, way.real, way.imag, height.values[0], height.values[-1])
    return len(ground.times), *[round(value * 1000) for value in (ground.times[-1], *ends)]
