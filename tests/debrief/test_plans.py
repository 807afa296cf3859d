"""Reading, resolving and writing plans."""

from datetime import UTC, datetime

import numpy as np
import pyproj
import pytest
from attrs import evolve
from debrief.sorties import oca
from hypothesis import given
from hypothesis import strategies as st

from skygram.engine.api import Event, InputError, Plan, Point, Recording, Track
from skygram.plans import read_plan, write_plan


def track(id, kind="aircraft", side="blue", at=(10.0, 50.0), **properties):
    return Track(
        id, np.array([0.0, 2400.0]), np.array([[*at, 0.0]] * 2), kind, properties.get("Name"), side, properties
    )


RECORDING = Recording(
    (
        track("1", Pilot="[VF-1] Ash", Group="Aerial-1"),
        track("2", Pilot="Pilot 2", Group="Aerial-1"),
        track("3", CallSign="THUD 1"),
        track("4", side="red", Pilot="Pilot 4", Group="Aerial-2"),
        track("d1", "ground", "red", (11.0, 51.0), Name="Depot"),
        track("s1", "ground", "red", (11.0, 51.1), Name="SA-6"),
        track("s2", "ground", "red", (11.2, 51.1), Name="SA-6"),
        track("b1", "other", "blue", (12.0, 52.0), Type="Navaid+Static+Bullseye"),
        track("b2", "other", "red", (8.0, 48.0), Type="Navaid+Static+Bullseye"),
    ),
    epoch=datetime(2026, 3, 1, 10, tzinfo=UTC),
)


@pytest.fixture
def resolved(tmp_path):
    def resolve(text, recording=RECORDING):
        (tmp_path / "day.toml").write_text(text, encoding="utf-8")
        plan = read_plan(tmp_path / "day.toml")
        plan.check(oca().tables.missions["oca"])
        return plan.resolve(recording)

    return resolve


@pytest.mark.parametrize(
    ("patterns", "ids"),
    [
        ('["aerial-1"]', ("1", "2")),
        ('"[VF-1]*"', ("1",)),
        ('["Pilot*"]', ("2",)),
        ('["THUD ?", "ABSENT*", "1"]', ("3", "1")),
    ],
)
def test_roles_match_callsign_pilot_group_or_id(resolved, patterns, ids):
    assert resolved(f"[roles]\nescort = {patterns}").roles == {"escort": ids}


@pytest.mark.parametrize(
    "time",
    [
        *("2026-03-01T10:20:00Z", "2026-03-01T12:20:00+02:00", "2026-03-01 10:20:00", '"2026-03-01T10:20:00Z"'),
        *("10:20:00", '"10:20Z"', "00:20:00", '"+20:00"', '"20:00"', '"20 min"', '"19 min 60 s"', "1200"),
    ],
)
def test_times(resolved, time):
    plan = resolved(f'[windows]\ntot = [{time}, "+30:00"]\n[[calls]]\ntime = {time}\nword = "spin"')
    assert plan.windows == {"tot": (1200, 1800)}
    assert plan.calls == (Event(1200, "call", text="spin"),)


def test_a_time_of_day_crosses_midnight(resolved):
    late = evolve(RECORDING, epoch=datetime(2026, 3, 1, 23, 50, tzinfo=UTC))
    assert resolved('[windows]\ntot = [23:55:00, "00:10:00Z"]', late).windows == {"tot": (300, 1200)}


def test_places_by_object_and_from_the_bullseye(resolved):
    places = resolved(
        '[places]\ntarget = { object = "depot", radius = "10 nm" }\nhome = { bearing = 270, range = "40 nm" }'
    ).places
    assert (places["target"].x, places["target"].y, places["target"].radius) == pytest.approx((11, 51, 18520))
    bearing, _, reach = pyproj.Geod(ellps="WGS84").inv(12, 52, places["home"].x, places["home"].y)
    assert (bearing, reach) == pytest.approx((-90, 74080))


@pytest.mark.parametrize(
    ("text", "line", "complaint"),
    [
        ('mission = "oca"\nmision = "oca"', 2, "unknown key 'mision'"),
        ('side = "bleu"', 1, "Did you mean 'blue'"),
        ('[roles]\nescort = ["1"]\nsead = ["HARLY*"]', 3, "role 'sead': no aircraft matches 'HARLY*'"),
        ('[roles]\nstrikers = ["THUD*"]', 2, "Did you mean 'strike'"),
        ('[roles]\nescort = ["Aerial-1"]\nsead = ["Pilot 2"]', 3, "already has the role 'escort'"),
        ("[roles]\nescort = [1]", 2, "list of patterns"),
        ("[places]\nhome = { lat = 1, long = 2 }", 2, "Did you mean 'lon'"),
        ("[places]\nhome = { lat = 110, lon = 2 }", 2, "lat must be a number from -90 to 90"),
        ("[places]\nhome = { lat = nan, lon = 2 }", 2, "lat must be a number"),
        ("[places]\nhome = { lat = 1, lon = 2, radius = 10 }", 2, "a number and a unit"),
        ("[places]\nhome = { x_m = 1, y_m = 2 }", 2, "lat and lon"),
        ('[places]\ntarget = { object = "SA-6" }', 2, "2 objects are called 'SA-6'"),
        ("[windows]\ntot = [2026-03-02T10:20:00Z, 2026-03-02T10:27:00Z]", 2, "window 'tot': it lies outside"),
        ("[windows]\ntot = [600, 300]", 2, "close after it opens"),
        ('[windows]\ntot = ["soon", 300]', 2, "'soon' is not a time"),
        ('[[calls]]\ntime = 5\nword = "a"\n[[calls]]\ntime = 9000\nword = "b"', 5, "call 'b': it lies outside"),
        ('[[calls]]\ntime = 5\nwrod = "a"', 3, "Did you mean 'word'"),
        ("[parameters]\nfumble_radius = 14 nm", 2, "not TOML"),
    ],
)
def test_a_fault_is_named_at_its_line(resolved, text, line, complaint):
    with pytest.raises(InputError) as refusal:
        resolved(text)
    assert complaint in str(refusal.value)
    assert refusal.value.location.line == line


@given(st.lists(st.text(max_size=6), min_size=4, max_size=4), st.sets(st.sampled_from("0123"), min_size=1), st.text())
def test_a_written_plan_reads_back_whatever_the_aircraft_are_called(tmp_path, callsigns, chosen, word):
    tracks = tuple(track(f"id{n}", CallSign=callsign) for n, callsign in enumerate(callsigns))
    recording = evolve(RECORDING, tracks=tracks)
    ids = tuple(f"id{n}" for n in sorted(chosen))
    plan = Plan(
        "oca",
        roles={"strike": ids},
        places={"target": Point(11.5, -51.25, 18520)},
        windows={"tot": (1200.5, 1500)},
        parameters={"fumble_radius": "12 nm"},
        calls=(Event(30, "call", text=word),),
    )
    write_plan(plan, recording, tmp_path / "day.toml")
    again = read_plan(tmp_path / "day.toml").resolve(recording)
    assert evolve(again, roles={"strike": tuple(sorted(again.roles["strike"]))}) == plan
