import numpy as np
import pytest
from generator.scripts import fly, stages

from skygram.engine.errors import InputError

CALLED = """
tactic leave { straight(duration: 60 s) }
tactic wait { hold(time: 20 min)  on call("go") { leave } }
tactic boss { straight(duration: 300 s) { finally radio("WORD") } }
mission m {
  team a : 2 fighter flies wait { ATTRIBUTES }
  team b : 1 fighter flies boss then plain { side: SIDE }
}
"""

MEETING = """
tactic flee { reverse }
tactic watch { straight(duration: 15 min)  on TRIGGER { flee } }
mission m {
  place here  place there = offset(here, range: 100 nm)
  team a : 2 fighter flies watch { facing: there  detection_range: SIGHT }
  team b : 2 interceptor with 1 red_missile flies advance(to: here) { side: red  start: there  ATTRIBUTES }
  do weapons_free
}
"""


def called(word="go", side="blue", attributes=""):
    return fly(CALLED.replace("WORD", word).replace("SIDE", side).replace("ATTRIBUTES", attributes))


def meeting(trigger, sight="70 nm", attributes="holds_fire: true"):
    return fly(MEETING.replace("TRIGGER", trigger).replace("SIGHT", sight).replace("ATTRIBUTES", attributes))


def range_at(run, time):
    ids = [run.scene.tracks.movers[mover].ids[0] for mover in (0, 2)]
    one, other = (np.array(run.scene.position_of(id, time)[:2]) for id in ids)
    return np.linalg.norm(one - other) / 1852


def test_a_call_cuts_the_stage_into_prefix_and_handler():
    run = called()
    (wait,) = stages(run, "wait")
    prefix, handler = wait.children
    assert wait.rule.use == "interrupt"
    assert 300 < prefix.end == handler.begin < 321
    assert [child.departure for child in prefix.children] == ["cut_short"]
    assert [run.grammar.tables.symbols[p.symbol].name for p in run.account.activities[0]] == ["orbit", "transit"]
    assert run.breaches() == []


@pytest.mark.parametrize(
    ("case", "leaves"),
    [
        ({"attributes": 'deaf_to: "go"'}, False),
        ({"attributes": "hearing: 0 %"}, False),
        ({"side": "red"}, False),
        ({"word": "stay"}, False),
        ({"word": "stay", "attributes": 'mishears: "stay"  hears_instead: "go"'}, True),
    ],
)
def test_a_team_acts_on_what_it_heard(case, leaves):
    run = called(**case)
    assert bool(stages(run, "leave")) == leaves
    assert [event.text for event in run.recording.events if event.kind == "call"] == [case.get("word", "go").upper()]


@pytest.mark.parametrize(("sight", "expected"), [("70 nm", 40), ("15 nm", 15)])
def test_an_incursion_must_be_detected(sight, expected):
    run = meeting("incursion(within: 40 nm)", sight)
    assert range_at(run, stages(run, "flee")[0].begin) == pytest.approx(expected, abs=0.5)


def test_a_low_flier_is_seen_only_by_eye():
    run = meeting("incursion(within: 40 nm)", attributes="holds_fire: true  altitude: 500 ft")
    assert range_at(run, stages(run, "flee")[0].begin) == pytest.approx(5, abs=0.5)


def test_a_weapon_runs_from_shooter_to_victim_and_the_survivor_reacts():
    run = meeting("loss", attributes="odds: 100 %  shots: 1")
    scene = run.scene
    launch, kill = (next(event for event in run.log.events if event.kind == kind) for kind in ("launch", "kill"))
    for event, id in (launch, launch.source), (kill, kill.target):
        assert scene.position_of(event.weapon, event.time) == pytest.approx(scene.position_of(id, event.time), abs=1)
    assert scene.track(kill.target).removed == scene.track(kill.target).time[-1] == kill.time
    (flee,) = stages(run, "flee")
    assert (flee.begin, len(flee.movers)) == (kill.time, 1)
    assert run.log.activities[kill.target][-1].name == "shot_down"
    assert not {"launch", "kill"} & {event.kind for event in run.recording.events}
    assert not any("Parent" in track.properties for track in run.recording.tracks)


def test_a_team_that_is_wiped_out_is_cut_short():
    run = meeting("clock(1 h)", attributes="odds: 100 %")
    assert stages(run, "watch")[0].departure == "cut_short"
    assert run.log.end == max(event.time for event in run.log.events if event.kind == "kill")


@pytest.mark.parametrize(("who", "message"), [('"bleu"', "Did you mean 'blue'"), ("1", "expected a side")])
def test_an_unknown_side_is_refused(who, message):
    with pytest.raises(InputError, match=message):
        fly(f'mission m {{ team a : 1 fighter flies plain  finally log_objective("safe", lost({who}) < 1) }}')
