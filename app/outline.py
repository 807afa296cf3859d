"""A situation as text: who did what, and when."""

from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import timedelta

from skygram.engine.recording import Event, TrackKind
from skygram.engine.situation import Node, Situation, Tree
from skygram.wording import Wording, counted, printable

_PASSED_OVER = ("situation", "operations", "sortie")
_MOST_NAMES = 6
_MOST_IDLE = 8
_MOST_EVENTS = 60
_ALL_BUT_A_FEW = 0.9
_NOUNS: dict[TrackKind, str] = {"aircraft": "aircraft", "weapon": "weapon", "ground": "ground object", "other": "other"}
_VERBS = {
    "launch": "{source} launches {weapon}",
    "kill": "{source} kills {target}",
    "loss": "{target} is lost",
    "call": "{source} calls {text}",
}


def outline(situation: Situation, tree: Tree | None = None) -> str:
    """The best tree, or the one given, then the main events and how the rival trees differ."""
    return "\n".join(map(printable, _Outline(situation).lines(tree or situation.trees[0])))


class _Outline:
    def __init__(self, situation: Situation) -> None:
        self.situation = situation
        wording = Wording(situation)
        self.names, self.clock = wording.names, wording.clock

    def lines(self, tree: Tree) -> Iterator[str]:
        situation, root = self.situation, tree.root
        kinds = Counter(track.kind for track in situation.tracks)
        day = f" UTC, {situation.epoch + timedelta(seconds=root.begin):%Y-%m-%d}" if situation.epoch else ""
        counts = ", ".join(counted(kinds[kind], noun) for kind, noun in _NOUNS.items() if kinds[kind])
        yield f"Tracks: {counts}. From {self.clock(root.begin)} to {self.clock(root.end)}{day}."
        yield from self._doubts(root)
        for force in root.children:
            stance = force.intent.allegiance if force.intent else None
            allegiance = f" ({stance})" if stance and stance != force.side else ""
            yield ""
            yield f"{force.side.capitalize() + ' force' if force.side else 'No known side'}{allegiance}"
            yield from self._nodes(force.children, force, 0)
        yield from _section("Events", self._events(), _MOST_EVENTS)
        rivals = (f"  {self._rival(tree, other)}" for other in situation.trees if other is not tree)
        yield from _section("Other readings", list(rivals), _MOST_EVENTS)

    def who(self, assets: Iterable[str]) -> str:
        names = [self.names.get(asset, asset) for asset in assets]
        return ", ".join(names[:_MOST_NAMES]) + f" and {len(names) - _MOST_NAMES} more" * (len(names) > _MOST_NAMES)

    def _doubts(self, root: Node) -> Iterator[str]:
        """Signs that the grammar is the wrong one for the recording."""
        read = set(root.assets)
        if unread := [track.id for track in self.situation.tracks if track.kind == "aircraft" and track.id not in read]:
            yield f"Left out, as too brief or too fast for this grammar: {self.who(unread)}."
        stages = [node for node in root.walk() if node.tactic]
        if sum(node.name == "ground" for node in stages) > _ALL_BUT_A_FEW * len(stages):
            yield "Next to nothing flies here. For people on foot, add --grammar crowd."

    def _nodes(self, nodes: Iterable[Node], above: Node, depth: int) -> Iterator[str]:
        nodes = [node for node in nodes if node.kind != "segment" and not _is_subgroup(node)]
        idle = [node for node in nodes if _is_idle(node)]
        for node in nodes:
            if len(idle) <= _MOST_IDLE or not _is_idle(node):
                yield from self._node(node, above, depth)
        if len(idle) > _MOST_IDLE:
            more = " more" if len(idle) < len(nodes) else ""
            yield f"{'':21}{'  ' * depth}{len(idle)}{more}, each alone in {idle[0].children[0].name}"

    def _node(self, node: Node, above: Node, depth: int) -> Iterator[str]:
        repeats = node.kind == "object" and above.tactic and _extent(node) == _extent(above) and not node.label
        if node.name in _PASSED_OVER or repeats:
            yield from self._nodes(node.children, above, depth)
            return
        words = [node.name, node.label or ""] if node.kind == "object" else [node.name]
        title = " ".join(filter(None, words))
        if node.kind == "object" and (node.assets != above.assets or above.name == "force" or node.label):
            title += f": {self.who(node.assets)}"
        if node.task:
            title += f", to {node.task}"
        if node.confidence < 0.9:
            title += f" ({node.confidence:.0%})"
        yield f"  {self.clock(node.begin)}-{self.clock(node.end)}  {'  ' * depth}{title}"
        yield from self._nodes(node.children, node, depth + 1)

    def _events(self) -> list[str]:
        return [f"  {self.clock(e.time)}  {self._sentence(e)}" for e in self.situation.events if e.kind in _VERBS]

    def _sentence(self, event: Event) -> str:
        source, target, weapon = (
            self.names.get(id or "", "someone") for id in (event.source, event.target, event.weapon)
        )
        text = _VERBS[event.kind].format(source=source, target=target, weapon=weapon, text=event.text)
        return f"{text} at {target}" if event.kind == "launch" and event.target else text

    def _rival(self, best: Tree, other: Tree) -> str:
        ours, theirs = _claims(best), _claims(other)
        differences = [f"no {self._claim(node)}" for key, node in ours.items() if key not in theirs][:1]
        differences += [self._claim(node) for key, node in theirs.items() if key not in ours][:1]
        odds = other.probability / best.probability if best.probability else 0.0
        return f"{odds:.2f} times as likely: {'; '.join(differences) or 'other boundaries'}"

    def _claim(self, node: Node) -> str:
        return f"{node.name} by {self.who(node.assets)} at {self.clock(node.begin)}"


def _claims(tree: Tree) -> dict[object, Node]:
    """The nodes that evidence speaks for, from the top down."""
    doubtful = (node for node in tree.root.walk() if node.factors or node.label)
    return {(node.name, node.assets, node.begin): node for node in doubtful}


def _section(title: str, lines: list[str], most: int) -> Iterator[str]:
    if lines:
        yield from ("", title, *lines[:most])
    if len(lines) > most:
        yield f"  and {len(lines) - most} more"


def _extent(node: Node) -> tuple[tuple[str, ...], float, float]:
    return node.assets, node.begin, node.end


def _is_subgroup(node: Node) -> bool:
    return node.kind == "object" and all(child.kind == "segment" for child in node.children)


def _is_idle(node: Node) -> bool:
    """Alone, and doing one thing that no factor speaks for."""
    alone = node.kind == "object" and not (node.factors or node.label or node.predecessors) and len(node.assets) == 1
    return alone and len(node.children) == 1 and not node.children[0].factors
