"""Aircraft that are lost with no weapon to explain it, as in a crash or a collision."""

from collections.abc import Iterator

import numpy as np

from skygram.engine.api import Event, Scene, number
from skygram.plugins.events.bodies import Bodies
from skygram.plugins.events.runways import contacts, flies_at_its_end
from skygram.plugins.events.weapons import kills


def loss_events(scene: Scene) -> Iterator[Event]:
    """A loss needs the file to remove the aircraft. A track that merely stops may have left the sensor's sight."""
    bodies, tracks, killed = Bodies.of(scene), scene.tracks, kills(scene)
    left = {event.source for event in scene.events if event.kind == "left_area"}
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


def _is_home(scene: Scene, mover: int) -> bool:
    """Whether it ends over the low place that it set out from. Simulators take aircraft away there, unlanded."""
    tracks, reach = scene.tracks, number(scene.parameters, "home_distance")
    own = tracks.samples(mover)
    x, y, z = tracks.x[own], tracks.y[own], tracks.z[own]
    away = np.hypot(x - x[0], y - y[0])
    began_low = z[0] < z.min() + number(scene.parameters, "home_height")
    return bool(began_low and away[-1] < reach and away.max() > 2 * reach)


def _are_scattered(scene: Scene, movers: np.ndarray) -> bool:
    """Aircraft that vanish in one instant, too far apart to have collided, were taken away by a script."""
    tracks = scene.tracks
    last = tracks.offsets[movers + 1] - 1
    return bool(np.hypot(np.ptp(tracks.x[last]), np.ptp(tracks.y[last])) > number(scene.parameters, "kill_distance"))
