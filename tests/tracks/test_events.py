import numpy as np
import pytest
from attrs import evolve
from tracks.flying import flat, observed, through

from skygram.engine.plan import Plan
from skygram.engine.recording import Event, Track
from skygram.recordings import read


def fighter(id, side, y, end=300, **labels):
    """Blue flies east from x = 0, and red flies west from x = 60 km."""
    x, speed = (0, 250) if side == "blue" else (60_000, -250)
    return through(id, [(0, x, y, 8000), (end, x + speed * end, y, 8000)], side=side, name=id, **labels)


def weapon(waypoints, id="w", type="Missile", **properties):
    properties = {"Type": f"Weapon+{type}", **properties}
    return through(id, waypoints, kind="weapon", properties=properties, removed=waypoints[-1][0])


def site(id, x, y, **labels):
    return Track(id, np.zeros(1), np.array([[x, y, 300.0]]), "ground", side="red", **labels)


def story(*tracks, events=(), plan=None, persistent=True):
    scene = observed(flat(*tracks, events=tuple(events), persistent=persistent), plan)
    return [(event.kind, round(event.time), event.source, event.target) for event in scene.events]


BLUE = fighter("b1", "blue", 0), fighter("b2", "blue", 300)
SHOT = [(40, 10_000, 0, 8000), (80, 40_000, 0, 8000)]
KILL = [("launch", 40, "b1", "r1"), ("hit", 80, "b1", "r1"), ("kill", 80, "b1", "r1")]


def test_a_kill_has_its_shooter_and_victim():
    assert story(*BLUE, fighter("r1", "red", 0, 80, removed=80), fighter("r2", "red", 300), weapon(SHOT)) == KILL


def test_a_table_with_no_removals_or_types_tells_the_same_kill():
    assert story(*BLUE, fighter("r1", "red", 0, 80), through("w", SHOT), persistent=False) == KILL


def test_a_weapon_first_seen_a_frame_late_is_traced_back():
    late = weapon([(41, 10_750, 0, 8000), SHOT[1]])
    assert story(*BLUE, fighter("r1", "red", 0), late)[0] == ("launch", 41, "b1", "r1")


def test_a_kill_is_found_though_the_missile_swerved_after_its_last_report():
    sparse = through("w", [SHOT[0], (75, 36_250, 700, 8000)], period=5, kind="weapon", removed=80)
    assert story(*BLUE, fighter("r1", "red", 0, 80, removed=80), sparse) == KILL


def test_a_miss_has_an_intended_target():
    spent = weapon([SHOT[0], (70, 32_500, 1500, 8000)])
    reds = fighter("r1", "red", 0), fighter("r2", "red", 2000), fighter("r3", "red", 4000)
    assert story(*BLUE, *reds, spent) == [("launch", 40, "b1", "r2"), ("miss", 70, "b1", "r2")]


def test_a_miss_is_laid_on_whom_it_steered_at_and_not_on_whom_it_passed():
    passed = through("r2", [(0, 25_000, -14_800, 8000), (300, 25_000, 60_200, 8000)], side="red", name="r2")
    spent = weapon([SHOT[0], (76, 37_000, 0, 8000)])
    assert story(*BLUE, fighter("r1", "red", 0), passed, spent)[-1] == ("miss", 76, "b1", "r1")


def test_a_hit_need_not_kill_at_once_or_at_all():
    assert story(*BLUE, fighter("r1", "red", 0), weapon(SHOT)) == KILL[:2]
    assert story(*BLUE, fighter("r1", "red", 0, 130, removed=130), weapon(SHOT))[2:] == [("kill", 130, "b1", "r1")]


def test_only_one_of_two_missiles_kills():
    second = weapon([(42, 10_500, 300, 8000), (80, 39_700, 3, 8000)], "x")
    events = story(*BLUE, fighter("r1", "red", 0, 80, removed=80), second, weapon(SHOT))
    assert [event for event in events if event[0] == "kill"] == KILL[2:]


def test_a_weapon_still_in_flight_has_no_result():
    flying = evolve(weapon([SHOT[0], (60, 25_000, 0, 8000)]), removed=None)
    assert story(fighter("b1", "blue", 0, 60), fighter("r1", "red", 0, 60), flying) == KILL[:1]


def test_a_ground_site_shoots():
    missile = weapon([(50, 20_000, 9000, 300), (70, 17_500, 0, 8000)])
    events = story(fighter("b1", "blue", 0, 70, removed=70), BLUE[1], site("sam", 20_000, 9000), missile)
    assert events[-1] == ("kill", 70, "sam", "b1")


@pytest.mark.parametrize(
    ("error", "removed", "outcome"), [(10, 80, ["hit", "kill"]), (10, None, ["hit"]), (600, None, ["miss"])]
)
def test_a_bomb(error, removed, outcome):
    bomb = weapon([SHOT[0], (80, 19_000, error, 300)], type="Bomb")
    scene = observed(flat(*BLUE, site("depot", 19_000, 0, removed=removed), site("barn", 21_000, 0), bomb))
    assert [event.kind for event in scene.events] == ["launch", "impact", *outcome]
    assert {(event.source, event.target, event.weapon) for event in scene.events} == {("b1", "depot", "w")}
    assert scene.place_of(scene.events[1]) == pytest.approx((19_000, error, 300))


def test_a_burst_of_gunfire_is_one_shot():
    rounds = [
        weapon([(time, 250 * time, 0, 8000), (time + 1, 59_750 - 250 * time, y, 8000)], f"s{y}", "Projectile")
        for time, y in [(116.0, 900), (116.9, 60), (117.0, 0)]
    ]
    events = story(*BLUE, fighter("r1", "red", 0, 118, removed=118), *rounds)
    assert events == [("launch", 117, "b1", "r1"), ("hit", 118, "b1", "r1"), ("kill", 118, "b1", "r1")]


def test_recorded_facts_prevail_and_are_not_repeated():
    tracks = *BLUE, fighter("r1", "red", 0, 80, removed=80), weapon(SHOT, Parent="b2")
    scene = observed(flat(*tracks, events=(Event(41, "launch", "b2"), Event(81, "loss", target="r1"))))
    assert [event for event in scene.events if event.kind != "hit"] == [
        Event(41, "launch", "b2", "r1", "w"),
        Event(81, "kill", "b2", "r1", "w"),
    ]


def test_planned_calls_join_the_recorded_ones():
    plan = Plan(calls=(Event(10, "call", text="spin"), Event(101, "call", text="millertime")))
    events = story(*BLUE, events=[Event(100, "call", "b1", text="MILLERTIME")], plan=plan)
    assert events == [("call", 10, None, None), ("call", 100, "b1", None)]


def test_a_removal_in_flight_is_a_loss_and_no_kill():
    assert story(*BLUE, fighter("r1", "red", 0, 80, removed=80)) == [("loss", 80, None, "r1")]


def test_what_is_no_loss():
    assert not story(*BLUE, fighter("r1", "red", 0, 80), persistent=False)
    assert not story(*BLUE, fighter("r1", "red", 0, 300, removed=300))
    assert not story(*BLUE, fighter("r1", "red", 0, 80, removed=80), fighter("r2", "red", 9000, 80, removed=80))
    left = story(*BLUE, fighter("r1", "red", 0, 80, removed=80), events=[Event(80, "left_area", "r1")])
    assert [event[0] for event in left] == ["left_area"]
    returned = through("r1#2", [(250, 0, 50_000, 8000), (300, 9000, 50_000, 8000)], side="red", name="r1")
    assert not story(*BLUE, fighter("r1", "red", 0, 80, removed=80), returned)
    home = through("a", [(0, 0, 0, 300), (130, 30_000, 0, 3000), (260, 0, 2000, 900)], removed=260)
    assert not story(*BLUE, home)


def circuit(elevation=0, deck_speed=0, span=(0, 600), sink_time=100, **labels):
    """Lifts off at 130 s, and touches down at 430 s."""
    time = np.arange(span[0], span[1] + 1.0)
    speed = np.interp(time, [100, 130, 200, 400, 430, 460], [0, 75, 120, 80, 70, 0])
    z = elevation + np.interp(time, [130, 200, 430 - sink_time, 430], [0, 400, 400, 0])
    return Track("a", time, np.column_stack([np.cumsum(speed + deck_speed), 0 * time, z]), **labels)


@pytest.mark.parametrize(
    "options", [{}, {"elevation": 2600}, {"deck_speed": 15}, {"span": (115, 445)}, {"removed": 600}]
)
def test_take_off_and_landing(options):
    events = story(circuit(**options), fighter("b1", "blue", 9000, 900))
    assert events == [("take_off", 130, "a", None), ("landing", 430, "a", None)]


def test_a_recorded_landing_is_not_inferred_again():
    assert story(circuit(), events=[Event(450, "landing", "a")])[1:] == [("landing", 450, "a", None)]


def test_a_crash_is_no_landing():
    wreck = circuit(sink_time=8, removed=600)
    wreck.position[430:] = wreck.position[430]
    events = story(wreck, fighter("b1", "blue", 9000, 900))
    assert [event[0] for event in events] == ["take_off", "loss"]


def test_a_helicopter_takes_off_straight_up():
    hop = [(0, 0, 0, 900), (60, 0, 0, 900), (90, 0, 0, 1000), (150, 0, 0, 1000), (300, 6000, 0, 1000)]
    assert story(through("a", hop)) == [("take_off", 60, "a", None)]


def test_kills_in_a_real_fight(data):
    scene = observed(read(data / "acmi/dcs-4v4-hornet-su27.zip.acmi"))
    kills = [(event.source, event.target) for event in scene.events if event.kind == "kill"]
    assert kills == [("801", "201"), ("801", "301"), ("801", "101")]
    assert {event.target for event in scene.events if event.kind == "loss"} == {"401", "501"}
    assert sum(event.kind == "take_off" for event in scene.events) == 8
