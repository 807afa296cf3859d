"""Each hook, through its example in the reference. A hook `register_x` needs a section there and a `test_x` here."""

import re
from typing import get_args

import numpy as np
import pytest
from kit.manual import page

from skygram import debrief, load_grammar, parse, simulate
from skygram.engine import hooks
from skygram.engine.functions import Scope
from skygram.engine.learners import Candidates, Example, Lesson
from skygram.engine.registry import Registry
from skygram.testing import conformance
from skygram.testing.contracts import CHECKS

HOOKS = [name for name, value in vars(hooks).items() if hasattr(value, "skygram_spec")]


@pytest.fixture(scope="module")
def stairs(reference_plugin):
    return load_grammar("stairs", plugins=[reference_plugin])


@pytest.fixture(scope="module")
def run(stairs):
    return simulate("stairs", stairs)


@pytest.fixture(scope="module")
def situation(run):
    return parse(run.recording, run.grammar)


@pytest.mark.parametrize("hook", HOOKS)
def test_a_hook_has_a_docstring_a_section_and_a_test(hook):
    assert getattr(hooks, hook).__doc__
    assert f"def {hook}(register)" in page("plugins.md").partition(f"### {hook}\n")[2].partition("\n### ")[0]
    assert hook.replace("register_", "test_") in globals()


def test_the_reference_has_the_hooks_that_exist_and_every_scope():
    reference = page("plugins.md")
    assert sorted(re.findall(r"^### (\w+)", reference, re.MULTILINE)) == sorted(HOOKS)
    assert all(f"| `{scope}` |" in reference for scope in get_args(Scope))


def test_every_kind_has_a_conformance_check_which_the_examples_pass(reference_plugin):
    assert set(CHECKS) == {shelf.kind for shelf in Registry().shelves}
    assert [outcome.status for outcome in conformance(reference_plugin)] == ["passed"] * len(HOOKS)


def test_tactics(run, situation):
    (flown,), (found,) = run.truth.root.find("staircase"), situation.root.find("staircase")
    assert (found.begin, found.end) == pytest.approx((flown.begin, flown.end), abs=25)


def test_kinematics(run):
    last = run.account.segments[0][-1]
    assert (last.kinematic, last.end - last.begin) == ("coast", pytest.approx(20, abs=1))


def test_functions(situation):
    (evidence,) = [factor for node in situation.root.walk() for factor in node.factors if "lowest" in factor.clause]
    assert evidence.value == pytest.approx(5000 * 0.3048, abs=60)


def test_scorers(run):
    ((_, metres),) = debrief(run.recording, run.grammar).tables["ceilings"].rows
    assert metres == pytest.approx(5000 * 0.3048 + 3 * 600, abs=20)


def test_sensors(stairs):
    (track,) = simulate("stairs", stairs, sensor="beacon").recording.tracks
    assert set(np.diff(track.time)) == {60}


def test_inferences(run, situation):
    assert [event.source for event in situation.events if event.kind == "summit"] == [run.recording.tracks[0].id]


def test_formats(run, tmp_path):
    run.write(tmp_path / "who.roster")
    assert (tmp_path / "who.roster").read_text() == f"{run.recording.tracks[0].id} F-15C\n"


def test_learners(stairs):
    examples = [Example("", np.zeros(1), {}, verdicts={"aim": achieved}) for achieved in (True, True, True, False)]
    model = stairs.registry.learners.named("base-rates").fit(Lesson(examples, Candidates()), {}, None)
    assert model.predict(examples[0]).success == {"aim": 0.75}


def test_grammars(cli, reference_plugin, tmp_path):
    (tmp_path / "mine.sky").write_text("import stairs")
    assert "stairs" in cli("library", "--plugin", reference_plugin).out
    assert "1 mission" in cli("check", tmp_path / "mine.sky", "--plugin", reference_plugin).out
