"""Sequence, choice and repetition mean what a direct reading of the body says."""

import math
import re
from collections import Counter
from itertools import count

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

LONGEST = 4


def mix(*weighted):
    total = Counter()
    for weight, sentences in weighted:
        for words, chance in sentences.items():
            total[words] += weight * chance
    return +total


def then(first, second):
    total = Counter()
    for left, p in first.items():
        for right, q in second.items():
            if len(left + right) <= LONGEST:
                total[left + right] += p * q
    return total


def repeated(body, chances):
    """`chances[n]` is that of flying the body n times."""
    total, run = Counter(), {(): 1.0}
    for chance in chances:
        total, run = mix((1, total), (chance, run)), then(run, body)
    return total


def sequence(left, right):
    return f"({left[0]} then {right[0]})", then(left[1], right[1])


def choice(left, right, weight):
    meaning = mix((weight / (weight + 1), left[1]), (1 / (weight + 1), right[1]))
    return f"({left[0]} weight {weight} or {right[0]})", meaning


def maybe(body, percent):
    return f"chance {percent} % {{ {body[0]} }}", mix((percent / 100, body[1]), (1 - percent / 100, {(): 1}))


def counted(body, least, extra):
    chances = [0] * least + [1 / (extra + 1)] * (extra + 1)
    return f"repeat {least} .. {least + extra} {{ {body[0]} }}", repeated(body[1], chances)


def unbounded(body, least):
    chances = [0] * least + [0.5 ** (n + 1) for n in range(50)]
    return {0: "({})*", 1: "({})+", 2: "repeat 2 chance 50 % {{ {} }}"}[least].format(body[0]), repeated(
        body[1], chances
    )


bodies = st.recursive(
    st.sampled_from("abc").map(lambda step: (step, {(step,): 1.0})),
    lambda inner: st.one_of(
        st.builds(sequence, inner, inner),
        st.builds(choice, inner, inner, st.integers(1, 4)),
        st.builds(maybe, inner, st.sampled_from([0, 20, 50, 100])),
        st.builds(counted, inner, st.integers(0, 2), st.integers(0, 2)),
        st.builds(unbounded, inner, st.integers(0, 2)),
        inner.map(lambda body: (f"together {{ x: ({body[0]}) }}", body[1])),
    ),
    max_leaves=5,
)


@settings(max_examples=150)
@given(bodies)
def test_tables_give_each_sentence_the_chance_that_the_body_does(compiled, chances, body):
    text, meaning = body
    tables = compiled(f"tactic t {{ {text} then f }}")
    expected = {" ".join((*words, "f")): chance for words, chance in meaning.items() if chance}
    assert chances(tables, tables.tactics["t"], longest=LONGEST + 1) == pytest.approx(expected)
    for rules in filter(None, tables.rules_of):
        assert sum(math.exp(-rule.cost) for rule in rules) == pytest.approx(1)


@given(bodies)
def test_a_body_of_distinct_steps_has_one_derivation_for_each_sentence(compiled, derivations, body):
    text, _ = body
    assume(sum(map(text.count, (")*", ")+", "repeat"))) == 0)
    numbers = count()
    text = "".join(f"s{next(numbers)}" if part in ("a", "b", "c") else part for part in re.split(r"(\w+)", text))
    steps = " ".join(f"tactic s{number} {{ a }}" for number in range(next(numbers)))
    tables = compiled(f"tactic t {{ ({text} then end)+ }} tactic end {{ f }} {steps}")
    sentences = [words for words, _, _ in derivations(tables, tables.tactics["t"], 6, leaves=("stage",))]
    assert len(sentences) == len(set(sentences))


def test_a_chance_too_small_for_a_float_keeps_a_finite_cost(compiled):
    tables = compiled("tactic t { chance 1e-300 { a }+ then b }")
    assert all(math.isfinite(rule.cost) for rules in tables.rules_of for rule in rules)


def test_size_is_linear_in_the_number_of_optional_steps(compiled):
    sizes = [len(compiled("tactic t { b " + "then a? " * n + "}").symbols) for n in (20, 40, 60)]
    assert sizes[2] - sizes[1] == sizes[1] - sizes[0] == 40


def test_repetition_recurs_only_at_its_tail(compiled):
    tables = compiled("tactic t { (a then b)+ then repeat 2 .. 5 { c } }")
    assert {rule.combinator for rule in tables.sequence_rules} == {">F", ">M"}
    assert all(rule.parent not in tables.below(rule.children[0]) for rule in tables.sequence_rules)


@pytest.mark.parametrize(
    ("body", "flown", "recognised"),
    [
        ("a or recognise b", {"a": 1}, {"b": 0.3}),
        ("a or b or recognise c weight 0.1", {"a": 0.5, "b": 0.5}, {"c": 0.1}),
        ("a then recognise { b then c }", {"a": 1}, {"a b c": 0.3}),
        ("recognise a then recognise b weight 0.5 then c", {"c": 1}, {"a c": 0.3, "b c": 0.5, "a b c": 0.15}),
    ],
)
def test_recognised_steps_are_priced_and_never_flown(compiled, derivations, chances, body, flown, recognised):
    tables = compiled(f"tactic t {{ {body} }}")
    found = derivations(tables, tables.tactics["t"])
    assert chances(tables, tables.tactics["t"]) == pytest.approx(flown)
    assert {" ".join(words): math.exp(-cost) for words, cost, is_flown in found if not is_flown} == pytest.approx(
        recognised
    )


def test_conditions_and_arguments_are_settled_when_compiling(compiled, chances):
    grammar = """
        parameter laps = 2
        parameter style = wide
        tactic countdown(n) { a then if n > 1 { countdown(n - 1) } }
        tactic twice(step: tactic) { step then step }
        tactic t { countdown(laps) then if style == wide { twice(b) } else if style == "tight" { c } }
    """
    for changes, sentence in [({}, "a a b b"), ({"laps": "3", "style": "tight"}, "a a a c"), ({"style": "x"}, "a a")]:
        tables = compiled(grammar, **changes)
        assert chances(tables, tables.tactics["t"]) == pytest.approx({sentence: 1})


def test_line_ends_decide_only_whose_weight_or_bracket_it_is(compiled, chances):
    tables = compiled(
        """category X  start X  parameter low = 3 m
        tactic t : X { a or b
                       weight 3 }
        tactic u : X { where height > low
                       (c or d weight 4) }"""
    )
    assert chances(tables, tables.activity) == pytest.approx({"a": 0.375, "b": 0.375, "c": 0.05, "d": 0.2})
