"""Clauses become factors, each on the lowest symbol that holds its operands."""

import math

import numpy as np
import pytest

from skygram.engine.api import Call, Constant, Either, Exactly, Interval, LogNormal, Name, Normal

BACKGROUNDS = "background height ~ 0 m .. 100 m within 5 m  background drop ~ 1 %  "
AT_LARGE = Interval(0, 100)


def stage(tables, name="t"):
    return tables.symbols[tables.tactics[name]]


def only(tables, **fields):
    (symbol,) = (s for s in tables.symbols if all(getattr(s, key) == value for key, value in fields.items()))
    return symbol


@pytest.mark.parametrize(
    ("clause", "model", "against"),
    [
        ("where height ~ normal(1 km, 100 ft)", Normal(1000, 30.48), AT_LARGE),
        ("where height ~ lognormal(2 m, 3) against normal(0, 1 m)", LogNormal(2, 3), Normal(0, 1)),
        ("where height ~ -normal(1 m, 2 m) * 2 + 1 m", Normal(-1, 4), AT_LARGE),
        ("where height ~ 30 m", Exactly(30, 5), AT_LARGE),
        ("where height ~ either(30 m, 1 m .. 2 m)", Either((Exactly(30, 5), Interval(1, 2))), AT_LARGE),
        ("where height in 10 m .. 20 m", Interval(10, 20), AT_LARGE),
        ("where height in 10 m .. 20 m against 15 %", Interval(10, 20), 0.15),
        ("where height <= 10 m", Interval(-math.inf, 10), AT_LARGE),
        ("where 10 m <= height", Interval(10, math.inf), AT_LARGE),
        ("where height / lapse >= 3.6 km/h", Interval(pytest.approx(1), math.inf), None),
        ("where height < gap(x) against 30 %", None, 0.3),
        ("require height <= 10 m", Interval(-math.inf, 10), None),
        ("require height <= 10 m against 5 %", Interval(-math.inf, 10), 0.05),
        ("where drop(x)", None, 0.01),
        ("usually height ~ 1 m .. 2 m", Interval(1, 2), Interval(1, 2)),
    ],
)
def test_model_and_background(compiled, clause, model, against):
    (factor,) = stage(compiled(f"{BACKGROUNDS}\ntactic t {{ a {clause} }}")).factors
    assert (factor.model, factor.against, factor.text) == (model, against, clause)
    assert (factor.location.line, factor.location.column) == (2, 14)


def test_where_may_slip_and_require_may_not(compiled):
    tables = compiled("tactic t { a where tally > 0 per 2 min  require tally > 0 }", slip="1 %")
    soft, hard = stage(tables).factors
    assert (soft.slip, soft.per, hard.slip) == (0.01, 120, 0)
    assert hard.cost(np.array([0.0, 1.0]), 1.0).tolist() == [math.inf, 0]


def test_a_bare_value_with_no_tolerance_is_flown_and_is_no_evidence(compiled):
    (factor,) = only(compiled("tactic t { a(lapse: 1 min) }"), kind="terminal").factors
    assert factor.model.draw(np.random.default_rng(0)) == 60
    assert factor.cost(np.array([1.0, 60.0]), 1.0) == pytest.approx([0, 0])


def test_a_feature_is_measured_though_a_parameter_has_its_name(compiled):
    (factor,) = stage(compiled("parameter height = 7 m  tactic t { a  where height ~ normal(height, 1 m) }")).factors
    assert (factor.subject, factor.model) == (Call("height"), Normal(7, 1))


def test_factors_on_one_label_are_pushed_down_and_others_stay(compiled):
    tables = compiled(
        """tactic t {
             first: a then whole: (b then last: c)
             where first.height > 1 m
             where whole.last.lapse > last.lapse or false
             where whole.last.height > 2 m
           }"""
    )
    assert [f.subject for f in only(tables, label="first").factors] == [Call("height")]
    assert [f.subject for f in only(tables, label="last").factors] == [Call("height")]
    assert not only(tables, label="whole").factors
    assert len(stage(tables).factors) == 1


def test_a_clause_goes_with_the_step_that_a_parameter_leaves_out(compiled):
    tables = compiled("parameter long = false  tactic t { a then if long { x: b }  where x.height > 1 m }")
    assert not any(symbol.factors for symbol in tables.symbols)


def test_a_step_with_extras_is_a_copy_of_its_own_symbol(compiled):
    tables = compiled("tactic lap { a then b }  tactic t { lap(lapse: 1 s .. 2 s) { do wave } }")
    (rule,) = tables.rules_of[tables.tactics["t"]]
    copy = tables.symbols[rule.children[0]]
    assert (copy.kind, copy.name, copy.first, len(copy.factors)) == ("stage", "lap", (Call("wave"),), 1)
    assert tables.rules_of[rule.children[0]][0].children == tables.rules_of[tables.tactics["lap"]][0].children
    assert not stage(tables).factors
    assert not stage(tables, "lap").factors


def test_a_draw_passes_through_arguments(compiled):
    tables = compiled("tactic leg(h) { a(height: h) }  tactic t { draw level ~ 1 m .. 9 m  leg(level)+ }")
    (factor,) = only(tables, kind="terminal").factors
    assert stage(tables).draws == (factor.draw,) == ("t.level",)
    assert factor.model == Interval(1, 9)


def test_evidence_quotes_a_clause_with_its_arguments_written_in(compiled):
    tables = compiled("tactic go(to: place, near) { a where gap(to) < 2 * near }  tactic t { go(home, 1 m + 1 ft) }")
    assert only(tables, name="go").factors[0].text == "where gap(home) < 2 * (1 m + 1 ft)"


def test_an_action_is_recognised_by_the_feature_of_its_name(compiled):
    symbol = stage(compiled(BACKGROUNDS + "tactic t { a  do wave  finally drop(x) }"))
    (factor,) = symbol.factors
    assert symbol.last == (factor.subject,) == (Call("drop", (Name("place", "x"),)),)
    assert (factor.model, factor.against) == (None, 0.01)


@pytest.mark.parametrize(
    "text",
    [
        "tactic t { a then b  where height > 1 m  where lapse > 1 s  on alarm { c then resume } }",
        "tactic u { a then b  where height > 1 m }  tactic t { u(lapse: 1 s .. 2 s) { on alarm { c then resume } } }",
    ],
)
def test_a_handler_follows_a_prefix_and_escapes_the_scripts_own_factors(compiled, derivations, text):
    tables = compiled(text)
    (interrupt,) = (rule for rule in tables.sequence_rules if rule.use == "interrupt")
    (script,) = (rule for rule in tables.rules_of[interrupt.parent] if rule.use == "script")
    outer, prefix, inner = (tables.symbols[n] for n in (interrupt.parent, interrupt.children[0], script.children[0]))
    assert (outer.kind, outer.factors, inner.name, len(inner.factors)) == ("stage", (), None, 2)
    assert (prefix.kind, prefix.trigger) == ("prefix", Call("alarm", (Constant(5.0),)))
    assert [(f.subject.function, f.against) for f in prefix.factors] == [("alarm", 0.05), ("height", None)]
    assert derivations(tables, tables.tactics["t"], 4) == [
        (("a", "b"), 0, True),
        (("plain", "c", "a", "b"), tables.parameters["interrupt_cost"], False),
    ]


def test_groups_with_links_come_in_the_order_declared(compiled):
    tables = compiled(
        """category M  replace member => M
        group near { of M  link apart ~ exponential(1 m) against 0 m .. 9 m per 20 s  where lapse > 1 s }
        group mere { of M }
        group far { of M  link apart < 1 km }"""
    )
    near, far = (tables.symbols[number] for number in tables.groups)
    assert (near.name, near.links[0].per, len(near.factors), far.name) == ("near", 20, 1, "far")
