"""Specification inference against a brute force that shares no code with it."""

import json
from collections import defaultdict
from itertools import combinations, permutations, product
from math import exp, lgamma, log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skygram import InputError
from skygram.learning import learn_spec, read_lesson
from skygram.plugins.learning.specification.posterior import Formula

PRIORS = ("chain", "chains", "forest")
LIKELIHOODS = ("demonstrations", "verdicts", "complexity", "independent")


def posterior_of(traces, **chosen):
    return learn_spec(traces, settings=chosen).objectives["acceptable"]


def trace(acceptable, *steps):
    return {"acceptable": acceptable, "runs": [[2, step.split()] for step in ("", *steps)]}


def insertions(forest, step):
    """Each forest that the authors' process can make by adding a step, with its probability."""
    total = sum(len(members(tree)) + 1 for tree in forest) + 5
    yield (*forest, (step, ())), 5 / total
    for index, tree in enumerate(forest):
        for branches, chance in insertions(tree[1], step):
            grown = (*forest[:index], (tree[0], branches), *forest[index + 1 :])
            yield grown, chance * (len(members(tree)) + 1) / total


def members(tree):
    return [tree[0], *(step for branch in tree[1] for step in members(branch))]


def pairs_of(forest):
    return [pair for tree in forest for pair in [*product([tree[0]], members(tree)[1:]), *pairs_of(tree[1])]]


def orders(steps, prior, cut):
    """Each set of ordered pairs, with a weight in proportion to its probability."""
    weights = defaultdict(float)
    for permutation in permutations(steps):
        if prior == "forest":
            forests = [((), 1.0)]
            for step in permutation:
                forests = [(grown, p * q) for forest, p in forests for grown, q in insertions(forest, step)]
            for forest, p in forests:
                weights[frozenset(pairs_of(forest))] += p
            continue
        for cuts in product([False, True] if prior == "chains" else [False], repeat=max(len(steps) - 1, 0)):
            pairs = [
                (permutation[i], permutation[j]) for i, j in combinations(range(len(steps)), 2) if not any(cuts[i:j])
            ]
            weights[frozenset(pairs)] += np.prod([cut if made else 1 - cut for made in cuts])
    return weights


def satisfies(runs, guards, never, eventually, order):
    states = [set(true) for count, true in runs for _ in range(count)]

    def excused(step):
        return step in guards and guards[step] not in states[0]

    def until(earlier, later):
        return any(earlier in now and all(later not in past for past in states[:t]) for t, now in enumerate(states))

    return (
        all(threat not in state for threat in never for state in states)
        and all(excused(step) or any(step in state for state in states) for step in eventually)
        and all(excused(earlier) or until(earlier, later) for earlier, later in order)
    )


def log_likelihood(document, likelihood, never, eventually, order):
    steps, traces = document["eventually"], document["traces"]
    marks = [(t["acceptable"], satisfies(t["runs"], document["guards"], never, eventually, order)) for t in traces]
    passed, rejected = marks.count((True, True)), marks.count((False, False))
    wrong = len(marks) - passed - rejected
    clauses = len(never) + len(eventually) + len(order)
    if likelihood in ("complexity", "independent"):
        total = -4 * log(2) * wrong * (len(document["never"]) + len(steps) + len(steps) * (len(steps) - 1) / 2)
        if likelihood == "complexity" and clauses:
            total += passed * clauses * log(2) + rejected * log(2**clauses / (2**clauses - 1))
        return total
    total = lgamma(0.01 + wrong) + lgamma(20 + len(marks) - wrong)
    if likelihood == "demonstrations":
        respected = np.mean([all(p.index(a) < p.index(b) for a, b in order) for p in permutations(steps)])
        strictness = max(0.2, 1 / (1 + 2 * sum(not t["acceptable"] for t in traces)))
        total += passed * strictness * ((len(never) + len(eventually)) * log(2) - log(respected))
    return total


def subsets(names):
    return [chosen for size in range(len(names) + 1) for chosen in combinations(names, size)]


def brute_force(document, prior, likelihood, inclusion, cut):
    threats, steps = document["never"], document["eventually"]
    weights = defaultdict(float)
    for never, eventually, (order, weight) in product(
        subsets(threats), subsets(steps), orders(steps, prior, cut).items()
    ):
        weight *= (inclusion / (1 - inclusion)) ** (len(never) + len(eventually))
        weight *= exp(log_likelihood(document, likelihood, never, eventually, order))
        if likelihood in ("demonstrations", "verdicts"):
            eventually = {*eventually, *(earlier for earlier, _ in order)}
        weights[frozenset(Formula(1, never, tuple(eventually), tuple(order)).clauses)] += weight
    return {formula: weight / sum(weights.values()) for formula, weight in weights.items()}


def as_mapping(posterior):
    return {frozenset(formula.clauses): formula.probability for formula in posterior.formulas(mass=1)}


def total_variation(first, second):
    return sum(abs(first.get(key, 0) - second.get(key, 0)) for key in first.keys() | second.keys()) / 2


@st.composite
def documents(draw):
    threats = ["T0", "T1"][: draw(st.integers(0, 2))]
    steps = ["W0", "W1", "W2"][: draw(st.integers(0 if threats else 1, 3))]
    run = st.tuples(st.integers(1, 2), st.lists(st.sampled_from([*steps, *steps, *threats, "P"]), max_size=2))
    one = st.fixed_dictionaries({"acceptable": st.booleans(), "runs": st.lists(run, min_size=1, max_size=4)})
    guards = dict.fromkeys(steps[: draw(st.integers(0, 1))], "P")
    return {
        "never": threats,
        "eventually": steps,
        "guards": guards,
        "traces": draw(st.lists(one, min_size=1, max_size=4)),
    }


@pytest.mark.parametrize("likelihood", LIKELIHOODS)
@pytest.mark.parametrize("prior", PRIORS)
@settings(max_examples=8)
@given(documents())
def test_the_exact_posterior_equals_brute_force(prior, likelihood, document):
    chosen = {"prior": prior, "likelihood": likelihood, "inclusion": 0.3, "cut": 0.4}
    exact = posterior_of(document, method="exact", **chosen)
    assert total_variation(as_mapping(exact), brute_force(document, **chosen)) < 1e-9


FOUR_STEPS = {
    "never": ["T"],
    "eventually": ["a", "b", "c", "d"],
    "guards": {},
    "traces": [trace(True, *"abcd"), trace(True, *"abdc"), trace(False, *"bacd"), trace(False, *"abTcd")],
}


@pytest.mark.parametrize("likelihood", LIKELIHOODS)
@pytest.mark.parametrize("prior", PRIORS)
def test_the_sampler_agrees_with_enumeration(prior, likelihood):
    exact = posterior_of(FOUR_STEPS, prior=prior, likelihood=likelihood)
    sampled = posterior_of(FOUR_STEPS, prior=prior, likelihood=likelihood, method="sample")
    assert exact.standard_error is None
    assert sampled.standard_error <= 0.02
    assert total_variation(as_mapping(exact), as_mapping(sampled)) < 0.02


@pytest.mark.parametrize("prior", ["chains", "forest"])
def test_clauses_keep_their_probabilities_where_most_formulas_are_never_visited(prior):
    """Exact weights mend a biased move in a small case, and only here would one show."""
    document = {"never": list("STUVW"), "eventually": list("abcde"), "traces": [trace(True, *"abcde")] * 2}
    exact, sampled = (posterior_of(document, prior=prior, method=method) for method in ("exact", "sample"))
    assert max(abs(p - sampled.clauses.get(clause, 0)) for clause, p in exact.clauses.items()) < 0.04


def test_deep_forests_keep_every_pair():
    chosen = {"prior": "forest", "likelihood": "complexity", "inclusion": 0.2, "cut": 0.5}
    found = as_mapping(posterior_of(FOUR_STEPS, **chosen))
    assert total_variation(found, brute_force(FOUR_STEPS, **chosen)) < 1e-9


@pytest.mark.parametrize(
    ("name", "count"), [("chain", 10), ("partial-order", 10), ("partial-order", 50), ("labelled", 100)]
)
def test_the_authors_demonstrations_give_their_formulas(data, name, count):
    document = json.loads((data / "specifications" / f"{name}.json").read_text())
    truth = json.loads((data / "specifications" / f"{name}.truth.json").read_text())
    posterior = posterior_of({**document, "traces": document["traces"][:count]})
    assert posterior.similarity(Formula(**truth)) >= 0.99


def test_one_wrong_label_costs_the_authors_model_a_clause_and_the_default_none():
    traces = [trace(True, "a")] * 30 + [trace(True, "T", "a")]
    document = {"never": ["T"], "eventually": list("abcde"), "traces": traces}
    assert posterior_of(document, likelihood="complexity").formulas()[0].never == ()
    standard = learn_spec(document)
    assert standard.objectives["acceptable"].formulas()[0].never == ("T",)
    assert "disagrees with the label of trace 31" in standard.summary()


def test_ten_steps_with_irrelevant_candidates_and_wrong_labels():
    rng = np.random.default_rng(0)
    traces = []
    for index in range(80):
        times = dict(zip("abcd", np.sort(rng.random(4)), strict=True)) | dict(
            zip("efg", np.sort(rng.random(3)), strict=True)
        )
        times |= {name: rng.random() for name in "hijYZ" if rng.random() < 0.5}
        if fault := index % 3 == 0:
            times[rng.choice(list("UVWX"))] = rng.random()
        traces.append(trace(fault == (index % 20 == 9), *sorted(times, key=times.get)))
    posterior = posterior_of({"never": list("UVWXYZ"), "eventually": list("abcdefghij"), "traces": traces})
    order = (*combinations("abcd", 2), *combinations("efg", 2))
    assert posterior.standard_error <= 0.02
    assert posterior.similarity(Formula(1, tuple("UVWX"), tuple("abcdefg"), order)) >= 0.95


def test_verdicts_do_not_turn_habits_into_requirements():
    traces = [trace(True, *"abcd")] * 18 + [trace(False, *"abTcd")] * 6
    document = {"never": ["T"], "eventually": list("abcd"), "traces": traces}
    assert list(map(str, posterior_of(document, likelihood="verdicts").best)) == ["never T"]
    assert len(posterior_of(document, likelihood="complexity").best) == 11


def test_success_is_the_mass_of_the_satisfied_formulas():
    posterior = posterior_of(FOUR_STEPS)
    probe = trace(None, *"acb")
    example = read_lesson({**FOUR_STEPS, "traces": [probe]}).examples[0]
    kept = [f for f in posterior.formulas(mass=1) if satisfies(probe["runs"], {}, f.never, f.eventually, f.order)]
    assert 0.01 < posterior.success(example) == pytest.approx(sum(formula.probability for formula in kept))


def test_one_seed_gives_one_posterior():
    first, second = (learn_spec(FOUR_STEPS, settings={"method": "sample"}, seed=3).to_json() for _ in range(2))
    assert first == second


def test_too_few_chains_are_reported():
    steps = [f"W{index}" for index in range(10)]
    document = {"eventually": steps, "traces": [trace(True, *steps[:5], *steps[:4:-1])] * 2 + [trace(True, *steps)]}
    assert "have not converged" in learn_spec(document, settings={"chains": 2}).summary()


@pytest.mark.parametrize(
    ("change", "chosen", "message"),
    [
        ({}, {"prior": "tree"}, "tree"),
        ({}, {"inclusoin": 0.2}, "Did you mean 'inclusion'"),
        ({}, {"inclusion": "1"}, "inclusion"),
        ({"eventually": list("abcdefgh")}, {"method": "exact"}, "too many formulas"),
        ({"eventually": [f"W{index}" for index in range(25)]}, {}, "24 for 'eventually'"),
        ({"never": [], "eventually": []}, {}, "no candidates"),
        ({"never": ["T", "T"]}, {}, "listed twice"),
        ({"guards": {"z": "P"}}, {}, "'z' has a guard"),
        ({"traces": [trace(True, "A")]}, {}, "would not count as 'a'"),
        ({"traces": []}, {}, "traces"),
        ({"traces": [{"acceptable": True, "runs": [[0, ["a"]]]}]}, {}, "trace 1 has no steps"),
        ({"traces": [{"acceptable": "no", "runs": [[1, []]]}]}, {}, r"traces\[0\].acceptable"),
        ({"traces": [trace(None, "a")]}, {}, "nothing to learn"),
    ],
)
def test_bad_input_is_named(change, chosen, message):
    with pytest.raises(InputError, match=message):
        learn_spec(FOUR_STEPS | change, settings=chosen)
