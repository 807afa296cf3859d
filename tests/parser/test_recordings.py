"""Real and independently flown recordings, with default settings."""

import json
from itertools import combinations

import pytest
from attrs import evolve

from skygram.measures import timeline
from skygram.parsing import parse
from skygram.recordings import read


def test_the_4v4_has_its_two_four_ships_without_its_labels(data, air):
    recording = read(data / "acmi/dcs-4v4-hornet-su27.zip.acmi")
    bare = [evolve(t, name=None, properties={"Type": t.properties.get("Type", "")}) for t in recording.tracks]
    situation = parse(evolve(recording, tracks=tuple(bare)), air)
    flights = [("101", "201", "301", "401"), ("501", "601", "701", "801")]
    assert set(timeline(situation, "formation", 2)) == {pair for flight in flights for pair in combinations(flight, 2)}
    assert set(flights) <= {tuple(sorted(node.assets)) for node in situation.root.find("formation")}


@pytest.mark.parametrize(
    "file", ["acmi/dcs-freeflight-f14.zip.acmi", "tracks/adsb-airways.csv.gz", "tracks/opensky-uk.csv"]
)
def test_strangers_make_no_formation(data, air, file):
    assert not parse(data / file, air, trees=1).root.find("formation")


@pytest.mark.parametrize(
    ("files", "shares"),
    [
        (["acmi/dcs-aa-trainer-tankers.zip.acmi"], {"19f02": 0.85, "1a002": 0.85}),
        (["acmi/jsbsim-loiter.zip.acmi"], {"A0100": 0.9}),
        (["tracks/tanker-a.kml", "tracks/tanker-b.kml"], {"82-0193": 0.72, "86-0033": 0.72}),
    ],
)
def test_orbits_fill_most_of_these_flights(data, air, files, shares):
    situation = parse([data / file for file in files], air)
    found = timeline(situation, "orbit", 1)
    assert {id for (id,) in found} == set(shares)
    for track in (track for track in situation.tracks if track.id in shares):
        assert sum(end - begin for begin, end in found[track.id,]) > shares[track.id] * (track.end - track.begin)


def test_survey_lines_are_no_orbit(data, air):
    (spans,) = timeline(parse(data / "tracks/adsb-survey.csv.gz", air), "orbit", 1).values() or [[]]
    assert not [span for span in spans if span[1] > 1500 and span[0] < 24000]


def test_radar_tracks_are_grouped_as_their_aircraft_were(data, air):
    truth = json.loads((data / "flown/radar.truth.json").read_text())
    found = timeline(parse(data / "flown/radar.csv.gz", air), "formation", 2)
    aircraft = {frozenset(truth["aircraft_of_track"][id] for id in pair) for pair in found}
    assert {pair for pair in aircraft if len(pair) == 2} == {frozenset(p["aircraft"]) for p in truth["formation_pairs"]}
