import json
from functools import cache

import numpy as np
import pytest

from skygram.grammars import load_grammar
from skygram.parsing import parse
from skygram.recordings import read
from skygram.simulation import simulate, variants

TABLE_3 = {
    "A": {"millertime": "broken"},
    "B": {"fumble": "broken", "target_destroyed": "achieved"},
    "C": {"millertime": "kept", "air_superiority": "achieved", "target_destroyed": "achieved", "valid_id": "achieved"},
    "F": {"abort": "kept", "attrition": "failed", "target_destroyed": "failed"},
    "G": {"abort": "broken", "attrition": "failed"},
    "H": {"spin": "kept", "target_destroyed": "failed"},
    "I": {"spin": "kept", "air_superiority": "failed"},
    "J": {"spin": "kept", "target_destroyed": "achieved"},
    "K": {"lean": "kept"},
    "L": {"lean": "broken"},
    "M": {"valid_id": "failed"},
    "N": {"target_destroyed": "failed"},
}

library = cache(load_grammar)


def test_oca_has_the_twelve_variants():
    assert variants(library("oca")) == [{"variant": letter} for letter in TABLE_3]


@pytest.mark.parametrize("variant", TABLE_3)
def test_each_variant_shows_its_behaviour(variant):
    grammar = library("oca").with_settings({"variant": variant})
    for seed in range(2):
        run = simulate("oca", grammar, seed=seed)
        assert TABLE_3[variant].items() <= run.log.verdicts.items()
        assert run.breaches() == []
        assert {role: len(ids) for role, ids in run.plan.roles.items()} == {"escort": 8, "sead": 8, "strike": 2}
        assert (run.log.phases[0].begin, run.log.phases[-1].name, run.log.phases[-1].end) == (0, "egress", run.log.end)


@pytest.mark.parametrize("seed", range(3))
def test_sneak_attack_lures_the_defender_and_hits_the_target(seed):
    run = simulate("sneak_attack", library("sneak_attack"), seed=seed)
    root = run.truth.root
    assert run.breaches() == []
    assert run.log.objectives == {"target_destroyed": "achieved"}
    for stage, role in ("feint", "feint"), ("standoff_attack", "attack"):
        assert {asset for node in root.find(stage) for asset in node.assets} == set(run.plan.roles[role])
    assert root.find("chase")


def test_samples_lie_where_the_exact_projection_puts_them():
    scene = simulate("oca", library("oca")).scene
    for mover, row in enumerate(scene.tracks.movers):
        reports = scene.reports(scene.track(row.ids[0]))
        assert np.abs(reports[:, 0] - scene.tracks.x[scene.tracks.samples(mover)]).max() < 0.02


def test_one_seed_gives_the_same_bytes(cli, tmp_path):
    written = []
    for run, seed in enumerate((4, 4, 5)):
        files = [tmp_path / f"{run}.{suffix}" for suffix in ("zip.acmi", "json", "toml")]
        options = ["-o", files[0], "--truth", files[1], "--plan", files[2], "--seed", seed]
        assert cli("simulate", "sneak_attack", *options).status == 0
        written.append([file.read_bytes() for file in files[1:]] + [read(files[0]).tracks[0].position.tobytes()])
    assert written[0] == written[1] != written[2]
    assert json.loads(written[0][0])["log"]["objectives"] == {"target_destroyed": "achieved"}


def test_a_sensor_sees_the_same_flight_under_its_own_ids():
    clean, seen = (simulate("sneak_attack", library("sneak_attack"), sensor=sensor) for sensor in (None, "radar"))
    assert np.array_equal(clean.scene.tracks.x, seen.scene.tracks.x)
    assert set(seen.truth.root.find("feint")[0].assets) <= {track.id for track in seen.recording.tracks}


def test_a_users_tactic_flies_by_name(cli, tmp_path):
    (tmp_path / "mine.sky").write_text(
        "import air\ntactic weave { (turn(net_turn: 60 deg) then turn(net_turn: -60 deg))+ }"
    )
    options = ["--grammar", tmp_path / "mine.sky", "-o", tmp_path / "w.csv", "--truth", tmp_path / "w.json"]
    assert cli("simulate", "weave", *options).status == 0
    assert '"weave"' in (tmp_path / "w.json").read_text()


def test_required_verdicts_are_found_among_the_variants():
    run = simulate("oca", library("oca"), require=["lean=broken", "attrition"])
    assert run.grammar.settings == {"variant": "L"}
    assert run.log.objectives["attrition"] == "achieved"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["sneak_atack"], "Did you mean 'sneak_attack'?"),
        (["oca", "--require", "spin=lost"], "It can be kept or broken"),
        (["orbit", "--sensor", "sonar"], "there is no sensor 'sonar'"),
        (["orbit", "--set", "simulation_step=0 s"], "simulation_step"),
        (["orbit", "--set", "simulation_step=1e-7 s"], "more than 50,000,000 samples"),
        (["mine.sky"], "--grammar mine.sky"),
    ],
)
def test_bad_input_is_explained(cli, tmp_path, arguments, message):
    result = cli("simulate", *arguments, "-o", tmp_path / "out.acmi")
    assert (result.status, list(tmp_path.iterdir())) == (2, [])
    assert message in result.err


DECOY = """
import sneak_attack
mission decoy {
  place home  place target = offset(home, range: 170 nm)  place gate = along(home, target, ahead: 25 nm, aside: 55 nm)
  place waypoint = along(home, target, share: 0.8, aside: 50 nm)  place base = along(home, target, aside: 40 nm)
  team fighters : 4 fighter flies advance(to: target, stop: TURN_AT) then reverse then advance(to: home) { start: home }
  team bombers : 2 bomber with 2 smart_bomb flies raid { start: base  facing: gate  speed: 430 kt }
  team dump : 1 depot { side: red  start: target }
}
"""


@pytest.mark.parametrize(("turn_at", "feints"), [("50 nm", 4), ("100 nm", 0)])
def test_a_run_at_the_target_is_a_feint_only_if_it_comes_close(tmp_path, turn_at, feints):
    (tmp_path / "decoy.sky").write_text(DECOY.replace("TURN_AT", turn_at))
    run = simulate("decoy", tmp_path / "decoy.sky")
    root = parse(run.recording, library("sneak_attack")).root
    assert len({asset for node in root.find("feint") for asset in node.assets}) == feints
    assert {asset for node in root.find("standoff_attack") for asset in node.assets} == set(run.plan.roles["bombers"])


@pytest.mark.parametrize("name", ["sneak-attack", "strike-without-feint"])
def test_raids_from_another_flight_model_are_read(data, name):
    root = parse(data / "flown" / f"{name}.zip.acmi", library("sneak_attack")).root
    for stage, assets in json.loads((data / "flown" / f"{name}.truth.json").read_text()).items():
        assert {asset for node in root.find(stage) for asset in node.assets} == set(assets)
