"""Operation Sneak Attack (McMichael et al., §2), read back from its tracks."""

import json

import numpy as np
import pytest
from attrs import evolve
from parser.skies import beside, path, racetrack, sky

from skygram.engine.plane import Plane
from skygram.engine.recording import Track
from skygram.parsing import parse
from skygram.recordings import read
from skygram.simulation import simulate

TACTICS = ("feint", "standoff_attack")


def cast(situation):
    return {name: sorted({id for node in situation.root.find(name) for id in node.assets}) for name in TACTICS}


@pytest.fixture(scope="module")
def flown(raid):
    run = next(run for seed in range(20) if (run := simulate("sneak_attack", raid, seed=seed)).truth.root.find("feint"))
    return parse(run.recording, raid)


@pytest.mark.parametrize("seed", range(20))
def test_the_feint_and_the_attack_are_named_from_the_recording_alone(raid, seed, tmp_path):
    run = simulate("sneak_attack", raid, seed=seed)
    run.write(tmp_path / "raid.acmi")
    assert cast(parse(tmp_path / "raid.acmi", raid)) == cast(run.truth)


def test_the_derivations_are_those_of_section_5(flown):
    (mission,) = flown.root.find("sneak_attack")
    (fighters,) = (team for team in mission.children if team.label == "alpha")
    (feint,) = fighters.find("feint")
    sequence = fighters.derivation
    assert (sequence.combinator, sequence.head) == (">F", feint.id)
    assert [(child.category, child.combinator) for child in sequence.children] == [
        ("Feint/Breakup", "<F"),
        ("Breakup", None),
    ]
    attack = mission.derivation
    while len(attack.children) == 2 and attack.children[0].category != "Attack|Feint":
        attack = attack.children[0]
    assert (attack.combinator, [child.category for child in attack.children]) == ("F", ["Attack|Feint", "Feint"])


def test_nodes_carry_task_intent_and_stores(flown):
    (feint,) = flown.root.find("feint")
    assert (feint.task, feint.intent.allegiance, feint.intent.posture) == (
        "draw the defenders off",
        "friendly",
        "offensive",
    )
    assert {force.intent.allegiance for force in flown.root.children} == {"friendly", "hostile", "neutral"}
    (bombers,) = (team for team in flown.root.find("team") if team.label == "beta")
    first = bombers.find("assemble")[0].children[0]
    assert {store.state for store in first.stores} == {"aboard"}
    assert [store.state for store in bombers.stores] == ["released"] * 4


@pytest.mark.parametrize(
    ("legs", "is_feint"),
    [
        pytest.param([(750, 0), (70, 180), (750, 0)], True, id="turns back"),
        pytest.param([(1800, 0)], False, id="sweeps over the target"),
        pytest.param([(750, 0), *racetrack(3), (70, 180), (750, 0)], False, id="stays to patrol"),
    ],
)
def test_fighters_feint_only_if_they_stop_short_and_leave(raid, legs, is_feint):
    bomber = path([(500, 0), (30, -60), (400, 0), (70, 180), (400, 0), (30, 60), (500, 0)], speed=230, height=200)
    release = bomber[925]
    bomb = beside(path([(60, 0)], speed=250, start=release[1:3], heading=300, height=200), 0, up=-3.3 * np.arange(60))
    fighter = path(legs, speed=240, start=bomb[-1, 1:3] - (240e3, 0), heading=90, height=9000)
    flights = {"f1": fighter, "f2": beside(fighter, 0, 900), "b1": bomber, "b2": beside(bomber, 400)}
    recording = sky(dict.fromkeys(flights, "blue"), **flights)
    weapon = Track("bomb", bomb[:, 0] + release[0], bomb[:, 1:], kind="weapon", removed=release[0] + 59)
    depot = Track("depot", np.zeros(1), bomb[-1:, 1:], kind="ground", side="red")
    found = cast(parse(evolve(recording, tracks=(*recording.tracks, weapon, depot)), raid))
    assert found == {"feint": ["f1", "f2"] if is_feint else [], "standoff_attack": ["b1", "b2"]}


def transformed(recording, degrees, scale, without):
    plane, spin = Plane.around(recording), scale * np.exp(1j * np.radians(degrees))

    def move(track):
        x, y = plane.project(track.position[:, 0], track.position[:, 1])
        point = (x + 1j * y) * spin
        position = np.column_stack([*plane.unproject(point.real.copy(), point.imag.copy()), track.position[:, 2]])
        return evolve(
            track, position=position, time=track.time * scale, removed=track.removed and track.removed * scale
        )

    return evolve(recording, tracks=tuple(move(track) for track in recording.tracks if track.id not in without))


@pytest.mark.parametrize("name", ["sneak-attack", "strike-without-feint"])
@pytest.mark.parametrize(("degrees", "scale", "absent"), [(0, 1, 0), (130, 1, 1), (250, 2 / 3, 2), (40, 4 / 3, 0)])
def test_raids_flown_by_others_are_read_however_they_lie(data, raid, name, degrees, scale, absent):
    truth = json.loads((data / f"flown/{name}.truth.json").read_text())
    recording = read(data / f"flown/{name}.zip.acmi")
    without = [track.id for track in recording.tracks if track.properties["Name"] == "F-15C"][4 - absent :]
    expected = {tactic: sorted(set(ids) - set(without)) for tactic, ids in truth.items()}
    assert cast(parse(transformed(recording, degrees, scale, without), raid)) == expected
