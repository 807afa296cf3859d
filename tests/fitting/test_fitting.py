"""Figures that sorties were simulated from are recovered from a wrong guess, and saved as a grammar."""

import math
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skygram.engine.api import Exponential, Interval, LogNormal, Normal
from skygram.fitting import Example, fit
from skygram.fitting.estimators import fit_distribution
from skygram.grammars import check, load_grammar
from skygram.simulation import simulate

GRAMMAR = """
import tactics
parameter height = {height}

tactic run_in {{ advance(to: target, stop: 20 nm) {{ where altitude ~ height }} }}
tactic up {{ climb(climb: 5000 ft) }}
tactic down {{ climb(climb: -5000 ft) }}
tactic jink {{ turn(net_turn: {angle}) }}   # a remark

tactic run {{
  run_in then ({branches}) then strike(at: target, store: smart_bomb) then {ending}
}}

mission raid {{
  place home
  place target = offset(home, range: 45 nm) found by impacts radius 3 nm
  team pair : 2 strike_fighter with 1 smart_bomb flies run {{ start: home  facing: target }}
  team dump : 1 depot {{ side: red  start: target }}
}}
"""
TRUE = {
    "height": "normal(14000 ft, 500 ft)",
    "angle": "60 deg .. 70 deg",
    "branches": "up weight 4 or down",
    "ending": "jink then chance 90 % { reverse }",
}
GUESS = {
    "height": "normal(5 km, 1500 m)",
    "angle": "30 deg .. 90 deg",
    "branches": "up  # higher\n or down",
    "ending": "(jink) then (reverse)?",
}
SORTIES = 16


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fitting")
    for name, figures in (("true", TRUE), ("guess", GUESS)):
        (folder / f"{name}.sky").write_text(GRAMMAR.format(**figures))
    return folder


@pytest.fixture(scope="module")
def runs(folder):
    grammar = load_grammar(folder / "true.sky")
    return [simulate("raid", grammar, seed=seed) for seed in range(SORTIES)]


def chance_of(tables, name):
    """The probability of the one rule that leads to a tactic by choice."""
    rules = (rule for rules in tables.rules_of if len(rules) > 1 for rule in rules)
    (cost,) = (rule.cost for rule in rules if tables.symbols[rule.children[-1]].name == name)
    return math.exp(-cost)


@pytest.mark.parametrize("with_truth", [True, False])
def test_the_saved_grammar_has_the_figures_that_were_flown(folder, runs, tmp_path, with_truth):
    result = fit([Example(run.recording, run.truth if with_truth else None) for run in runs], folder / "guess.sky")
    result.write(tmp_path / "fitted.sky")
    (tmp_path / "user.sky").write_text("import fitted")
    tables = load_grammar(tmp_path / "user.sky").tables

    height = tables.parameters["height"]
    assert (height.mean, height.deviation) == (pytest.approx(4267, abs=200), pytest.approx(400, abs=250))
    assert chance_of(tables, "up") == pytest.approx((flown(runs, "up") + 1) / (SORTIES + 2), abs=0.02)
    if with_truth:
        assert chance_of(tables, "reverse") == pytest.approx((flown(runs, "reverse") + 1) / (SORTIES + 2), abs=0.02)
        angle = tables.symbols[tables.below(tables.tactics["jink"])[-1]].factors[0].model
        assert np.degrees([angle.low, angle.high]) == pytest.approx([58, 72], abs=5)
    assert "orbit" not in {estimate.name for estimate in result.estimates}
    assert re.search(r"parameter height = normal\(4\.\d+ km, 0\.\d+ km\)", result.text())


def flown(runs, name):
    return sum(bool(run.truth.root.find(name)) for run in runs)


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("up+", r"repeat chance 20 % \{ up \}"),
        ("x: (up)* then down?", r"x: repeat 0 chance 50 % \{ \(up\) \} then chance 20 % \{ down \}"),
        ("up+?", r"chance 80 % \{ repeat chance 20 % \{ up \} \}"),
        ("up then recognise jink or down", r"\(up then recognise jink\) weight 4 or down"),
        ("down weight 2 or up weight 8", r"down weight 0.7 or up weight 8"),
    ],
)
def test_each_form_of_choice_is_written_again(folder, runs, tmp_path, written, expected):
    (tmp_path / "g.sky").write_text(GRAMMAR.format(**{**GUESS, "branches": written}))
    climbing = [run for run in runs if run.truth.root.find("up")][:3]
    result = fit([Example(run.recording, run.truth) for run in climbing], tmp_path / "g.sky", only=["run"])
    result.write(tmp_path / "fitted.sky")
    assert re.search(expected, result.text()), result.text()
    assert check(tmp_path / "fitted.sky").errors == ()


def test_the_tactics_of_a_category_share_out_their_weights(runs, tmp_path):
    text = GRAMMAR.format(**{**GUESS, "branches": "Change"}).replace("tactic up", "category Change  tactic up : Change")
    (tmp_path / "g.sky").write_text(text.replace("tactic down {", "tactic down : Change { weight 1 "))
    fit([Example(run.recording, run.truth) for run in runs], tmp_path / "g.sky").write(tmp_path / "fitted.sky")
    tables = load_grammar(tmp_path / "fitted.sky").tables
    assert chance_of(tables, "up") == pytest.approx((flown(runs, "up") + 1) / (SORTIES + 2), abs=0.02)


def test_the_command_finds_truths_beside_recordings_and_spares_its_inputs(cli, folder, runs, tmp_path):
    paths = [tmp_path / f"day.{number}.zip.acmi" for number in range(3)]
    for number, (run, path) in enumerate(zip(runs, paths, strict=False)):
        run.write(
            path,
            truth=tmp_path / f"day.{number}.truth.json" if number else None,
            plan=tmp_path / f"day.{number}.plan.toml",
        )
    options = ("--grammar", folder / "guess.sky")
    result = cli("fit", *paths, *options, "-o", tmp_path / "fitted.sky")
    assert result.out.startswith("Fitted to 3 sorties, 2 with truth.\n")
    assert "normal(5 km, 1500 m) -> normal(4." in result.out
    assert cli("check", tmp_path / "fitted.sky").status == 0
    assert "also an input" in cli("fit", *paths, *options, "-o", folder / "guess.sky").err
    assert "Did you mean 'jink'?" in cli("fit", *paths, *options, "--only", "jinks").err
    (tmp_path / "day.1.truth.json").replace(tmp_path / "day.0.truth.json")
    assert "no track in common" in cli("fit", paths[0], *options).err


@given(
    st.sampled_from([Normal(50, 4), LogNormal(50, 1.3), Exponential(50), Interval(40, 60)]), st.integers(0, 2**32 - 1)
)
def test_many_observations_outweigh_the_written_figures(true, seed):
    rng = np.random.default_rng(seed)
    guess = {Normal: Normal(30, 9), LogNormal: LogNormal(20, 2), Exponential: Exponential(9), Interval: Interval(0, 99)}
    fitted = fit_distribution(np.array([true.draw(rng) for _ in range(2000)]), guess[type(true)])
    assert all(abs(fitted.below(x) - true.below(x)) < 0.05 for x in range(10, 100, 3))


def test_a_slip_does_not_stretch_a_range():
    fitted = fit_distribution(np.array([*np.linspace(10, 20, 30), 500]), Interval(10, 20))
    assert (fitted.low, fitted.high) == pytest.approx((10, 20), abs=0.5)
