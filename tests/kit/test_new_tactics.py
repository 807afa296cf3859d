"""A tactic is written once, in a grammar or in a plugin, and is at once flown and recognised."""

import pytest

from skygram import load_grammar, parse, simulate

MISSION = """
import air
mission patrol {
  team pair : 2 fighter flies straight(duration: 3 min) then %s then straight(duration: 3 min) { altitude: 9000 ft }
}
"""
IN_SKY = """
tactic dogleg(angle: 60 deg) {
  turn(net_turn: angle) then straight(duration: 50 s) then turn(net_turn: -2 * angle)
  then straight(duration: 50 s) then turn(net_turn: angle)
}
"""
IN_PYTHON = """
from skygram.engine.api import ANGLE, Parameter, Step, TacticPlugin, Then, hookimpl

def dogleg(folder, angle):
    out, back = (Step("turn", {"net_turn": share * angle}) for share in (1, -2))
    leg = Step("straight", {"duration": 50.0})
    return Then(out, leg, back, leg, out)

@hookimpl
def register_tactics(register):
    register(TacticPlugin("dogleg", dogleg, (Parameter("angle", ANGLE, 1.05),)))
"""


@pytest.fixture(params=["sky", "plugin"])
def flying(request, tmp_path):
    """Load the mission, with some step in the middle of it."""
    (tmp_path / "dogleg.py").write_text(IN_PYTHON)
    tactic, plugins = (IN_SKY, []) if request.param == "sky" else ("", [tmp_path / "dogleg.py"])

    def load(step):
        (tmp_path / "patrol.sky").write_text(MISSION % step + tactic)
        return load_grammar(tmp_path / "patrol.sky", plugins=plugins)

    return load


def test_it_is_flown_and_then_recognised_from_the_file_alone(flying, tmp_path):
    grammar = flying("dogleg")
    for seed in range(3):
        run = simulate("patrol", grammar, seed=seed)
        run.write(tmp_path / "patrol.acmi")
        (flown,), (found,) = run.truth.root.find("dogleg"), parse(tmp_path / "patrol.acmi", grammar).root.find("dogleg")
        assert set(found.assets) == set(flown.assets)
        assert (found.begin, found.end) == pytest.approx((flown.begin, flown.end), abs=10)


def test_it_is_not_found_where_something_else_was_flown(flying):
    other = simulate("patrol", flying("turn(net_turn: 170 deg)"))
    assert parse(other.recording, flying("dogleg")).root.find("dogleg") == []
