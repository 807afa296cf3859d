"""From a recording to a scene: clean tracks on one clock, and their events."""

from collections.abc import Mapping
from typing import Any

from attrs import evolve

from skygram.engine.cleaning.events import reconcile
from skygram.engine.cleaning.fragments import Fragment
from skygram.engine.cleaning.kinds import finished_tracks, with_weapons_told
from skygram.engine.cleaning.overlaps import bridge_merges, fuse_ghosts
from skygram.engine.cleaning.pauses import bridge_pauses
from skygram.engine.cleaning.sampling import sample
from skygram.engine.cleaning.scales import Scales
from skygram.engine.cleaning.screening import screen
from skygram.engine.cleaning.stitching import stitch
from skygram.engine.plan import Plan
from skygram.engine.plane import Plane
from skygram.engine.recording import Recording
from skygram.engine.registry import Registry
from skygram.engine.scene import Scene
from skygram.engine.tracks import Tracks

__all__ = ["clean", "observe"]


def observe(recording: Recording, parameters: Mapping[str, Any], registry: Registry, plan: Plan | None = None) -> Scene:
    """Clean a recording's tracks, and gather its recorded, planned and inferred events."""
    plan = plan or Plan()
    scales, plane = Scales.of(parameters), Plane.around(recording)
    recording = with_weapons_told(recording, plane, scales)
    events = reconcile(recording.events, plan.calls, scales.event_tolerance)
    scene = Scene(recording, plane, _tracks(recording, plane, scales), parameters, events, plan)
    for inference in registry.inferences.values():
        events = reconcile(events, inference.infer(scene), scales.event_tolerance)
    return evolve(scene, events=events)


def clean(recording: Recording, parameters: Mapping[str, Any]) -> tuple[Plane, Tracks]:
    """The aircraft of a recording as movers on one clock, and the plane in which they lie."""
    scales, plane = Scales.of(parameters), Plane.around(recording)
    return plane, _tracks(with_weapons_told(recording, plane, scales), plane, scales)


def _tracks(recording: Recording, plane: Plane, scales: Scales) -> Tracks:
    fragments = screen(recording, plane, scales)
    if not _told_apart(fragments):
        finished = finished_tracks(recording, plane, scales)
        fragments = fuse_ghosts(stitch(fragments, finished, scales), scales)
        fragments = bridge_pauses(bridge_merges(fragments, finished, scales), finished, scales)
    return sample(fragments, plane, scales)


def _told_apart(fragments: list[Fragment]) -> bool:
    """Whether there is but one track, or some label differs on every track."""
    labels = list({fragment.pieces[0].track.id: fragment.labels for fragment in fragments}.values())
    return len(labels) < 2 or any(len({each.get(key) for each in labels} - {None}) == len(labels) for key in labels[0])
