"""Properties, shrinking and replay, through the command, the strategies and pytest."""

import re
import shlex

import pytest
from hypothesis import Phase, find, given, settings
from kit.manual import blocks, page, run_pytest

from skygram import check, load_grammar, read
from skygram.testing import Case, Suite, cases, recordings, situations

SHRINKING = settings(phases=[Phase.generate, Phase.shrink])
DRILL = """
import air
parameter day = calm
parameter height = 9000 ft
preset day { calm { }  low { height = 2000 ft } }

tactic jink { turn(turned: 100 deg) then straight(duration: 30 s) }

mission drill {
  team lead : 1 .. 6 fighter flies straight(duration: 1 min) then jink* then orbit? { altitude: height }
  team extra : 1 .. 3 fighter flies straight then turn? { chance: 70 %  altitude: 20000 ft }
  %s
}
""".replace("70 %", "70 %%")


@pytest.fixture
def drill(tmp_path):
    def write(clauses="", name="my drill.sky"):
        (tmp_path / name).write_text(DRILL % clauses)
        return tmp_path / name

    return write


def shape(case):
    """The size of each team, the number of jinks, and whether there is an orbit."""
    run = case.simulation
    sizes = {role: len(ids) for role, ids in run.plan.roles.items()}
    return sizes, len(run.truth.root.find("jink")), bool(run.truth.root.find("orbit"))


def test_a_failure_shrinks_to_the_smallest_mission_that_has_it(drill):
    path = drill("property few { never count(lead, flying(jink)) >= 3 }")
    (outcome,) = Suite(path, patience=600).run(only=["few"])
    sizes, jinks, orbits = shape(outcome.case)
    assert (sizes, jinks > 0, orbits) == ({"lead": 3}, True, False)
    assert outcome.case.grammar.settings == {"day": "calm"}


def test_a_strategy_shrinks_in_the_same_way(drill):
    situation = find(situations(drill()), lambda situation: len(situation.root.find("team")) == 2, settings=SHRINKING)
    assert (len(situation.tracks), situation.root.find("jink"), situation.root.find("orbit")) == (2, [], [])


def test_cases_reach_every_variant_and_replay_to_the_same_run(drill):
    grammar, days = load_grammar(drill()), set()

    @settings(max_examples=12)
    @given(cases(grammar))
    def replays(case):
        again = Case.replayed(grammar, case.token)
        assert (again.simulation.scene.tracks.x == case.simulation.scene.tracks.x).all()
        days.add(case.grammar.settings["day"])

    replays()
    assert days == {"calm", "low"}


def test_recordings_can_be_seen_through_a_sensor(drill):
    @settings(max_examples=2)
    @given(recordings(drill(), sensor="radar"))
    def has_no_sides(recording):
        assert {track.side for track in recording.tracks} == {None}

    has_no_sides()


def test_the_printed_command_replays_a_failure_and_can_write_it(cli, drill, tmp_path):
    path = drill('property high { never altitude < 3000 ft  if_not: "{who} {was} too low" }')
    first = cli("test", path, "--only", "high", "--set", "wind=5 kt")
    assert first.status == 1
    assert f"{path}:12:" in first.out
    assert "too low" in first.out
    assert "day=low" in first.out
    _, *arguments = shlex.split(first.out.partition("Replay: ")[2])
    again = cli(*arguments, "-o", tmp_path / "failure.acmi")
    assert (again.status, again.out) == (1, first.out)
    assert len(read(tmp_path / "failure.acmi").tracks) == 1


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ("never speed < 100 kt", "passed", "8 cases"),
        ("never altitude < 15000 ft  each: extra", "passed", "others that did not test it"),
        ("eventually within 1 min not turning  when: rises(flying(jink))  each: lead", "passed", "others that"),
        ("false  when: altitude > 90000 ft", "failed", "No case put it to the test"),
        ("eventually altitude > 90000 ft", "failed", "did not hold"),
    ],
)
def test_what_a_property_comes_to(drill, body, status, words):
    (outcome,) = Suite(drill(f"property p {{ {body} }}"), examples=8, patience=0).run(only=["p"])
    assert outcome.status == status
    assert words in outcome.detail


def test_a_property_of_the_parse_is_not_asked_of_the_truth(tmp_path):
    (tmp_path / "g.sky").write_text("""
        import air
        tactic stroll { plain }
        mission m { team t : 1 fighter flies stroll }
        property flown { eventually flying(stroll) }
        property seen { eventually flying(stroll)  of: parse }
    """)
    outcomes = Suite(tmp_path / "g.sky", examples=1, patience=0).run(only=["flown", "seen"])
    assert [outcome.status for outcome in outcomes] == ["passed", "failed"]


@pytest.mark.parametrize(
    ("clauses", "options", "words"),
    [
        ("", ["--only", "flyabel"], "Did you mean 'flyable'?"),
        ("", ["--mission", "dril"], "Did you mean 'drill'?"),
        ("", ["--replay", "drill-7"], "names no case"),
        ("", ["-o", "out.acmi"], "--replay"),
        ("property flyable { true }", [], "has the name of a law"),
        ("property p { true  of: prase }", [], ".sky:12:"),
        ("property p { true  wen: true }", [], "Did you mean 'when'?"),
        ('} parameter waived_laws = ["rotation"]  review drill {', [], "which is no law"),
    ],
)
def test_bad_input_is_refused(cli, drill, clauses, options, words):
    result = cli("test", drill(clauses), *options)
    assert (result.status, words in result.err) == (2, True)


def test_a_law_that_is_waived_or_does_not_apply_is_skipped(cli, drill):
    path = drill('} parameter waived_laws = ["flyable"]  review drill {')
    result = cli("test", path, "--mission", "jink", "--only", "flyable", "--only", "parses_back")
    assert (result.status, result.out.count("skipped")) == (0, 2)


def test_pytest_collects_grammars_and_prints_the_replay(tmp_path):
    properties = "property high { never altitude < 3000 ft }  property fast { eventually speed > 100 kt }"
    (tmp_path / "checked.sky").write_text(DRILL % properties)
    (tmp_path / "ignored.sky").write_text("# no property here\n" + DRILL % "")
    _, printed = run_pytest(tmp_path, "--sky-examples", "8", "-k", "high or fast or terminates")
    assert "1 failed, 2 passed, 6 deselected" in printed
    assert "high[drill]" in printed
    assert re.search(r"Replay: skygram test \S*checked.sky --only high --replay drill:", printed)


def test_pytest_reports_a_grammar_that_does_not_compile(tmp_path):
    (tmp_path / "test_slip.sky").write_text("import air\ntactic t { strait }")
    _, printed = run_pytest(tmp_path)
    assert "1 error" in printed
    assert "test_slip.sky:2:12:" in printed


def test_the_examples_of_the_reference_work(tmp_path):
    examples = blocks(page("testing.md"))
    (tmp_path / "g.sky").write_text("".join(text for language, text in examples if language == "sky"))
    assert check(tmp_path / "g.sky").errors == ()
    (source,) = (text for language, text in examples if language == "python")
    exec(source + "\ntest_the_raid_takes_under_two_hours()", {})
