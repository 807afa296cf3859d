"""The built-in signals. Each is general: what counts as a phase or an objective is the grammar's to say."""

from collections.abc import Callable
from typing import Any

from skygram.engine.api import ANGLE, LENGTH, NUMBER, SPEED, TIME, TURN_RATE, Function, Parameter, Sort
from skygram.plugins.scoring.signals import combat, motion, roles, timing, tree

_ROLE = Parameter("role", "role")
_PLACE = Parameter("place", "place")
_WINDOW = Parameter("window", "window")
_TACTIC = Parameter("tactic", "tactic")
_CONDITION = Parameter("condition", "truth")
_QUANTITY = Parameter("quantity", "any")


def _signal(call: Callable[..., Any], result: Sort = "truth", *parameters: Parameter) -> Function:
    return Function(call.__name__.rstrip("_"), "signal", call, result, parameters)


SIGNALS = (
    _signal(roles.own, "role"),
    _signal(roles.foes, "role"),
    _signal(roles.neutrals, "role"),
    _signal(roles.aircraft, "role"),
    _signal(roles.sam_sites, "role"),
    _signal(roles.foe_ground, "role"),
    _signal(roles.joined, "role", _ROLE, Parameter("other", "role")),
    _signal(roles.among, "truth", _ROLE),
    _signal(roles.any_, "truth", _ROLE, _CONDITION),
    _signal(roles.all_, "truth", _ROLE, _CONDITION),
    _signal(roles.count, NUMBER, _ROLE, Parameter("condition", "truth", True)),
    _signal(roles.share, NUMBER, _ROLE, _CONDITION),
    _signal(motion.present),
    _signal(motion.altitude, LENGTH),
    _signal(motion.speed, SPEED),
    _signal(motion.turn_rate, TURN_RATE, Parameter("over", TIME, 6.0)),
    _signal(motion.turn_ahead, ANGLE, Parameter("time", TIME)),
    _signal(motion.turned_since, ANGLE, _CONDITION),
    _signal(motion.starting_point, "place"),
    _signal(motion.distance, LENGTH, _PLACE),
    _signal(motion.inside, "truth", _PLACE),
    _signal(motion.off_course, ANGLE, _PLACE),
    _signal(motion.off_route, LENGTH, Parameter("start", "place"), Parameter("finish", "place")),
    _signal(motion.nearest, LENGTH, _ROLE),
    _signal(tree.flying, "truth", _TACTIC),
    _signal(tree.in_formation),
    _signal(tree.leading),
    _signal(tree.from_centre, LENGTH, _TACTIC),
    _signal(tree.turn_flown, ANGLE, _TACTIC),
    _signal(tree.turn_to_go, ANGLE, _TACTIC),
    _signal(combat.fires),
    _signal(combat.fires_at, "truth", _ROLE),
    _signal(combat.releases),
    _signal(combat.engaging),
    _signal(combat.misses),
    _signal(combat.hits, "truth", _ROLE),
    _signal(combat.kills, "truth", _ROLE),
    _signal(combat.fired_upon),
    _signal(combat.threatened),
    _signal(combat.killed_by, "truth", _ROLE),
    _signal(combat.lost),
    _signal(combat.hit, "truth", _PLACE),
    _signal(timing.call, "truth", Parameter("word", "text"), Parameter("echo", TIME, 0.0)),
    _signal(timing.event, "truth", Parameter("kind", "text")),
    _signal(timing.elapsed, TIME),
    _signal(timing.before, "truth", _WINDOW),
    _signal(timing.during, "truth", _WINDOW),
    _signal(timing.after, "truth", _WINDOW),
    _signal(timing.rises, "truth", _CONDITION),
    _signal(timing.times, NUMBER, _CONDITION),
    _signal(timing.change, "any", _QUANTITY, Parameter("over", TIME)),
    _signal(timing.peak, "any", _QUANTITY),
)
