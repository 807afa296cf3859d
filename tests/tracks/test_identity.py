import json
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from tracks.flying import RACETRACK, Flight, cleaned, distances, parameters, through

from skygram.engine.cleaning import clean
from skygram.engine.cleaning.assignment import assign
from skygram.recordings import read

RADAR = {"period": 4, "noise": 100}
FLIGHT = Flight(RACETRACK * 3)


def identities(tracks):
    return sorted("".join(mover.ids) for mover in tracks.movers)


@pytest.mark.parametrize("lost", [40, 80, 100, 130])
def test_a_broken_track_is_stitched(lost):
    tracks = cleaned(FLIGHT.track("a", span=(0, lost), **RADAR), FLIGHT.track("b", span=(lost + 44, 600), **RADAR))
    assert identities(tracks) == ["ab"]
    assert not tracks.observed[lost + 20]
    assert distances(tracks, FLIGHT).max() < 1000


@pytest.mark.parametrize("seed", range(5))
def test_wingmen_that_break_together_are_not_swapped(seed):
    places = {"aA": (0, 0, 0), "bB": (1000, -500, 0), "cC": (-1000, -500, 0)}
    pieces = [
        FLIGHT.track(id, span=span, offset=offset, seed=seed, **RADAR)
        for ids, offset in places.items()
        for id, span in zip(ids, [(0, 320), (348, 600)], strict=True)
    ]
    assert identities(cleaned(*pieces)) == list(places)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"side": "blue"}, {"side": "red"}),
        ({"name": "VIPER 1"}, {"name": "VIPER 2"}),
        ({"properties": {"ICAO24": "3003ae"}}, {"properties": {"ICAO24": "3003af"}}),
        ({}, {"offset": (0, 0, -5500)}),
        ({}, {"offset": (15_000, 0, 0)}),
    ],
)
def test_tracks_that_disagree_are_not_stitched(before, after):
    bystander = FLIGHT.track("c", offset=(90_000, 0, 0))
    pieces = FLIGHT.track("a", span=(0, 40), **RADAR | before), FLIGHT.track("b", span=(60, 300), **RADAR | after)
    tracks = cleaned(*pieces, bystander)
    assert identities(tracks) == ["a", "b", "c"]


def test_nothing_continues_an_aircraft_that_was_killed():
    pieces = FLIGHT.track("a", span=(0, 40)), FLIGHT.track("b", span=(50, 300))
    missile = through("m", [(20, 15_000, 0, 6000), (40, *FLIGHT.at([40])[0])], kind="weapon")
    assert identities(cleaned(*pieces)) == ["ab"]
    assert identities(cleaned(*pieces, missile)) == ["a", "b"]


@pytest.mark.parametrize(("host_ends", "ghost_ends"), [(900, 360), (360, 900)])
def test_a_ghost_is_fused(host_ends, ghost_ends):
    ghost = FLIGHT.track("g", span=(300, ghost_ends), offset=(100, 0, 0), **RADAR)
    tracks = cleaned(FLIGHT.track("a", span=(0, host_ends), **RADAR), ghost)
    assert identities(tracks) == ["ag"]
    assert tracks.ends.tolist() == [900]


@pytest.mark.parametrize(("begin", "spacing", "noise"), [(0, 60, 100), (300, 800, 100), (300, 30, 0)])
def test_a_close_wingman_is_no_ghost(begin, spacing, noise):
    wingman = FLIGHT.track("b", 4, noise, span=(begin, 900), offset=(spacing, 0, 0))
    assert identities(cleaned(FLIGHT.track("a", 4, noise), wingman)) == ["a", "b"]


def test_a_mover_hidden_in_a_merged_track_is_bridged():
    wingman = FLIGHT.track("b", **RADAR)
    wingman.position[:, 0] += np.interp(wingman.time, [0, 200, 600, 800], [3000, 200, 200, 3000])
    before, after = (
        type(wingman)(id, wingman.time[rows], wingman.position[rows])
        for id, rows in [("b", wingman.time <= 200), ("c", wingman.time >= 600)]
    )
    tracks = cleaned(FLIGHT.track("a", **RADAR), before, after)
    assert identities(tracks) == ["a", "bc"]
    hidden = tracks.samples(1)
    assert (~tracks.observed[hidden]).sum() == 399
    assert distances(tracks, FLIGHT, 1, (200, 0, 0))[200:600].max() < 400


def test_stitching_can_be_turned_off():
    pieces = FLIGHT.track("a", span=(0, 40)), FLIGHT.track("b", span=(50, 300))
    assert identities(cleaned(*pieces, stitch_gap=0.0)) == ["a", "b"]


@given(st.dictionaries(st.tuples(st.integers(0, 3), st.integers(4, 7)), st.integers(-3, 9), min_size=1, max_size=9))
def test_the_assignment_is_the_best(gains):
    earlier, later = np.array(list(gains)).T
    links = assign(earlier, later, np.array(list(gains.values()), float))
    choices = (choice for size in range(5) for choice in combinations(gains, size))
    allowed = (choice for choice in choices if len({end for link in choice for end in link}) == 2 * len(choice))
    assert len(set(links.values())) == len(links)
    assert sum(gains[link] for link in links.items()) == max(sum(map(gains.get, choice)) for choice in allowed)


def test_independently_flown_radar_tracks_are_stitched_rightly(data):
    truth = json.loads((data / "flown/radar.truth.json").read_text())["aircraft_of_track"]
    _, tracks = clean(read(data / "flown/radar.csv.gz"), parameters())
    expected = {frozenset(id for id in truth if truth[id] == aircraft) for aircraft in truth.values()}
    assert {frozenset(mover.ids) for mover in tracks.movers} == expected


def test_airliners_are_never_stitched(data):
    _, tracks = clean(read(data / "tracks/adsb-airways.csv.gz"), parameters())
    assert {len(mover.ids) for mover in tracks.movers} == {1}
