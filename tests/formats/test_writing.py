import csv
import json
import time
import unicodedata
from datetime import UTC, datetime

import numpy as np
import pytest
from attrs import evolve
from formats.comparing import assert_same_tracks, by_id
from formats.specimens import SPECIMENS
from hypothesis import given
from hypothesis import strategies as st

from skygram.engine.errors import InputError
from skygram.engine.recording import Event, Recording, Track
from skygram.recordings import write

AWKWARD = [
    "a,b",
    "two\nlines",
    "=1+1",
    "'=x",
    "-5",
    "@a",
    'say "x"',
    "a|b",
    "back\\",
    "x\\,y",
    "T=1",
    "#1",
    "0",
    "0a",
    "null",
]
TEXTS = st.sampled_from(AWKWARD) | st.text(st.characters(categories="LMNPSZ"), min_size=1, max_size=6).map(
    lambda text: unicodedata.normalize("NFC", text).strip() or "a"
)
KINDS = ["launch", "impact", "hit", "miss", "kill", "take_off", "landing", "call", "left_area"]


@st.composite
def tracks(draw, track_id, geographic):
    milliseconds = draw(st.lists(st.integers(0, 10**7), min_size=1, max_size=5, unique=True))
    across = (st.floats(-180, 180), st.floats(1, 90) | st.floats(-90, -1)) if geographic else [st.floats(-1e5, 1e5)] * 2
    height = draw(st.sampled_from([st.floats(-400, 3e4), st.just(np.nan)]))
    return Track(
        track_id,
        np.sort(milliseconds) / 1000,
        np.array([draw(st.tuples(*across, height)) for _ in milliseconds]),
        draw(st.sampled_from(["aircraft", "weapon", "ground", "other"])),
        draw(TEXTS),
        draw(st.sampled_from([None, "blue", "red", "neutral", "orange", "hosts"])),
        draw(st.dictionaries(st.sampled_from(["Name", "Pilot", "Group"]), TEXTS)),
        draw(st.sampled_from([None, max(milliseconds) / 1000 + 1.5])),
    )


@st.composite
def recordings(draw, plain_coordinates=True):
    geographic = not plain_coordinates or draw(st.booleans())
    ids = draw(st.lists(TEXTS | st.sampled_from(["a", "A", "501"]), min_size=1, max_size=3, unique=True))
    someone = st.none() | st.sampled_from(ids)
    seconds = st.integers(0, 10**4).map(float)
    events = st.builds(
        Event, seconds, st.sampled_from(KINDS), someone, someone, someone, st.none() | TEXTS, st.booleans()
    )
    return Recording(
        tuple(draw(tracks(track_id, geographic)) for track_id in ids),
        tuple(sorted(draw(st.lists(events, max_size=3)), key=lambda event: event.time)),
        draw(st.none() | st.datetimes(datetime(1940, 1, 1), datetime(2100, 1, 1), timezones=st.just(UTC))),
        geographic,
        draw(st.none() | TEXTS),
    )


@pytest.mark.parametrize("suffix", [".zip.acmi", ".csv.gz", ".tsv", ".parquet", ".geojson"])
@given(data=st.data())
def test_writing_then_reading_keeps_a_recording(tmp_path, registry, read, suffix, data):
    recording = data.draw(recordings(plain_coordinates=suffix != ".geojson"))
    write(recording, tmp_path / f"out{suffix}", registry=registry)
    again = read(tmp_path / f"out{suffix}")
    assert_same_tracks(recording, again, across=1e-7 if recording.geographic else 1e-3)
    for track in recording.tracks:
        twin = by_id(again)[track.id]
        assert track.properties.items() <= twin.properties.items()
        assert (twin.removed and round(twin.removed - twin.time[-1], 5)) == (track.removed and 1.5)
    if suffix not in (".csv.gz", ".tsv"):
        assert (again.epoch, again.title, again.events) == (recording.epoch, recording.title, recording.events)


@pytest.mark.parametrize("suffix", [".acmi", ".zip.acmi", ".csv.gz", ".parquet", ".geojson"])
def test_bytes_do_not_depend_on_the_clock_or_the_name(load, tmp_path, registry, monkeypatch, suffix):
    recording = load(SPECIMENS["current.acmi"])
    write(recording, tmp_path / f"one{suffix}", registry=registry)
    monkeypatch.setattr(time, "time", lambda: 2e9)
    write(recording, tmp_path / f"two{suffix}", registry=registry)
    assert (tmp_path / f"one{suffix}").read_bytes() == (tmp_path / f"two{suffix}").read_bytes()


def test_no_cell_of_a_table_is_a_formula(load, tmp_path):
    recording = load("time,id,lat,lon,name\n0,+1,50,5,=cmd|'/c calc'!A1\n")
    write(recording, tmp_path / "out.csv")
    (row,) = csv.DictReader((tmp_path / "out.csv").read_text().splitlines())
    assert (row["id"], row["name"]) == ("'+1", "'=cmd|'/c calc'!A1")


def test_acmi_is_written_in_tacviews_own_words(load, read, tmp_path):
    events = (
        Event(0, "call", "T1", text="Push, now"),
        Event(0, "bookmark", text="skygram: contract broken"),
        Event(0, "kill", target="T1"),
    )
    write(evolve(load("time,id,lat,lon,alt_m\n0,T1,50,5,9\n"), events=events), tmp_path / "out.acmi")
    lines = (tmp_path / "out.acmi").read_text().splitlines()
    assert lines[3:8] == [
        "#0",
        "5c000001,T=5|50|9,Type=Air+FixedWing,SkygramId=T1",
        "0,Event=Message|5c000001|Push\\, now",
        "0,Event=Bookmark|skygram: contract broken",
        "0,Event=Destroyed|5c000001|",
    ]
    assert read(tmp_path / "out.acmi").events == events


def test_geojson_is_cut_at_the_antimeridian(load, read, tmp_path):
    recording = load("time,id,lat,lon\n0,a,5,179.8\n60,a,5,179.9\n200,a,5,-179.9\n260,a,5,-179.8\n")
    write(recording, tmp_path / "out.geojson")
    (feature,) = json.loads((tmp_path / "out.geojson").read_text())["features"]
    assert feature["geometry"]["coordinates"] == [[[179.8, 5], [179.9, 5]], [[-179.9, 5], [-179.8, 5]]]
    assert_same_tracks(recording, read(tmp_path / "out.geojson"))


@pytest.mark.parametrize(("name", "cause"), [("out.xlsx", ".parquet"), ("out.geojson", "only x and y")])
def test_what_cannot_be_written_leaves_no_file(load, tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        write(load(SPECIMENS["crowd.tsv"]), tmp_path / name)
    assert not (tmp_path / name).exists()
