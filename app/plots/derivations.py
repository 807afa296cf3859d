"""A derivation, drawn as in section 5: each result stands on a bar over the parts that it was made from."""

from collections.abc import Mapping

from attrs import frozen

from skygram.engine.errors import InputError
from skygram.engine.situation import Derivation, Node, Situation
from skygram.plots.svg import INK, MARGIN, MUTED, Drawing, Svg, shortened, width_of
from skygram.plots.trees import node_named

ROW, TOP, GAP, SIZE = 44.0, 62.0, 18.0, 12.0
LONGEST_LABEL = 48
KEY = "head, over its category and the combinator that made it"


@frozen
class _Step:
    head: str
    category: str
    parts: "tuple[_Step, ...]"
    width: float
    rows: int


def derivation_plot(situation: Situation, node: str | None = None) -> Svg:
    """How a node's children combine, and theirs in turn down to the stages. By default, the mission's."""
    top = node_named(situation, node) if node else _default(situation)
    if top.derivation is None:
        raise InputError(f"'{top.name}' has no parts, and so no derivation")
    step = _step(top.derivation, {one.id: one for one in top.walk()}, top)
    heading = f"Derivation of {top.name}"
    width = max(step.width, width_of(heading, 14), width_of(KEY, 9.5)) + 2 * MARGIN
    drawing = Drawing(width, TOP + step.rows * ROW + 12, heading)
    drawing.heading(heading)
    _draw(drawing, step, width / 2, TOP)
    drawing.text(KEY, MARGIN, drawing.height - 12, 9.5, fill=MUTED, text_anchor="start")
    return drawing.finish()


def _default(situation: Situation) -> Node:
    """The mission, or else the largest thing that the grammar has put together."""
    if mission := situation.trees[0].mission:
        return node_named(situation, mission)
    combined = (node for node in situation.root.walk() if node.derivation and node.derivation.children)
    return max(combined, key=lambda node: (len(node.assets), node.end - node.begin), default=situation.root)


def _step(derivation: Derivation, nodes: Mapping[str, Node], owner: Node) -> _Step:
    head = nodes.get(derivation.head or "")
    if (
        not derivation.children
        and head
        and head is not owner
        and head.kind == "object"
        and head.label
        and head.derivation
    ):
        # A team is a leaf of the set tree and the root of a sequence tree: together they are a sequence set.
        inner = _step(head.derivation, nodes, head)
        return _measured(head.label, derivation.category, inner.parts or (inner,), head.derivation.combinator)
    # Another force's team is derived in its own part of the tree.
    elsewhere = not derivation.head and owner.derivation is not None and owner.derivation.head
    shown = () if elsewhere else derivation.children
    parts = tuple(_step(child, nodes, owner) for child in shown)
    name = (head.label if head.kind == "object" and head.label else head.name) if head else ""
    return _measured(name, derivation.category, parts, derivation.combinator if parts else None)


def _measured(head: str, category: str, parts: tuple[_Step, ...], combinator: str | None) -> _Step:
    head, category = shortened(head, LONGEST_LABEL), shortened(category, LONGEST_LABEL)
    category = f"{category}, {combinator}" if combinator else category
    width = max(width_of(max(head, category, key=len), SIZE) + GAP, sum(part.width for part in parts))
    return _Step(head, category, parts, width, 1 + max((part.rows for part in parts), default=0))


def _draw(drawing: Drawing, step: _Step, x: float, y: float) -> None:
    drawing.text(step.head, x, y, SIZE - 1, fill=MUTED)
    drawing.text(step.category, x, y + 15, SIZE, font_style="italic")
    if not step.parts:
        return
    reach = (step.width - GAP) / 2
    drawing.line([(x - reach, y + 25), (x + reach, y + 25)], stroke=INK)
    left = x - sum(part.width for part in step.parts) / 2
    for part in step.parts:
        _draw(drawing, part, left + part.width / 2, y + ROW)
        left += part.width
