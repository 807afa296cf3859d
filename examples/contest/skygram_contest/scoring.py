"""The scoring plugin, which times each aircraft at each gate."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from skygram.engine.api import Asset, Findings, Judgement, Moment, Review, Scene, Table
from skygram_contest.gates import Gate, gates_of

_COLUMNS = ("Aircraft", "Gate", "Time", "Late (s)", "Right of centre (m)")
_TITLE = "Every gate is passed, in order"


class Crossing(NamedTuple):
    gate: int
    time: float
    aside: float


def time_gates(review: Review) -> Findings:
    gates = gates_of(review.mission, review.tables) if review.mission else []
    if not gates:
        return Findings()
    if not review.scene.recording.geographic:
        reason = "The recording has no longitudes and latitudes."
        return Findings(objectives={"all_gates": Judgement("unknown", _TITLE, reason=reason)})
    rows: list[tuple[str | float | None, ...]] = []
    misses: list[Moment] = []
    for asset in review.own.assets:
        passed = in_order(list(crossings(review.scene, asset, gates)))
        name = review.names[asset.ids[0]]
        start = passed[0].time - gates[passed[0].gate].due if passed else float(asset.track.time[0])
        timed = {crossing.gate: crossing for crossing in passed}
        for index, gate in enumerate(gates):
            if crossing := timed.get(index):
                late = round(crossing.time - start - gate.due)
                rows.append((name, gate.name, review.clock(crossing.time), late, round(crossing.aside)))
            else:
                rows.append((name, gate.name, "missed", None, None))
                due = float(np.clip(start + gate.due, review.time[0], review.time[-1]))
                misses.append(Moment(due, asset.ids, f"{name} missed {gate.name}.", "all_gates"))
    verdict = Judgement("failed" if misses else "achieved", _TITLE, tuple(misses))
    return Findings(objectives={"all_gates": verdict}, tables={"gates": Table("Gate times", _COLUMNS, tuple(rows))})


def crossings(scene: Scene, asset: Asset, gates: Sequence[Gate]) -> Iterator[Crossing]:
    """Every time that the aircraft passes between a gate's posts, in the direction of the route."""
    tracks = scene.tracks
    steps = np.flatnonzero(np.isin(tracks.owner[:-1], asset.movers) & (tracks.owner[:-1] == tracks.owner[1:]))
    for index, gate in enumerate(gates):
        offsets = gate.offsets(scene)
        through = steps[(offsets.real[steps] < 0) & (offsets.real[steps + 1] >= 0)]
        before, after = offsets[through], offsets[through + 1]
        share = before.real / (before.real - after.real)
        times, asides = tracks.time[through] + share * tracks.step, (before + share * (after - before)).imag
        inside = np.abs(asides) <= gate.width / 2
        yield from (Crossing(index, *one) for one in zip(times[inside].tolist(), asides[inside].tolist(), strict=True))


def in_order(found: Sequence[Crossing]) -> list[Crossing]:
    """The most gates that are crossed in the route's order. Of two crossings that would do, the first counts."""
    chains: list[list[Crossing]] = [[]]
    for crossing in sorted(found, key=lambda crossing: crossing.time):
        open_to_it = (chain for chain in chains if not chain or chain[-1].gate < crossing.gate)
        chains.append([*max(open_to_it, key=len), crossing])
    return max(chains, key=len)
