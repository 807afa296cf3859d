"""Growing a team's tree from the top, leftmost first (§7.1), and rehearsing the nodes that factors judge."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count
from typing import NamedTuple, TypeAlias

from skygram.engine.errors import InputError
from skygram.engine.flight import Brief, Goal, Limits, Manoeuvre, State, Trajectory
from skygram.engine.generator.importance import Resampler, Weight
from skygram.engine.generator.interpreter import Interpreter
from skygram.engine.generator.measuring import Judge
from skygram.engine.generator.nodes import Node
from skygram.engine.generator.recipes import DURATION, Demand, Recipe, Recipes
from skygram.engine.tables import PLAIN, Rule
from skygram.engine.world import Cue

MOST_NODES = 200_000
"""In one run, counting the candidates that were refused."""
MOST_NESTING = 100
"""Of stages with factors inside one another."""

Prefer: TypeAlias = Callable[[Sequence[Rule]], Sequence[Rule]]
"""Narrows the rules that a node may choose from, as a test does to shrink a mission."""


class Moment(NamedTuple):
    """A mover's state at a time, and what it can do from there."""

    time: float
    state: State
    limits: Limits

    def after(self, manoeuvre: Manoeuvre) -> "Moment":
        return Moment(self.time + manoeuvre.pieces[-1][1], manoeuvre.end, self.limits)


class Planner:
    def __init__(self, interpreter: Interpreter, recipes: Recipes, prefer: Prefer | None = None) -> None:
        self._prefer = prefer
        self.interpreter, self.recipes = interpreter, recipes
        self.world, self.tables, self.rng = interpreter.world, recipes.tables, interpreter.world.rng
        self.resampler: Resampler[Node] = Resampler(self.rng, max(int(interpreter.number("candidates")), 1))
        self._nodes = self._nesting = 0
        self.judge = Judge(interpreter)

    def grow(self, parent: Node, moment: Moment) -> Node | None:
        """The parent's next child, or None if it has them all."""
        if parent.complete:
            return None
        if len(parent.children) == 1 and parent.deadline and self.recipes[parent.symbol].repeats:
            self._reconsider(parent, moment.time)
        if len(parent.children) == len(parent.script):
            parent.complete = True
            return None
        symbol = parent.script[len(parent.children)]
        recipe = self.recipes[symbol]
        if recipe.rehearsed:
            child = self.resampler.choose(partial(self._candidate, symbol, recipe, parent, moment, count()))
        else:
            child = self._open(symbol, recipe, parent, moment)
            self.judge.undecided.update(recipe.reviewed)
        parent.children.append(child)
        return child

    def rehearse(self, root: Node, moment: Moment) -> Moment:
        """Grow all that is below a node, as if nothing will interrupt it."""
        node = root
        while True:
            if node.manoeuvre:
                moment = moment.after(node.manoeuvre)
            elif child := self.grow(node, moment):
                if child.complete and not child.manoeuvre:
                    moment = self._after(child, moment)
                else:
                    node = child
                continue
            node.end = moment.time
            if node is root or node.parent is None:
                return moment
            node = node.parent

    def choose(self, rules: Sequence[Rule]) -> Rule:
        """One of the rules, by their weights."""
        rules = self._prefer(rules) if self._prefer else rules
        if len(rules) == 1:
            return rules[0]
        weights = [math.exp(-rule.cost) for rule in rules]
        lot = self.rng.random() * sum(weights)
        for rule, weight in zip(rules, weights, strict=True):
            if (lot := lot - weight) < 0:
                return rule
        return rules[-1]

    def fly(self, kinematic: str, goals: dict[str, Goal], moment: Moment) -> Manoeuvre:
        brief = Brief(moment.state, goals, moment.limits, self.rng)
        if kinematic == PLAIN:
            return self._fly_plain(brief)
        return self.interpreter.registry.kinematics.named(kinematic).fly(brief)

    def _after(self, node: Node, moment: Moment) -> Moment:
        last = node
        while not last.manoeuvre:
            last = last.children[-1]
        return Moment(node.end, last.manoeuvre.end, moment.limits)

    def _candidate(
        self, symbol: int, recipe: Recipe, parent: Node, moment: Moment, tries: Iterator[int]
    ) -> tuple[Node, Weight]:
        if self._nesting >= MOST_NESTING:
            raise self._endless(symbol, f"nests more than {MOST_NESTING} stages that have `where` clauses")
        self._nesting += 1
        try:
            node = self._open(symbol, recipe, parent, moment, again=next(tries) > 0)
            self.rehearse(node, moment)
        finally:
            self._nesting -= 1
        return node, self.judge.weigh(node, recipe)

    def _open(self, symbol: int, recipe: Recipe, parent: Node, moment: Moment, again: bool = False) -> Node:
        """A new node with its goals drawn, and its rule chosen or its segment flown."""
        self._nodes += 1
        if self._nodes > MOST_NODES:
            raise self._endless(symbol, f"derives more than {MOST_NODES:,} steps")
        node = Node(symbol, parent, moment.time)
        if draws := self.tables.symbols[symbol].draws:
            node.drawn = {**node.drawn, **{name: [] for name in draws}}
        goals = node.goals = self._inherited(parent)
        for demand in recipe.goals:
            assert demand.feature is not None
            name = demand.feature.function
            # A limit is left alone unless the first candidate has broken one.
            if goal := self._goal(demand, node, goals.get(name), draw=again or not demand.is_limit):
                goals[name] = node.aims[demand.index] = goal
                node.deadline = goal if name == DURATION else node.deadline
        if kinematic := self.tables.kinematic_of.get(symbol):
            self._fly_leaf(node, kinematic, goals, moment)
        elif not recipe.rules:
            raise self._endless(symbol, "can be recognised, but has no way to be flown")
        else:
            node.follow(self.choose(self._timely(recipe.rules, node, moment.time, 0)))
        return node

    def _inherited(self, parent: Node) -> dict[str, Goal]:
        """What holds throughout goes to every child, what holds at an end to that end, and all to an only child."""
        place, repeats = len(parent.children), self.recipes[parent.symbol].repeats
        first, last = place == 0, place + 1 == len(parent.script) and not repeats
        if first and last:
            return dict(parent.goals)
        return {
            name: goal
            for name, goal in parent.goals.items()
            if name in self.recipes.throughout
            or (first and name.startswith("initial_"))
            or (last and (name == DURATION or name.startswith("final_")))
        }

    def _goal(self, demand: Demand, node: Node, in_force: Goal | None, draw: bool) -> Goal | None:
        assert demand.feature is not None
        arguments = tuple(self.interpreter.value(argument, Cue(self.world)) for argument in demand.feature.arguments)
        if in_force and in_force.arguments == arguments and demand.admits(in_force.value):
            return in_force if in_force.since == node.begin else Goal(in_force.value, arguments, node.begin)
        if not draw or (in_force and in_force.arguments != arguments and demand.is_bound):
            return None
        shared = node.drawn.get(demand.factor.draw or "", [])
        if not shared:
            shared.append(demand.draw(self.rng))
        return Goal(shared[0], arguments, node.begin)

    def _fly_leaf(self, node: Node, kinematic: str, goals: dict[str, Goal], moment: Moment) -> None:
        asked = goals
        if (duration := goals.get(DURATION)) and duration.since < moment.time:
            asked = {**goals, DURATION: Goal(max(duration.since + duration.value - moment.time, 0.0))}
        node.manoeuvre, node.complete = self.fly(kinematic, asked, moment), True
        for name in node.manoeuvre.met:
            if name in goals:
                goals[name].met = True

    def _timely(self, rules: Sequence[Rule], node: Node, time: float, flown: int) -> Sequence[Rule]:
        """Under a deadline, the rules that go on while there is time, and those that stop once there is none."""
        if not node.deadline or len(rules) == 1:
            return rules
        going_on = [rule for rule in rules if self.recipes.prolongs(rule.children[flown:])]
        if not going_on or len(going_on) == len(rules):
            return rules
        node.deadline.met = True
        # Another lap is flown if that ends nearer to the deadline.
        if time + (time - node.begin) / 2 < node.deadline.since + node.deadline.value:
            return going_on
        return [rule for rule in rules if rule not in going_on]

    def _reconsider(self, node: Node, time: float) -> None:
        """Decide whether to repeat after a lap is flown, when its length is known."""
        if not node.rule or node.rule.use != "script":
            return
        # In R -> x | R/R R, the lap of the rule that goes on stands inside its modifier.
        first = node.children[0]
        laps = {lap.symbol: lap for lap in (first, *first.children[: len(first.script) == 1])}
        alike = [rule for rule in self.recipes[node.symbol].rules if rule.children[0] in laps]
        node.follow(self.choose(self._timely(alike, node, time, 1)))
        node.children[0] = laps[node.script[0]]
        node.children[0].parent = node

    def _fly_plain(self, brief: Brief) -> Manoeuvre:
        """The background segment that meets most goals. With none to meet, a run, some change and another run."""
        shelf = self.interpreter.registry.kinematics
        names = self.interpreter.parameter("plain_segments")
        lasting = {name: goal for name, goal in brief.goals.items() if name in self.recipes.throughout}
        if particular := {name for name in brief.goals if name not in lasting and name != DURATION}:
            return max((shelf.named(name).fly(brief) for name in names), key=lambda flown: len(flown.met & particular))
        trajectory, pieces, met, state = Trajectory(), list[tuple[str, float]](), frozenset[str](), brief.state
        duration = brief.goal(DURATION)
        for step, name in enumerate((names[0], names[self.rng.integers(len(names))], names[0])):
            time = pieces[-1][1] if pieces else 0.0
            timed = {} if duration is None else {DURATION: Goal((duration - time) * (0.4, 0.2, 1.0)[step])}
            flown = shelf.named(name).fly(brief._replace(state=state, goals=lasting | timed))
            trajectory.extend(flown.trajectory, time)
            pieces += [(kind, time + end) for kind, end in flown.pieces]
            met, state = flown.met, flown.end
        return Manoeuvre(trajectory, state, tuple(pieces), met)

    def _endless(self, symbol: int, fault: str) -> InputError:
        row = self.tables.symbols[symbol]
        return InputError(f"'{row.name or row.category}' {fault}", row.location)
