"""Tables 5 to 8 of Craven et al., by their protocol, on simulated missions."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean, median
from typing import Any, TypeAlias

from attrs import asdict, frozen

from skygram.engine.errors import InputError
from skygram.engine.formats import Progress
from skygram.engine.registry import Registry
from skygram.engine.scoring import Table
from skygram.learning.lessons import only
from skygram.learning.missions import VARIANTS, Missions, fly_missions
from skygram.learning.standards import learn_spec
from skygram.learning.validation import Validation, commonest, cross_validate
from skygram.plugins.learning import HOW_TO_INSTALL, has_extra

FORMAT = "skygram.tables/1"
OBJECTIVES = {"MO1": "air_superiority", "MO2": "suppression", "MO3": "target_destroyed", "MO4": "attrition"}
PHASE_NETWORKS = ("lstm-phases", "lstm-coupled", "bilstm-phases", "bilstm-coupled")
OBJECTIVE_NETWORKS = ("lstm-objectives", "lstm-coupled", "bilstm-objectives", "bilstm-coupled")
FOUR_FOLD, FULL = "spec, four-fold", "spec, on its training set"
BASELINES = ("commonest class", "grammar, untrained")

Rows: TypeAlias = tuple[tuple[str | float, ...], ...]
Results: TypeAlias = Mapping[str, Sequence[Validation]]
"""Each classifier's validation on each draw."""


@frozen(repr=False)
class Reproduction:
    tables: tuple[Table, ...]
    notes: tuple[str, ...]

    def __repr__(self) -> str:
        return self.to_markdown()

    def to_markdown(self) -> str:
        return "\n\n".join([*("\n".join(_markdown(table)) for table in self.tables), *self.notes])

    def to_json(self) -> dict[str, Any]:
        return {"format": FORMAT, **asdict(self)}


def reproduce(
    draws: int = 1,
    *,
    seed: int = 0,
    networks: bool = True,
    keep: Path | None = None,
    plugins: Iterable[object] = (),
    progress: Progress | None = None,
) -> Reproduction:
    """Fly 24 missions for each draw, counting from `seed`, and pool the classifiers' accuracies over the draws.

    Networks leave one mission out at a time, and specification inference a quarter of them.
    """
    if draws < 1:
        raise InputError("there must be at least one draw")
    plugins = tuple(plugins)
    notes = [f"{draws} x {len(VARIANTS)} simulated missions, labelled by the simulator. The paper's data differ."]
    if networks and not has_extra():
        notes.append(f"The recurrent networks were left out. {HOW_TO_INSTALL}")
    trained = tuple(dict.fromkeys(PHASE_NETWORKS + OBJECTIVE_NETWORKS)) if networks and has_extra() else ()

    results: dict[str, list[Validation]] = defaultdict(list)
    for draw in range(seed, seed + draws):
        for name, validation in _validate(fly_missions(draw, keep=keep, plugins=plugins), trained, draw, plugins):
            results[name].append(validation)
            if progress:
                progress(sum(map(len, results.values())) / (draws * (len(trained) + 4)))

    tables = [
        _phase_table(results),
        _objective_table("Table 6. Objectives, leaving one mission out", (*OBJECTIVE_NETWORKS, *BASELINES), results),
        _objective_table("Table 7. Objectives, by specification inference", (FOUR_FOLD, FULL, *BASELINES), results),
        *([_pairing_table(results)] if trained else []),
    ]
    return Reproduction(tuple(tables), tuple(notes))


def _validate(
    missions: Missions, networks: Sequence[str], seed: int, plugins: Iterable[object]
) -> Iterator[tuple[str, Validation]]:
    lesson = only(missions.lesson, list(OBJECTIVES.values()))
    learners = Registry(plugins).learners
    yield from zip(BASELINES, (commonest(lesson.examples), missions.grammar), strict=True)
    yield FOUR_FOLD, cross_validate(learners["spec"], lesson, 4, seed=seed)
    yield FULL, Validation.of(learn_spec(lesson, seed=seed), lesson)
    for name in networks:
        yield name, cross_validate(learners[name], lesson, seed=seed)


def _phases(validations: Sequence[Validation]) -> list[float]:
    return [accuracy for validation in validations for accuracy in validation.phases]


def _objectives(validations: Sequence[Validation]) -> list[float]:
    return [mean(each.objectives.get(name, 0.0) for each in validations) for name in OBJECTIVES.values()]


def _phase_table(results: Results) -> Table:
    found = {name: _phases(results[name]) for name in (*PHASE_NETWORKS, *BASELINES) if name in results}
    rows = tuple((name, mean(each), median(each), max(each), min(each)) for name, each in found.items())
    columns = ("Classifier", "Mean", "Median", "Maximum", "Minimum")
    return Table("Table 5. Phases, leaving one mission out", columns, rows)


def _objective_table(title: str, names: Sequence[str], results: Results) -> Table:
    rows: Rows = tuple((name, *_objectives(results[name])) for name in names if name in results)
    return Table(title, ("Classifier", *OBJECTIVES), rows)


def _pairing_table(results: Results) -> Table:
    """As in the paper, specification inference is scored here on its own training set."""
    networks = [validation for name in OBJECTIVE_NETWORKS for validation in results[name]]
    judges = {"networks, mean of four": networks, FULL: results[FULL]}
    rows: Rows = tuple(
        (name, judge, mean(_phases(results[name])), *_objectives(validations))
        for name in PHASE_NETWORKS
        for judge, validations in judges.items()
    )
    return Table("Table 8. Pairings", ("For phases", "For objectives", "Phases", *OBJECTIVES), rows)


def _markdown(table: Table) -> Iterator[str]:
    cells = [[f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row] for row in table.rows]
    widths = [max(map(len, column)) for column in zip(table.columns, *cells, strict=True)]
    yield f"{table.title}\n"
    for row in (table.columns, ["-" * width for width in widths], *cells):
        yield "| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |"
