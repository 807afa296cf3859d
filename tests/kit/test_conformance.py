"""The built-in plugins keep their contracts, and each check catches a fault that is planted for it."""

from itertools import count
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from attrs import evolve

from skygram import InputError
from skygram.engine import api
from skygram.engine.registry import Registry
from skygram.plugins.kinematics.fitting import misfit_straight
from skygram.plugins.kinematics.flying import fly_straight
from skygram.testing import BrokenError, check_plugin, conformance
from skygram.testing.contracts import CHECKS, bench

TICKS = count(1)
CSV = Registry().formats["csv"]


def plugin(hook, item):
    return SimpleNamespace(**{f"register_{hook}": api.hookimpl(lambda register: register(item))})


def function(scope, call, result="truth"):
    return "functions", api.Function("f", scope, call, result)


def fly_from_elsewhere(brief):
    return fly_straight(brief._replace(state=brief.state._replace(position=0j)))


def sight_in_place(recording, parameters, rng):
    recording.tracks[0].position[:] += 1
    return []


def ever_longer(folder):
    return api.Step("straight", {"duration": 9.0 + next(TICKS)})


def read_carelessly(source):
    return api.Recording((), title=source.content.decode())


def write_one_track(recording):
    return CSV.write(evolve(recording, tracks=recording.tracks[:1]))


def learn(lesson, settings, rng):
    return SimpleNamespace(predict=lambda example: api.Prediction(success={"aim": 0.5}), to_json=dict)


def forget(saved):
    return SimpleNamespace(predict=lambda example: api.Prediction())


PLANTED = [
    ("different rules", "tactics", api.TacticPlugin("t", ever_longer)),
    ("does not compile", "tactics", api.TacticPlugin("t", lambda _: api.Step("strait"))),
    ("misses the brief's state", "kinematics", api.Kinematic("k", misfit_straight, fly_from_elsewhere)),
    ("negative", "kinematics", api.Kinematic("k", lambda spans: -spans.duration, fly_straight)),
    ("absent.sky", "grammars", Path("absent.sky")),
    ("other spans", *function("feature", lambda spans: spans.duration / spans.duration.max())),
    ("one value for each pair", *function("link", lambda pairs: 1.0)),
    ("not (n, 2)", *function("finder", lambda scene: np.zeros((1, 3)))),
    ("subjects and", *function("signal", lambda subjects: np.ones((3, 7), bool))),
    ("north + 1j * east", *function("position", lambda cue: (0.0, 0.0), "place")),
    ("returns a value", *function("action", lambda cue: 1)),
    ("return 0 to fire now", *function("trigger", lambda cue: True)),
    ("return `Findings()`", "scorers", api.Scorer("s", lambda review: None)),
    ("KeyError: 'escort'", "scorers", api.Scorer("s", lambda review: review.roles["escort"])),
    ("in place", "sensors", api.Sensor("s", sight_in_place)),
    ("unknown track", "inferences", api.Inference("i", lambda scene: [api.Event(1.0, "ping", "nobody")])),
    ("different bytes", "formats", api.Format("f", write=lambda recording: b"%d" % next(TICKS))),
    ("UnicodeDecodeError", "formats", api.Format("f", read=read_carelessly)),
    ("not where it was", "formats", api.Format("f", write=write_one_track, read=CSV.read)),
    ("saved and loaded", "learners", api.Learner("l", learn, forget)),
]


@pytest.mark.parametrize(
    "name", ["behaviour", "events", "features", "formats", "kinematics", "scoring", "sensors", "tactics"]
)
def test_a_built_in_plugin_conforms(name):
    outcomes = list(conformance(name, calls={"search": "search(4)"}))
    assert outcomes
    assert [str(outcome) for outcome in outcomes if outcome.status == "failed"] == []


def test_the_specification_learner_conforms():
    registry = Registry()
    CHECKS["learner"](registry.learners["spec"], bench.Bench(registry, "air", {}))


@pytest.mark.parametrize(("words", "hook", "item"), PLANTED, ids=[words for words, _, _ in PLANTED])
def test_a_check_catches_its_fault(words, hook, item):
    with pytest.raises(BrokenError) as fault:
        check_plugin(plugin(hook, item))
    assert words in str(fault.value)


def test_a_fault_is_planted_for_each_kind():
    kinds = {item.scope if hook == "functions" else hook.removesuffix("s") for _, hook, item in PLANTED}
    assert kinds == set(CHECKS)


def test_a_tactic_that_needs_arguments_is_skipped_without_them():
    (outcome,) = conformance("tactics")
    assert (outcome.status, outcome.detail) == ("skipped", "`calls` does not give its legs")


@pytest.mark.parametrize(("given", "words"), [("sensor", "Did you mean 'sensors'"), (SimpleNamespace(), "@hookimpl")])
def test_nothing_to_check_is_an_error(given, words):
    with pytest.raises(InputError, match=words):
        check_plugin(given)
