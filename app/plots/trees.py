"""The situation tree (Fig. 5), and its two partial views: force (Fig. 2) and time (Fig. 3)."""

from collections.abc import Iterator, Sequence

from skygram.engine.errors import InputError, did_you_mean
from skygram.engine.situation import Node, Situation
from skygram.plots.diagram import Item, draw_trees
from skygram.plots.svg import Svg
from skygram.wording import Wording

WIDEST_ROW = 60
"""With no depth given, a tree is drawn down to the last row that has at most this many nodes."""
MOST_CHILDREN = 40
TEMPORAL_ROWS = 3
"""An object and two levels of its stages, as in Fig. 3."""


def node_named(situation: Situation, name: str | None) -> Node:
    """The best tree's first node with this id, label or name, or its root."""
    if name is None:
        return situation.root
    nodes = list(situation.root.walk())
    if found := next((node for node in nodes if name in (node.id, node.label, node.name)), None):
        return found
    known = {word for node in nodes for word in (node.name, node.label) if word}
    raise InputError(f"the situation has no node '{name}'", hint=did_you_mean(name, known))


def tree_plot(situation: Situation, node: str | None = None, *, depth: int | None = None) -> Svg:
    """The situation tree, or the part of it below one node, down to `depth` rows."""
    wording = Wording(situation)

    def item(node: Node) -> Item:
        made = _item(node, wording)
        made.children = [item(child) for child in node.children]
        return made

    top = node_named(situation, node)
    root = _pruned(item(top), depth)
    segments = sorted({one.name for one in root.walk() if one.shape == "segment"})
    letters = ", ".join(f"{name[:1].upper()} {name}" for name in segments)
    key = ["□ stage", "○ object", *[f"△ segment ({letters})"] * bool(segments), "— structure", "⇢ continuity"]
    return draw_trees([(f"Situation tree, {wording.span(top)}", root)], "  ·  ".join(key))


def force_plot(situation: Situation, node: str | None = None, *, times: Sequence[float] = ()) -> Svg:
    """Who belongs to what at each time: by default before and after the last weapon, or else half way through."""
    wording, top = Wording(situation), node_named(situation, node)
    panels = []
    for time in times or _telling_times(situation, top):
        objects = list(_objects_at(top, time, _Stores(situation, time), wording))
        root = objects[0] if len(objects) == 1 else Item("stage", _title(top), children=objects)
        panels.append((f"Forces at {wording.clock(time)}", _pruned(root, None)))
    return draw_trees(panels, "○ object  ·  • weapon aboard  ·  — membership")


def temporal_plot(situation: Situation, node: str | None = None, *, depth: int | None = None) -> Svg:
    """The stages of one object in order: by default the mission's first team, or else the busiest object."""
    wording = Wording(situation)
    top = node_named(situation, node) if node else _protagonist(situation)

    def stages(above: Node, owner: Node) -> Iterator[Item]:
        for child in above.children:
            if child.kind == "object":
                yield from stages(child, owner)
            elif child.kind == "stage":
                made = _item(child, wording)
                made.detail = (
                    wording.clock(child.begin) if child.assets == owner.assets else wording.briefly(child.assets)
                )
                made.children = list(stages(child, child))
                yield made

    root = _item(top, wording)
    root.children = list(stages(top, top))
    heading = f"Stages of {_title(top)}, {wording.span(top)}"
    return draw_trees([(heading, _pruned(root, depth or TEMPORAL_ROWS))], "□ stage  ·  — membership  ·  ⇢ continuity")


def _protagonist(situation: Situation) -> Node:
    objects = [node for node in situation.root.walk() if node.kind == "object"]
    teams = (node for node in objects if node.label)
    return next(teams, None) or max(objects, key=_activity, default=situation.root)


def _activity(node: Node) -> int:
    """The number of stages in which an object does something, and does not just hold other objects."""
    return sum(bool(child.tactic) for child in node.children)


def _title(node: Node) -> str:
    if node.name == "force" and node.side:
        return f"{node.side} force"
    return f"{node.name} {node.label}" if node.kind == "object" and node.label else node.name


def _item(node: Node, wording: Wording) -> Item:
    who = wording.briefly(node.assets)
    name, detail = (who, "") if node.name == "aircraft" and not node.label else (_title(node), who)
    hint = f"{node.id} {node.name}: {who}, {wording.span(node)}"
    detail = detail if node.kind == "object" else ""
    return Item(node.kind, name, detail, id=node.id, follows=node.predecessors, side=node.side, hint=hint)


def _pruned(root: Item, depth: int | None) -> Item:
    """Cut a tree to a size that can be read. A node whose parts are left out says how many they are."""
    row, rows = [root], 1
    while row:
        for item in row:
            if len(item.children) > MOST_CHILDREN:
                more = Item(item.children[-1].shape, f"{len(item.children) - MOST_CHILDREN + 1} more")
                item.children[MOST_CHILDREN - 1 :] = [more]
        below = [child for item in row for child in item.children]
        if rows == depth or (depth is None and len(below) > WIDEST_ROW):
            for item in row:
                if item.children:
                    item.detail, item.children = f"{item.detail} (+{len(item.children)})".strip(), []
            break
        row, rows = below, rows + 1
    return root


def _telling_times(situation: Situation, top: Node) -> list[float]:
    launches = [event.time for event in situation.events if event.kind == "launch" and event.source in top.assets]
    return [min(launches) - 1, max(launches) + 1] if launches else [(top.begin + top.end) / 2]


class _Stores:
    """The weapons that each aircraft has aboard at one time."""

    def __init__(self, situation: Situation, time: float) -> None:
        self.gone = {event.weapon for event in situation.events if event.kind == "launch" and event.time <= time}

    def aboard(self, node: Node, carrier: str, wording: Wording) -> list[Item]:
        own = (store for store in node.stores if store.carrier == carrier and store.id not in self.gone)
        return [Item("store", "", side=node.side, hint=wording.names.get(store.id, store.id)) for store in own]


def _objects_at(node: Node, time: float, stores: _Stores, wording: Wording) -> Iterator[Item]:
    """The highest objects at or below a node that exist at this time, with their members below them."""
    # A node gives way at its end to the one that follows it.
    current = [child for child in node.children if child.begin <= time < child.end]
    below = [item for child in current for item in _objects_at(child, time, stores, wording)]
    if node.kind != "object":
        yield from below
    elif len(below) == 1 and node.name != "force" and not node.label:
        yield below[0]
    else:
        item = _item(node, wording)
        item.follows = ()
        if below:
            # The node's own assets are those of its whole life, and some may be gone by now.
            item.children, item.detail = below, ""
        elif node.name == "aircraft":
            item.children = [store for carrier in node.assets for store in stores.aboard(node, carrier, wording)]
        else:
            for asset in node.assets:
                weapons = stores.aboard(node, asset, wording)
                item.children.append(Item("object", wording.briefly([asset]), children=weapons, side=node.side))
        yield item
