"""The portfolio as the page holds it. Rivals differ in few nodes, so a subtree that they share is stored once."""

import re
from collections.abc import Hashable
from typing import Any

from skygram.engine.situation import Evidence, Node, Situation
from skygram.engine.units import UNITS

UNIT_IN_CLAUSE = re.compile(r"\d ?([a-z%][a-z/2]*)")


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
        "factors": [{"clause": one.clause, "measured": _measured(one), "cost": one.cost} for one in node.factors],
    }


def _measured(factor: Evidence) -> str:
    """In the unit that the clause itself uses."""
    if factor.value is None:
        return ""
    unit = next((name for name in UNIT_IN_CLAUSE.findall(factor.clause) if name in UNITS), "")
    value = factor.value / (UNITS[unit][0] if unit else 1)
    return f"{value:,.{0 if abs(value) >= 100 else 1}f} {unit}".strip()
