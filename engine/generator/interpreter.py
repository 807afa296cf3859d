"""Giving values to a grammar's expressions, and performing its actions, in one world."""

import cmath
import math
from collections.abc import Callable, Iterable
from typing import Any

from skygram.engine.distributions import Interval
from skygram.engine.errors import InputError, Location
from skygram.engine.expressions import OPERATORS, Call, Constant, Expression, Name
from skygram.engine.functions import Scope
from skygram.engine.registry import Registry
from skygram.engine.sensing import number
from skygram.engine.tables import Place
from skygram.engine.world import Cue, World


class Interpreter:
    def __init__(self, world: World, registry: Registry, places: Iterable[Place] = ()) -> None:
        self.world, self.registry = world, registry
        self.step = self.number("simulation_step", positive=True)
        self._positions = {place.name: place.position for place in places}

    def parameter(self, name: str) -> Any:
        """A parameter that the generator cannot do without, drawn if it is a distribution."""
        if name not in self.world.tables.parameters:
            raise InputError(f"to simulate, the grammar needs the parameter '{name}'", hint="Add `import air` to it.")
        return self.world.draw(self.world.tables.parameters[name])

    def number(self, name: str, *, positive: bool = False) -> float:
        return number({name: self.parameter(name)}, name, positive=positive)

    def value(self, expression: Expression, cue: Cue) -> Any:
        """Each distribution in the expression is drawn afresh, and a place is its vector."""
        if isinstance(expression, Constant):
            return self._constant(expression.value, cue)
        if isinstance(expression, Name):
            return self.place(expression.name) if expression.sort == "place" else expression.name
        if expression.function in OPERATORS:
            result = OPERATORS[expression.function](*(self.value(operand, cue) for operand in expression.arguments))
            return result.item()
        return self.bind("position", expression, cue)()

    def bind(self, scope: Scope, call: Call, cue: Cue) -> Callable[[], Any]:
        """The call, with its arguments fixed now."""
        function = self.registry.functions[scope].named(call.function).call
        arguments = [self.value(argument, cue) for argument in call.arguments]
        return lambda: function(cue, *arguments)

    def perform(self, actions: Iterable[Call], cue: Cue, location: Location | None) -> None:
        for action in actions:
            try:
                self.bind("action", action, cue)()
            except InputError as error:
                raise InputError(error.message, error.location or location, error.hint) from None

    def place(self, name: str) -> complex:
        """Where a place is. One that the grammar does not locate lies anywhere, but the first is the origin."""
        places = self.world.places
        if name not in places:
            if position := self._positions.pop(name, None):
                places[name] = self.value(position, Cue(self.world))
            else:
                places[name] = self.anywhere() if places else 0j
        return places[name]

    def window(self, expression: Expression, location: Location | None) -> tuple[float, float]:
        """A range of times, or a function's pair of them."""
        if isinstance(expression, Constant) and isinstance(expression.value, Interval):
            return expression.value.low, expression.value.high
        times = self.value(expression, Cue(self.world))
        if not isinstance(times, tuple) or len(times) != 2:
            raise InputError("a window is a range of times, such as `20 min .. 27 min`", location)
        return times

    def anywhere(self) -> complex:
        return cmath.rect(self.number("usual_distance"), self.world.rng.uniform(0, math.tau))

    def _constant(self, value: Any, cue: Cue) -> Any:
        if isinstance(value, tuple):
            return tuple(self._constant(item, cue) for item in value)
        return self.value(value, cue) if isinstance(value, Name) else self.world.draw(value)
