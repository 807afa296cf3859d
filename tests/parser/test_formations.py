import numpy as np
import pytest
from parser.skies import beside, path, sky

from skygram.grammars import load_grammar
from skygram.measures import timeline
from skygram.parsing import parse

LEAD = path([(300, 0), (40, 70), (300, 0)])
TIME = LEAD[:, 0]


def pairs(grammar, **paths):
    return timeline(parse(sky(**paths), grammar), "formation", 2)


@pytest.mark.parametrize("spacing", [30, 500, 1852, 3700])
def test_fingertip_to_tactical_spread_is_a_formation(air, spacing):
    assert pairs(air, a=LEAD, b=beside(LEAD, spacing, up=30)) == {("a", "b"): [(0, 639)]}


@pytest.mark.parametrize("offset", [(0, -5600, 0), (300, 0, 305), (12000, 0, 0)], ids=["trail", "stacked", "apart"])
def test_strangers_on_an_airway_are_not(air, offset):
    assert pairs(air, a=LEAD, b=beside(LEAD, *offset)) == {}


def test_strangers_on_parallel_approaches_are_not(air):
    final = beside(path([(400, 0)], speed=80, height=2000), 0, up=-4.2 * np.arange(400))
    assert pairs(air, a=final, b=beside(final, 900)) == {}


def test_known_allies_may_fly_stacked_and_opponents_never_fly_together(air):
    assert pairs(air, sides={"a": "blue", "b": "blue"}, a=LEAD, b=beside(LEAD, 900, up=600))
    assert not pairs(air, sides={"a": "blue", "b": "red"}, a=LEAD, b=beside(LEAD, 900))


def test_a_wingman_who_is_briefly_out_of_position_has_not_left(air):
    wide = 500 + 5000 * np.exp(-(((TIME - 150) / 25) ** 2))
    assert pairs(air, a=LEAD, b=beside(LEAD, wide)) == {("a", "b"): [(0, 639)]}


def test_a_wingman_who_circles_and_catches_up_has_neither_left_nor_orbited(air):
    lead, wingman = path([(900, 0)]), path([(300, 0), (70, 360), (530, 0)], start=(2000, 0))
    regained = np.clip((lead[:, 0] - 370) * 70, 0, 70 * 200)
    situation = parse(sky(a=lead, b=beside(wingman, 0, regained)), air)
    assert timeline(situation, "formation", 2) == {("a", "b"): [(0, 899)]}
    assert not situation.root.find("orbit")


def test_a_four_ship_has_its_elements(air):
    flight = {name: beside(LEAD, east) for name, east in zip("abcd", (0, 300, 2500, 2800), strict=True)}
    (formation,) = parse(sky(**flight), air).root.find("formation")
    assert formation.assets == ("a", "b", "c", "d")
    assert {node.assets for node in formation.find("element")} == {("a", "b"), ("c", "d")}
    assert formation.derivation.combinator == "&"


def test_flights_that_travel_together_are_a_package(air):
    flights = {name: beside(LEAD, east) for name, east in zip("abcd", (0, 300, 15000, 15300), strict=True)}
    (package,) = parse(sky(**flights), air).root.find("package")
    assert [node.assets for node in package.find("formation")] == [("a", "b"), ("c", "d")]


def test_a_loss_cuts_the_formation_but_not_the_team(air):
    (team,) = parse(sky(a=LEAD, b=beside(LEAD, 300), c=beside(LEAD, 600)[:400]), air).root.find("team")
    three, two = team.find("formation")
    assert (three.assets, three.end, two.assets, two.predecessors) == (("a", "b", "c"), 399, ("a", "b"), (three.id,))


@pytest.mark.parametrize("size", [12, 70])
def test_a_very_large_formation_is_one(air, size):
    gaggle = {f"n{n}": beside(LEAD[:200], 250 * (n % 9), -250 * (n // 9)) for n in range(size)}
    (formation,) = parse(sky(**gaggle), air).root.find("formation")
    assert len(formation.assets) == size


def test_the_same_engine_groups_pedestrians():
    walker = path([(20, 0)], speed=1.3, height=0)
    oncoming = path([(20, 0)], speed=1.3, height=0, start=(-0.8, 26), heading=180)
    found = parse(sky(a=walker, b=beside(walker, 0.7), c=oncoming), load_grammar("crowd"))
    assert list(timeline(found, "formation", 2)) == [("a", "b")]
    assert found.root.find("pedestrian")[0].assets == ("c",)
