"""Making one recording of two, given which of their tracks are one object."""

from collections import defaultdict
from collections.abc import Mapping
from functools import reduce

import numpy as np
from attrs import evolve
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from skygram.engine.recording import Event, Recording, Track

_SAME_MOMENT = 2.0
"""Seconds within which two files' reports of an event are one."""


def fuse(first: Recording, second: Recording, pairs: list[tuple[int, int]], suffix: str) -> tuple[Recording, list[str]]:
    """The merged recording, and the ids that were given `suffix` because another object had them."""
    count = len(first.tracks)
    tracks = (*first.tracks, *second.tracks)
    own, other = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    links = coo_array((np.ones(len(pairs)), (own, other + count)), shape=(len(tracks), len(tracks)))
    objects: dict[int, list[int]] = defaultdict(list)
    for index, label in enumerate(connected_components(links, directed=False)[1].tolist()):
        objects[label].append(index)
    taken = {track.id for track in tracks}
    known = {track.id for track in first.tracks}
    ids, renamed = {}, []
    for members in objects.values():
        new_id = tracks[members[0]].id
        if members[0] >= count and new_id in known:
            while new_id in taken:
                new_id += suffix
            taken.add(new_id)
            renamed.append(new_id)
        ids.update(dict.fromkeys(members, new_id))
    ours = {track.id: ids[index] for index, track in enumerate(first.tracks)}
    theirs = {track.id: ids[index] for index, track in enumerate(second.tracks, count)}
    views = [_renamed(track, ours if index < count else theirs) for index, track in enumerate(tracks)]
    merged = evolve(
        first,
        tracks=tuple(reduce(_fused, (views[index] for index in members)) for members in objects.values()),
        events=_events([_about(event, ours) for event in first.events], [_about(e, theirs) for e in second.events]),
        title=first.title or second.title,
        persistent=first.persistent and second.persistent,
        format=first.format if first.format == second.format else None,
    )
    return merged, renamed


def _renamed(track: Track, ids: Mapping[str, str]) -> Track:
    parent = track.properties.get("Parent", "")
    properties = {**track.properties, "Parent": ids[parent]} if parent in ids else track.properties
    return evolve(track, id=ids[track.id], properties=properties)


def _about(event: Event, ids: Mapping[str, str]) -> Event:
    source, target, weapon = (
        ids.get(name, name) if name else None for name in (event.source, event.target, event.weapon)
    )
    return evolve(event, source=source, target=target, weapon=weapon)


def _fused(one: Track, other: Track) -> Track:
    """The denser view, with the other's reports where it has none. Interleaving them would make a zigzag."""
    main, spare = sorted((one, other), key=_step)
    step = _step(main) if len(main.time) > 1 else 0.0
    edges = np.concatenate([[-np.inf], main.time, [np.inf]])
    after = np.searchsorted(edges, spare.time)
    clearance = np.minimum(spare.time - edges[after - 1], edges[after] - spare.time)
    fills = (edges[after] - edges[after - 1] > 4 * step) & (clearance > step / 2)
    time = np.concatenate([main.time, spare.time[fills]])
    position = np.concatenate([main.position, spare.position[fills] + [0, 0, _height_offset(main, spare)]])
    order = time.argsort()
    time, position = time[order], position[order]
    if np.isnan(main.position[:, 2]).all():
        position[:, 2] = np.interp(time, spare.time, spare.position[:, 2])
    # A removal in one file may only mean that the object went out of that recorder's range.
    removals = [view.removed for view in (one, other) if view.removed is not None]
    gone = removals and max(removals) >= time[-1] - _SAME_MOMENT
    typed = one if "Type" in one.properties or "Type" not in other.properties else other
    return Track(
        one.id,
        time,
        position,
        typed.kind,
        one.name or other.name,
        one.side or other.side,
        {**other.properties, **one.properties},
        max(*removals, float(time[-1])) if gone else None,
    )


def _step(track: Track) -> float:
    return float(np.median(np.diff(track.time))) if len(track.time) > 1 else np.inf


def _height_offset(main: Track, spare: Track) -> float:
    """What to add to the spare view's heights, since one feed may give pressure heights and another satellite ones."""
    offsets = np.interp(spare.time, main.time, main.position[:, 2], left=np.nan, right=np.nan) - spare.position[:, 2]
    known = offsets[np.isfinite(offsets)]
    return float(np.median(known)) if len(known) else 0.0


def _events(ours: list[Event], theirs: list[Event]) -> tuple[Event, ...]:
    heard: dict[Event, list[float]] = defaultdict(list)
    for event in ours:
        heard[evolve(event, time=0.0)].append(event.time)
    new = [
        event
        for event in theirs
        if all(abs(event.time - time) > _SAME_MOMENT for time in heard[evolve(event, time=0.0)])
    ]
    return tuple(sorted(ours + new, key=lambda event: event.time))
