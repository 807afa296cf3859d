"""The library's missions, flown, recognised among their rivals, and scored."""

from functools import cache

import pytest

from skygram.debriefing import debrief
from skygram.grammars import load_grammar
from skygram.measures import compare
from skygram.parsing import parse
from skygram.simulation import simulate

PHASES = {
    "sneak_attack": ["ingress", "attack", "egress"],
    "oca": ["escort_push", "striker_push", "time_on_target", "egress"],
    "cas": ["check_in", "talk_on", "attack", "egress"],
    "dca": ["on_station", "intercept", "reset"],
    "interdiction": ["ingress", "attack", "egress"],
    "strategic_attack": ["ingress", "launch", "egress"],
    "csar": ["search", "recovery", "egress"],
}
MISSIONS = tuple(PHASES)
grammar_of = cache(load_grammar)


def scored(mission, seed=0, **settings):
    grammar = grammar_of(mission).with_settings(settings)
    run = simulate(mission, grammar, seed=seed)
    return run, debrief(run.recording, grammar, plan=run.plan)


def verdicts(result):
    return {name: judgement.verdict for name, judgement in (result.objectives | result.contracts).items()}


def test_the_missions_load_together_without_a_warning():
    library = grammar_of(MISSIONS)
    assert set(library.tables.missions) == set(MISSIONS)
    assert not library.warnings


@pytest.mark.parametrize("mission", MISSIONS)
def test_a_mission_keeps_within_its_limits(mission):
    assert not [breach for seed in range(4) for breach in simulate(mission, grammar_of(mission), seed=seed).breaches()]


@pytest.mark.parametrize("mission", MISSIONS)
def test_a_mission_wins_on_its_own_file(mission, tmp_path):
    run = simulate(mission, grammar_of(mission), seed=1)
    run.write(tmp_path / "run.acmi")
    found = parse(tmp_path / "run.acmi", grammar_of(MISSIONS))
    assert found.trees[0].mission == mission
    assert compare(found, run.truth).nodes.f1 > 0.75


@pytest.mark.parametrize("mission", MISSIONS)
def test_a_debrief_has_every_phase_and_agrees_with_the_log(mission):
    run, result = scored(mission)
    assert [phase.name for phase in result.phases] == PHASES[mission]
    decided = {name: verdict for name, verdict in verdicts(result).items() if verdict != "unknown"}
    shared = decided.keys() & run.log.verdicts.keys()
    assert len(decided) >= 2
    assert {name: decided[name] for name in shared} == {name: run.log.verdicts[name] for name in shared}


@pytest.mark.parametrize(
    ("mission", "settings", "name", "verdict"),
    [
        ("cas", {"clearance_chance": "100 %"}, "cleared_hot", "kept"),
        ("cas", {"clearance_chance": "0 %"}, "cleared_hot", "broken"),
        ("cas", {"pass_odds": "100 %"}, "target_destroyed", "achieved"),
        ("cas", {"pass_odds": "0 %"}, "target_destroyed", "failed"),
        ("dca", {"patrol_odds": "100 %", "raid_size": 2}, "asset_safe", "achieved"),
        ("dca", {"patrol_odds": "0 %"}, "asset_safe", "failed"),
        ("interdiction", {"bridge_odds": "100 %"}, "bridge_cut", "achieved"),
        ("interdiction", {"bridge_odds": "0 %"}, "bridge_cut", "failed"),
        ("strategic_attack", {"missile_odds": "100 %"}, "target_destroyed", "achieved"),
        ("strategic_attack", {"launch_range": "35 nm"}, "stand_off", "failed"),
        ("csar", {"rescue_limit": "1 h"}, "survivor_recovered", "achieved"),
        ("csar", {"rescue_limit": "10 min"}, "survivor_recovered", "failed"),
    ],
)
def test_a_parameter_decides_a_verdict(mission, settings, name, verdict):
    assert verdicts(scored(mission, **settings)[1])[name] == verdict


@pytest.mark.parametrize(
    ("name", "mission"),
    [
        ("flown/oca-c.zip.acmi", "oca"),
        ("flown/strike-without-feint.zip.acmi", "sneak_attack"),
        ("flown/radar.csv.gz", None),
        ("acmi/dcs-4v4-hornet-su27.zip.acmi", None),
    ],
)
def test_no_wrong_mission_wins_on_an_outside_recording(data, name, mission):
    assert parse(data / name, grammar_of(MISSIONS)).trees[0].mission == mission
