"""Monte-Carlo studies: one mission over many seeds, and over a grid of parameters and sensors."""

import math
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from pathlib import Path

import polars as pl
from attrs import frozen

from skygram._documents import read_json
from skygram.batches.journal import complete
from skygram.batches.recipes import Recipe
from skygram.batches.study_report import report, summary
from skygram.batches.trials import Trial
from skygram.engine.errors import InputError, Location, did_you_mean
from skygram.engine.files import replacing, write_json, write_text
from skygram.grammars import MISSIONS
from skygram.simulation import CLEAN, library_for
from skygram.workers import Workers

FORMAT = "skygram.study/1"
MOST_RUNS = 1_000_000
MOST_REGIMES = 500
MOST_LOOKS = 20


@frozen(eq=False)
class Study:
    """`runs` has a row for each regime and seed, as `runs.parquet` does."""

    mission: str
    runs: pl.DataFrame
    report: Path

    @property
    def all_failed(self) -> bool:
        return self.runs["error"].null_count() == 0

    def __str__(self) -> str:
        return f"{summary(self.mission, self.runs)}\nReport: {self.report}"


def montecarlo(
    mission: str,
    folder: str | Path,
    *,
    runs: int,
    seed: int = 0,
    grammar: Sequence[str | Path] = (),
    settings: Mapping[str, str] | None = None,
    vary: Mapping[str, Sequence[str]] | None = None,
    sensors: Sequence[str] = (),
    rivals: Sequence[str | Path] = (),
    looks: int = 4,
    keep: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    plugins: Iterable[str | Path] = (),
    progress: Callable[[float], None] | None = None,
) -> Study:
    """Fly, sense, parse and score `runs` seeds in each regime: each sensor, with each choice of the varied values.

    Every regime flies the same seeds. The mission is sought against its `rivals` in `looks` ever longer parts of each
    recording. A folder that holds part of the same study is resumed, and more `runs` extend it.
    """
    folder, plugins, batch = Path(folder), tuple(plugins), secrets.token_hex(8)
    regimes = _regimes(vary or {}, sensors or [CLEAN], settings or {}, runs)
    if not 0 <= looks <= MOST_LOOKS:
        raise InputError(f"a study takes from 0 to {MOST_LOOKS} looks")
    grammars = [grammar] if isinstance(grammar, str | Path) else list(grammar or [library_for(mission, plugins)])
    trials, facts, designs = {}, [], []
    for number, (varied, sensor) in enumerate(regimes, 1):
        given = {**(settings or {}), **varied}
        flown, heard = (Recipe.of(names, given, plugins, batch) for names in (grammars, [*grammars, *rivals]))
        _check(mission, heard, sensor)
        designs.append({"settings": given, "sensor": sensor, "grammar": heard.load().tables.digest})
        title = ", ".join([*(f"{name}={value}" for name, value in varied.items()), sensor])
        for one in range(seed, seed + runs):
            key = f"{number:03}-{one:06}"
            kept = folder.resolve() / "recordings" / key if keep else None
            trials[key] = Trial(mission, flown, heard, sensor, one, looks, kept)
            facts.append({"run": key, "regime": title, "seed": one, "sensor": sensor, "error": None})
            facts[-1] |= {f"set_{name}": value for name, value in given.items()}
    _claim(folder, {"format": FORMAT, "mission": mission, "looks": looks, "keep": keep, "regimes": designs})
    rows = complete(folder, trials, Workers(workers, scheduler), progress)
    table = pl.DataFrame(
        [fact | row for fact, row in zip(facts, rows, strict=True)],
        schema_overrides={"error": pl.String},
        infer_schema_length=None,
    )
    with replacing(folder / "runs.parquet") as scratch:
        table.write_parquet(scratch)
    write_text(folder / "report.html", report(mission, table, looks))
    return Study(mission, table, folder / "report.html")


def _regimes(
    vary: Mapping[str, Sequence[str]], sensors: Sequence[str], settings: Mapping[str, str], runs: int
) -> list[tuple[dict[str, str], str]]:
    if both := vary.keys() & settings.keys():
        raise InputError(f"'{min(both)}' is both set and varied")
    axes = [list(dict.fromkeys(values)) for values in (*vary.values(), sensors)]
    count = math.prod(map(len, axes))
    if not (0 < count <= MOST_REGIMES and 0 < count * runs <= MOST_RUNS):
        raise InputError(f"a study has 1 to {MOST_REGIMES} regimes, and 1 to {MOST_RUNS:,} runs in all")
    return [(dict(zip(vary, values, strict=True)), sensor) for *values, sensor in product(*axes)]


def _check(mission: str, recipe: Recipe, sensor: str) -> None:
    """A slip in the command should stop it, rather than fail every run."""
    grammar = recipe.load()
    if mission not in grammar.tables.missions:
        hint = did_you_mean(mission, grammar.tables.missions or MISSIONS)
        raise InputError(f"there is no mission '{mission}'", hint=hint)
    if sensor != CLEAN:
        grammar.registry.sensors.named(sensor)


def _claim(folder: Path, design: Mapping[str, object]) -> None:
    """Results are only ever added to those of the same design."""
    path = folder / "study.json"
    if not path.exists() and not any(
        (folder / name).exists() for name in ("journal.jsonl", "runs.parquet", "report.html")
    ):
        write_json(path, design)
    elif not path.exists() or read_json(path) != design:
        raise InputError(
            "this folder holds another study",
            Location(str(folder)),
            "Choose another folder, or give the same mission, grammar, parameters, sensors and looks to resume it.",
        )
