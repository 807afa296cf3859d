"""Launches, impacts, hits, misses and kills."""

from collections.abc import Iterator

import numpy as np
from attrs import evolve

from skygram.engine.api import Event, Scene, Track, number
from skygram.plugins.events.bodies import Bodies
from skygram.plugins.events.runways import flies_at_its_end
from skygram.plugins.events.shots import Shot, Strike

_GUNFIRE = ("Projectile", "Shell", "Bullet")


def weapon_events(scene: Scene) -> Iterator[Event]:
    fatal: dict[Shot, list[int]] = {}
    for body, strike in kills(scene).items():
        fatal.setdefault(strike.shot, []).append(body)
    for shot in _shots(scene):
        # A burst is hundreds of rounds, and only the one that kills is worth telling.
        if shot in fatal or not shot.has_tag(*_GUNFIRE):
            yield from _story(shot, fatal.get(shot, []))


def kills(scene: Scene) -> dict[int, Strike]:
    """The strike that killed each body: of those shortly before it went, the nearest in space and time."""

    def credit() -> dict[int, Strike]:
        bodies = Bodies.of(scene)
        tolerance, delay = number(scene.parameters, "event_tolerance"), number(scene.parameters, "kill_delay")
        best: dict[int, tuple[float, Strike]] = {}
        for strike in (strike for shot in _shots(scene) for strike in shot.strikes):
            wait = bodies.gone[strike.body] - strike.shot.end
            if abs(wait) <= tolerance or (0 < wait <= delay and _succumbs(bodies, strike.body)):
                remoteness = strike.distance + strike.shot.speed * abs(wait)
                if strike.body not in best or remoteness < best[strike.body][0]:
                    best[strike.body] = remoteness, strike
        return {body: strike for body, (_, strike) in best.items()}

    return scene.derived("kills", credit)


def _succumbs(bodies: Bodies, body: int) -> bool:
    """Whether a body that goes some time after a hit was lost, rather than landed or out of the sensor's sight."""
    return bool(bodies.on_ground[body]) or (bodies.is_withdrawn(body) and flies_at_its_end(bodies.scene, body))


def _shots(scene: Scene) -> list[Shot]:
    def gather() -> list[Shot]:
        bodies, end = Bodies.of(scene), scene.recording.end
        shots = [
            Shot(_without_repeats(track), bodies, end) for track in scene.recording.tracks if track.kind == "weapon"
        ]
        if not shots:
            return []
        gone, tolerance = np.sort(bodies.gone), number(scene.parameters, "event_tolerance")

        def may_kill(shot: Shot) -> bool:
            return bool(gone.searchsorted(shot.end - tolerance) < gone.searchsorted(shot.end + tolerance))

        return [shot for shot in shots if not shot.has_tag(*_GUNFIRE) or may_kill(shot)]

    return scene.derived("shots", gather)


def _without_repeats(weapon: Track) -> Track:
    """Some recorders write a spent weapon once more where it stopped."""
    moved = np.append(True, (weapon.position[1:] != weapon.position[:-1]).any(axis=1))
    return weapon if moved.all() else evolve(weapon, time=weapon.time[moved], position=weapon.position[moved])


def _story(shot: Shot, killed: list[int]) -> Iterator[Event]:
    """All the events of one weapon."""
    bodies = shot.bodies
    source = None if shot.shooter is None else bodies.id_at(shot.shooter, shot.begin)

    def event(time: float, kind: str, body: int | None) -> Event:
        target = None if body is None else bodies.id_at(body, time)
        return Event(time, kind, source, target, shot.weapon.id, inferred=True)

    target = shot.target
    yield event(shot.begin, "launch", target)
    if not shot.has_ended:
        return
    if _ends_on_the_ground(shot):
        yield event(shot.end, "impact", target)
    # A weapon that falls on a wreck neither hits nor misses.
    earliest = shot.end - number(bodies.scene.parameters, "event_tolerance")
    struck = dict.fromkeys(
        [strike.body for strike in shot.strikes if bodies.gone[strike.body] >= earliest][:1] + killed
    )
    yield from (event(shot.end, "hit", body) for body in struck)
    yield from (event(max(shot.end, float(bodies.gone[body])), "kill", body) for body in killed)
    if not shot.strikes and target is not None:
        yield event(shot.end, "miss", target)


def _ends_on_the_ground(shot: Shot) -> bool:
    """A recording has no terrain, so this goes by what the weapon is and what it was meant for."""
    if shot.target is None:
        return shot.is_falling and not shot.has_tag("Missile")
    return bool(shot.bodies.on_ground[shot.target]) and (shot.is_falling or bool(shot.strikes))
