from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from attrs import evolve
from formats.comparing import assert_same_tracks, by_id

from skygram.engine.errors import InputError
from skygram.engine.recording import Event, Recording, Track

EPOCH = datetime(2026, 3, 1, 10, tzinfo=UTC)


def flight(track_id, begin=0, end=600, step=1.0, north=0, late=0, noise=0, turn=0.004, longitude=10, **properties):
    """An aircraft at 200 m/s on the equator's side of 1° N, `north` metres from the leader's path."""
    time = np.arange(begin, end, step)
    place = 200 / turn * (np.sin(turn * time) + 1j * (1 - np.cos(turn * time))) + 1j * north
    place += np.random.default_rng(1).normal(0, noise, (len(time), 2)) @ [1, 1j]
    lon = (longitude + place.real / 111_195 + 180) % 360 - 180
    position = np.column_stack([lon, 1 + place.imag / 111_195, np.full(len(time), 5000)])
    return Track(track_id, time + late, position, name=properties.get("Pilot"), properties=properties)


def sortie(*tracks, events=(), epoch=EPOCH):
    return Recording(tracks, events, epoch)


def test_two_pilots_views_are_fused_on_their_clocks(read):
    lead = sortie(flight("1", end=400, Pilot="Ann"), flight("2", end=400, north=30, Pilot="Bob"))
    wing = sortie(flight("1", 200, north=30, Pilot="Bob"), flight("2", 200, Pilot="Ann"))
    merged = read([wing.counted_from(EPOCH + timedelta(seconds=200)), lead])
    assert merged.epoch == EPOCH
    assert_same_tracks(sortie(flight("1", Pilot="Ann"), flight("2", north=30, Pilot="Bob")), merged)


def test_unnamed_views_pair_off_one_to_one(read):
    merged = read([sortie(flight("a"), flight("b", north=12)), sortie(flight("c", north=12), flight("d"))])
    assert list(by_id(merged)) == ["a", "b"]


@pytest.mark.parametrize("longitude", [10, 179.7])
@pytest.mark.parametrize("other_id", ["a", "feed"])
@pytest.mark.parametrize(("step", "noise"), [(1, 0), (7.3, 10), (4, 100)])
def test_two_feeds_half_a_minute_apart_are_one_aircraft(read, longitude, other_id, step, noise):
    late = flight(other_id, step=step, late=30, noise=noise, longitude=longitude)
    merged = read([sortie(flight("a", longitude=longitude)), sortie(late)])
    (track,) = merged.tracks
    assert track.time[-1] < 601
    assert "late, and was corrected" in merged.notes[0]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (flight("a"), flight("b", north=30)),
        (flight("a"), flight("b", north=100, noise=5)),
        (flight("a", turn=1e-9), flight("b", turn=1e-9, late=30)),
        (flight("a", Pilot="Ann"), flight("b", late=30, Pilot="Bob")),
    ],
    ids=["fingertip", "route", "trail on a straight line", "named trail"],
)
def test_a_wingman_is_not_fused(read, one, other):
    assert_same_tracks(sortie(one, other), read([sortie(one), sortie(other)]))


def test_clashing_ids_are_kept_apart_and_events_follow(read):
    call = Event(5, "call", "1", text="push")
    merged = read([sortie(flight("1")), sortie(flight("1", north=2000), events=(call,))])
    assert list(by_id(merged)) == ["1", "1/2"]
    assert merged.events == (evolve(call, source="1/2"),)


def test_an_event_in_both_files_counts_once(read):
    call = Event(5, "call", "1", text="push")
    other = sortie(flight("9"), events=(evolve(call, time=5.4, source="9"),))
    assert read([sortie(flight("1"), events=(call,)), other]).events == (call,)


def test_leaving_one_recorders_range_is_no_removal(read):
    merged = read([sortie(evolve(flight("a", end=300), removed=300)), sortie(flight("a"))])
    assert (merged.tracks[0].removed, merged.end) == (None, 599)


def test_a_log_in_two_parts_is_one_track(read):
    assert_same_tracks(sortie(flight("a")), read([sortie(flight("a", 300)), sortie(flight("a", end=300))]))


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (sortie(flight("a", Pilot="Ann"), epoch=EPOCH + timedelta(days=1)), "after the other ends"),
        (sortie(flight("b", 700, 900)), "after the other ends"),
        (sortie(flight("b", turn=-0.004, Pilot="Ann")), "Ann flies different paths"),
        (sortie(flight("a", turn=-0.004)), "a flies different paths"),
        (sortie(flight("b", longitude=60)), "km apart"),
        (sortie(flight("b"), epoch=None), "share no clock"),
    ],
)
def test_separate_sorties_are_refused(read, other, cause):
    with pytest.raises(InputError, match=f"(?s){cause}.*debrief --each"):
        read([sortie(flight("a", Pilot="Ann")), other])


def test_outside_tankers_merge_and_stay_two(data, read):
    assert len(read([data / "tracks/tanker-a.kml", data / "tracks/tanker-b.kml"]).tracks) == 2
