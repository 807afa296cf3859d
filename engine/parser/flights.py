"""The candidates for a mission's teams: movers that keep together, and the cuts along each one's lead."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import numpy as np
from attrs import frozen

from skygram.engine.account import Phrase
from skygram.engine.arrays import Ints
from skygram.engine.model import Model
from skygram.engine.partitions import components

_TOGETHER = 0.35
"""Two movers are of one flight if they share this much of the shorter track."""


@frozen
class Flight:
    movers: tuple[int, ...]
    """The longest-lived comes first, and leads."""
    side: str | None
    role: str | None
    """In the plan."""


def find_flights(model: Model, formations: Sequence[Phrase]) -> list[Flight]:
    tracks, plan = model.scene.tracks, model.scene.plan
    role_of = {track: role for role, ids in plan.roles.items() for track in ids}
    roles = [next((role_of[track] for track in mover.ids if track in role_of), None) for mover in tracks.movers]
    lives = tracks.ends - tracks.begins
    shared: Counter[tuple[int, int]] = Counter()
    for formation in formations:
        shared.update(dict.fromkeys(combinations(sorted(formation.movers), 2), round(formation.end - formation.begin)))
    mates = [
        (one, other)
        for (one, other), time in shared.items()
        if time > _TOGETHER * min(lives[one], lives[other]) and roles[one] == roles[other]
    ]
    flights = []
    for members in components(mates, range(len(tracks.movers))):
        movers = tuple(sorted(members, key=lambda mover: -lives[mover]))
        sides = Counter(filter(None, (tracks.movers[mover].side for mover in movers)))
        flights.append(Flight(movers, max(sides, key=sides.__getitem__, default=None), roles[movers[0]]))
    return flights


def propose_cuts(model: Model, flight: Flight, formations: Sequence[Phrase]) -> Ints:
    """At most `mission_cuts` samples of the lead: its events and changes first, then its segments, then a grid."""
    scene, tracks, lead = model.scene, model.scene.tracks, flight.movers[0]
    most, own = int(scene.parameters["mission_cuts"]), tracks.samples(lead)
    ids = {track for mover in flight.movers for track in tracks.movers[mover].ids}
    moments = [e.time for e in scene.events if e.kind == "call" or e.source in ids or e.target in ids]
    changes = [a.begin for a in (model.activities or ())[lead]]
    changes += [time for f in formations if lead in f.movers for time in (f.begin, f.end)]
    taken = np.zeros(own.stop - own.start, bool)
    cuts = [own.start, own.stop - 1]

    def offer(samples: Ints, apart: int) -> None:
        for sample in samples.tolist():
            at = sample - own.start
            if len(cuts) < most and apart < at < len(taken) - apart and not taken[at - apart : at + apart + 1].any():
                cuts.append(sample)
                taken[at] = True

    offer(tracks.sample_at(np.full(len(changes + moments), lead), np.array(changes + moments)), 1)
    offer(_segment_ends(model, own), 2)
    rivals = model.segmentation.rivals
    offer(rivals[(own.start < rivals) & (rivals < own.stop)], 2)
    for parts in (8, 16, 32):
        offer(np.linspace(own.start, own.stop - 1, parts + 1).astype(np.int64), len(taken) // (2 * parts))
    return np.unique(cuts)


def _segment_ends(model: Model, own: slice) -> Ints:
    """The ends of a mover's segments, those of the greatest changes first."""
    segments, tracks, parameters = model.segmentation, model.scene.tracks, model.scene.parameters
    rows = slice(*np.searchsorted(segments.first, [own.start, own.stop]))
    first, last = segments.first[rows], segments.last[rows]
    signals = ((tracks.heading, "heading_scale"), (tracks.speed, "speed_scale"), (tracks.z, "height_scale"))
    change = sum(np.abs(values[last] - values[first]) / parameters[scale] for values, scale in signals)
    return np.column_stack([first, last])[np.argsort(-change, kind="stable")].ravel()
