"""What the other tracks of a recording say about its movers."""

from collections.abc import Iterable

import numpy as np
from attrs import evolve

from skygram.engine.arrays import Floats
from skygram.engine.cleaning.scales import Scales
from skygram.engine.plane import Plane
from skygram.engine.recording import Recording, Track


def with_weapons_told(recording: Recording, plane: Plane, scales: Scales) -> Recording:
    """Give the kind `weapon` to each track of no stated type that is born on another and moves like one."""
    carriers = [track for track in recording.tracks if track.kind in ("aircraft", "ground")]

    def is_weapon(track: Track) -> bool:
        if track.kind != "aircraft" or "Type" in track.properties or not _moves_like_a_weapon(track, plane, scales):
            return False
        born = float(track.time[0])
        present = (other for other in carriers if other.time[0] < born and _lasts_to(other, born))
        unseen = scales.weapon_speed * min(float(track.time[1]) - born, scales.event_tolerance)
        return _is_near(track, present, born, scales.launch_distance + unseen, plane)

    tracks = tuple(evolve(track, kind="weapon") if is_weapon(track) else track for track in recording.tracks)
    return recording if tracks == recording.tracks else evolve(recording, tracks=tracks)


def finished_tracks(recording: Recording, plane: Plane, scales: Scales) -> set[str]:
    """The ids of the tracks that no other can continue: recorded as lost, or ended together with a weapon."""
    finished = {event.target for event in recording.events if event.kind in ("kill", "loss") and event.target}
    weapons = sorted((track for track in recording.tracks if track.kind == "weapon"), key=lambda track: track.time[-1])
    ends = np.array([weapon.time[-1] for weapon in weapons])
    for track in recording.tracks if weapons else ():
        end = float(track.time[-1])
        first, stop = np.searchsorted(ends, [end - scales.event_tolerance, end + scales.event_tolerance])
        if track.kind == "aircraft" and _is_near(track, weapons[first:stop], end, scales.merge_distance, plane):
            finished.add(track.id)
    return finished


def _moves_like_a_weapon(track: Track, plane: Plane, scales: Scales) -> bool:
    life = track.time[-1] - track.time[0]
    if not 0 < life <= scales.weapon_life:
        return False
    # Over several seconds at a time, so that noise does not pass for speed.
    time = np.linspace(track.time[0], track.time[-1], 2 + int(life / scales.event_tolerance))
    place = _places(track, time, plane)
    speed = np.linalg.norm(np.diff(np.nan_to_num(place), axis=0), axis=1) / np.diff(time)
    fall = (place[0, 2] - place[-1, 2]) / life
    return bool(speed.max() > scales.weapon_speed * plane.scale(*place[0, :2]) or fall > scales.weapon_fall)


def _lasts_to(track: Track, time: float) -> bool:
    return bool(track.kind == "ground" or track.time[-1] >= time)


def _is_near(track: Track, others: Iterable[Track], time: float, distance: float, plane: Plane) -> bool:
    instant = np.array([time])
    offsets = (_places(other, instant, plane) - _places(track, instant, plane) for other in others)
    return any(np.linalg.norm(np.nan_to_num(offset)) < distance for offset in offsets)


def _places(track: Track, time: Floats, plane: Plane) -> Floats:
    """Interpolated in the plane, from only the reports that are needed."""
    first, last = track.time.searchsorted(time[[0, -1]])
    rows = slice(max(first - 1, 0), last + 1)
    columns = (*plane.project(track.position[rows, 0], track.position[rows, 1]), track.position[rows, 2])
    return np.column_stack([np.interp(time, track.time[rows], column) for column in columns])
