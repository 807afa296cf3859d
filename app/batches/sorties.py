"""Debriefing every sortie in a folder."""

import hashlib
import os
import secrets
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from importlib.metadata import version
from pathlib import Path

from attrs import evolve, frozen

from skygram.batches.index_page import index_page
from skygram.batches.journal import complete
from skygram.batches.recipes import Recipe
from skygram.debriefing import Debrief, debrief, write_debrief
from skygram.engine.errors import InputError, Location
from skygram.engine.files import write_text
from skygram.engine.formats import Reading
from skygram.folders import LABELS, PLAN, companion, recordings_in
from skygram.page import write_page
from skygram.plans import read_plan
from skygram.wording import counted, printable
from skygram.workers import Row, Workers, attempt

INDEX = "index"


@frozen(eq=False)
class Index:
    """Each sortie's row: its verdicts and pilots, or the `error` that stopped it."""

    sorties: Mapping[str, Row]
    page: Path

    @property
    def all_failed(self) -> bool:
        return all("error" in row for row in self.sorties.values())

    def __str__(self) -> str:
        failures = [f"  {name}: {row['error'].splitlines()[0]}" for name, row in self.sorties.items() if "error" in row]
        done = f"Debriefed {len(self.sorties) - len(failures)} of {counted(len(self.sorties), 'sortie')}."
        return "\n".join(map(printable, [done, *failures, f"Index: {self.page}"]))


@frozen
class _Sortie:
    recordings: tuple[Path, ...]
    plan: Path | None
    labels: Path | None
    recipe: Recipe
    reading: Reading | None
    page: Path

    def __call__(self) -> Row:
        """The output folder is passed around, so a failure does not say where on this machine the inputs lie."""
        row = attempt(self._debrief)
        if "error" in row:
            folders = {file.parent for file in (*self._files(), *map(Path, self.recipe.grammars), self.page)}
            for folder in sorted((folder for folder in folders if folder.name), reverse=True):
                row["error"] = row["error"].replace(f"{folder}{os.sep}", "")
        return row

    def _files(self) -> list[Path]:
        return [file for file in (*self.recordings, self.plan, self.labels, *map(Path, self.recipe.plugins)) if file]

    def _debrief(self) -> Row:
        recipe = self.recipe
        result = debrief(
            self.recordings,
            recipe.grammars or None,
            plan=self.plan,
            labels=self.labels,
            settings=dict(recipe.settings),
            reading=self.reading,
            plugins=recipe.plugins,
        )
        write_debrief(result, self.page.with_suffix(".json"))
        write_page(result, self.page)
        return {"page": self.page.name, **_row(result)}

    def fingerprint(self, digest: str) -> str:
        """Changes when an input does, so that only such sorties are done again."""
        stamps = [(str(file), file.stat().st_size, file.stat().st_mtime_ns) for file in self._files()]
        facts = repr((version("skygram"), stamps, digest, self.recipe.settings, self.reading, self.page.name))
        return hashlib.sha256(facts.encode()).hexdigest()[:20]


def debrief_each(
    folder: str | Path,
    output: str | Path,
    grammar: Sequence[str | Path] = (),
    *,
    plan: str | Path | None = None,
    settings: Mapping[str, str] | None = None,
    reading: Reading | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    plugins: Iterable[str | Path] = (),
    progress: Callable[[float], None] | None = None,
) -> Index:
    """Write a page and JSON for each sortie in `folder`, and an index by sortie and by pilot.

    A sortie's plan is `NAME.plan.toml` or `NAME.toml` beside it, or else `plan`. One that is unchanged since an
    earlier call is not done again.
    """
    folder, output, plugins = Path(folder).resolve(), Path(output).resolve(), tuple(plugins)
    grammars = [grammar] if isinstance(grammar, str | Path) else grammar
    if output == folder:
        raise InputError("the debriefs would lie among the recordings", Location(str(output)), "Choose another folder.")
    shared = Path(read_plan(plan).file).resolve() if plan else None
    base = Recipe.of(grammars, {}, plugins, secrets.token_hex(8))
    recipe, found = Recipe.of(grammars, settings or {}, plugins, ""), recordings_in(folder, base.load().registry)
    if not found:
        raise InputError("this folder holds no recording", Location(str(folder)))
    jobs = {}
    for name, files in zip(_page_names(found), found.values(), strict=True):
        own, labels = companion(files[0], PLAN, ".toml"), companion(files[0], LABELS)
        sortie = _Sortie(tuple(files), own or shared, labels, recipe, reading, output / f"{name}.html")
        jobs[sortie.fingerprint(_digest(base, sortie.plan))] = sortie

    def stands(row: Row) -> bool:
        return "page" in row and all((output / row["page"]).with_suffix(end).is_file() for end in (".html", ".json"))

    rows = dict(zip(found, complete(output, jobs, Workers(workers, scheduler), progress, stands), strict=True))
    write_text(output / f"{INDEX}.html", index_page(folder.name, rows))
    return Index(rows, output / f"{INDEX}.html")


def _digest(base: Recipe, plan: Path | None) -> str:
    """Of the grammar that scores a sortie, which its plan may choose. The sortie's own job reports any fault."""
    try:
        mission = read_plan(plan).mission if plan and not base.grammars else None
        return (evolve(base, grammars=(mission,)) if mission else base).load().tables.digest
    except InputError:
        return ""


def _page_names(names: Iterable[str]) -> Iterable[str]:
    """Distinct from the index and from each other, even where letter case does not count."""
    taken = {INDEX}
    for name in names:
        while name.casefold() in taken:
            name += "_"
        taken.add(name.casefold())
        yield name


def _row(result: Debrief) -> Row:
    recording = result.scene.recording
    judgements = {**result.objectives, **result.contracts}.values()
    shots = Counter(shot.shooter for shot in result.shots)
    kills = Counter(loss.killer for loss in result.losses)
    lost = {loss.asset for loss in result.losses}
    pilots = [
        {
            "name": track.properties.get("Pilot") or result.names.get(track.id, track.id),
            "side": flight.side,
            "role": flight.role,
            "shots": shots[track.id],
            "kills": kills[track.id],
            "lost": track.id in lost,
            "points": [point.title for point in result.focal_points if track.id in point.assets],
        }
        for flight in result.flights
        for track in filter(None, map(result.scene.track, flight.assets))
    ]
    return {
        "start": recording.epoch and f"{recording.epoch + timedelta(seconds=recording.begin):%Y-%m-%d %H:%M}",
        "minutes": round((recording.end - recording.begin) / 60),
        "mission": result.mission,
        "side": result.side,
        "verdicts": [(judgement.title, judgement.verdict) for judgement in judgements],
        "notes": recording.notes,
        "pilots": pilots,
    }
