import pytest
from tracks.flying import cleaned, through

ARRIVING = through("a", [(0, -9000, 0, 200), (150, -300, 0, 50), (170, 0, 0, 0)], period=4)


def leaving(after=240, x=60, speed=15):
    begin = 170 + after
    waypoints = [(begin, x, 0, 0), (begin + 20, x + 20 * speed, 0, 50), (begin + 170, x + 20 * speed + 9000, 0, 200)]
    return through("b", waypoints, period=4)


def test_a_mover_that_stops_unseen_stands_where_it_stopped():
    tracks = cleaned(ARRIVING, leaving())
    assert [mover.ids for mover in tracks.movers] == [("a", "b")]
    pause = slice(200, 380)
    assert tracks.speed[pause].max() < 2
    assert abs(tracks.x[pause] - 30).max() < 30
    assert not tracks.observed[pause].any()


@pytest.mark.parametrize("other", [{"after": 900}, {"x": 2000}, {"speed": 100}])
def test_one_that_sets_off_much_later_elsewhere_or_at_speed_is_another(other):
    assert len(cleaned(ARRIVING, leaving(**other)).movers) == 2


def test_pauses_can_be_left_open():
    assert len(cleaned(ARRIVING, leaving(), longest_pause=0).movers) == 2
