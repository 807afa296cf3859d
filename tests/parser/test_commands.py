"""`parse`, `freeze`, `predict`, `explain` and `compare`, as a user runs them."""

import json
from datetime import timedelta

import numpy as np
import pytest
from attrs import evolve
from parser.skies import beside, path, racetrack, sky

from skygram.measures import Agreement, agreement, compare, on_clock_of
from skygram.moments import freeze
from skygram.parsing import parse
from skygram.prediction import predict
from skygram.recordings import read, write
from skygram.simulation import simulate
from skygram.situations import read_situation


@pytest.fixture(scope="module")
def run(raid):
    return next(
        run for seed in range(20) if (run := simulate("sneak_attack", raid, seed=seed)).truth.root.find("feint")
    )


@pytest.fixture(scope="module")
def folder(run, tmp_path_factory):
    folder = tmp_path_factory.mktemp("raid")
    run.write(folder / "raid.acmi", truth=folder / "truth.json", plan=folder / "plan.toml")
    return folder


def test_parse_prints_who_did_what_and_compare_measures_it(cli, folder, tmp_path):
    result = cli("parse", folder / "raid.acmi", "--plan", folder / "plan.toml", "--json", tmp_path / "parse.json")
    assert result.status == 0
    for words in ("Blue force (friendly)", "team alpha: VIPER", "feint, to draw the defenders off", "kills Depot"):
        assert words in result.out
    assert cli("compare", tmp_path / "parse.json", folder / "truth.json", "--json", tmp_path / "f1.json").status == 0
    measures = json.loads((tmp_path / "f1.json").read_text())
    assert measures["formations"]["f1"] > 0.9
    assert 0.5 < measures["nodes"]["f1"] <= 1
    assert "1.000" in cli("compare", folder / "truth.json", folder / "truth.json").out


@pytest.mark.parametrize(
    ("plan", "complaint"),
    [
        ('mission = "sneek_attack"', "plan.toml:1:1:"),
        ('mission = "sneak_attack"\n[parameters]\nstandoff = "3 min"', "plan.toml:3:1:"),
    ],
)
def test_a_fault_in_the_plan_is_placed_there(cli, folder, tmp_path, plan, complaint):
    (tmp_path / "plan.toml").write_text(plan)
    result = cli("parse", folder / "raid.acmi", "--plan", tmp_path / "plan.toml")
    assert result.status == 2
    assert complaint in result.err.splitlines()[0]


def test_an_output_never_replaces_an_input(cli, folder):
    before = (folder / "raid.acmi").read_bytes()
    assert cli("parse", folder / "raid.acmi", "--json", folder / "raid.acmi").status == 2
    assert (folder / "raid.acmi").read_bytes() == before


def test_a_files_text_cannot_drive_the_terminal(cli, tmp_path):
    write(sky(**{"a\x1b[2Jb": path([(60, 0)])}), tmp_path / "odd.csv")
    result = cli("parse", tmp_path / "odd.csv")
    assert "a [2Jb" in result.out


def test_a_freeze_frame_has_only_what_is_under_way(cli, run, raid, folder):
    (feint,) = run.truth.root.find("feint")
    time = (feint.begin + feint.end) / 2
    frame = freeze(parse(run.recording, raid), time)
    assert all(node.begin <= time < node.end for node in frame.root.walk())
    assert sorted(frame.root.find("feint")[0].assets) == sorted(feint.assets)
    assert "feint" in cli("freeze", folder / "raid.acmi", "--at", time, "--grammar", "sneak_attack").out
    assert cli("freeze", folder / "raid.acmi", "--at", "9 h").status == 2


def test_prediction_names_the_stages_to_come_and_flies_them(cli, run, folder, tmp_path):
    release = next(event.time for event in run.truth.events if event.kind == "launch")
    found = predict(run.recording, run.grammar, at=release - 120, plan=run.plan, horizon=300, samples=3)
    (bombers,) = (team for team in found.outlooks[0].teams if team.team == "beta")
    assert "standoff_attack" in bombers.now + bombers.next
    actual = next(track for track in run.recording.tracks if track.id == bombers.assets[0])
    for future in found.futures:
        track = next(track for track in future.tracks if track.id == actual.id)
        there = [np.interp(track.time[60], actual.time, actual.position[:, axis]) for axis in (0, 1)]
        assert track.position[60, :2] == pytest.approx(there, abs=0.1)
    arguments = "--at", release - 120, "--grammar", "sneak_attack", "-o", tmp_path / "futures.csv", "--samples", 2
    assert cli("predict", folder / "raid.acmi", *arguments).status == 0
    assert {f"{actual.id}/1", f"{actual.id}/2"} <= {track.id for track in read(tmp_path / "futures.csv").tracks}


def test_with_no_mission_an_orbit_goes_on_and_so_does_a_line(air):
    circling, passing = path(racetrack(4)), path([(1320, 0)], start=(90e3, 0))
    found = predict(sky(a=circling[:990], b=passing[:990]), air, horizon=300, samples=1)
    assert [(outlook.mission, outlook.probability) for outlook in found.outlooks] == [(None, 1.0)]
    for track, rows in zip(found.futures[0].tracks, (circling, passing), strict=True):
        assert track.position[-1] == pytest.approx(rows[int(track.time[-1]), 1:], abs=500)


def test_explain_names_the_clause_that_cost_the_win(cli, tmp_path):
    lap = path([(100, 0), *racetrack(1, leg=600, turn=60)])
    write(sky(lead=lap, wing=beside(lap, 300)), tmp_path / "trip.csv")
    result = cli("explain", tmp_path / "trip.csv", "--tactic", "orbit", "--aircraft", "lead", "--from", 100)
    assert "not read as orbit" in result.out
    assert "elongation" in result.out.split("Against")[1].splitlines()[1]
    assert (
        "Did you mean 'orbit'?" in cli("explain", tmp_path / "trip.csv", "--tactic", "orbt", "--aircraft", "lead").err
    )
    assert "no aircraft matches" in cli("explain", tmp_path / "trip.csv", "--tactic", "orbit", "--aircraft", "x").err


def test_agreement_counts_seconds_and_leaves_out_the_margins():
    found, truth = {"a": [(0, 60)], "b": [(0, 10)]}, {"a": [(20, 100)]}
    assert agreement(found, truth) == Agreement(found=70, true=80, both=40)
    assert agreement(found, truth, margin=5, fixed=[100]) == Agreement(found=60, true=75, both=35)


@pytest.mark.parametrize("setting", ["memory=0 s", "formation_lapse=0 s", "mission_cuts=1", "beam=1 .. 2"])
def test_a_setting_that_the_parser_cannot_use_is_named(cli, folder, setting):
    result = cli("parse", folder / "raid.acmi", "--set", setting)
    assert result.status == 2
    assert setting.partition("=")[0] in result.err


def test_a_users_own_group_needs_only_its_links(tmp_path):
    (tmp_path / "trail.sky").write_text(
        "import air\nparameter trail_reach = 8 nm\n"
        "group trail { of Flight  link spacing ~ normal(5 nm, 0.3 nm) against 0 nm .. 12 nm per 20 s }"
    )
    lead = path([(400, 0)])
    (trail,) = parse(sky(a=lead, b=beside(lead, 0, -9260)), tmp_path / "trail.sky").root.find("trail")
    assert trail.assets == ("a", "b")


@pytest.fixture
def line(tmp_path):
    """One aircraft, in a table with no date whose seconds begin at 1000."""
    rows = (f"{1000 + second},a,{200 * second},0" for second in range(300))
    (tmp_path / "line.csv").write_text("\n".join(["time,id,x_m,y_m", *rows]))
    return tmp_path / "line.csv"


def test_a_printed_time_can_be_given_back(cli, line):
    assert "00:00:00-00:04:59" in cli("parse", line).out
    assert cli("freeze", line, "--at", "00:04:59").out.startswith("At 00:04:59")
    assert cli("freeze", line, "--at", 5).err.startswith("time '5': it lies outside")


def test_the_outline_says_when_the_grammar_does_not_suit(cli, line, tmp_path):
    assert "too fast for this grammar: a." in cli("parse", line, "--grammar", "crowd").out
    (tmp_path / "walk.csv").write_text("\n".join(["time,x_m,y_m", *(f"{t},{1.3 * t},0" for t in range(60))]))
    assert "--grammar crowd" in cli("parse", tmp_path / "walk.csv").out
    assert "grammar" not in cli("parse", line).out


@pytest.mark.parametrize("command", ["parse", "freeze --at 1100", "predict", "explain --tactic orbit --aircraft a"])
def test_every_command_tells_what_reading_dropped(cli, line, command):
    line.write_text(line.read_text() + "\n1400,a,,\n")
    assert "Dropped 1 report" in cli(*command.split(), line, "--grammar", "air").err


def test_there_is_no_prediction_before_anything_moves(cli, line):
    result = cli("predict", line, "--at", 1000, "--grammar", "air")
    assert (result.status, "nothing to predict" in result.err) == (2, True)


def test_a_prediction_takes_a_plan_whose_windows_and_calls_are_still_to_come(cli, folder, tmp_path):
    plan = 'mission = "oca"\n[windows]\ntot = ["+3 h", "+4 h"]\n[[calls]]\ntime = "+30 min"\nword = "abort"\n'
    (tmp_path / "plan.toml").write_text(plan)
    found = predict(folder / "raid.acmi", at=200, plan=tmp_path / "plan.toml", samples=1, horizon=10)
    assert found.time == 200
    assert all(event.time <= 200 for event in found.situation.events)


def test_explain_says_what_is_missing_or_wrong_in_the_question(cli, line):
    question = "explain", line, "--aircraft", "a", "--tactic"
    assert "turned" in cli(*question, "feint", "--grammar", "sneak_attack").out.split("Against")[1]
    assert "no room for" in cli(*question, "feint", "--grammar", "sneak_attack", "--to", "+0:01").out
    assert "--grammar" in cli(*question, "feint").err
    assert "must end after it begins" in cli(*question, "orbit", "--from", "+3:00", "--to", "+1:00").err


def test_compare_puts_both_on_one_clock(run):
    earlier = evolve(run.truth, epoch=run.truth.epoch - timedelta(hours=1))
    recounted = on_clock_of(earlier, run.truth)
    assert recounted.root.end == run.truth.root.end + 3600
    assert compare(recounted, run.truth).nodes.f1 == 1
    assert compare(earlier, run.truth).nodes.f1 == 0


def test_compare_refuses_a_situation_with_no_tree(cli, folder, tmp_path):
    (tmp_path / "bare.json").write_text(json.dumps(json.loads((folder / "truth.json").read_text()) | {"trees": []}))
    assert "bare.json: this situation has no tree" in cli("compare", tmp_path / "bare.json", folder / "truth.json").err
    assert cli("compare", folder / "truth.json", folder / "truth.json", "--margin", "inf").status == 2


@pytest.mark.parametrize("epoch", ["2026-01-01T10:00:00", "2026-01-01T15:30:00+05:30"])
def test_an_edited_epoch_is_read_as_utc(folder, tmp_path, epoch):
    (tmp_path / "edited.json").write_text(
        json.dumps(json.loads((folder / "truth.json").read_text()) | {"epoch": epoch})
    )
    assert read_situation(tmp_path / "edited.json").epoch.isoformat() == "2026-01-01T10:00:00+00:00"


def test_a_truth_with_nan_for_a_time_is_refused(cli, folder, tmp_path):
    (tmp_path / "nan.json").write_text((folder / "truth.json").read_text().replace('"begin":0.0', '"begin":NaN', 1))
    assert "not a number" in cli("compare", folder / "truth.json", tmp_path / "nan.json").err
