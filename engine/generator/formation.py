"""A team's lead, with the members that fly on it (`together`) or apart from it (`each`)."""

from collections.abc import Callable

from attrs import Factory, define

from skygram.engine.flight import Goal, Limits, State
from skygram.engine.generator.course import Spell
from skygram.engine.generator.nodes import Node
from skygram.engine.generator.pilot import Pilot
from skygram.engine.generator.planner import Moment, Planner
from skygram.engine.generator.recipes import DURATION
from skygram.engine.generator.rendezvous import rendezvous
from skygram.engine.generator.slots import slot_of, stack_of, station
from skygram.engine.world import Member, Unit


class Solo(Pilot):
    """A member that flies the bodies of `each` by itself."""

    def __init__(self, lead: "Lead", member: Member, state: State) -> None:
        super().__init__(lead.planner, lead.unit, [member], state, lead.limits)
        self.lead, self.member, self.performs = lead, member, lead.performs
        self.orders: list[Node] = []
        """The body in hand, and any that wait behind it."""

    def take_up(self) -> None:
        if self.orders:
            self.begin(self.orders[0])

    def stop(self) -> None:
        self.orders.clear()
        super().stop()

    def _finished(self) -> None:
        super()._finished()
        del self.orders[:1]
        self.take_up()
        self.lead.gather()


@define(eq=False)
class Wingman:
    member: Member
    number: int
    spells: list[Spell] = Factory(list)
    solo: Solo | None = None
    """Its own pilot, from a split until the time of its rejoining is settled."""


class Lead(Pilot):
    """The team's own pilot. Its course is the first member's, and goes on for the others if that one is lost."""

    def __init__(self, planner: Planner, unit: Unit, start: Callable[[], State], limits: Limits) -> None:
        super().__init__(planner, unit, list(unit.members), start(), limits)
        self.wingmen = [Wingman(member, number) for number, member in enumerate(unit.members) if number]
        self.on_finish: Callable[[], object] = lambda: None
        self._start = start
        self._each: Node | None = None
        self._together_since: float | None = None

    @property
    def busy(self) -> bool:
        return self.node is not None or any(wingman.solo and wingman.solo.orders for wingman in self.wingmen)

    def spells_of(self, number: int) -> list[Spell]:
        """A member's history, once the team has finished."""
        if number == 0:
            return [Spell(self.trajectory.begin, self.trajectory.end, self.course)] if self.course.pieces else []
        wingman = self.wingmen[number - 1]
        if wingman.solo and wingman.solo.course.pieces:
            own = wingman.solo.trajectory
            return [*wingman.spells, Spell(own.begin, own.end, wingman.solo.course)]
        return wingman.spells

    def stop_all(self) -> None:
        self.stop()
        self._recall()

    def remove(self, member: Member) -> None:
        self.members.remove(member)
        if all(member.lost is not None for member in self.unit.members):
            self.stop()

    def gather(self) -> None:
        """Members that have finished their own bodies act with the lead again, while they close up."""
        if self.node and not self._each:
            idle = [wingman.member for wingman in self.wingmen if wingman.solo and not wingman.solo.orders]
            self.members += [member for member in idle if member.lost is None and member not in self.members]
        elif not self.busy:
            self.on_finish()

    def _fly(self, leaf: Node) -> None:
        super()._fly(leaf)
        if not self._each and self._together_since is None:
            self._together_since = self.world.now
            self.gather()

    def _enter(self, node: Node) -> float:
        super()._enter(node)
        if self._each or not self.wingmen or self.world.tables.symbols[node.symbol].kind != "each":
            return 0.0
        self._each = node
        return self._split(node) if self.course.pieces else self._launch(node)

    def _leave(self, node: Node) -> None:
        if node is self._each:
            self._each = None
        super()._leave(node)

    def _abandon(self, node: Node) -> None:
        if node is self._each:
            self._each = None
            self._recall()

    def _finished(self) -> None:
        super()._finished()
        if self._together_since is not None:
            self._settle()
        self.gather()

    def _recall(self) -> None:
        for wingman in self.wingmen:
            # One that has yet to appear still flies its body, or it could never join.
            if wingman.solo and (wingman.solo.course.pieces or not self.node):
                wingman.solo.stop()

    def _body(self, each: Node) -> Node:
        """A root for one member's own derivation of the body."""
        root = Node(each.symbol, None, self.world.now)
        root.script, root.goals, root.drawn, root.deadline = each.script, each.goals, each.drawn, each.deadline
        return root

    def _launch(self, each: Node) -> float:
        """Start the members from their own places, at the times that bring them to the end one after another."""
        now, interval = self.world.now, self.unit.number("interval")
        self.members[1:] = []
        own = (each.end - each.begin) if each.complete else self.planner.rehearse(each, self.moment).time - now
        leaving = [-own]
        for wingman in self.wingmen:
            wingman.solo = solo = Solo(self, wingman.member, self._start())
            solo.orders.append(self._body(each))
            leaving.append(wingman.number * interval - (self.planner.rehearse(solo.orders[0], solo.moment).time - now))
        for wingman, time in zip(self.wingmen, leaving[1:], strict=True):
            assert wingman.solo is not None
            self.world.at(now + time - min(leaving), wingman.solo.take_up)
        return leaving[0] - min(leaving)

    def _split(self, each: Node) -> float:
        self._settle()
        self.members[:] = [member for member in self.members if member is self.unit.members[0]]
        for wingman in self.wingmen:
            if wingman.member.lost is None:
                wingman.solo = solo = wingman.solo or Solo(self, wingman.member, self._state_in(wingman.spells[-1]))
                solo.orders.append(self._body(each))
                if len(solo.orders) == 1:
                    self.world.at(self.world.now, solo.take_up)
        return 0.0

    def _state_in(self, spell: Spell) -> State:
        assert spell.offset is not None
        state = self.state
        position = state.position + spell.offset.values[-1]
        return state._replace(
            position=position, height=state.height * spell.stack, climb_rate=state.climb_rate * spell.stack
        )

    def _settle(self) -> None:
        """Lay each member's way up to now. That waits until the lead's own way is known, so none has to guess."""
        now, since = self.world.now, self._together_since
        self._together_since = None
        for wingman in self.wingmen:
            joined = since if wingman.solo is None else self._rejoin(wingman, wingman.solo, since)
            if joined is not None:
                spacing = self.unit.number("spacing")
                offset = station(self.trajectory, joined, now, wingman.number, spacing, self.limits, self.world.rng)
                wingman.spells.append(Spell(joined, now, self.course, offset, stack_of(wingman.number)))

    def _rejoin(self, wingman: Wingman, solo: Solo, since: float | None) -> float | None:
        """Fly a member on from the end of its body, and say when it reaches its slot, if it has by now."""
        now, own = self.world.now, solo.trajectory
        if solo.orders or not solo.course.pieces or own.end >= now:
            return None
        slot, stack = slot_of(wingman.number, self.unit.number("spacing")), stack_of(wingman.number)
        names = self.planner.interpreter.parameter("joining_segments")
        manoeuvre = rendezvous(own, self.trajectory, now if since is None else since, slot, stack, self.limits, names)
        if manoeuvre is None:
            goals = {DURATION: Goal(now - own.end + 1)}
            manoeuvre = self.planner.fly(names[1], goals, Moment(own.end, solo.state, self.limits))
        solo.course.add(manoeuvre, own.end)
        if own.end >= now:
            solo.course.cut(now)
            solo.state = own.state(now, self.limits)
            return None
        wingman.spells.append(Spell(own.begin, own.end, solo.course))
        wingman.solo = None
        return own.end
