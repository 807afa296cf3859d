"""Small grammars for tests."""

from functools import cache

from hypothesis import strategies as st

from skygram.dsl import compile_text
from skygram.engine.registry import Registry
from skygram.grammars import Grammar
from skygram.simulation import simulate

STEPS = ("straight(duration: 40 s)", "turn(turned: 90 deg)", "climb(climb: 1500 ft)", "accelerate(duration: 20 s)")


@cache
def registry():
    return Registry()


def grammar(text, imports="tactics", **settings):
    return Grammar(compile_text(f"import {imports}\n{text}", registry(), settings=settings), registry(), ())


def fly(text, name="m", seed=0, **settings):
    return simulate(name, grammar(text, **settings), seed=seed)


def stages(run, name):
    symbols = run.grammar.tables.symbols
    return [
        p for p in run.account.mission.walk() if symbols[p.symbol].name == name and symbols[p.symbol].kind == "stage"
    ]


def _compound(bodies):
    weight = st.integers(1, 4)
    return st.one_of(
        st.builds("({} then {})".format, bodies, bodies),
        st.builds("({} weight {} or {} weight {})".format, bodies, weight, bodies, weight),
        st.builds("({} then ({})?)".format, bodies, bodies),
        st.builds("(repeat chance {} % {{ {} }})".format, st.integers(20, 50), bodies),
    )


def bodies(steps=STEPS, most=5):
    """The body of a tactic: sequence, weighted choice, option and repetition over these steps."""
    return st.recursive(st.sampled_from(steps), _compound, max_leaves=most)
