"""`skygram debrief` and `skygram plan`, from files."""

import json

import pytest

from skygram.plans import read_plan
from skygram.recordings import read
from skygram.simulation import simulate


@pytest.fixture(scope="module")
def sortie(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sortie")
    run = simulate("oca", seed=3, settings={"variant": "M"})
    run.write(folder / "run.acmi", plan=folder / "run.toml")
    return run, folder / "run.acmi", folder / "run.toml"


def test_a_simulated_mission_is_scored_as_its_generator_logged_it(cli, sortie, tmp_path):
    run, recording, plan = sortie
    result = cli("debrief", recording, "--plan", plan, "--json", tmp_path / "d.json")
    assert result.status == 0
    assert "valid_id" in result.out
    written = json.loads((tmp_path / "d.json").read_text())
    assert (written["format"], written["situation"]["format"]) == ("skygram.debrief/1", "skygram.situation/1")
    judged = written["objectives"] | written["contracts"]
    assert {name: judgement["verdict"] for name, judgement in judged.items()} == run.log.verdicts
    assert {"time", "assets", "text"} <= judged["attrition"]["evidence"][0].keys()
    assert {"time", "shooter", "target", "weapon", "range", "result"} <= written["shots"][0].keys()
    assert [phase["name"] for phase in written["phases"]] == [phase.name for phase in run.log.phases]


def test_a_drafted_plan_has_the_roles_and_target_and_is_not_overwritten(cli, sortie, tmp_path):
    run, recording, _ = sortie
    draft = tmp_path / "draft.toml"
    assert cli("plan", recording, "--grammar", "oca", "-o", draft).status == 0
    plan = read_plan(draft).resolve(read(recording))
    assert set(plan.roles["strike"]) == set(run.plan.roles["strike"])
    found, true = plan.places["target"], run.plan.places["target"]
    assert (found.x, found.y) == pytest.approx((true.x, true.y), abs=0.02)
    assert "# tot = [" in draft.read_text()
    again = cli("plan", recording, "-o", draft)
    assert (again.status, "--force" in again.err) == (2, True)


def test_an_output_never_replaces_an_input(cli, sortie):
    _, recording, plan = sortie
    result = cli("debrief", recording, "--plan", plan, "--json", plan)
    assert (result.status, "also an input" in result.err) == (2, True)


def test_an_unknown_parameter_is_placed_in_the_plan(cli, sortie, tmp_path):
    plan = tmp_path / "day.toml"
    plan.write_text('mission = "oca"\n[parameters]\nfumble_radios = "9 nm"\n')
    result = cli("debrief", sortie[1], "--plan", plan)
    assert result.status == 2
    assert result.err.startswith(f"{plan}:3:1:")
    assert "fumble_radius" in result.err
