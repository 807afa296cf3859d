"""From a recording to a scene: clean tracks on one clock, and their events."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from skygram.engine.cleaning.fragments import fragments_of
from skygram.engine.cleaning.scales import Scales
from skygram.engine.plan import Plan
from skygram.engine.plane import Plane
from skygram.engine.recording import Recording
from skygram.engine.registry import Registry
from skygram.engine.scene import Scene
from skygram.engine.tracks import Mover, Tracks

__all__ = ["clean", "observe"]


def observe(recording: Recording, parameters: Mapping[str, Any], registry: Registry, plan: Plan = Plan()) -> Scene:
    plane, tracks = clean(recording, parameters)
    events = tuple(sorted([*recording.events, *plan.calls], key=lambda event: event.time))
    return Scene(recording, plane, tracks, parameters, events, plan)


def clean(recording: Recording, parameters: Mapping[str, Any]) -> tuple[Plane, Tracks]:
    scales, plane = Scales.of(parameters), Plane.around(recording)
    step = scales.clock_step
    movers, columns = [], [[np.empty(0)] * 6]
    for track in recording.tracks:
        for f in fragments_of(track, plane, scales) if track.kind == "aircraft" else ():
            time = np.arange(round(f.time[0] / step), round(f.time[-1] / step) + 1) * step
            if len(time) > 1:
                p, v = f.course.at(time)
                movers.append(Mover(((track.id, f.time[0], f.time[-1]),), track.name, track.side, f.noise, f.period))
                columns.append([time, p.real, p.imag, f.heights(time), abs(v), np.unwrap(np.arctan2(v.real, v.imag))])
    time, x, y, z, speed, heading = map(np.concatenate, zip(*columns))
    offsets = np.cumsum([len(c[0]) for c in columns])
    scale = plane.scale(x, y)
    return plane, Tracks(tuple(movers), step, offsets, time, x, y, z, speed / scale, heading, np.ones(len(x), bool), scale)
