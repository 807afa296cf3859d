"""From a tally to new figures, and the edits that write them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import cast

import numpy as np
from attrs import field, frozen

from skygram.dsl import rewriting, syntax
from skygram.dsl.reading import Source
from skygram.dsl.rewriting import Edit
from skygram.dsl.sources import Declared, declared
from skygram.dsl.tracing import Origin, Trace
from skygram.engine.errors import Location
from skygram.engine.tables import RuleTables
from skygram.fitting.estimators import fit_distribution, fit_weights
from skygram.fitting.tally import Tally

LEAST_OBSERVATIONS = 3


@frozen
class Estimate:
    """One figure of a grammar, as it is written and as it is fitted."""

    name: str
    """Of the tactic, mission or parameter that it stands in."""
    written: str
    fitted: str
    observations: int
    location: Location
    declaration: Declared[syntax.Named] = field(repr=False)
    edits: Sequence[Edit] = field(repr=False)

    def __str__(self) -> str:
        return f"{self.written} -> {self.fitted} ({self.observations} seen)"


def estimate(tally: Tally, sources: Sequence[Source], tables: RuleTables, trace: Trace) -> list[Estimate]:
    """In the order in which the figures are written."""
    # To declare a parameter again would switch off the presets that set it.
    presets = [
        item.key for preset in declared(sources, syntax.Preset) for _, case in preset.node.cases for item in case
    ]
    found = [*_models(tally), *_decisions(tally, trace), *_entries(tally, tables, trace)]
    order = {source: index for index, source in enumerate(sources)}
    kept = (
        one
        for one in filter(None, found)
        if one.observations >= LEAST_OBSERVATIONS
        and not (isinstance(one.declaration.node, syntax.Parameter) and one.name in presets)
    )
    return sorted(kept, key=lambda one: (order[one.declaration.source], one.location.line, one.location.column))


def _at(origin: Origin, written: str, fitted: str, observations: int, edits: Sequence[Edit]) -> Estimate | None:
    declaration = rewriting.enclosing(origin)
    if declaration is None:
        return None
    location = origin.source.locate(origin.node.at)
    return Estimate(declaration.node.name, written, fitted, observations, location, declaration, edits)


def _models(tally: Tally) -> Iterator[Estimate | None]:
    for origin, values in tally.values.items():
        node = cast(syntax.Expression, origin.node)
        written = origin.source.quote(node.at, node.end)
        fitted = rewriting.spell_distribution(fit_distribution(np.array(values), tally.written[origin]), written)
        yield _at(origin, written, fitted, len(values), rewriting.replace(node, fitted))


def _decisions(tally: Tally, trace: Trace) -> Iterator[Estimate | None]:
    for origin, counts in tally.outcomes.items():
        written = trace.weights[origin]
        if len(written) < 2:
            continue
        fitted = dict(zip(written, fit_weights([counts[i] for i in written], list(written.values())), strict=True))
        if isinstance(origin.node, syntax.Choice):
            edits = _branch_edits(origin.source, origin.node, written, fitted)
            yield _at(origin, f"branches {_shares(written)}", _shares(fitted), counts.total(), edits)
        else:
            before, after = rewriting.percentage(written[1]), rewriting.percentage(fitted[1])
            yield _at(origin, f"chance {before}", after, counts.total(), rewriting.set_chance(origin.node, fitted[1]))


def _branch_edits(
    source: Source, choice: syntax.Choice, written: Mapping[int, float], fitted: Mapping[int, float]
) -> list[Edit]:
    """Only ratios matter, so the last branch keeps the weight that it has."""
    *others, last = written
    scale = written[last] / fitted[last]
    return [
        edit for index in others for edit in rewriting.set_branch_weight(source, choice, index, fitted[index] * scale)
    ]


def _shares(weights: Mapping[int, float]) -> str:
    return " : ".join(rewriting.percentage(weight / sum(weights.values())) for weight in weights.values())


def _entries(tally: Tally, tables: RuleTables, trace: Trace) -> Iterator[Estimate | None]:
    """The tactics of each category share the weight that they have between them."""
    rivals: dict[int, list[tuple[Origin, float, int]]] = defaultdict(list)
    for (category, stage), (origin, weight) in trace.entries.items():
        # The usual activity is whatever lies between the others, so its count is not a chance.
        if category != tables.activity or tables.symbols[stage].name != tables.activity_names[0]:
            rivals[category].append((origin, weight, tally.entries[category, stage]))
    for entries in (entries for entries in rivals.values() if len(entries) > 1):
        origins, weights, counts = zip(*entries, strict=True)
        for origin, weight, fitted in zip(origins, weights, fit_weights(counts, weights), strict=True):
            edits = rewriting.set_weight(origin.source, origin.node, fitted)
            yield _at(origin, f"weight {weight:g}", f"{fitted:.2g}", sum(counts), edits)
