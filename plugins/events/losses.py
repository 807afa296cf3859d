"""Aircraft that are lost with no weapon to explain it, as in a crash or a collision."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from skygram.engine.api import Event, Scene, number
from skygram.plugins.events.bodies import Bodies
from skygram.plugins.events.runways import contacts, flies_at_its_end
from skygram.plugins.events.weapons import kills


def loss_events(scene: Scene) -> Iterator[Event]:
    """A loss needs the file to remove the aircraft. A track that merely stops may have left the sensor's sight."""
    bodies, tracks, killed = Bodies.of(scene), scene.tracks, kills(scene)
    left = _accounted_for(scene)
    horizon = scene.recording.end - number(scene.parameters, "event_tolerance")
    vanished = np.array(
        [
            mover
            for mover in range(len(tracks.movers))
            if bodies.is_withdrawn(mover) and np.isfinite(bodies.gone[mover]) and mover not in killed
        ],
        np.int64,
    )
    for mover in vanished.tolist():
        time, track = float(bodies.gone[mover]), bodies.tracks[mover]
        if time >= horizon or track.id in left or not flies_at_its_end(scene, mover):
            continue
        together = vanished[bodies.gone[vanished] == time]
        crashed = any(contact.kind == "crash" for contact in contacts(scene, mover)[-1:])
        if crashed or not (_is_home(scene, mover) or _are_scattered(scene, together)):
            yield Event(time, "loss", target=track.id, inferred=True)


def _accounted_for(scene: Scene) -> set[str | None]:
    """The tracks that the file says have landed or left the area, or that come back into it."""
    last = {event.source: event.kind for event in scene.events if event.kind in ("take_off", "landing", "left_area")}
    left = {id for id, kind in last.items() if kind != "take_off"}
    # Readers call an id's second life `ID#2`.
    lives = defaultdict(list)
    for track in sorted(scene.recording.tracks, key=lambda track: float(track.time[0])):
        lives[track.id.partition("#")[0], track.kind, track.name].append(track.id)
    return left.union(*(ids[:-1] for ids in lives.values()))


def _is_home(scene: Scene, mover: int) -> bool:
    """Whether it is back over a low place that its side set out from. Simulators remove aircraft there, unlanded."""
    tracks, sides, reach = scene.tracks, Bodies.of(scene).sides, number(scene.parameters, "home_distance")
    first, own = tracks.offsets[:-1], tracks.samples(mover)
    lowest = scene.derived("lowest heights", lambda: np.minimum.reduceat(tracks.z, first))
    began_low = tracks.z[first] < lowest + number(scene.parameters, "home_height")
    homes = first[began_low & (sides[: len(first)] == sides[mover])]
    x, y = tracks.x[own] - tracks.x[own][-1], tracks.y[own] - tracks.y[own][-1]
    from_home = np.hypot(tracks.x[homes] - tracks.x[own][-1], tracks.y[homes] - tracks.y[own][-1])
    return bool(np.hypot(x, y).max() > 2 * reach and (from_home < reach).any())


def _are_scattered(scene: Scene, movers: np.ndarray) -> bool:
    """Aircraft that vanish in one instant, too far apart to have collided, were taken away by a script."""
    tracks = scene.tracks
    last = tracks.offsets[movers + 1] - 1
    return bool(np.hypot(np.ptp(tracks.x[last]), np.ptp(tracks.y[last])) > number(scene.parameters, "kill_distance"))
