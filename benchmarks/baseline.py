"""Formations with no grammar: a distance threshold with like heading and height, closed over short gaps."""

from collections import defaultdict
from itertools import combinations

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from skygram.engine.arrays import wrap_angle
from skygram.measures import unite


def formation_pairs(tracks, distance, heading=np.pi / 6, height=600.0, gap=30.0, shortest=60.0):
    """When each pair of track ids is in one connected cluster."""
    points = np.column_stack([tracks.x, tracks.y, tracks.time / tracks.step * 2 * distance])
    one, other = KDTree(points).query_pairs(distance, output_type="ndarray").T
    alike = np.abs(wrap_angle(tracks.heading[one] - tracks.heading[other])) < heading
    alike &= np.abs(tracks.z[one] - tracks.z[other]) < height
    graph = coo_array((np.ones(alike.sum()), (one[alike], other[alike])), shape=(len(points),) * 2)
    cluster = connected_components(graph, directed=False)[1]
    members = defaultdict(list)
    for sample in np.unique([one[alike], other[alike]]):
        members[cluster[sample]].append(sample)
    seen = defaultdict(list)
    for samples in members.values():
        time = tracks.time[samples[0]]
        ids = sorted(_id_at(tracks.movers[tracks.owner[sample]], time) for sample in samples)
        for pair in combinations(ids, 2):
            seen[pair].append((time - gap / 2, time + gap / 2))
    closed = {pair: [(a + gap / 2, b - gap / 2) for a, b in unite(spans)] for pair, spans in seen.items()}
    return {pair: kept for pair, spans in closed.items() if (kept := [s for s in spans if s[1] - s[0] >= shortest])}


def _id_at(mover, time):
    return min(mover.pieces, key=lambda piece: max(piece[1] - time, time - piece[2]))[0]
