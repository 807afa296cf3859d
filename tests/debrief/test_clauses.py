"""Clauses that a user writes, scoring plugins, and a reviewer's labels."""

from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from attrs import evolve
from debrief.sorties import base, oca
from hypothesis import given, settings
from hypothesis import strategies as st

from skygram.debriefing import requirement, score
from skygram.engine.api import LENGTH, Findings, Function, InputError, Scorer, Table, hookimpl
from skygram.grammars import load_grammar
from skygram.labels import Labels, Phase, RadioCall, fingerprint
from skygram.parsing import analyse


@cache
def analysis():
    sortie, _ = base()
    return analyse(sortie.recording, oca(), plan=sortie.plan)


def scored(folder, clauses, plugins=()):
    path = folder / "mine.sky"
    path.write_text(f"import oca\nreview oca {{\n{clauses}\n}}\n")
    return score(evolve(analysis(), grammar=load_grammar(path, plugins=plugins)))


FORMULAS = {
    "always altitude > 20000 ft": "achieved",
    "always speed < 300 kt": "failed",
    "eventually any(escort, kills(foes))": "achieved",
    "never any(own, fires_at(neutrals))": "achieved",
    "eventually count(foes, lost) >= 2": "failed",
    "always count(own) == 8": "achieved",
    "not any(sead, hits(sam_sites)) until any(escort, fires)": "achieved",
    "not any(escort, fires) until any(sead, hits(sam_sites))": "failed",
    "eventually within 5 min any(own, fires)": "failed",
    "eventually in 6 min .. 7 min any(own, fires)": "achieved",
    "eventually within 2 h any(own, misses)": "unknown",
    "always (any(strike, releases) implies once any(sam_sites, lost))": "achieved",
    "next elapsed == 1 s": "achieved",
    "eventually all(strike, in_formation and historically within 1 min before(tot))": "achieved",
    "always all(strike, off_route(home, target) < 15 nm)": "achieved",
    "any(sam_sites, distance(target) < 20 nm)": "achieved",
    "always all(strike, nearest(strike) < 1 nm)": "achieved",
    'eventually any(own, event("landing"))': "failed",
    "eventually share(neutrals, lost) > 0": "unknown",
}


def test_formulas(tmp_path):
    result = scored(tmp_path, "\n".join(f"objective f{n} {{ {text} }}" for n, text in enumerate(FORMULAS)))
    assert {text: result.verdicts[f"f{n}"] for n, text in enumerate(FORMULAS)} == FORMULAS
    assert all(judgement.evidence for judgement in result.objectives.values())


ROLES = st.sampled_from(["own", "strike", "neutrals", "foes", "sam_sites", "cover"])
ATOMS = [
    *("true", "lost", "leading", "releases", "engaging", "hit(target)", "during(tot)", "flying(orbit)", "homebound"),
    *('call("spin")', "inside(home)", "inside(starting_point)", "among(sead)", "altitude > 1 km", "elapsed > 9 min"),
    *("nearest(neutrals) < 5 nm", "from_centre(orbit) < 3 nm", "change(elapsed, 1 h) > 0 s", "peak(3 m) > 1 m"),
    *("turn_ahead(9 h) > 1 rad", "distance(aim_point) < 1 nm", "fires == lost", "change(blue_down, 5 s) > 0"),
]
SHAPES = [
    *("not {a}", "({a} and {b})", "({a} or {b})", "({a} implies {b})", "({a} until {b})", "({a} until within 9 s {b})"),
    *("(always {a})", "(eventually in 1 min .. 2 h {a})", "(once within 5 s {a})", "(historically {a})", "(next {a})"),
    *("any({role}, {a})", "all({role}, {a})", "share({role}, {a}) > 20 %", "2 * count({role}, {a}) + 1 < times({b})"),
    *("rises({a})", "turned_since({a}) > 1 deg", "kills({role})"),
]
formulas = st.recursive(
    st.sampled_from(ATOMS),
    lambda inner: st.builds(str.format, st.sampled_from(SHAPES), a=inner, b=inner, role=ROLES),
    max_leaves=5,
)


@settings(max_examples=10)
@given(st.lists(st.tuples(formulas, formulas, ROLES), min_size=10, max_size=10))
def test_any_formula_gets_a_verdict_with_evidence(tmp_path, cases):
    kinds = """objective o{n} {{ {a}  each: {role} }}
        contract c{n} {{ {a}  when: {b}  each: {role}  if_not: "{{who}} {{other}} {{value:m}} {{delay}}" }}
        tactical t{n} {{ {a}  element: {role}  phase: "time_on_target" }}
        focus f{n} {{ {b}  each: {role} }}"""
    result = scored(tmp_path, "\n".join(kinds.format(n=n, a=a, b=b, role=role) for n, (a, b, role) in enumerate(cases)))
    for judgement in (result.objectives | result.contracts | result.tactical_objectives).values():
        assert judgement.evidence or judgement.verdict == "not_called"
        assert bool(judgement.reason) == (judgement.verdict == "unknown")


def test_a_sentence_is_filled_in_the_units_that_it_asks_for(tmp_path):
    clause = """objective low { always altitude < 15000 ft  each: strike
        if_not: "{who} {was} at {value:ft}, over {limit:ft}; {fumble_radius:km} {0.__class__}" }"""
    (moment,) = scored(tmp_path, clause).objectives["low"].evidence
    assert moment.text == "THUD 1 and THUD 2 were at 22,966 ft, over 15,000 ft; 26 km {0.__class__}."


def test_a_tactical_objective_sees_only_its_phase(tmp_path):
    clauses = [
        f'tactical in_{phase} {{ eventually releases or not leading  element: strike  phase: "{phase}" }}'
        for phase in ("striker_push", "time_on_target", "egress")
    ]
    found = scored(tmp_path, "\n".join(clauses)).tactical_objectives
    assert [found[f"in_{phase}"].verdict for phase in ("striker_push", "time_on_target", "egress")] == [
        "failed",
        "achieved",
        "failed",
    ]
    assert (found["in_egress"].element, found["in_egress"].phase) == ("strike", "egress")


@pytest.mark.parametrize(
    ("clause", "complaint"),
    [
        ('contract c { true  wen: call("x") }', "Did you mean 'when'"),
        ("contract c { true }", "needs the attribute 'when'"),
        ('tactical t { true  element: strike  phase: "egres" }', "Did you mean 'egress'"),
        ('objective o { true  if_so: "{whom}" }', "Did you mean 'who'"),
        ('objective o { true  if_so: "{value:miles}" }', "cannot show"),
        ("objective o { true  each: 3 }", "needs a role"),
        ("objective o { weight: 3 }", "formula"),
        ("objective o { altitude }", "true or false"),
        ("contract c { true  when: 3 min }", "true or false"),
    ],
)
def test_a_faulty_clause_is_refused_at_its_line(tmp_path, clause, complaint):
    with pytest.raises(InputError, match=complaint) as refusal:
        scored(tmp_path, clause)
    assert "mine.sky:3:" in str(refusal.value)


def test_a_plugin_adds_a_signal_and_a_table(tmp_path):
    def easting(subjects):
        return subjects.spread(subjects.review.scene.tracks.x[subjects.samples])

    def durations(review):
        return Findings(tables={"span": Table("Span", ("Seconds",), ((float(np.ptp(review.time)),),))})

    plugin = SimpleNamespace(
        register_functions=hookimpl(lambda register: register(Function("easting", "signal", easting, LENGTH))),
        register_scorers=hookimpl(lambda register: register(Scorer("span", durations))),
    )
    result = scored(tmp_path, "objective far { eventually any(strike, easting > 140 nm) }", [plugin])
    assert result.verdicts["far"] == "achieved"
    assert result.to_json()["tables"]["span"]["rows"] == [[base()[0].end]]
    assert "Span\n  Seconds" in result.scorecard()


def test_labels_add_calls_and_overrule_phases_and_verdicts():
    labels = Labels(
        recording=fingerprint(base()[0].recording),
        phases=(Phase("escort_push", 0, 100), Phase("egress", 100, 2000)),
        objectives={"attrition": "failed"},
        calls=(RadioCall(900, "lean"),),
    )
    result = score(analysis(), labels)
    assert [(phase.name, phase.begin) for phase in result.phases] == [("escort_push", 0), ("egress", 100)]
    assert [result.verdicts[name] for name in ("lean", "attrition", "strike_arrives")] == [
        "broken",
        "failed",
        "unknown",
    ]
    assert "the recording gives achieved" in result.objectives["attrition"].evidence[0].text


def test_requirements():
    result = base()[1]
    assert requirement(["attrition", "spin=not_called"], oca(), "oca").unmet(result) == []
    assert requirement({"attrition": "failed", "millertime": "kept"}, oca(), "oca").unmet(result) == ["attrition"]
    for wrong, complaint in [
        (["atrition"], "attrition"),
        (["spin=failed"], "kept or"),
        (["spin", "spin=broken"], "both"),
    ]:
        with pytest.raises(InputError, match=complaint):
            requirement(wrong, oca(), "oca")


def test_the_manual_lists_every_signal_and_its_examples_work(tmp_path):
    manual = (Path(__file__).parents[2] / "docs" / "clauses.md").read_text(encoding="utf-8")
    assert [name for name in oca().registry.functions["signal"] if f"| `{name}" not in manual] == []
    grammar, plugin = manual.split("```")[1::2]
    (tmp_path / "mine.sky").write_text(grammar)
    (tmp_path / "mine.py").write_text(plugin.removeprefix("python"))
    result = score(evolve(analysis(), grammar=load_grammar(tmp_path / "mine.sky", plugins=[tmp_path / "mine.py"])))
    assert (result.verdicts["stay_high"], result.verdicts["pump"]) == ("achieved", "not_called")
    assert result.objectives["stay_high"].evidence[0].text == "Nobody went below 5,000 ft."
    assert "landings" in result.tables


@pytest.mark.parametrize(("words", "called"), [("Negative abort", False), ("do not ABORT", False), ("No, abort", True)])
def test_a_denied_call_is_no_call(words, called):
    labels = Labels(recording=fingerprint(analysis().scene.recording), calls=(RadioCall(time=600, word=words),))
    assert (score(analysis(), labels).contracts["abort"].verdict != "not_called") == called
