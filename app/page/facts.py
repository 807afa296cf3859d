"""All that the page shows, as one JSON document and one block of samples."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import numpy as np
from attrs import asdict, evolve

from skygram.debriefing import Debrief
from skygram.engine.recording import Event
from skygram.engine.scene import Scene
from skygram.engine.scoring import Flight
from skygram.labels import Labels, fingerprint
from skygram.page.craft import craft_of
from skygram.page.nodes import portfolio_of
from skygram.plans import plan_text
from skygram.plots.ground import SMALL_SCENE, Box, graticule

GRATICULE_REACH = 1.5
"""In sizes of the scene, so that there are still lines after some panning and on a wide screen."""


def facts_of(debrief: Debrief) -> tuple[dict[str, Any], bytes]:
    scene, recording = debrief.scene, debrief.scene.recording
    craft, samples = craft_of(debrief)
    places = _places(debrief)
    box = _frame(scene, places)
    channels, packed = samples.pack(box)
    seen = samples.columns["time"][: samples.offsets[len(scene.tracks.movers)]]
    times = seen if len(seen) else np.array([recording.begin, recording.end])
    heading = {
        "title": debrief.title,
        "mission": debrief.mission,
        "epoch": recording.epoch,
        "begin": float(times.min()),
        "end": float(times.max()),
        "notes": recording.notes,
    }
    tracks = {"craft": craft, "channels": channels, "flights": _flights(debrief)}
    return heading | tracks | _ground(scene, box, places) | _findings(debrief) | _review(debrief), packed


def _flights(debrief: Debrief) -> list[Flight]:
    """The own side's first, in the order of the mission's roles and then of their starts."""
    rank = {role: index for index, role in enumerate(debrief.roles)}
    begins = {track.id: track.begin for track in debrief.situation.tracks}

    def order(flight: Flight) -> tuple[bool, int, float]:
        return flight.side != debrief.side, rank.get(flight.role or "", len(rank)), begins[flight.assets[0]]

    return sorted(debrief.flights, key=order)


def _frame(scene: Scene, places: Sequence[Mapping[str, Any]]) -> Box:
    """What the map shows at first. Passing traffic would shrink the mission to a corner."""
    tracks = scene.tracks
    involved = np.array([mover.side != "neutral" for mover in tracks.movers], dtype=bool)
    chosen = involved[tracks.owner] if involved.any() else slice(None)
    # A place with a radius is where the mission was meant to go, even if it never got there.
    areas = [place for place in places if place["radius"]]
    x, y = ([area[axis] + sign * area["radius"] for area in areas for sign in (-1, 1)] for axis in "xy")
    return Box.around(np.append(tracks.x[chosen], x), np.append(tracks.y[chosen], y))


def _places(debrief: Debrief) -> list[dict[str, Any]]:
    plane, places = debrief.scene.plane, []
    for name, point in debrief.places.items():
        x, y = plane.project(np.array([point.x]), np.array([point.y]))
        places.append({"name": name, "x": float(x[0]), "y": float(y[0]), "radius": point.radius})
    return places


def _ground(scene: Scene, box: Box, places: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    lines = graticule(scene.plane, box, GRATICULE_REACH)
    return {
        "box": box,
        "metric": box.size < SMALL_SCENE,
        "places": places,
        "graticule": [asdict(line) | {"x": line.x.round().tolist(), "y": line.y.round().tolist()} for line in lines],
    }


def _findings(debrief: Debrief) -> dict[str, Any]:
    groups = {
        "objectives": debrief.objectives,
        "contracts": debrief.contracts,
        "tactical_objectives": debrief.tactical_objectives,
    }
    return portfolio_of(debrief.situation) | {
        "phases": [{"name": phase.name, "begin": phase.begin, "end": phase.end} for phase in debrief.phases],
        "phase_names": debrief.phase_names,
        "windows": [{"name": name, "begin": begin, "end": end} for name, (begin, end) in debrief.windows.items()],
        "verdicts": [
            asdict(judgement) | {"group": group, "name": name, "key": f"{group}.{name}"}
            for group, judgements in groups.items()
            for name, judgement in judgements.items()
        ],
        "moments": debrief.focal_points,
        "shots": debrief.shots,
        "elements": debrief.elements,
        "tables": list(debrief.tables.values()),
    }


def _review(debrief: Debrief) -> dict[str, Any]:
    """The reviewer's calls are kept apart from the rest, since the page lets them be removed."""
    scene = debrief.scene
    labels = msgspec.structs.replace(debrief.labels or Labels(recording=""), recording=fingerprint(scene.recording))
    added = {(round(call.time), call.word.casefold()) for call in labels.calls}

    def is_original(call: Event) -> bool:
        return call.source is not None or (round(call.time), (call.text or "").casefold()) not in added

    plan = evolve(scene.plan, mission=debrief.mission, calls=tuple(filter(is_original, scene.plan.calls)))
    return {
        "labels": labels,
        "edition": hashlib.sha256(msgspec.json.encode(labels)).hexdigest(),
        "stem": debrief.name or "sortie",
        "plan": plan_text(plan, scene.recording),
        "calls": [
            {"time": call.time, "word": call.text or "", "assets": [call.source] if call.source else []}
            for call in filter(is_original, debrief.calls)
        ],
    }
