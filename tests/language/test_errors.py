"""Each planted fault is reported at its place, which `»` marks, with words that lead to the fix."""

import pytest

MISSION = "type jet { }\nmission m {\n  place home\n"

FAULTS = [
    # Syntax
    ("»tactc t { a }", "Did you mean 'tactic'?"),
    ("tactic t »{ a then b", "never closed"),
    ("tactic t { a then »}", "A step must follow"),
    ("tactic t { a  where height »= 2 m }", "Compare with '=='"),
    ("tactic t { a(height »= 1 m) }", "with a colon"),
    ("tactic t { task »\u201cwait\u201d  a }", "straight double quotes"),
    ("tactic t { a where height < 1»,5 km }", "decimal point"),
    ("parameter x »: 3", "parameter NAME = VALUE"),
    ("parameter x = 3 »miles", "The units are"),
    ("parameter x = 3»\u00b0", "'deg'"),
    ("»// a remark", "starts with #"),
    ("tactic t { a »b }", "'then' or 'or'"),
    ("tactic t { a  »wehre alarm }", "Did you mean 'where'?"),
    ("tactic t { a  where tally < 20 »miles }", "not a unit"),
    ("tactic t { a where height between »1 m and 2 m }", "'in a .. b'"),
    ("tactic t { a where height in »1 m - 2 m }", "two dots"),
    ("tactic t { a on alarm »within 3 m { b } }", "go in brackets"),
    (MISSION + "team x : jet flies »a }", "count before the type"),
    (MISSION + "team x : 2 jet »flys a }", "Did you mean 'flies'?"),
    (MISSION + "team x : 2 jet flies a { »side = red } }", "with a colon"),
    # Names
    ("tactic »each { a }", "a word of the language"),
    ("tactic orbit { a }  tactic t { »orbti }", "Did you mean 'orbit'?"),
    ("tactic t { a then if false { »missing } }", "no tactic, kinematic or category 'missing'"),
    ("tactic t(x) { »missing }", "'missing'"),
    ("tactic t { a where »hieght > 1 m }", "Did you mean 'height'?"),
    ("tactic t { a where »dusk }", "It belongs in a proposition"),
    ("tactic t { a(hieght: »1 m) }", "Did you mean 'height'?"),
    ("tactic t { run: a  »where rnu.height > 1 m }", "nothing here is called 'rnu'"),
    ("tactic t : »Feint { a }", "category Feint"),
    ("tactic t { a }\ntactic »t { b }", "already declared on line 1"),
    ("tactic »a { b }", "already a step"),
    ("tactic t { a on »alram { b } }", "Did you mean 'alarm'?"),
    ("import »ari", "Did you mean 'air'?"),
    ("parameter v = A  tactic t { if »vv == A { a } }", "unknown name 'vv'"),
    (MISSION + "team x : 2 »jte }", "Did you mean 'jet'?"),
    (MISSION + "team x : 2 jet flies t }  tactic t { a where gap(»hme) < 1 m }", "Did you mean 'home'?"),
    (MISSION + "team x : 2 jet flies a  objective o = eventually down(»y) > 0 }", "no role 'y'"),
    (MISSION + "team x : 2 jet flies a  »where x.dive.lapse > 1 s }", "called 'dive'"),
    # Sorts and units
    ("tactic t { a where height < »20 }", "Give each number a unit: m, km, ft, nm"),
    ("tactic t { a where height ~ normal(1 m, »2 s) }", "expected a length, but '2 s' is a time"),
    ("tactic t { a where height in »1 .. 2 m }", "Give each number a unit"),
    ("tactic t { a where height ~ normal(1 m, »0 m) }", "more than 0"),
    ("tactic t { a where height in »2 m .. 1 m }", "empty"),
    ("tactic t { a where height ~ »normal(1 m) }", "normal(mean, deviation)"),
    ("tactic t { a where height < »normal(1 m, 1 m) }", "is a distribution"),
    ("tactic t { a where »height }", "not a condition"),
    ("tactic t { a where height ~ normal(0, 1 m) against »5 % }", "expected a length"),
    ("tactic u(h: 1 m) { a }  tactic t { u(»1 s) }", "expected a length"),
    ("tactic u(h) { a }  tactic t { »u }", "needs a value for 'h'"),
    ("tactic t { chance »50 { a } then b }", "between 0 and 100 %"),
    ("tactic t { repeat »1.5 { a } }", "whole numbers"),
    ("parameter x = 1 / »0", "division by zero"),
    ("parameter x = »1e999", "too large"),
    ("parameter v = A  parameter p = 1 m  preset v { A { } B { p = »1 s } }", "expected a length"),
    ("objective o = »down(x)", "expected a condition"),
    ("contract c { dusk  when: »down(x) }", "true or false"),
    (MISSION + "team x : 1 jet flies a { height: »8000 } }", "Give each number a unit"),
    ("type t { pace: 1 kt }" + MISSION + "team x : 1 jet flies a { pace: »9 m } }", "expected a speed"),
    ("attribute start : place " + MISSION + "team x : 1 jet flies a { start: »hme } }", "Did you mean 'home'?"),
    ("attribute reach : length  type t { reach: »3 }", "expected a length"),
    ("attribute reach : »lenght", "Did you mean 'length'?"),
    # Structure
    ("mission »m { place p = beyond(q)  place q = p }", "located from each other"),
    ("tactic »t { a? then b* }", "every step of 't' is optional"),
    ("tactic t { a on alarm { »resume then b } }", "last step"),
    ("tactic »t { a then t }", "no way to end"),
    ("category »P, Q  replace P => Q  replace Q => P", "replaced by itself"),
    ("parameter »p = q  parameter q = p", "p -> q -> p"),
    ("proposition »p = q  proposition q = not p", "p -> q -> p"),
    ("type x like »y { }  type y like x { }", "itself"),
    ("category X  tactic »t(h) : X { a }", "needs a default"),
    ("combinator sequence T { X => »Y/X }", "'Y' stands in the result"),
    ("category X\n" + MISSION + "team »x : 1 jet flies X }", "no entry or combinator gives the category X"),
    # Limits
    ("tactic t { »repeat 100000 { a } }", "at most 500"),
]


@pytest.mark.parametrize(("text", "words"), FAULTS, ids=[words for _, words in FAULTS])
def test_fault(errors, text, words):
    before = text[: text.index("»")].split("\n")
    place = (len(before), len(before[-1]) + 1)
    found = [e for e in errors(text.replace("»", "")) if (e.location.line, e.location.column) == place]
    assert any(words in str(error) for error in found), [str(e) for e in errors(text.replace("»", ""))]


def test_an_error_shows_its_line(errors):
    (error,) = errors("tactic t {\n  a\n  where height < 20\n}")
    assert str(error).splitlines()[:3] == [
        "<text>:3:18: expected a length, but '20' is a number",
        "      where height < 20",
        "                     ^",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "tactic t { x then y }\ntactic u { a where height < 2  where z }\nparameter p = 1 m + 1 s",
        "tactic t { a then }\ntactic u { a }\nparameter = 3\ntactic v { ) }\ncategory 5\ncategory X,, Y",
    ],
)
def test_all_errors_come_at_once_and_in_order(errors, text):
    places = [(error.location.line, error.location.column) for error in errors(text)]
    assert len(places) == 5
    assert places == sorted(places)


DOUBLING = " ".join(f"parameter p{n + 1} = [p{n}, p{n}]" for n in range(60)) + " parameter p0 = 1"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("parameter p = " + "-" * 5000 + "1", "levels deep"),
        ("tactic t { " + "each { " * 5000 + "a" + " }" * 5001, "levels deep"),
        (DOUBLING, "terms"),
        ("proposition f(x) = x and x  objective o = " + "f(" * 45 + "dusk" + ")" * 45, "terms"),
        ("tactic u(n) { a then u(n + 1)? }  tactic t { u(0) }", "ends the recursion"),
    ],
    ids=["expression", "body", "list", "proposition", "recursion"],
)
def test_growth_past_the_limits_is_refused(errors, text, words):
    assert any(words in str(error) for error in errors(text))
