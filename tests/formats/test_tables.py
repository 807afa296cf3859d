import gzip
import re
import unicodedata
from datetime import UTC, datetime, timedelta

import numpy as np
import pandas as pd
import polars as pl
import pytest
from formats.comparing import assert_same_tracks
from formats.specimens import SPECIMENS

from skygram.engine.errors import InputError

HEADER = "time,id,lat,lon,alt_m,name\n"
ROWS = [
    f"2026-03-24T10:00:{second}Z,{name},48.1{second},-2.5{second},12{second}.5,Zoë {name}\n"
    for second in (10, 20, 30)
    for name in ("007", "b")
]
CLEAN = HEADER + "".join(ROWS)
START = datetime(2026, 3, 24, 10, tzinfo=UTC)


def respelled(spell):
    return re.sub(r"2026\S+?:(\d\d)Z", lambda found: spell(START + timedelta(seconds=int(found[1]))), CLEAN)


RESPELLINGS = {
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "bom": "\ufeff" + CLEAN,
    "no last line end": CLEAN.rstrip(),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces round cells": CLEAN.replace(",", " , "),
    "quoted": re.sub(r"[^,\n]+", r' "\g<0>"', CLEAN),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "thousands": re.sub(r",1(2\d\d)\.5", r',"1,\1.5"', CLEAN),
    "european thousands": re.sub(r";1(2\d\d),5", r";1.\1,5", CLEAN.replace(",", ";").replace(".", ",")),
    "typeset minus": CLEAN.replace(",-", ",\u2212"),
    "hemispheres": re.sub(r"-(2\.\d+)", r"\1 W", CLEAN),
    "headers": "Time (UTC),ID,Latitude,LONGITUDE,Altitude [m],Name\n" + "".join(ROWS),
    "titles": "Sortie 4, time and position\n\n" + CLEAN,
    "blank rows": HEADER + "\n,,,,,\n".join(ROWS) + "\n\n",
    "header again": HEADER + "".join(ROWS[:3]) + HEADER + "".join(ROWS[3:]),
    "totals": CLEAN + "Total,,288.7,-15.1,7323,\n",
    "unsorted": HEADER + "".join(reversed(ROWS)),
    "repeated rows": CLEAN + ROWS[2],
    "decomposed accents": unicodedata.normalize("NFD", CLEAN),
    "gzip": gzip.compress(CLEAN.encode()),
    "zones": respelled(lambda time: f"{time - timedelta(hours=3.5):%Y-%m-%d %H:%M:%S}-03:30"),
    "no zone": respelled(lambda time: f"{time:%Y-%m-%d %H:%M:%S}"),
    "day first": respelled(lambda time: f"{time:%d/%m/%Y %H:%M:%S}"),
    "month first": respelled(lambda time: f"{time:%-m/%-d/%y %-I:%M:%S %p}"),
    "month's name": respelled(lambda time: f"{time:%d %b %Y %H:%M:%S} UTC"),
    "digits alone": respelled(lambda time: f"{time:%Y%m%d%H%M%S}"),
    "compact": respelled(lambda time: f"{time:%Y%m%dT%H%M%SZ}"),
    **{
        f"unix 1e{power}": respelled(lambda time, p=power: f"{time.timestamp():.0f}" + "0" * p)
        for power in (0, 3, 6, 9)
    },
}


@pytest.mark.parametrize("name", RESPELLINGS)
def test_respellings_give_the_clean_result(load, name):
    recording = load(RESPELLINGS[name])
    assert recording.epoch == START + timedelta(seconds=10)
    assert [track.id for track in recording.tracks] == ["007", "b"]
    assert_same_tracks(load(CLEAN), recording)


@pytest.mark.parametrize(
    ("text", "message", "option"),
    [
        (CLEAN.replace("alt_m", "altitude"), "--unit height=ft", {"units": {"height": "m"}}),
        (CLEAN.replace("time", "when"), "--column time=", {"columns": {"time": "when"}}),
        (CLEAN.replace("lat", "breite"), "--column lat=", {"columns": {"lat": "Breite"}}),
        (
            CLEAN.replace("time,", "timestamp,").replace("name\n", "name,utc\n"),
            "'timestamp' or 'utc'",
            {"columns": {"time": "timestamp"}},
        ),
    ],
)
def test_an_option_settles_what_is_ambiguous(load, text, message, option):
    with pytest.raises(InputError, match=message):
        load(text)
    assert_same_tracks(load(CLEAN), load(text, **option))


def test_day_and_month_are_never_guessed(load):
    text = "time,lat,lon\n01/02/2026 10:00:00,50,5\n"
    with pytest.raises(InputError, match="--time-format"):
        load(text)
    paris = load(text, time_format="%d/%m/%Y %H:%M:%S", time_zone="Europe/Paris")
    assert paris.epoch == datetime(2026, 2, 1, 9, tzinfo=UTC)
    assert load(text, time_format="%m/%d/%Y %H:%M:%S", time_zone="-05:00").epoch == datetime(2026, 1, 2, 15, tzinfo=UTC)


def test_spreadsheet_dates_need_their_unit(load):
    text = "time,lat,lon\n46105.5,50,5\n46105.501,50.1,5\n"
    with pytest.raises(InputError, match="--unit time=day"):
        load(text)
    assert load(text, units={"time": "day"}).epoch == datetime(2026, 3, 24, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time,id,x,y\n0,a,1,2\n", "--unit position="),
        ("time,ship,lat,lon\n0,a,50,5\n0,b,51,5\n1,a,50,5.001\n1,b,51,5.001\n", "--column id="),
        ("time,id,lat,lon\n0,a,50,1,5,2\n", "input.csv:2:1: this row has more cells"),
        ("time,id,lat,lon\n0,a,50,5\n\n1,a,fifty,5\n", "input.csv:4:1: 'fifty'"),
        ("time,id,lat,lon\n0,a,120,50\n", "swapped"),
        ('time,id,x_m,y_m\n0,a,"1,234",5\n', "decimal mark or group thousands"),
        ('time,id,lat,lon\n0,a,50,5\n1,"a,50,5\n2,a,50,5\n', "input.csv:3:1: a quotation mark"),
        ("time,id,lat,lon\n0,é,50,5\n".encode("cp1252"), "input.csv:2:1: .*UTF-8"),
        ("time,id,lat,lon\n0,a,50,5\n1000000000,a,50,5\n", "limit is 100 days"),
        ("episode,time,id,lat,lon\n1,0,a,50,5\n2,0,a,51,5\n", "several episodes"),
        ("time,id,lat,lon\n", "no rows"),
        ("Dear all,\nthe sortie is off.\n", "not a known format"),
        ("\n", "empty"),
    ],
)
def test_refusals_name_the_cause(load, text, cause):
    with pytest.raises(InputError, match=cause):
        load(text)


def test_one_damaged_row_among_many_is_dropped_and_named(load):
    rows = [f"{second},a,50,{'5.#!' if second == 7 else 5 + second / 1000}" for second in range(200)]
    recording = load("\n".join(["time,id,lat,lon", *rows]))
    assert len(recording.tracks[0].time) == 199
    assert "line 9" in recording.notes[-1]


def test_plain_seconds_are_kept_as_given(load):
    recording = load(SPECIMENS["crowd.tsv"])
    assert (recording.epoch, recording.geographic, recording.begin) == (None, False, 0.4)
    assert [track.kind for track in recording.tracks] == ["aircraft", "aircraft"]


def test_dates_and_times_in_two_columns(load):
    recording = load(SPECIMENS["european.csv"])
    assert (recording.epoch, recording.end) == (datetime(2026, 3, 24, 23, 59, 50, tzinfo=UTC), 10)
    np.testing.assert_allclose(recording.tracks[0].position, [[2.5, 48.1, 1234.5], [2.5, 48.11, 1240.5]])


def test_clock_times_run_on_past_midnight_in_any_order(load):
    (track,) = load("time,lat,lon\n00:00:01,50.2,5\n23:59:59,50.1,5\n".replace("50.", "50.000")).tracks
    assert track.time.tolist() == [86_399, 86_401]


def test_nanoseconds_keep_their_microseconds(load):
    recording = load("time,lat,lon\n1700000000000001999,50,5\n1700000000000003000,50,5\n")
    assert (recording.epoch.microsecond, recording.end) == (1, 2e-6)


def test_rows_with_no_fix_are_dropped_with_their_dates(load):
    recording = load("time,lat,lon,alt_m\n1980-01-06T00:00:00Z,0,0,0\n2026-03-24T10:00:00Z,50,0,0\n")
    assert (recording.epoch, recording.tracks[0].position.tolist()) == (START, [[0, 50, 0]])
    assert "no fix" in recording.notes[0]


def test_a_track_may_pass_through_the_origin(load):
    assert len(load("time,lat,lon\n0,-0.001,0\n1,0,0\n2,0.001,0\n").tracks[0].time) == 3


def test_longitudes_past_180_wrap(load):
    (track,) = load("time,id,lat,lon\n0,a,50,179.9\n60,a,50,180.1\n").tracks
    np.testing.assert_allclose(track.position[:, 0], [179.9, -179.9])


def test_stale_positions_are_not_taken_as_new(load):
    recording = load(SPECIMENS["opensky.csv"])
    (track,) = recording.tracks
    assert (track.id, track.name, track.time.tolist()) == ("3c4591", "BOX413", [0, 20.5])
    assert track.position[:, 2].tolist() == [10668, 10660]
    assert "stale" in recording.notes[0]


@pytest.mark.parametrize(("prompt_step", "late_step"), [(1, 1), (4, 5), (2, 10), (10, 3)])
def test_a_late_feed_under_the_same_id_is_dropped(read, prompt_step, late_step):
    def feed(step, late):
        time = np.arange(0.0, 600, step)
        angle = time / 100
        return pl.DataFrame({"time": time + late, "lat": 50 + 0.2 * np.sin(angle), "lon": 5 + 0.3 * np.cos(angle)})

    prompt = feed(prompt_step, 0)
    recording = read(pl.concat([prompt, feed(late_step, 30)]).with_columns(id=pl.lit("a")))
    assert_same_tracks(read(prompt.with_columns(id=pl.lit("a"))), recording)
    assert "second feed" in recording.notes[-1]


def test_a_known_unit_overrules_the_option_with_a_note_unless_the_column_is_named(load):
    kept = load(SPECIMENS["traffic.csv"], units={"height": "m"})
    assert (kept.tracks[0].position[0, 2], "--unit was not applied" in kept.notes[0]) == (304.8, True)
    named = load(SPECIMENS["traffic.csv"], units={"height": "m"}, columns={"height": "altitude"})
    assert named.tracks[0].position[0, 2] == 1000


def test_names_serve_as_ids_unless_one_follows_the_other(load):
    assert [track.id for track in load(CLEAN.replace("id", "note")).tracks] == ["Zoë 007", "Zoë b"]
    assert len(load("time,callsign,lat,lon\n0,A,50,5\n9,A,50.01,5\n18,B,50.02,5\n").tracks) == 1


def test_frames_and_parquet_match_the_text(load, read, tmp_path):
    clean = load(CLEAN)
    frame = pl.read_csv(CLEAN.encode(), try_parse_dates=True)
    frame.write_parquet(tmp_path / "table")
    table = pd.read_csv(tmp_path / "input.csv", parse_dates=["time"])
    local = table.assign(time=table["time"].dt.tz_convert("Asia/Tokyo"), id=table["id"].astype("category"))
    for source in (frame, frame.lazy(), tmp_path / "table", table, local.set_index("time")):
        assert_same_tracks(clean, read(source))
