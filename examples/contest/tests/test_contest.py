import csv
import os
import re
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
import skygram_contest
from attrs import evolve
from skygram_contest.scoring import Crossing, in_order

import skygram
from skygram.testing import check_plugin

GATES = ["SP", "TP1", "SC1", "TP2", "TP3", "FP"]
PRACTICE = Path(skygram_contest.__file__).with_name("practice.gpx").read_text()


@pytest.fixture(scope="module")
def run():
    return skygram.simulate("contest", seed=1)


@pytest.fixture
def recorded():
    folder = Path(os.environ.get("SKYGRAM_DATA", "")) / "tracks"
    if not (folder / "contest-gates.tsv").exists():
        pytest.skip("SKYGRAM_DATA does not name the folder of outside recordings")
    return folder


def gate_times(recording, **settings):
    result = skygram.debrief(recording, "contest", settings=settings)
    return result, {gate: time for _, gate, time, *_ in result.tables["gates"].rows}


def test_it_imports_the_public_api_alone():
    sources = "".join(path.read_text() for path in Path(skygram_contest.__file__).parent.glob("*.py"))
    assert set(re.findall(r"(?:from|import) (skygram\b[\w.]*)", sources)) == {"skygram.engine.api"}


def test_it_conforms():
    check_plugin("contest", grammar="contest", calls={"route": 'route("", 80 kt)'})


def test_a_simulated_flight_parses_back_from_its_file(run, tmp_path):
    run.write(tmp_path / "flight.acmi")
    found = skygram.parse(tmp_path / "flight.acmi", "contest").root
    for name, count in (("leg", 4), ("procedure_turn", 1)):
        flown = run.truth.root.find(name)
        assert len(flown) == count
        assert [node.end for node in found.find(name)] == pytest.approx([node.end for node in flown], abs=20)


def test_a_crew_at_the_planned_speed_is_on_time_at_every_gate():
    flown = skygram.simulate("contest", settings={"speed_error": "0.01 kt"})
    result, times = gate_times(flown.recording)
    assert (list(times), result.verdicts["all_gates"]) == (GATES, "achieved")
    for *_, late, aside in result.tables["gates"].rows:
        assert abs(late) <= 10  # Flying over a turning point and then turning adds a few seconds.
        assert abs(aside) < 250


def test_a_gate_is_missed_outside_its_posts_and_a_wider_one_is_not(run):
    (track,) = run.recording.tracks
    north = evolve(run.recording, tracks=(evolve(track, position=track.position + np.array([0, 0.012, 0])),))
    result, times = gate_times(north)
    assert (times["TP2"], result.verdicts["all_gates"]) == ("missed", "failed")
    assert times["SC1"] != "missed"


def test_a_gate_does_not_count_backwards(run):
    """Only the procedure turn crosses its gate both ways."""
    (track,) = run.recording.tracks
    _, times = gate_times(evolve(run.recording, tracks=(evolve(track, position=track.position[::-1].copy()),)))
    assert [gate for gate, time in times.items() if time != "missed"] == ["TP2"]


def test_a_gate_crossed_out_of_turn_does_not_forfeit_those_before_it():
    found = [Crossing(gate, time, 0.0) for time, gate in enumerate([0, 3, 1, 1, 2, 3])]
    assert [(crossing.gate, crossing.time) for crossing in in_order(found)] == [(0, 0), (1, 2), (2, 4), (3, 5)]


def test_another_mission_has_no_gates():
    assert skygram.debrief(skygram.simulate("orbit").recording).tables == {}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (None, "cannot read the route"),
        (PRACTICE[:300], "not well-formed"),
        ("<gpx/>", "two gates or more"),
        (PRACTICE.replace('lat="52.580"', 'lat="north"'), "needs a lat and a lon"),
        (PRACTICE.replace('"52.580" lon="0.160"', '"52.500" lon="0.100"'), "SP and TP1 are in the same place"),
    ],
    ids=["absent", "cut short", "empty", "not a number", "repeated"],
)
def test_a_bad_route_is_refused_by_name(tmp_path, monkeypatch, text, words):
    monkeypatch.chdir(tmp_path)
    if text:
        Path("day.gpx").write_text(text)
    with pytest.raises(skygram.InputError, match=words) as refusal:
        skygram.load_grammar("contest", settings={"route_file": '"day.gpx"'})
    assert "day.gpx" in str(refusal.value)


@pytest.mark.parametrize("crew", ["1", "5"])
def test_the_published_times_of_a_real_contest(recorded, crew):
    with (recorded / "contest-gates.tsv").open() as table:
        rows = [row for row in csv.DictReader(table, delimiter="\t") if row["crew"] == crew]
    published = {row["gate"]: row["measured_local"] for row in rows if row["gate"] not in ("T/O", "LDG")}
    _, times = gate_times(recorded / f"contest-crew{crew}.gpx", route_file=str(recorded / "contest-route.gpx"))
    assert list(times) == list(published)
    for gate, local in published.items():
        assert (times[gate] == "missed") == (local == "-")
        if local != "-":
            ours, theirs = (datetime.strptime(time, "%H:%M:%S") for time in (times[gate], local))
            assert abs(ours + timedelta(hours=2) - theirs) <= timedelta(seconds=2)
