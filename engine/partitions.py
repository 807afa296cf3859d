"""Connected components of small graphs."""

from collections import defaultdict
from collections.abc import Iterable


def components(edges: Iterable[tuple[int, int]], nodes: Iterable[int] = ()) -> list[tuple[int, ...]]:
    """The connected sets among `nodes` and the ends of `edges`, each in breadth-first order from its least."""
    beside: dict[int, list[int]] = defaultdict(list, {node: [] for node in nodes})
    for one, other in edges:
        beside[one].append(other)
        beside[other].append(one)
    found: list[tuple[int, ...]] = []
    seen: set[int] = set()
    for start in sorted(beside):
        if start not in seen:
            seen.add(start)
            members = [start]
            for member in members:
                fresh = sorted(set(beside[member]) - seen)
                seen.update(fresh)
                members += fresh
            found.append(tuple(members))
    return found
