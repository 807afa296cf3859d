"""The search finds the cheapest tree, by the same cost that scores the generator's trees."""

import math
from itertools import islice

import numpy as np
import pytest
from attrs import evolve
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from parser.oracle import every_tree
from parser.small_grammars import ON_SCRIPT, grammars

from skygram.dsl import compile_text
from skygram.engine.account import company_of
from skygram.engine.model import Model
from skygram.engine.parser.flights import Flight
from skygram.engine.parser.missions import MissionParser
from skygram.engine.plan import Plan
from skygram.engine.probability import score
from skygram.engine.registry import Registry
from skygram.grammars import Grammar
from skygram.simulation import simulate

REGISTRY = Registry()
MOST_TREES = 300


def flown(text, seed, costs):
    tables = compile_text(text, REGISTRY, settings=costs)
    run = simulate("drill", Grammar(tables, REGISTRY, ()), seed=seed)
    company = company_of(run.scene.tracks, run.account.groups)
    return run, Model(evolve(run.scene, plan=Plan()), tables, REGISTRY, company, run.account.activities)


def best_casting(model, cuts, beam=math.inf):
    flights = [Flight((mover,), None, None) for mover in range(len(cuts))]
    castings = MissionParser(model, flights, cuts, beam).castings(model.tables.missions["drill"])
    return castings[0] if castings else None


def even_cuts(tracks, count):
    ends = zip(tracks.offsets[:-1], tracks.offsets[1:] - 1, strict=True)
    return [np.linspace(first, last, count).astype(np.int64) for first, last in ends]


@given(grammars(), st.integers(0, 99), st.integers(3, 5))
def test_the_best_cost_equals_brute_force(text, seed, count):
    run, model = flown(text, seed, ON_SCRIPT)
    cuts = even_cuts(run.scene.tracks, count)
    lanes = {(mover,): run.scene.tracks.time[samples].tolist() for mover, samples in enumerate(cuts)}
    trees = list(islice(every_tree(model.tables, model.tables.missions["drill"], lanes), MOST_TREES + 1))
    assume(0 < len(trees) <= MOST_TREES)
    assert best_casting(model, cuts).cost == pytest.approx(min(score(model, tree) for tree in trees))


@given(grammars(), st.integers(0, 99))
def test_the_parse_is_never_worse_than_the_tree_that_was_flown(text, seed):
    run, model = flown(text, seed, {})
    tracks, truth = run.scene.tracks, run.account.mission
    times = [[t for p in truth.walk() if p.movers == (m,) for t in (p.begin, p.end)] for m in range(len(tracks.movers))]
    cuts = [np.unique(tracks.sample_at(mover, np.array([-1e9, *own, 1e9]))) for mover, own in enumerate(times)]
    assert best_casting(model, cuts).cost <= score(model, truth) + 1e-6


@given(grammars(), st.integers(0, 99), st.integers(2, 12))
def test_a_parse_that_leaves_the_script_costs_what_its_tree_scores(text, seed, count):
    run, model = flown(text, seed, {"skip_cost": 1.5, "cut_short_cost": 1.0, "detour_cost": 1.2})
    found = best_casting(model, even_cuts(run.scene.tracks, count))
    assume(found is not None)
    assert found.cost == pytest.approx(score(model, found.phrase))


@settings(max_examples=15)
@given(grammars(), st.integers(0, 99), st.floats(0, 3))
def test_a_narrow_beam_still_parses_and_never_does_better(text, seed, beam):
    run, model = flown(text, seed, {})
    cuts = even_cuts(run.scene.tracks, 8)
    exact = best_casting(model, cuts)
    assume(exact is not None)
    assert exact.cost - 1e-9 <= best_casting(model, cuts, beam).cost < math.inf
