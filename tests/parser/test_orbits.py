import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from parser.skies import beside, grammar, path, racetrack, sky

from skygram.measures import timeline
from skygram.parsing import parse

IN, OUT = [(200, 0)], [(30, -70), (200, 0)]
TRIANGLE = [(40, 120), (100, 0)] * 3


def orbits(air, rows, every=1):
    return timeline(parse(sky(a=rows, every=every), air), "orbit", 1).get(("a",), [])


@settings(max_examples=15)
@given(
    laps=st.integers(1, 4),
    leg=st.integers(30, 240),
    way=st.sampled_from([1, -1]),
    heading=st.integers(0, 359),
    wind=st.integers(0, 15),
    every=st.sampled_from([1, 4, 12]),
)
def test_a_racetrack_is_one_orbit_however_it_lies(laps, leg, way, heading, wind, every):
    rows = path(
        [(170, 0), (20, -60 * way), (10, 0), *racetrack(laps, leg, way=way), (30, -70 * way), (200, 0)],
        heading=heading,
        wind=(wind, 0),
    )
    ((begin, end),) = orbits(grammar("air"), rows, every)
    assert begin == pytest.approx(200, abs=leg + 20)
    assert end == pytest.approx(200 + laps * 2 * (leg + 75), abs=leg + 20)


def test_a_gliders_circles_are_an_orbit_in_wind(air):
    ((begin, end),) = orbits(air, path([(100, 0), (250, 3600), (100, 0)], speed=25, wind=(6, 0)), every=2)
    assert (begin, end) == pytest.approx((100, 350), abs=25)


def test_half_a_lap_more_belongs_to_the_orbit(air):
    ((_, end),) = orbits(air, path([*IN, *racetrack(2), (75, 180), (60, 0)]))
    assert end == 200 + 660 + 134


@pytest.mark.parametrize("more", [[(25, 60)], [(75, 180), (10, 0)]], ids=["into a turn", "round a turn"])
def test_an_orbit_lasts_until_its_track_ends(air, more):
    rows = path([*IN, *racetrack(2, leg=240), *more])
    ((_, end),) = orbits(air, rows)
    assert end == rows[-1, 0]


@pytest.mark.parametrize("wind", [(0, 25), (0, -25), (12, 20)])
def test_a_racetrack_that_the_wind_carries_along_is_one_orbit(air, wind):
    laps = [*racetrack(3, leg=130, turn=60), (60, 180), (130, 0), (60, 180)]
    ((begin, end),) = orbits(air, path([(300, 0), (30, -70), *laps, *OUT], heading=70, wind=wind))
    assert (begin, end) == pytest.approx((330, 1720), abs=60)


@pytest.mark.parametrize(("laps", "found"), [(1, False), (2, True), (3, True)])
def test_another_closed_course_needs_two_laps(air, laps, found):
    assert bool(orbits(air, path([*IN, *TRIANGLE * laps, *OUT]))) == found


def test_figures_of_eight_are_an_orbit(air):
    eight = [(110, 270), (47, 0), (110, -270), (47, 0)]
    assert orbits(air, path([*IN, *eight * 3, *OUT]))


@pytest.mark.parametrize(
    "legs",
    [
        pytest.param([(400, 0), (60, 180), (400, 0)], id="out and back"),
        pytest.param([*IN, (60, 180), (600, 0), (60, 180), (600, 0)], id="back and out again"),
        pytest.param([(400, 0), (40, 180), (400, 0), (40, -180)] * 4, id="survey lines"),
        pytest.param([(150, 0), (15, 60)] * 6, id="one trip round a hexagon"),
    ],
)
def test_look_alikes_are_no_orbit(air, legs):
    assert orbits(air, path(legs)) == []


def test_a_turning_fight_is_neither_an_orbit_nor_a_formation(air):
    circling = [(120, 1800)]
    blue, red = path(circling), path(circling, start=(1530, 0), heading=180)
    root = parse(sky({"a": "blue", "b": "red"}, a=blue, b=red), air).root
    assert not root.find("orbit")
    assert not root.find("formation")
    assert {node.assets for node in root.find("engagement")} == {("a",), ("b",)}


def test_an_orbit_survives_a_join_and_a_split(air):
    tanker = path([*IN, *racetrack(5), *OUT])
    away = (abs(tanker[:, 0] - 1000) - 200).clip(0) * 60
    situation = parse(sky(tanker=tanker, receiver=beside(tanker, 200 + away)), air)
    (formation,) = situation.root.find("formation")
    assert (formation.begin, formation.end) == pytest.approx((800, 1200), abs=45)
    before, during, after = (node for node in situation.root.find("orbit") if "tanker" in node.assets)
    assert (before.end, during.end) == (during.begin, after.begin)
    assert before.id in during.predecessors
    assert after.predecessors == (during.id,)
