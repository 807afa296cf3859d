"""Hypothesis strategies over a grammar's tables. Each shrinks to the smallest mission that still fails."""

from collections.abc import Iterable, Mapping

from hypothesis import strategies as st

from skygram.dsl import Setting
from skygram.engine.recording import Recording
from skygram.engine.situation import Situation
from skygram.grammars import GrammarLike, load_grammar
from skygram.testing.case import Case, subjects

_SEEDS = st.integers(0, 9999)


def cases(
    grammar: GrammarLike,
    mission: str | None = None,
    *,
    settings: Mapping[str, Setting] | None = None,
    plugins: Iterable[object] = (),
) -> st.SearchStrategy[Case]:
    """Runs of one mission or tactic, or of any mission of the grammar, in every variant that is not set."""
    loaded = load_grammar(grammar, settings=settings, plugins=plugins)
    names = subjects(loaded, [mission] if mission else [])

    @st.composite
    def case(draw: st.DrawFn) -> Case:
        name, seed = draw(st.sampled_from(names)), draw(_SEEDS)
        return Case.dialled(loaded, name, seed, lambda most: draw(st.integers(0, most)))

    return case()


def situations(grammar: GrammarLike, mission: str | None = None) -> st.SearchStrategy[Situation]:
    """True situation trees."""
    return cases(grammar, mission).map(lambda case: case.simulation.truth)


def recordings(
    grammar: GrammarLike, mission: str | None = None, *, sensor: str | None = None
) -> st.SearchStrategy[Recording]:
    """Recordings, clean or as a sensor sees them."""
    if sensor is None:
        return cases(grammar, mission).map(lambda case: case.simulation.recording)
    return cases(grammar, mission).map(lambda case: case.sensed(sensor).recording)
