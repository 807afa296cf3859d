"""The derivations of McMichael et al., §5, and what other combinators add to them."""

from importlib.resources import files

import pytest

from skygram.dsl import Source, check_sources, load_sources

SNEAK_ATTACK = r"""
    category A, D, Fa, At
    type jet { }
    tactic assemble : A { a }
    tactic feint : (Fa/D)\A { b }
    tactic disassemble : D { c }
    tactic attack : At|Fa or At { d }
    mission sneak : At {
      team alpha : 2 jet flies Fa
      team beta : 2 jet flies At|Fa or At
    }
"""


def steps(tables):
    """Each binary rule as (left, right, combinator, result, head)."""
    text = [symbol.category for symbol in tables.symbols]
    return {
        (*(text[child] for child in rule.children), rule.combinator, text[rule.parent], text[rule.children[rule.head]])
        for rule in (*tables.sequence_rules, *tables.set_rules)
    }


def test_a_formation_absorbs_an_aircraft(compiled):
    tables = compiled("category Fo, A  replace member => A  replace A => Fo|A  replace Fo => Fo|A  group g { of Fo }")
    assert steps(tables) == {("Fo|A", "A", "F", "Fo", "Fo|A")}
    assert not tables.sequence_rules


def test_the_feint_and_the_operation(compiled):
    assert steps(compiled(SNEAK_ATTACK)) == {
        ("A", r"(Fa/D)\A", "<F", "Fa/D", r"(Fa/D)\A"),
        ("Fa/D", "D", ">F", "Fa", "Fa/D"),
        ("At|Fa", "Fa", "F", "At", "At|Fa"),
    }


def test_the_raid_is_flown_whole_and_recognised_without_its_feint(compiled, derivations):
    tables = compiled(SNEAK_ATTACK)
    root = tables.missions["sneak"].symbol
    assert sorted(derivations(tables, root, leaves=("team",))) == [
        (("beta",), tables.parameters["absent_cost"], False),
        (("beta", "alpha"), 0, True),
    ]
    assert ("attack", "assemble", "feint", "disassemble") in [
        d[0] for d in derivations(tables, root, leaves=("stage",))
    ]


def test_modifiers_leave_the_head_to_what_they_modify(compiled):
    tables = compiled(
        r"""category X, Y  start X
        tactic t : X { a }  tactic before : X/X { b }  tactic after : X\X { c }
        replace member => Y  replace member => Y|Y  group g { of Y }"""
    )
    assert steps(tables) == {("X/X", "X", ">M", "X", "X"), ("X", r"X\X", "<M", "X", "X"), ("Y|Y", "Y", "M", "Y", "Y")}


def test_only_plural_categories_are_conjoined(compiled):
    tables = compiled(
        "category One  category plural Many  replace member => One  replace member => Many"
        " group g { of One }  group h { of Many }"
    )
    assert steps(tables) == {("Many", "Many", "&", "Many", "Many")}


def test_composition_enables_a_new_derivation(compiled, errors, chances):
    grammar = """
        category P, Q, R, S  start S
        tactic pq : P/Q { a then b }  tactic qr : Q/R { c }  tactic whole : S\\(P/R) { d }
    """
    assert "no entry or combinator gives the category S" in errors(grammar)[0].message
    tables = compiled(grammar + "combinator sequence >B { X/Y, Y/Z => X/Z }")
    assert chances(tables, tables.activity) == pytest.approx({"a b c d": 1})
    assert ("P/Q", "Q/R", ">B", "P/R", "P/Q") in steps(tables)


def test_composition_does_not_reach_into_bodies(compiled):
    body = "tactic t { a then (b then c) then d }"
    assert compiled(body + " combinator sequence >B { X/Y, Y/Z => X/Z }").digest == compiled(body).digest


def test_a_ternary_combinator_becomes_two_binary_rules(compiled, chances):
    tables = compiled(
        """category Leg, Gate, Course  start Course
        combinator sequence between { Gate, X, Gate => Course }
        tactic gate : Gate { a }  tactic leg : Leg { b }"""
    )
    assert chances(tables, tables.activity, longest=3).keys() == {"a a a", "a b a"}
    assert {len(rule.children) for rule in tables.sequence_rules} == {2}


def test_a_combinator_that_makes_ever_larger_categories_stops(compiled):
    tables = compiled("category X  start X  tactic t : X { a }  combinator sequence up { Y => Y/Y }")
    assert tables.activity_names == ("t",)


@pytest.mark.parametrize(
    ("combinator", "lost"),
    [
        ("sequence >F", "the team 'alpha' cannot be derived"),
        ("sequence <F", "the team 'alpha' cannot be derived"),
        ("sequence >M", "no sequence combinator applies assemble.1/assemble.1 to assemble.1"),
        ("set F", "cannot derive At"),
    ],
)
def test_taking_a_combinator_out_of_the_prelude_names_what_is_lost(registry, tmp_path, combinator, lost):
    lines = files("skygram.library").joinpath("prelude.sky").read_text().splitlines()
    kept = [line for line in lines if not line.startswith(f"combinator {combinator} ")]
    (tmp_path / "prelude.sky").write_text("\n".join(kept))
    source = Source("raid.sky", SNEAK_ATTACK.replace("{ a }", "{ a+ }"), tmp_path)
    report = check_sources(load_sources([source], registry), registry, {})
    assert any(lost in finding.message for finding in (*report.errors, *report.warnings))
