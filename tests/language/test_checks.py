"""What `check` finds in a grammar that compiles."""

import pytest

from skygram.dsl import library
from skygram.engine.registry import Registry
from skygram.grammars import check

RIVALS = "category X  start X  background height ~ 0 m .. 99 m\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("# only a remark", "declares nothing"),
        ("attribute begin : time  type j { }  mission m { team x : 1 j flies a { begn: 1 s } }", "mean 'begin'?"),
        ("type j { max_load: 1 g }  type k like j { max_lod: 2 g }", "Did you mean 'max_load'?"),
        ("category Spare", "'Spare' is never used"),
        ("category X  tactic t { a or X }", "'X' cannot be derived"),
        ("category X, Y  start X  tactic t : X { a }  tactic u : Y { b }", "reaches 'u' as Y"),
        ("tactic t { a or (t then t) weight 2 }", "may never end"),
        ("tactic t { a or (t then t) }", "may never end"),
        ("tactic t { a  where height < 1 m  where height > 2 m }", "contradicts"),
        ("tactic t { a(height: normal(9 m, 1 m))  require height < 1 m }", "contradicts"),
        ("tactic t { a  where alarm  where not alarm }", "contradicts"),
        ("tactic t { a  where height ~ normal(9 m, 1 m) }", "no evidence"),
        (
            RIVALS
            + "tactic t : X { a then b+ }  tactic u : X { weight 2  a then v+  usually height ~ 1 m } tactic v { b }",
            "'u' cannot be told apart from 't'",
        ),
        ("review nothing { }", "this review is not used"),
        ("type jet { }  mission m { place home  team x : 1 jet flies a { start: hme } }", "Did you mean 'home'?"),
    ],
)
def test_warning(checked, text, words):
    report = checked(text)
    assert not report.errors
    assert [words in str(warning) and warning.location.line > 0 for warning in report.warnings] == [True]


@pytest.mark.parametrize(
    "text",
    [
        "tactic t { a weight 1.2 or (t then t) }",
        "tactic t { repeat chance 99 % { a } }",
        "tactic t { a(height: 1 m .. 2 m) then a(height: 5 m .. 6 m)  where height in 3 m .. 4 m }",
        RIVALS + "tactic t : X { a  where height < 5 m }  tactic u : X { a  where height > 5 m }",
        RIVALS + "tactic t : X { a then b }  tactic u : X { b then a }",
        "category X  parameter w = 0  tactic t : X { weight w  a }",
    ],
)
def test_no_false_alarm(checked, text):
    report = checked(text)
    assert (report.errors, report.warnings) == ((), ())


def test_requirements_that_exclude_each_other_are_an_error(checked):
    (error,) = checked("tactic t { a  require tally > 1  require tally <= 1 }").errors
    assert "'require tally <= 1' contradicts 'require tally > 1'" in error.message


def test_each_variant_is_compiled(checked):
    text = "parameter v = A  parameter n = 1  preset v { A { } B { n = 0 } }  tactic t { repeat n { a } }"
    (error,) = checked(text).errors
    assert error.message == "with v = B: 't' flies nothing"


# `review` is a part of `air`, and names its tactics.
@pytest.mark.parametrize("name", sorted(library(Registry()).keys() - {"review"}))
def test_the_library_has_no_errors(name):
    assert check(name, variants=True).errors == ()
