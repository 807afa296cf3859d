"""Teams, places and clauses."""

import math

import pytest

from skygram.engine.api import Call, Constant, Interval, Name

TYPES = "type jet { pace: 100 kt  model: falcon }  type heavy like jet { pace: 90 kt }  type bomb { }\n"


def lineups(tables, derivations):
    found = derivations(tables, tables.missions["m"].symbol, leaves=("team",))
    return {" ".join(sorted(teams)): math.exp(-cost) if flown else -cost for teams, cost, flown in found}


def test_a_team_has_its_fields_and_attributes(compiled):
    tables = compiled(
        TYPES
        + """mission m {
          weight 2
          place home
          place goal = beyond(home, by: 1 km .. 2 km) found by guess radius 3 nm
          window slot = 1 min .. 2 min
          team x : 2..4 heavy with 2 bomb, 0 jet flies a then b { side: red  role: strike  start: home  call: viper }
          team site : 1 bomb
        }"""
    )
    mission = tables.missions["m"]
    team, site = mission.teams
    assert (team.least, team.most, team.type, team.stores) == (2, 4, "heavy", ((2, "bomb"),))
    assert (team.side, team.role, site.role, mission.weight) == ("red", "strike", "site", 2)
    assert team.attributes == {"start": Name("place", "home"), "call": Constant("viper")}
    goal = mission.places[1]
    assert goal.position == Call("beyond", (Name("place", "home"), Constant(Interval(1000, 2000))))
    assert (goal.finder, goal.radius, mission.windows) == (Call("guess"), 5556, {"slot": Constant(Interval(60, 120))})
    assert [(s.label, s.team) for s in tables.symbols if s.kind == "team"] == [("x", team)]
    assert tables.types["heavy"] == {"pace": pytest.approx(46.3), "model": "falcon"}


def test_teams_are_optional_by_their_chance_and_may_be_missing_at_a_cost(compiled, derivations):
    grammar = (
        TYPES
        + """parameter extra = 0
        mission m {
          team x : 1 jet flies a { required: true }
          team y : 1 jet flies b { chance: 25 % }
          team z : 1 jet flies c
          team w : extra jet flies d { role: spare }
          where w.lapse > x.lapse
          objective o = eventually down(spare) > 0
        }"""
    )
    tables = compiled(grammar, absent_cost="3")
    assert lineups(tables, derivations) == pytest.approx(
        {"x z": 0.75, "x y z": 0.25, "x": -3 + math.log(0.75), "x y": -3 + math.log(0.25)}
    )
    assert not tables.symbols[tables.missions["m"].symbol].factors
    assert "w x z" in lineups(compiled(grammar, extra=2), derivations)


def test_each_team_is_used_at_most_once_under_a_category(compiled, derivations):
    tables = compiled(
        TYPES
        + """category plural Raid
        tactic raid : Raid { a }  tactic cover : Raid|Raid { b }
        mission m : Raid {
          team x : 1 jet flies Raid { required: true }
          team y : 1 jet flies Raid { chance: 50 % }
          team z : 1 jet flies Raid|Raid { required: true }
          team other : 1 jet flies c { required: true }
        }"""
    )
    assert lineups(tables, derivations).keys() == {"other x z", "other x y z"}
    assert {rule.combinator for rule in tables.set_rules} == {"&", "M", "F"}


def test_a_missions_factor_keeps_its_paths(compiled):
    tables = compiled(
        TYPES
        + """tactic run { a then dive: b }
        mission m { team x : 1 jet flies run  where x.run.dive.lapse > 1 s }"""
    )
    (factor,) = tables.symbols[tables.missions["m"].symbol].factors
    assert factor.subject == Call("lapse", of=("x", "run", "dive"))


DUSK, LIT, FOR_EVER = Call("dusk"), Call("lit", (Name("place", "home"),)), (Constant(0), Constant(math.inf))


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("eventually dusk", Call("eventually", (DUSK, *FOR_EVER))),
        ("eventually within limit (dusk)", Call("eventually", (DUSK, Constant(0), Constant(60)))),
        ("always dusk for 2 * limit", Call("always", (DUSK, Constant(0), Constant(120)))),
        ("once in 1 s .. 2 s dusk", Call("once", (DUSK, Constant(1), Constant(2)))),
        ("historically dusk in 1 s .. 2 s", Call("historically", (DUSK, Constant(1), Constant(2)))),
        ("never dusk", Call("always", (Call("not", (DUSK,)), *FOR_EVER))),
        ("not dusk until lit(home)", Call("until", (Call("not", (DUSK,)), LIT, *FOR_EVER))),
        ("dusk until lit(home) within 1 s", Call("until", (DUSK, LIT, Constant(0), Constant(1)))),
        ("dusk implies next dusk", Call("or", (Call("not", (DUSK,)), Call("next", (DUSK,))))),
        ("later and shining(home)", Call("and", (Name("proposition", "later"), LIT))),
    ],
)
def test_formulas(compiled, formula, expected):
    tables = compiled(
        TYPES
        + f"""parameter limit = 1 min
        review m {{ objective o "Title" {{ {formula}  weight: 2 }}  proposition later = dusk }}
        proposition shining(spot: place) = lit(spot)
        mission m {{ place home  team x : 1 jet flies a }}"""
    )
    objective, later = tables.missions["m"].clauses
    assert (objective.formula, objective.title, objective.attributes) == (expected, "Title", {"weight": Constant(2)})
    assert (later.formula, tables.clauses) == (DUSK, ())
