"""The verdicts and phases of `oca`, on missions whose script is known."""

import json

import numpy as np
import pytest
from attrs import evolve
from debrief.sorties import NM, Sortie, base, oca

from skygram.debriefing import debrief, score
from skygram.engine.plan import Plan
from skygram.parsing import analyse

NOMINAL = {
    **dict.fromkeys(["air_superiority", "suppression", "target_destroyed", "attrition", "valid_id"], "achieved"),
    **dict.fromkeys(["fumble", "spin", "lean", "abort"], "not_called"),
    "millertime": "kept",
}
ESCORT_BROKEN = ("BUICK 1", "CHEVY 1", "CHEVY 2")
ABORTED = {"air_superiority": "failed", "target_destroyed": "failed", "attrition": "failed", "millertime": "not_called"}
DEPARTURES = {
    "late egress": ({"late": 300}, {"millertime": "broken"}),
    "fumble taken for millertime": ({"fumble": "broken"}, {"fumble": "broken"}),
    "fumble kept": ({"fumble": "kept", "way": -1}, {"fumble": "kept"}),
    "abort": ({"escort_lost": ESCORT_BROKEN, "abort": 40}, {**ABORTED, "abort": "kept"}),
    "late abort": ({"escort_lost": ESCORT_BROKEN, "abort": 150}, {**ABORTED, "abort": "broken"}),
    "no abort": ({"escort_lost": ESCORT_BROKEN}, {"attrition": "failed", "abort": "broken"}),
    "exactly half the escort lost": ({"escort_lost": ("BUICK 1", "CHEVY 2")}, {"attrition": "failed"}),
    "three spins": ({"spins": 3, "wind": 8 - 9j}, {"spin": "kept", "target_destroyed": "failed"}),
    "spin from the hold": ({"spin_from_hold": True}, {"spin": "kept"}),
    "spin ignored": ({"spins": -1}, {"spin": "broken"}),
    "lean": ({"lean": "kept"}, {"lean": "kept"}),
    "lean too brief": ({"lean": "brief"}, {"lean": "broken"}),
    "lean ignored": ({"lean": "ignored"}, {"lean": "broken"}),
    "neutral shot down": ({"neutral": True}, {"valid_id": "failed"}),
    "wrong target": ({"wrong_target": True}, {"target_destroyed": "failed"}),
    "call in a message": ({"millertime": "Thud 1, clean and green, Miller time!"}, {}),
    "ragged package": ({"absent": ["CHEVY"], "early_return": ["BUICK"], "unbriefed_orbit": True}, {}),
}


def verdicts(result):
    return {name: result.verdicts[name] for name in NOMINAL}


def assert_phases(result, truth, tolerance=45):
    assert {phase.name: phase.begin for phase in result.phases} == pytest.approx(truth, abs=tolerance)


def cut(recording, end):
    tracks = [
        evolve(
            track,
            time=track.time[track.time <= end],
            position=track.position[track.time <= end],
            removed=track.removed if track.removed and track.removed <= end else None,
        )
        for track in recording.tracks
        if track.time[0] < end
    ]
    return evolve(recording, tracks=tuple(tracks), events=tuple(e for e in recording.events if e.time <= end))


def test_the_base_scenario():
    sortie, result = base()
    assert verdicts(result) == NOMINAL
    assert_phases(result, sortie.phases)
    assert [period.name for period in result.activities["THUD 1"]] == ["orbit", "ingress", "on_target", "egress"]
    assert result.activities["red 1"][-1].name == "shot_down"
    assert {judgement.verdict for judgement in result.tactical_objectives.values()} == {"achieved"}


@pytest.mark.parametrize("name", DEPARTURES)
def test_each_departure_changes_its_own_verdicts_and_no_other(name):
    options, changed = DEPARTURES[name]
    sortie = Sortie(**options)
    result = sortie.debrief()
    assert verdicts(result) == NOMINAL | changed
    assert_phases(result, sortie.phases)
    lapses = {name for name, verdict in changed.items() if verdict in ("failed", "broken")}
    assert lapses <= {name for point in result.focal_points for name in point.about}


def test_evidence_names_the_moment_the_aircraft_and_the_clause():
    result = Sortie(neutral=True, late=300).debrief()
    (kill,) = result.objectives["valid_id"].evidence
    assert (kill.time, kill.assets, kill.clause) == (500, ("airliner", "BUICK 2"), "valid_id")
    assert kill.text == "BUICK 2 shot down airliner, a neutral."
    call, lapse = result.contracts["millertime"].evidence
    assert (call.text, lapse.time) == ('THUD 1 called "MILLERTIME".', call.time + 180)
    assert lapse.text == "BUICK 1, CHEVY 1 and HARLY 1 had not turned for home 3 min after the call."
    assert [point.about[0] for point in result.focal_points[:2]] == ["valid_id", "millertime"]
    escort = next(element for element in result.elements if element.name == "escort")
    assert (escort.flights, escort.shots, escort.kills) == (("BUICK", "CHEVY"), 2, 2)


def test_a_plan_changes_a_threshold():
    sortie, _ = base()
    plan = evolve(sortie.plan, parameters={"suppression_share": "75 %"})
    assert verdicts(sortie.debrief(plan=plan)) == NOMINAL | {"suppression": "failed"}


def test_a_recording_that_ends_early_settles_only_what_it_can():
    sortie = Sortie(neutral=True)
    result = sortie.debrief(cut(sortie.recording, 1000))
    assert {name: judgement.verdict for name, judgement in result.objectives.items()} == {
        "suppression": "achieved",
        "valid_id": "failed",
        **dict.fromkeys(["air_superiority", "target_destroyed", "attrition"], "unknown"),
    }
    assert "ends before" in result.objectives["attrition"].reason
    assert [phase.name for phase in result.phases] == ["escort_push", "striker_push"]


def test_a_deadline_after_the_end_of_the_recording_is_not_missed():
    sortie = Sortie(late=300)
    result = sortie.debrief(cut(sortie.recording, sortie.phases["egress"] + 100))
    assert [result.verdicts[name] for name in ("millertime", "attrition")] == ["unknown", "unknown"]
    assert_phases(result, sortie.phases)


def test_with_no_weapons_and_no_calls_it_says_which_is_missing():
    sortie, _ = base()
    tracks = tuple(track for track in sortie.recording.tracks if track.kind != "weapon")
    result = sortie.debrief(evolve(sortie.recording, tracks=tracks, events=()))
    for name in ("air_superiority", "target_destroyed"):
        assert (result.verdicts[name], result.objectives[name].reason) == ("unknown", "The recording holds no weapons.")
    assert result.verdicts["attrition"] == "achieved"
    assert {(each.verdict, "any call" in each.reason) for each in result.contracts.values()} == {("unknown", True)}
    assert_phases(result, sortie.phases)


def test_the_verdicts_stand_with_no_mission_in_the_tree():
    sortie = Sortie(spins=1, fumble="broken")
    plain = analyse(sortie.recording, "air", plan=evolve(sortie.plan, mission=None))
    result = score(evolve(plain, grammar=oca()))
    assert result.situation.trees[0].mission is None
    assert [result.verdicts[name] for name in ("spin", "fumble", "air_superiority")] == ["kept", "broken", "achieved"]
    assert_phases(result, sortie.phases)


def test_a_window_that_no_plan_gives_is_named():
    sortie, _ = base()
    result = sortie.debrief(plan=evolve(sortie.plan, windows={}))
    assert result.verdicts["target_destroyed"] == "unknown"
    assert "'tot'" in result.objectives["target_destroyed"].reason


def test_a_missing_place_is_not_blamed_on_the_length_of_the_recording():
    sortie, _ = base()
    plain = analyse(sortie.recording, "air", plan=evolve(sortie.plan, mission=None, places={}))
    assert "place 'home'" in score(evolve(plain, grammar=oca())).objectives["attrition"].reason


def test_table_4_as_arrays():
    _, result = base()
    review = result.review
    assert {"blue_down_25", "striker_fired_upon"} <= set(review.candidates()["never"])
    assert review.time[review.holds("sams_down_50").argmax()] == 640
    assert review.holds("target_hit").sum() == 1
    assert not review.holds("area_clear").all()
    assert all(review.holds(name).shape == review.time.shape for name in review.propositions)
    ids, codes = result.activity_codes()
    assert result.activity_names[codes[ids.index("THUD 2"), 800]] == "ingress"


def test_with_no_plan_there_are_still_flights_shots_and_losses():
    sortie, _ = base()
    result = debrief(sortie.recording, plan=Plan())
    assert not result.objectives
    assert {"THUD", "BUICK", "CHEVY", "HARLY"} <= {flight.name for flight in result.flights}
    shot = result.shots[0]
    assert (shot.time, shot.shooter, shot.target, shot.result) == (370, "BUICK 1", "red 1", "kill")
    assert 10 * NM < shot.range < 30 * NM
    assert [(loss.asset, loss.killer) for loss in result.losses][:2] == [("red 1", "BUICK 1"), ("sam 1", "HARLY 1")]
    assert [period.name for period in result.activities["THUD 1"]][-2:] == ["on_target", "egress"]


@pytest.mark.parametrize("variant", "bcfikm")
def test_the_flown_missions(data, variant):
    stem = data / "flown" / f"oca-{variant}"
    truth = json.loads(stem.with_suffix(".truth.json").read_text())
    result = debrief(stem.with_suffix(".zip.acmi"), oca(), plan=stem.with_suffix(".plan.toml"))
    expected = truth["objectives"] | truth["contracts"]
    assert {name: result.verdicts[name] for name in expected} == expected
    assert_phases(result, truth["phases"], tolerance=60)


def test_a_real_fight_with_no_plan(data):
    result = debrief(data / "acmi" / "dcs-4v4-hornet-su27.zip.acmi")
    assert sorted((flight.side, len(flight.assets)) for flight in result.flights) == [("blue", 4), ("red", 4)]
    assert np.sum([shot.result == "kill" for shot in result.shots]) == 3
    assert set(result.focal_points[0].assets) == {"401", "501"}
    assert "threat_engagement" in {period.name for period in result.activities["801"]}
