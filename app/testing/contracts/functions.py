"""The contracts of the functions that grammars call, in each scope."""

import cmath
from collections.abc import Callable
from operator import attrgetter
from typing import Any

import numpy as np
from attrs import evolve

from skygram.engine.account import company_of
from skygram.engine.arrays import Floats
from skygram.engine.evaluation import Frame
from skygram.engine.expressions import Call, Constant, Expression, Name, evaluate
from skygram.engine.functions import REQUIRED, Function, Parameter
from skygram.engine.generator import generate
from skygram.engine.spans import Pairs, Spans
from skygram.engine.units import Dimension
from skygram.engine.world import Cue
from skygram.testing.contracts.bench import MISSION, PLACE, STORE, TACTIC, TEAM, WINDOW, Bench, demand

_CUTS = 6


def check_feature(feature: Function, bench: Bench) -> None:
    """It gives a number for each span, whatever other spans it is asked about."""
    check_spanwise(lambda spans: feature.call(spans, *_values(feature)), bench)


def check_spanwise(measure: Callable[[Spans], Floats], bench: Bench) -> Floats:
    """The values for some spans, once they are found to be the same in a batch as alone."""
    scene, account = bench.run.scene, bench.run.account
    tracks, (begins, ends) = scene.tracks, np.triu_indices(_CUTS, 1)
    cuts = np.linspace(tracks.offsets[:-1], tracks.offsets[1:] - 1, _CUTS).astype(np.int64)
    company = company_of(tracks, account.groups)
    spans = Spans(scene, cuts[begins].ravel(), cuts[ends].ravel(), places=account.places, company=company)
    values = _one_each(measure(spans), len(spans), "span")
    for row in range(0, len(spans), 7):
        # A fresh scene has none of the results that the batch left in it.
        alone = measure(evolve(spans.select(np.array([row])), scene=evolve(scene)))
        same = np.allclose(_one_each(alone, 1, "span"), values[row], equal_nan=True)
        demand(same, "its value for a span depends on the other spans in the batch")
    return values


def check_link(link: Function, bench: Bench) -> None:
    """It gives a number for each pair of samples."""
    scene = bench.run.scene
    one = np.arange(int(np.diff(scene.tracks.offsets).min()))
    pairs = Pairs(scene, one, one + scene.tracks.offsets[1], company_of(scene.tracks, bench.run.account.groups))
    _one_each(link.call(pairs, *_values(link)), len(one), "pair")


def check_finder(finder: Function, bench: Bench) -> None:
    """It gives rows of x and y."""
    points = np.asarray(finder.call(bench.run.scene, *_values(finder)), float)
    demand(not len(points) or points.shape[1:] == (2,), f"it gives the shape {points.shape}, and not (n, 2)")
    demand(np.isfinite(points).all(), "it gives a point that is not finite")


def check_signal(signal: Function, bench: Bench) -> None:
    """It gives a row for each subject or one for all, and a column for each tick or one for all."""
    review = bench.review()
    values = review.evaluator.value(_call(signal), Frame(review.own))
    if signal.result not in ("role", "place"):
        shape, wanted = np.shape(values)[-2:], review.own.shape
        fits = all(size in (1, want) for size, want in zip(shape[::-1], wanted[::-1], strict=False))
        demand(fits, f"it gives the shape {shape} for {wanted[0]} subjects and {wanted[1]} ticks")


def check_position(function: Function, bench: Bench) -> None:
    """One seed gives one value, and a place is a finite complex number."""
    one, other = _performed(function, bench), _performed(function, bench)
    demand(repr(one) == repr(other), "it differs for the same seed: draw from `cue.world.rng` alone")
    if function.result == "place":
        demand(isinstance(one, complex) and cmath.isfinite(one), f"it gives {one!r}, and a place is north + 1j * east")


def check_action(action: Function, bench: Bench) -> None:
    """It can be performed, and gives nothing."""
    demand(_performed(action, bench) is None, "it returns a value, which nothing would read")


def check_trigger(trigger: Function, bench: Bench) -> None:
    """It gives the seconds before it may fire."""
    wait = _performed(trigger, bench)
    is_time = isinstance(wait, int | float) and not isinstance(wait, bool) and wait >= 0
    demand(is_time, f"it gives {wait!r}: return 0 to fire now, or else the seconds to wait")


def _performed(function: Function, bench: Bench) -> Any:
    """Call it for the team, in the world as a run has left it."""
    sortie = generate(MISSION, bench.raid.tables, bench.registry, np.random.default_rng(0))
    (lead,) = sortie.leads.values()
    return sortie.interpreter.bind(function.scope, _call(function), Cue(sortie.world, lead))()


def _one_each(values: Any, count: int, what: str) -> Floats:
    demand(np.shape(values) == (count,), f"it gives the shape {np.shape(values)}, and not one value for each {what}")
    return np.asarray(values, float)


def _call(function: Function) -> Call:
    return Call(function.name, tuple(map(_argument, function.parameters)), text=function.name)


def _values(function: Function) -> list[Any]:
    """The arguments as the parser passes them, with a name for a place."""
    return [evaluate(argument, attrgetter("name")) for argument in _call(function).arguments]


def _argument(parameter: Parameter) -> Expression:
    """Its default, or else something of its sort that the bench has."""
    if parameter.default is not REQUIRED:
        return Constant(parameter.default)
    match parameter.sort:
        case Dimension(length=length, time=time):
            return Constant(1000.0**length * 10.0**time)
        case "place" | "role" | "window" | "type" | "tactic" as sort:
            return Name(sort, {"place": PLACE, "role": TEAM, "window": WINDOW, "type": STORE, "tactic": TACTIC}[sort])
        case "truth":
            return Constant(True)
        case "text":
            return Constant(PLACE)
    return Constant(1.0)
