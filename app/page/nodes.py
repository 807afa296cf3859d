"""The portfolio as the page holds it. Rivals differ in few nodes, so a subtree that they share is stored once."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

from skygram.engine.situation import Evidence, Node, Situation


def portfolio_of(situation: Situation) -> dict[str, Any]:
    """`nodes` is one table, children first, and each of `trees` gives the index of its root."""
    nodes: list[dict[str, Any]] = []
    indices: dict[Hashable, int] = {}

    def store(node: Node) -> int:
        children = tuple(map(store, node.children))
        key = (node.kind, node.name, node.assets, node.begin, node.end, node.confidence, node.factors, children)
        if key not in indices:
            indices[key] = len(nodes)
            nodes.append(_facts(node) | {"children": children})
        return indices[key]

    trees = [{"probability": t.probability, "mission": t.mission, "root": store(t.root)} for t in situation.trees]
    return {"nodes": nodes, "trees": trees}


def _facts(node: Node) -> dict[str, Any]:
    facts = {"kind": node.kind, "name": node.name, "assets": node.assets, "begin": node.begin, "end": node.end}
    if node.kind == "segment":
        return facts
    return facts | {
        "category": node.category,
        "task": node.task,
        "role": node.role or node.label,
        "side": node.side,
        "intent": node.intent and " and ".join(filter(None, [node.intent.allegiance, node.intent.posture])),
        "confidence": node.confidence,
        "factors": _factors(node.factors),
    }


def _factors(factors: Sequence[Evidence]) -> list[dict[str, Any]]:
    """A clause that was met many times, as on each lap of an orbit, is one row with its least and greatest value."""
    by_clause: dict[str, list[Evidence]] = defaultdict(list)
    for factor in sorted(factors, key=lambda factor: factor.value or 0.0):
        by_clause[factor.clause].append(factor)
    rows: list[dict[str, Any]] = [
        {
            "clause": clause,
            "measured": " to ".join(dict.fromkeys([same[0].measured, same[-1].measured])),
            "cost": sum(factor.cost for factor in same),
        }
        for clause, same in by_clause.items()
    ]
    return sorted(rows, key=lambda row: -abs(row["cost"]))
