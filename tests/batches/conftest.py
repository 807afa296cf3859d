import pytest

HOP = """
import tactics
parameter reach = 12 nm
tactic dog_leg { straight(duration: 60 s) then turn(turned: 90 deg) then advance(to: target, stop: 2 nm) }
mission hop {
  place home
  place target = offset(home, range: reach) found by sites
  team pair : 2 fighter flies dog_leg { start: home  callsign: "HOP" }
  team dump : 1 depot { side: red  start: target }
  objective quick "Arrive within 6 minutes" = eventually within 5 min any(pair, distance(target) < 5 nm)
}
"""


@pytest.fixture(scope="session")
def hop(tmp_path_factory):
    """A mission that takes a few hundredths of a second to fly, parse and score."""
    path = tmp_path_factory.mktemp("grammar") / "hop.sky"
    path.write_text(HOP)
    return path
