"""Shots, hits and losses."""

from collections.abc import Iterable
from typing import Literal

import numpy as np
from attrs import evolve

from skygram.engine.api import TRUE, UNKNOWN, Event, Review, Signal, Spot, Subjects, UndecidableError, truths
from skygram.plugins.scoring.shots import ends_of, losses_of
from skygram.plugins.scoring.signals.motion import starting_point
from skygram.plugins.scoring.signals.roles import is_sam
from skygram.plugins.scoring.signals.timing import pulses

_NO_WEAPONS = "The recording holds no weapons."


def fires(subjects: Subjects) -> Signal:
    """The aircraft launches a weapon of any kind."""
    return pulses(subjects, _armed(subjects, "launch"), "source")


def fires_at(subjects: Subjects, role: Subjects) -> Signal:
    """The aircraft launches a weapon at a member of the role."""
    return pulses(subjects, _against(role, _armed(subjects, "launch")), "source")


def releases(subjects: Subjects) -> Signal:
    """The aircraft releases a bomb, or another weapon for the ground that is not meant for a SAM site."""
    launches = [launch for launch in _armed(subjects, "launch") if _is_release(launch, subjects.review)]
    return pulses(subjects, launches, "source")


def engaging(subjects: Subjects) -> Signal:
    """The aircraft has a weapon in flight that is not such a release."""
    launches = [launch for launch in _armed(subjects, "launch") if not _is_release(launch, subjects.review)]
    return _in_flight(subjects, launches, "source")


def misses(subjects: Subjects) -> Signal:
    """One of the aircraft's weapons ends without a hit."""
    return pulses(subjects, _armed(subjects, "miss"), "source")


def hits(subjects: Subjects, role: Subjects) -> Signal:
    """The aircraft hits a member of the role."""
    return pulses(subjects, _against(role, _armed(subjects, "hit")), "source")


def kills(subjects: Subjects, role: Subjects) -> Signal:
    """The aircraft destroys a member of the role."""
    return pulses(subjects, _against(role, _armed(subjects, "kill")), "source")


def fired_upon(subjects: Subjects) -> Signal:
    """A weapon is launched at the aircraft, whether or not it hits."""
    launches = _armed(subjects, "launch")
    aimed = {(launch.weapon, launch.target) for launch in launches}
    # A gun, or a missile that changed its target, shows only by its hit.
    unseen = [hit for hit in _armed(subjects, "hit", "kill") if (hit.weapon, hit.target) not in aimed]
    return pulses(subjects, [*launches, *unseen], "target")


def threatened(subjects: Subjects) -> Signal:
    """A weapon is in flight at the aircraft."""
    return _in_flight(subjects, _armed(subjects, "launch"), "target")


def killed_by(subjects: Subjects, role: Subjects) -> Signal:
    """The asset is destroyed by a member of the role."""
    review = subjects.review
    if not _has_weapons(review):
        vanishes = pulses(subjects, losses_of(review), "target")
        return Signal(np.minimum(truths(vanishes.values), UNKNOWN), doubt=_NO_WEAPONS)
    return pulses(subjects, [kill for kill in review.events("kill") if _is_by(role, kill)], "target")


def lost(subjects: Subjects) -> Signal:
    """The asset has been destroyed or has crashed, now or earlier."""
    review = subjects.review
    falls = pulses(subjects, losses_of(review), "target")
    grid = truths(np.logical_or.accumulate(falls.values, axis=1))
    if _has_weapons(review):
        return evolve(falls, values=grid)
    # With no weapons to see, an object on the ground may be a wreck, and a track that stops may be a loss.
    landed = {review.row_of.get(landing.source) for landing in review.events("landing")}
    for row, asset, own in zip(subjects.rows, subjects.assets, grid, strict=True):
        last = review.scene.tracks.ends[asset.movers[-1]] if asset.movers else -np.inf
        if row not in landed and not (asset.movers and own[-1] == TRUE):
            silence = review.time - last > review.scene.parameters["longest_gap"]
            np.maximum(own, silence * np.int8(UNKNOWN), out=own)
    return evolve(falls, values=grid, doubt=_NO_WEAPONS)


def hit(subjects: Subjects, place: Spot) -> Signal:
    """The object on the ground that is nearest to the place's centre is hit."""
    review = subjects.review
    ground = review.subjects(lambda asset: not asset.movers)
    sites = starting_point(ground)
    ranges = np.hypot(sites.x - place.x[0], sites.y - place.y[0])
    if not ground or 0 < place.radius < ranges.min():
        raise UndecidableError(f"The recording holds no object on the ground at '{place.name}'.")
    target = Subjects(review, (ground.rows[ranges.argmin()],))
    return pulses(subjects, _against(target, _armed(subjects, "hit", "kill")))


def _has_weapons(review: Review) -> bool:
    return bool(review.events("launch", "hit", "kill", "impact", "miss"))


def _armed(subjects: Subjects, *kinds: str) -> list[Event]:
    if not _has_weapons(subjects.review):
        raise UndecidableError(_NO_WEAPONS)
    return subjects.review.events(*kinds)


def _against(role: Subjects, events: Iterable[Event]) -> list[Event]:
    members = set(role.rows)
    return [event for event in events if role.review.row_of.get(event.target) in members]


def _is_by(role: Subjects, kill: Event) -> bool:
    """A weapon whose shooter was not seen still has a colour, which convicts a role that is a whole side."""
    review = role.review
    if kill.source is not None:
        return review.row_of.get(kill.source) in role.rows
    weapon = review.scene.track(kill.weapon)
    suspects = review.subjects(lambda asset: weapon and asset.movers and asset.track.side == weapon.side)
    return bool(suspects) and set(suspects.rows) <= set(role.rows)


def _is_release(launch: Event, review: Review) -> bool:
    weapon, row = review.scene.track(launch.weapon), review.row_of.get(launch.target)
    if weapon and "Bomb" in weapon.properties.get("Type", ""):
        return True
    if row is not None:
        return not review.assets[row].movers and not is_sam(review.assets[row])
    return any(end.kind == "impact" for end in ends_of(review, launch))


def _in_flight(subjects: Subjects, launches: list[Event], party: Literal["source", "target"]) -> Signal:
    review = subjects.review
    signal = pulses(subjects, launches, party)
    for launch in signal.events:
        if weapon := review.scene.track(launch.weapon):
            end = min((event.time for event in ends_of(review, launch)), default=weapon.time[-1])
            index = subjects.rows.index(review.row_of[getattr(launch, party)])
            signal.values[index, review.ticks(launch.time) : review.ticks(end)] = True
    return signal
