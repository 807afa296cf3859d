from collections import Counter
from itertools import product

import numpy as np
import pytest
from generator.scripts import bodies, fly, grammar, stages
from hypothesis import Phase, given, settings
from scipy.stats import binomtest, chisquare, kstest, norm

from skygram.engine.errors import InputError
from skygram.simulation import simulate


@settings(max_examples=10, phases=[Phase.generate])
@given(bodies(("straight", "turn")))
def test_rule_frequencies_match_the_tables(body):
    compiled = grammar(f"tactic t {{ {body} }}\ntactic m {{ repeat 20 {{ t }} }}")
    used = Counter(p.rule for seed in range(8) for p in simulate("m", compiled, seed=seed).account.mission.walk())
    assert used.total() > 160
    for rules in compiled.tables.rules_of:
        if total := sum(used[rule] for rule in rules):
            for rule in rules:
                assert binomtest(used[rule], total, min(np.exp(-rule.cost), 1)).pvalue > 1e-4


def test_importance_sampling_matches_the_enumerated_distribution():
    compiled = grammar(
        """
        tactic left { turn(net_turn: -30 deg) }
        tactic right { turn(net_turn: 30 deg) }
        tactic bend { left weight 3 or right weight 1 }
        tactic path {
          bend then bend then bend
          where net_turn ~ normal(20 deg, 50 deg) against normal(0 deg, 120 deg)
          require turned < 80 deg
        }
        tactic m { repeat 100 { path } }
        """,
        candidates=30,
    )
    exact = {}
    for sides in product((-1, 1), repeat=3):
        turn = 30 * sum(sides)
        prior = np.prod([0.75 if side < 0 else 0.25 for side in sides])
        exact[sides] = prior * norm.pdf(turn, 20, 50) / norm.pdf(turn, 0, 120) * (abs(turn) < 80)
    seen, names = Counter(), {"left": -1, "right": 1}
    for seed in range(6):
        run = simulate("m", compiled, seed=seed)
        for path in stages(run, "path"):
            seen[tuple(filter(None, (names.get(compiled.tables.symbols[p.symbol].name) for p in path.walk())))] += 1
        assert 100 < run.log.effective_sample_size < run.log.candidates
    possible = [sides for sides in exact if exact[sides]]
    expected = np.array([exact[sides] for sides in possible])
    assert set(seen) == set(possible)
    assert chisquare([seen[sides] for sides in possible], expected / expected.sum() * 600).pvalue > 0.01


def test_clauses_inside_a_tactic_leave_its_odds_alone():
    run = fly(
        """
        tactic picky { turn then turn  require net_turn > 0 deg against 5 % }
        tactic easy { straight }
        tactic m { repeat 200 { picky or easy } }
        """
    )
    assert binomtest(len(stages(run, "picky")), 200).pvalue > 0.01


@pytest.mark.parametrize("clause", ['events("launch") > 0', 'events("launch") > 0 or duration > 1 h'])
def test_a_clause_on_events_is_judged_on_the_finished_run(clause):
    text = f"""
        tactic run {{ straight then (strike(at: p, store: smart_bomb) weight 2 or straight)  require {clause} }}
        mission m {{
          place o  place p
          team a : 1 bomber with 1 smart_bomb flies run then straight
          team b : 1 bomber with 1 smart_bomb flies strike(at: p, store: smart_bomb)
        }}
        """
    compiled = grammar(text)
    assert all(len(stages(simulate("m", compiled, seed=seed), "strike")) == 2 for seed in range(8))


def test_a_goal_follows_its_distribution():
    run = fly("tactic leg { straight(duration: normal(60 s, 10 s)) }\ntactic m { repeat 200 { leg } }")
    assert kstest([leg.end - leg.begin for leg in stages(run, "leg")], norm(60, 10).cdf).pvalue > 0.01


def test_a_draw_is_shared_within_one_instance_only():
    run = fly(
        """
        tactic leg(time) { straight(duration: time) }
        tactic pair { draw d ~ 30 s .. 300 s  leg(d) then leg(d) }
        tactic m { pair then pair }
        """
    )
    a, b, c, d = (leg.end - leg.begin for leg in stages(run, "leg"))
    assert (a, c) == pytest.approx((b, d))
    assert a != pytest.approx(c)


@pytest.mark.parametrize(
    "text",
    [
        "tactic m {\n straight(duration: 30 s) then turn(turned: 20 deg)\n where length > 100 nm\n}",
        "tactic m {\n straight(duration: 30 s)\n require final_speed > 2000 kt\n}",
        "mission m {\n team a : 1 fighter flies plain\n require a.duration > 2 h\n}",
    ],
)
def test_an_impossible_mission_names_its_clause(text):
    with pytest.raises(InputError) as error:
        fly(text)
    assert error.value.location.line == 4
    assert "meets `" + text.splitlines()[2].split()[0] in error.value.message


def test_hundreds_of_laps_need_no_recursion():
    run = fly(
        "tactic m { orbit(leg: 0.3 nm) { usually duration ~ 5 h } }\n"
        "type dart like fighter { usual_load: 2 g  cruise_speed: 250 kt }",
        usual_type="dart",
    )
    assert len(stages(run, "racetrack")) > 300
    assert run.log.end == pytest.approx(5 * 3600, abs=60)


def test_a_mission_that_never_ends_is_stopped():
    run = fly("tactic m { hold(time: 100 h) }", longest_mission="20 min")
    assert run.recording.end == 1200
    assert run.account.mission.departure == "cut_short"
