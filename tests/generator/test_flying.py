import numpy as np
import pytest
from generator.scripts import bodies, fly, grammar, stages
from hypothesis import given, settings
from hypothesis import strategies as st

from skygram.engine.flight import State
from skygram.engine.generator import fly_on

NM, FT, KT = 1852, 0.3048, 1852 / 3600
HARSH = (
    "straight",
    "turn",
    "climb",
    "accelerate",
    "plain",
    "turn { usually turned ~ 400 deg  usually turn_rate ~ 30 deg/s }",
    "climb { usually final_altitude ~ 0 ft .. 9000 ft  usually climb_rate ~ 40000 ft/min }",
    "straight { usually altitude ~ 100 ft .. 45000 ft  usually speed ~ 50 kt .. 1200 kt }",
    "each { turn then straight }",
    "orbit",
)


def gaps(run):
    """Each wingman's distance from the lead, over the time that both fly."""
    tracks = run.scene.tracks
    time = np.arange(tracks.begins.max(), tracks.ends.min())
    at = [tracks.x[s] + 1j * tracks.y[s] for s in (tracks.sample_at(m, time) for m in range(len(tracks.movers)))]
    return time, np.abs(np.array(at[1:]) - at[0])


@settings(max_examples=20)
@given(bodies(HARSH), st.sampled_from(["fighter", "bomber", "airliner", "helicopter"]), st.integers(0, 99))
def test_any_script_stays_within_limits(body, kind, seed):
    run = fly(f"tactic t {{ {body} }}\nmission m {{ team a : 4 {kind} flies t then plain }}", seed=seed)
    assert run.breaches() == []
    tracks = run.scene.tracks
    for mover, layers in enumerate(zip(run.account.segments, run.account.activities, strict=True)):
        for layer in layers:
            assert [tracks.begins[mover], *(part.end for part in layer)] == [
                *(p.begin for p in layer),
                tracks.ends[mover],
            ]


@pytest.mark.parametrize(
    ("step", "column", "change"),
    [
        ("turn(net_turn: -135 deg)", "heading", np.radians(-135)),
        ("climb(climb: 4000 ft)", "z", 4000 * FT),
        ("accelerate(initial_speed: 300 kt, final_speed: 400 kt)", "speed", 100 * KT),
        ("straight(duration: 75 s)", "time", 75),
        ("plain(duration: 200 s)", "time", 200),
    ],
)
def test_each_kinematic_meets_its_goal(step, column, change):
    values = getattr(fly(f"tactic m {{ {step} }}", wind="0 kt").scene.tracks, column)
    assert values[-1] - values[0] == pytest.approx(change, rel=0.03)


@pytest.mark.parametrize("seed", range(5))
def test_straight_turns_on_to_a_place_and_solves_for_its_end(seed):
    run = fly(
        "mission m { place a  place b  team t : 1 fighter flies turn then advance(to: b, stop: 9 nm) }", seed=seed
    )
    tracks, (x, y) = run.scene.tracks, run.account.places["b"]
    assert np.hypot(tracks.x[-1] - x, tracks.y[-1] - y) == pytest.approx(9 * NM, abs=300)


def test_an_orbit_holds_its_place_in_wind():
    run = fly("tactic m { cap(time: 1 h) }", wind="60 kt")
    tracks = run.scene.tracks
    starts = tracks.sample_at(0, np.array([lap.begin for lap in stages(run, "racetrack")]))
    assert len(starts) > 8
    assert max(np.ptp(tracks.x[starts]), np.ptp(tracks.y[starts])) < 300
    assert np.ptp(tracks.speed) == pytest.approx(120 * KT, rel=0.05)


def test_wingmen_wander_in_their_slots():
    run = fly("mission m { team a : 4 fighter flies cap(time: 20 min) { spacing: 600 m } }")
    _, distance = gaps(run)
    assert 400 < distance.min() < distance.max() < 2200
    assert distance.std(axis=1).min() > 10
    assert [group.movers for group in run.account.groups] == [(0, 1, 2, 3)]


@pytest.mark.parametrize("seed", range(4))
def test_members_from_different_bases_meet(seed):
    run = fly(
        """
        mission m {
          place home  place meeting = offset(home, range: 50 nm)  place target = offset(meeting, range: 80 nm)
          team a : 4 fighter flies assemble(at: meeting) then advance(to: target) {
            start: offset(home, range: 0 nm .. 25 nm)  altitude: 20000 ft
          }
        }
        """,
        seed=seed,
    )
    time, distance = gaps(run)
    assert run.breaches() == []
    assert distance[:, 0].max() > 3 * NM
    assert distance[:, time > stages(run, "assemble")[0].end + 300].max() < 1.5 * NM
    assert run.account.groups[-1].movers == (0, 1, 2, 3)
    assert all(run.grammar.tables.symbols[own[0].symbol].name == "take_off" for own in run.account.activities)


def test_flying_on_continues_from_the_given_state():
    compiled = grammar(
        "tactic homeward { advance(to: base) }\nmission m { place base  team a : 1 fighter flies homeward }"
    )
    tables, state = compiled.tables, State(position=2000j, height=5000.0, heading=np.pi / 2, speed=200.0)
    pending = [tables.tactics["homeward"]]
    onward = fly_on(
        tables, compiled.registry, pending, state, np.random.default_rng(0), time=50, places={"base": (0, -40000)}
    )
    assert (onward.time[0], onward.x[0], onward.y[0], onward.z[0]) == (50, 2000, 0, 5000)
    assert onward.x[1] == pytest.approx(2200, abs=1)
    assert np.hypot(onward.x[-1], onward.y[-1] + 40000) < 250
    assert [phrase.symbol for phrase in onward.phrases] == pending
