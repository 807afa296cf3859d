"""Fitting a grammar's weights and distributions to recordings."""

import os
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from pathlib import Path

from attrs import evolve, frozen

from skygram.dsl import Source, compile_sources, library
from skygram.dsl.rewriting import rewritten
from skygram.engine.errors import InputError, Location, did_you_mean
from skygram.engine.files import check_outputs, write_text
from skygram.engine.formats import Reading
from skygram.engine.plan import Plan
from skygram.engine.situation import Situation
from skygram.engine.tables import RuleTables
from skygram.fitting.alignment import Alignment
from skygram.fitting.estimates import LEAST_OBSERVATIONS, Estimate, estimate
from skygram.fitting.tally import Tally
from skygram.folders import PLAN, TRUTH, companion
from skygram.grammars import Grammar, GrammarLike, load_grammar
from skygram.measures import on_clock_of
from skygram.parsing import PlanLike, analyse
from skygram.plans import read_plan
from skygram.recordings import Inputs, read
from skygram.situations import read_situation

__all__ = ["Estimate", "Example", "Fit", "fit"]


@frozen
class Example:
    """One sortie to fit to. With a `truth`, its stages are taken from there and not from the parse."""

    recording: Inputs
    truth: Situation | str | Path | None = None
    plan: PlanLike = None

    @classmethod
    def beside(cls, recording: str | Path, *, truth: bool = True) -> "Example":
        """A recording such as NAME.acmi, with NAME.truth.json and NAME.plan.toml where they exist."""
        path = Path(recording)
        return cls(path, companion(path, TRUTH) if truth else None, companion(path, PLAN))


@frozen(eq=False)
class Fit:
    grammar: Grammar
    """The one that was fitted, as it is written."""
    estimates: tuple[Estimate, ...]
    sorties: int
    with_truth: int

    def text(self, folder: Path = Path()) -> str:
        """A grammar, to be saved in `folder`, that imports the one that was fitted and declares what changes again."""
        sources = self.grammar.sources
        roots = [source for source in sources if not any(source in other.imports for other in sources)]
        blocks = [f"# {self._heading()}", "\n".join(self._import(source, folder) for source in roots)]
        for _, group in groupby(self.estimates, lambda one: one.declaration.node):
            estimates = list(group)
            edits = [edit for one in estimates for edit in one.edits]
            blocks.append("".join(f"# {one}\n" for one in estimates) + rewritten(estimates[0].declaration, edits))
        return "\n\n".join(blocks) + "\n"

    def _import(self, source: Source, folder: Path) -> str:
        path = Path(source.name)
        in_library = library(self.grammar.registry).get(path.stem) == path
        if in_library and not (folder / path.name).exists():
            return f"import {path.stem}"
        return f'import "{Path(os.path.relpath(path.resolve(), folder.resolve())).as_posix()}"'

    def write(self, path: str | Path) -> None:
        path = Path(path)
        check_outputs([path], [source.name for source in self.grammar.sources])
        write_text(path, self.text(path.parent))

    def _heading(self) -> str:
        return f"Fitted to {self.sorties} sortie{'s' * (self.sorties != 1)}, {self.with_truth} with truth."

    def __str__(self) -> str:
        width = max((len(one.name) for one in self.estimates), default=0)
        lines = [f"  {one.name:<{width}}  {one}" for one in self.estimates]
        return "\n".join([self._heading(), *(lines or [f"No figure was seen {LEAST_OBSERVATIONS} times or more."])])


def fit(
    examples: Iterable[Example | str | Path],
    grammar: GrammarLike = None,
    *,
    only: Sequence[str] = (),
    reading: Reading | None = None,
    plugins: Iterable[object] = (),
    progress: Callable[[float], None] | None = None,
) -> Fit:
    """Estimate the grammar's weights, chances and distributions from separate sorties.

    A path stands for `Example.beside(path)`. `only` names the tactics, missions and parameters that may change.
    Without it, a grammar that has a mission keeps the tactics of its `start` category as they are.
    """
    sorties = [one if isinstance(one, Example) else Example.beside(one) for one in examples]
    if not sorties:
        raise InputError("give at least one recording to fit to")
    loaded = load_grammar(grammar, plugins=plugins)
    _check_names(only, loaded)
    traced = compile_sources(loaded.sources, loaded.registry, loaded.settings, tracing=True)
    tally = Tally(traced.tables, traced.trace)
    for done, sortie in enumerate(sorties, start=1):
        _observe(sortie, evolve(loaded, tables=traced.tables), reading, tally)
        if progress:
            progress(done / len(sorties))
    estimates = estimate(tally, loaded.sources, traced.tables, traced.trace)
    spared = _general_tactics(loaded.tables)
    kept = tuple(one for one in estimates if (one.name in only if only else one.name not in spared))
    return Fit(loaded, kept, len(sorties), sum(sortie.truth is not None for sortie in sorties))


def _general_tactics(tables: RuleTables) -> set[str | None]:
    """The sorties of one mission are no sample of flying at large."""
    general = tables.below(tables.activity) if tables.missions and tables.activity is not None else []
    return {tables.symbols[number].name for number in general if tables.symbols[number].kind == "stage"}


def _check_names(only: Sequence[str], grammar: Grammar) -> None:
    known = {*grammar.tables.parameters, *filter(None, (symbol.name for symbol in grammar.tables.symbols))}
    for name in only:
        if name not in known:
            message = f"the grammar has no tactic, mission or parameter '{name}'"
            raise InputError(message, hint=did_you_mean(name, known))


def _observe(sortie: Example, grammar: Grammar, reading: Reading | None, tally: Tally) -> None:
    truth = read_situation(sortie.truth) if isinstance(sortie.truth, str | Path) else sortie.truth
    recording = read(sortie.recording, reading=reading, registry=grammar.registry)
    written = read_plan(sortie.plan) if isinstance(sortie.plan, str | Path) else sortie.plan or Plan()
    plan = written if isinstance(written, Plan) else written.resolve(recording)
    # Every sortie must be read by the same rules, so a plan's own parameters are left out.
    analysis = analyse(recording, grammar, plan=evolve(plan, parameters={}), trees=1)
    model, account = analysis.extraction.model, analysis.accounts[0]
    if truth is None:
        activities = [phrase for phrases in account.activities for phrase in phrases]
        tally.add(evolve(model, places=account.places), activities, filter(None, [account.mission]))
        return
    if {track.id for track in truth.tracks}.isdisjoint(track.id for track in analysis.situation.tracks):
        location = Location(str(sortie.truth)) if isinstance(sortie.truth, str | Path) else None
        raise InputError("this truth and its recording have no track in common", location)
    alignment = Alignment(model, on_clock_of(analysis.situation, truth).trees[0])
    tally.add(alignment.model, alignment.activities(), alignment.scripts())
