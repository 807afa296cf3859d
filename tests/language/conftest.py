import math
from collections import Counter
from functools import cache

import pytest

from skygram.dsl import GrammarError, Source, check_sources, compile_text, load_sources
from skygram.engine.api import LENGTH, NUMBER, TIME, Function, Kinematic, Parameter, hookimpl
from skygram.engine.registry import Registry


class Toys:
    """Steps called a to f, and a few functions of each scope. Nothing here is ever flown or measured."""

    @hookimpl
    def register_kinematics(self, register):
        for name in "abcdef":
            register(Kinematic(name, None, None))

    @hookimpl
    def register_functions(self, register):
        spot = Parameter("spot", "place")
        register(Function("height", "feature", None, LENGTH, throughout=True))
        register(Function("lapse", "feature", None, TIME))
        register(Function("tally", "feature", None, NUMBER))
        register(Function("gap", "feature", None, LENGTH, (spot,)))
        register(Function("apart", "link", None, LENGTH))
        register(Function("beyond", "position", None, "place", (spot, Parameter("by", LENGTH, 100.0))))
        register(Function("guess", "finder", None, "place"))
        register(Function("wave", "action", None))
        register(Function("lit", "signal", None, parameters=(spot,)))
        register(Function("down", "signal", None, NUMBER, (Parameter("who", "role"),)))
        register(Function("dusk", "signal", None))
        for scope in ("action", "feature"):
            register(Function("drop", scope, None, parameters=(spot,)))
        for scope in ("trigger", "feature"):
            register(Function("alarm", scope, None, parameters=(Parameter("within", LENGTH, 5.0),)))


@pytest.fixture(scope="session")
def registry():
    return Registry([Toys()])


@pytest.fixture(scope="session")
def compiled(registry):
    return lambda text, **settings: compile_text(text, registry, settings)


@pytest.fixture(scope="session")
def errors(compiled):
    def errors(text, **settings):
        with pytest.raises(GrammarError) as failure:
            compiled(text, **settings)
        return failure.value.errors

    return errors


@pytest.fixture(scope="session")
def checked(registry):
    return lambda text: check_sources(load_sources([Source("test.sky", text)], registry), registry, {}, variants=True)


@pytest.fixture(scope="session")
def derivations():
    """Every derivation of at most `longest` leaves, as (leaves, cost, whether the generator could fly it)."""

    def derivations(tables, root, longest=5, leaves=("terminal",)):
        @cache
        def derive(number, length):
            symbol = tables.symbols[number]
            if symbol.kind in leaves and number != root:
                return [((symbol.name,), 0.0, True)] if length == 1 else []
            return [
                (words, cost + rule.cost, flown and rule.use == "script")
                for rule in tables.rules_of[number]
                for words, cost, flown in spread(rule.children, length)
            ]

        def spread(children, length):
            if len(children) == 1:
                return derive(children[0], length)
            return [
                (left[0] + right[0], left[1] + right[1], left[2] and right[2])
                for cut in range(1, length)
                for left in derive(children[0], cut)
                for right in derive(children[1], length - cut)
            ]

        return [found for length in range(1, longest + 1) for found in derive(root, length)]

    return derivations


@pytest.fixture(scope="session")
def chances(derivations):
    """The chance that the generator flies each sentence."""

    def chances(tables, root, **options):
        total = Counter()
        for words, cost, flown in derivations(tables, root, **options):
            if flown:
                total[" ".join(words)] += math.exp(-cost)
        return dict(total)

    return chances
