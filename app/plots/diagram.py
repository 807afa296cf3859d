"""Laying out and drawing trees by the rules of McMichael et al., section 4.

A stage is a square, an object a circle and a segment a triangle. The root is at the top. Full lines are structural
links, and dashed arrows are continuity links.
"""

from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from attrs import define, field

from skygram.plots.svg import INK, MARGIN, MUTED, PAPER, SIDES, Drawing, Svg, coordinates, shortened, width_of

Shape: TypeAlias = Literal["stage", "object", "segment", "store"]

RADIUS = 7.0
ROW = 66.0
TOP = 58.0
GAP = 10.0
NAME_SIZE, DETAIL_SIZE, LINE = 11.5, 9.5, 12.0
LONGEST_LABEL = 26
CONTINUITY = "#b06a00"


@define(eq=False)
class Item:
    """A node as it is drawn. `follows` holds the ids of the items that it inherits assets from."""

    shape: Shape
    name: str
    detail: str = ""
    children: "list[Item]" = field(factory=list)
    id: str = ""
    follows: tuple[str, ...] = ()
    side: str | None = None
    hint: str = ""
    x: float = 0.0
    y: float = 0.0

    def walk(self) -> "Iterator[Item]":
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def labels(self) -> list[tuple[str, float]]:
        """Each line of text under the shape, and its size. A segment has only a letter, inside it."""
        lines = [] if self.shape == "segment" else [(self.name, NAME_SIZE), (self.detail, DETAIL_SIZE)]
        return [(shortened(text, LONGEST_LABEL), size) for text, size in lines if text]

    @property
    def width(self) -> float:
        return max((width_of(text, size) + GAP for text, size in self.labels), default=2 * RADIUS + 3)


Contour: TypeAlias = list[tuple[float, float]]
"""The left and right edge of a subtree in each of its rows."""


def lay_out(root: Item, left: float = MARGIN) -> tuple[float, int]:
    """Place each item, with subtrees as close as their outlines allow. Gives the right edge and the rows used."""
    contour = _pack(root)
    root.x, root.y = left - min(edge for edge, _ in contour), TOP
    for item in root.walk():
        for child in item.children:
            child.x, child.y = item.x + child.x, item.y + ROW
    return root.x + max(edge for _, edge in contour), len(contour)


def _pack(item: Item) -> Contour:
    """Set each child's `x` relative to its parent (Reingold and Tilford)."""
    below: Contour = []
    for child in item.children:
        own = _pack(child)
        apart = 0.0 if child.shape == "segment" else GAP / 2
        child.x = max((placed[1] - edges[0] + apart for placed, edges in zip(below, own, strict=False)), default=0.0)
        moved = [(child.x + left, child.x + right) for left, right in own]
        shared = [(placed[0], edges[1]) for placed, edges in zip(below, moved, strict=False)]
        below = shared + below[len(shared) :] + moved[len(shared) :]
    middle = (item.children[0].x + item.children[-1].x) / 2 if item.children else 0.0
    for child in item.children:
        child.x -= middle
    return [(-item.width / 2, item.width / 2), *((left - middle, right - middle) for left, right in below)]


def draw_trees(panels: Sequence[tuple[str, Item]], key: str = "") -> Svg:
    """Trees side by side, each under its heading, with a line at the foot that explains the signs."""
    lefts, left, rows = [], MARGIN, 1
    for heading, root in panels:
        lefts.append(left)
        right, own_rows = lay_out(root, left)
        left, rows = max(right, left + width_of(heading, 14)) + 3 * MARGIN, max(rows, own_rows)
    width = max(left - 2 * MARGIN, width_of(key, DETAIL_SIZE) + 2 * MARGIN)
    drawing = Drawing(width, TOP + (rows - 1) * ROW + 68, "; ".join(heading for heading, _ in panels))
    for left, (heading, root) in zip(lefts, panels, strict=True):
        drawing.heading(heading, left)
        _draw_tree(drawing, root)
    drawing.text(key, MARGIN, drawing.height - 12, DETAIL_SIZE, fill=MUTED, text_anchor="start")
    return drawing.finish()


def _draw_tree(drawing: Drawing, root: Item) -> None:
    items = list(root.walk())
    by_id = {item.id: item for item in items}
    for item in items:
        foot = (item.x, item.y + RADIUS + 4 + LINE * len(item.labels))
        for child in item.children:
            drawing.line([foot, (child.x, child.y - RADIUS)], stroke=MUTED, stroke_width=0.8, class_="structure")
        # A link between rows is implied by one between the nodes above, and would cross the labels.
        for earlier in filter(None, map(by_id.get, item.follows)):
            if earlier.y == item.y:
                _draw_continuity(drawing, earlier, item, items)
    for item in items:
        _draw_shape(drawing, item)
        for line, (text, size) in enumerate(item.labels, 1):
            drawing.text(text, item.x, item.y + RADIUS + LINE * line, size, fill=INK if line == 1 else MUTED)


def _draw_continuity(drawing: Drawing, earlier: Item, later: Item, items: Sequence[Item]) -> None:
    """Straight to a neighbour, and arched over whatever stands between."""
    start, end = complex(earlier.x, earlier.y), complex(later.x, later.y)
    low, high = sorted([earlier.x, later.x])
    blocked = any(item.y == later.y and low < item.x < high for item in items)
    bend = (start + end) / 2 - (1j * min(22 + (high - low) / 12, 0.8 * ROW) if blocked else 0)
    start, end = (point + (RADIUS + 2) * (bend - point) / abs(bend - point) for point in (start, end))
    curve = "M{} Q{} {}".format(*(coordinates([(point.real, point.imag)]) for point in (start, bend, end)))
    drawing.add("path", d=curve, stroke=CONTINUITY, stroke_dasharray="4 3", class_="continuity")
    drawing.arrowhead(end, end - bend, CONTINUITY)


def _draw_shape(drawing: Drawing, item: Item) -> None:
    x, y, colour = item.x, item.y, SIDES.get(item.side or "", INK)
    style: dict[str, str | float] = {"stroke": colour, "stroke_width": 1.4, "fill": PAPER, "class_": item.shape}
    if item.shape == "stage":
        drawing.add("rect", "", item.hint, x=x - RADIUS, y=y - RADIUS, width=2 * RADIUS, height=2 * RADIUS, **style)
    elif item.shape == "object":
        drawing.add("circle", "", item.hint, cx=x, cy=y, r=RADIUS + 0.5, **style)
    elif item.shape == "store":
        drawing.add("circle", "", item.hint, cx=x, cy=y - 3, r=3.5, **(style | {"fill": colour}))
    else:
        corners = [(x, y - RADIUS), (x + RADIUS, y + RADIUS), (x - RADIUS, y + RADIUS)]
        drawing.add("polygon", "", item.hint, points=coordinates(corners), **(style | {"stroke_width": 1}))
        drawing.text(item.name[:1].upper(), x, y + RADIUS + LINE - 1, DETAIL_SIZE, fill=MUTED)
