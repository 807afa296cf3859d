"""Flying a tree in time order: its actions, the triggers that it watches, and the interrupts that they cause."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from skygram.engine.flight import Limits, State
from skygram.engine.generator.course import Course
from skygram.engine.generator.nodes import Node
from skygram.engine.generator.planner import Moment, Planner
from skygram.engine.tables import Rule
from skygram.engine.world import Actor, Cue, Member, Unit


class Watch(NamedTuple):
    node: Node
    rule: Rule
    wait: Callable[[], float]


class Pilot(Actor):
    """Walks one tree, and has the planner grow it no further ahead than its factors need."""

    def __init__(self, planner: Planner, unit: Unit, members: list[Member], state: State, limits: Limits) -> None:
        super().__init__(unit, members)
        self.planner, self.world, self.limits = planner, planner.world, limits
        self.state = state
        """At the end of the segment in hand."""
        self.course = Course(self.trajectory)
        self.node: Node | None = None
        """The deepest node that is open, or None while it has nothing to fly."""
        self.performs = True
        self._watches: list[Watch] = []
        self._activity: Node | None = None
        self._leg = self._look = 0
        self._step = planner.interpreter.step

    @property
    def moment(self) -> Moment:
        return Moment(self.world.now, self.state, self.limits)

    def position(self, time: float) -> complex:
        return super().position(time) if self.course.pieces else self.state.position

    def begin(self, root: Node) -> None:
        """Fly the children of a root, which has no parent and stands for nothing itself."""
        self.node, root.begin = root, self.world.now
        self._go_on()

    def stop(self) -> None:
        """Give up whatever is being flown."""
        if self.node:
            self._cut(None)
            self._finished()

    def remove(self, member: Member) -> None:
        super().remove(member)
        if not self.members:
            self.stop()

    def stir(self) -> None:
        self._look_at(self.world.now)

    def _go_on(self) -> None:
        """Close and open nodes until there is a segment to fly."""
        node = self.node
        while node is not None:
            self.node = node
            child = (
                node.children[node.flown] if node.flown < len(node.children) else self.planner.grow(node, self.moment)
            )
            if child is None:
                self._leave(node)
                node = node.parent
                continue
            node.flown += 1
            self.node = node = child
            delay = self._enter(child)
            if child.manoeuvre:
                self._fly(child)
                delay = child.manoeuvre.pieces[-1][1]
            if delay:
                self.world.at(self.world.now + delay, partial(self._resume, self._leg))
                return
        self.node = None
        self._finished()

    def _resume(self, leg: int) -> None:
        if leg == self._leg:
            self._go_on()

    def _fly(self, leaf: Node) -> None:
        assert leaf.manoeuvre is not None
        self.course.add(leaf.manoeuvre, self.world.now)
        self.state = leaf.manoeuvre.end
        if self not in self.world.actors:
            self.world.actors.append(self)

    def _enter(self, node: Node) -> float:
        """Open a node, and say how long to wait before going into it."""
        tables, now = self.world.tables, self.world.now
        row, node.begin = tables.symbols[node.symbol], now
        if row.name and self._activity is None and row.kind == "stage" and row.name in tables.activity_names[1:]:
            self._activity = node
        if row.first and self.performs:
            self.planner.interpreter.perform(row.first, Cue(self.world, self, now), row.location)
        for rule in self.planner.recipes[node.symbol].interrupts if self.performs else ():
            if trigger := tables.symbols[rule.children[0]].trigger:
                wait = self.planner.interpreter.bind("trigger", trigger, Cue(self.world, self, now))
                self._watches.append(Watch(node, rule, wait))
                self.stir()
        return 0.0

    def _leave(self, node: Node) -> None:
        row, node.end = self.world.tables.symbols[node.symbol], self.world.now
        while self._watches and self._watches[-1].node is node:
            self._watches.pop()
        if node is self._activity:
            self.course.activities.append((node, node.end))
            self._activity = None
        if row.last and self.performs and node.parent and not (node.rule and node.rule.use == "interrupt"):
            self.planner.interpreter.perform(row.last, Cue(self.world, self, node.begin), row.location)

    def _finished(self) -> None:
        if self in self.world.actors:
            self.world.actors.remove(self)

    def _look_at(self, time: float) -> None:
        self._look += 1
        if self._watches:
            self.world.at(time, partial(self._poll, self._look))

    def _poll(self, look: int) -> None:
        """Ask each trigger, the outermost first."""
        if look != self._look:
            return
        now, soonest = self.world.now, math.inf
        for watch in self._watches:
            # A prefix needs a few samples of its own.
            begin = max(watch.node.begin, self.trajectory.begin if self.course.pieces else now)
            wait = begin + 3 * self._step - now
            if wait <= 1e-6 and (wait := watch.wait()) <= 0:
                self._interrupt(watch)
                return
            soonest = min(soonest, wait)
        self._look_at(now + max(soonest, self._step))

    def _interrupt(self, watch: Watch) -> None:
        """Turn what was flown of the node into its prefix, and go on with the handler."""
        node = watch.node
        self._cut(node)
        prefix = Node(watch.rule.children[0], node, node.begin)
        prefix.children, prefix.end, prefix.complete = node.children, self.world.now, True
        node.children, node.flown, node.deadline = [prefix], 1, None
        node.goals = {name: goal for name, goal in node.goals.items() if name in self.planner.recipes.throughout}
        node.follow(watch.rule)
        # What was rehearsed beyond this point assumed another state.
        above: Node | None = node
        while above:
            del above.children[above.flown :]
            above.complete, above = False, above.parent
        self.stir()
        self._go_on()

    def _cut(self, top: Node | None) -> None:
        """End the flight here, and every open node below `top`."""
        now = self.world.now
        self._leg += 1
        if self.course.pieces:
            self.course.cut(now)
            self.state = self.trajectory.state(now, self.limits)
        node, lapped = self.node, False
        while node is not None:
            del node.children[node.flown :]
            self._watches = [watch for watch in self._watches if watch.node is not node]
            lapped |= node.flown > 1 and self.planner.recipes[node.symbol].repeats
            if node is self._activity:
                # An activity that is cut short still counts if a whole lap of it was flown.
                self.course.activities += [(node, now)] if lapped else []
                self._activity = None
            if node is top:
                break
            node.end, node.unfinished = now, True
            self._abandon(node)
            node = node.parent
        self.node = top

    def _abandon(self, node: Node) -> None:
        """A node was cut short."""
