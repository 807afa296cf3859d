"""What holds of every situation tree (McMichael et al., §3 and §4)."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from parser.skies import beside, grammar, path, racetrack, sky

from skygram.engine.errors import InputError
from skygram.engine.recording import Recording, Track
from skygram.engine.trees import from_json, to_json
from skygram.measures import unite
from skygram.parsing import parse
from skygram.simulation import simulate

LEGS = st.lists(st.tuples(st.integers(2, 150), st.sampled_from([0, 0, 40, -90, 180, 360])), min_size=1, max_size=7)


@st.composite
def skies(draw):
    paths = {}
    for flight in range(draw(st.integers(1, 3))):
        lead = path(draw(LEGS), speed=draw(st.sampled_from([0.0, 60.0, 220.0])), start=(4000.0 * flight, 0.0))
        for wing in range(draw(st.integers(1, 3))):
            first = draw(st.integers(0, len(lead) - 2))
            paths[f"f{flight}w{wing}"] = beside(lead, 400 * wing)[first : draw(st.integers(first + 2, len(lead)))]
    return sky({id: draw(st.sampled_from([None, "blue", "red"])) for id in paths}, **paths)


def check(situation):
    lives = {track.id: (track.begin, track.end) for track in situation.tracks}
    for tree in situation.trees:
        nodes = {node.id: node for node in tree.root.walk()}
        assert len(nodes) == sum(1 for _ in tree.root.walk())
        assert tree.root.kind == "stage"
        for node in nodes.values():
            assert node.begin < node.end
            assert 0 <= node.confidence <= 1
            assert bool(node.children) == (node.kind != "segment")
            assert all(set(nodes[earlier].assets) & set(node.assets) for earlier in node.predecessors)
            for child in node.children:
                assert (child.parent, child.kind != node.kind) == (node.id, True)
                assert node.begin <= child.begin
                assert child.end <= node.end
                assert set(child.assets) <= set(node.assets)
        for asset in tree.root.assets:
            ((begin, end),) = unite((n.begin, n.end) for n in nodes.values() if not n.children and asset in n.assets)
            assert begin <= lives[asset][0] + 1
            assert end >= lives[asset][1] - 1
    chances = [tree.probability for tree in situation.trees]
    assert chances == sorted(chances, reverse=True)
    assert sum(chances) <= 1 + 1e-9


@given(skies())
def test_every_input_gets_a_well_formed_tree(recording):
    check(parse(recording, grammar("air")))


@settings(max_examples=15)
@given(skies())
def test_even_when_a_mission_is_forced_on_it(recording):
    check(parse(recording, grammar("sneak_attack"), settings={"mission_cost": -100}))


@pytest.mark.parametrize("mission", ["sneak_attack", "oca"])
def test_a_missions_truth_and_parse_are_well_formed(mission):
    run = simulate(mission, seed=2)
    check(run.truth)
    check(parse(run.recording, run.grammar, plan=run.plan))


@pytest.mark.parametrize("kind", ["aircraft", "ground"])
def test_one_report_is_enough(air, kind):
    situation = parse(Recording((Track("a", np.array([5.0]), np.zeros((1, 3)), kind),), geographic=False), air)
    assert [track.id for track in situation.tracks] == ["a"]
    assert situation.root.name == "situation"


def test_json_has_the_fields_of_the_interface_and_reads_back(raid):
    situation = parse(simulate("sneak_attack", raid).recording, raid)
    document = json.loads(json.dumps(to_json(situation), allow_nan=False))
    assert document["format"] == "skygram.situation/1"
    assert document["epoch"].endswith("Z")
    fields = "id kind name category assets begin end task tactic intent kinematics predecessors children derivation"
    assert set(fields.split()) <= set(document["trees"][0]["root"])
    assert to_json(from_json(document)) == document


@pytest.mark.parametrize("document", [[], {"format": "x"}, {"format": "skygram.situation/1", "trees": 3}])
def test_other_json_is_refused(document):
    with pytest.raises(InputError, match="situation"):
        from_json(document)


def test_a_very_long_orbit_has_a_shallow_derivation(air):
    (orbit,) = parse(sky(a=path([(100, 0), (36000, 360 * 1200)], speed=30)), air).root.find("orbit")
    assert orbit.end - orbit.begin > 35900
    assert len(json.dumps(to_json(parse(sky(a=path(racetrack(40))), air)))) < 200_000


def test_a_doubtful_reading_has_its_rival_in_the_portfolio(air):
    lumpy = path([(200, 0), (20, 100), (18, 0), (25, 140), (18, 0), (20, 120), (200, 0)])
    best, rival, *_ = parse(sky(a=lumpy), air, settings={"boundary_slip": 0}).trees
    assert bool(best.root.find("orbit")) != bool(rival.root.find("orbit"))
    (orbit,) = best.root.find("orbit") + rival.root.find("orbit")
    assert orbit.confidence == pytest.approx((best if best.root.find("orbit") else rival).probability, abs=0.02)


def test_a_node_that_lasts_few_reports_is_less_certain(air):
    def confidence(every):
        return parse(sky(a=path([(61, 0)]), every=every), air).root.find("transit")[0].confidence

    assert confidence(every=20) < 0.5 < 0.9 < confidence(every=1) < 1
