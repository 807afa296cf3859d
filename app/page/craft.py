"""The things on the page's map: aircraft, weapons and ground objects."""

from collections.abc import Iterator, Sequence
from typing import Any

from skygram.debriefing import Debrief
from skygram.engine.partitions import components
from skygram.engine.recording import Track
from skygram.engine.scene import Scene
from skygram.page.samples import Samples, gather


def craft_of(debrief: Debrief) -> tuple[list[dict[str, Any]], Samples]:
    """Each craft's facts, and the samples into which its `runs` point."""
    scene, movers = debrief.scene, debrief.scene.tracks.movers
    moving = {id for mover in movers for id in mover.ids}
    others = [track for track in scene.recording.tracks if track.id not in moving and track.kind != "other"]
    samples = gather(scene, [(track, _present_until(track, scene)) for track in others])
    lost = {loss.asset: loss.time for loss in debrief.losses}
    sides = {id: flight.side for flight in debrief.flights for id in flight.assets}
    unmoving = (((track.id,), [len(movers) + index]) for index, track in enumerate(others))
    craft = []
    for ids, stretches in (*_aircraft(scene), *unmoving):
        track = scene.track(ids[0])
        assert track is not None
        craft.append(
            {
                "ids": ids,
                "kind": track.kind,
                "name": debrief.names.get(track.id) or track.name or track.id,
                "model": track.properties.get("Name"),
                "side": track.side or sides.get(track.id),
                "ring": debrief.threats.get(track.id),
                "lost": next((lost[id] for id in ids if id in lost), None),
                "activities": _activities(debrief, ids),
                "runs": [samples.run(stretch) for stretch in stretches],
            }
        )
    return craft, samples


def _aircraft(scene: Scene) -> Iterator[tuple[tuple[str, ...], list[int]]]:
    """The ids and movers of each aircraft. A long gap in one track parts it into two movers."""
    movers = scene.tracks.movers
    last_with = {id: index for index, mover in enumerate(movers) for id in mover.ids}
    ties = [(index, last_with[id]) for index, mover in enumerate(movers) for id in mover.ids]
    for members in components(ties, range(len(movers))):
        in_order = sorted(members, key=lambda mover: scene.tracks.begins[mover])
        yield tuple(dict.fromkeys(id for mover in in_order for id in movers[mover].ids)), in_order


def _present_until(track: Track, scene: Scene) -> float:
    if track.removed is not None:
        return track.removed
    return scene.derived("end", lambda: scene.recording.end) if track.kind == "ground" else float(track.time[-1])


def _activities(debrief: Debrief, ids: Sequence[str]) -> list[dict[str, Any]]:
    periods = sorted({period for id in ids for period in debrief.activities.get(id, ())}, key=lambda one: one.begin)
    return [{"name": period.name, "begin": period.begin, "end": period.end} for period in periods]
