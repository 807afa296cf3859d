"""`skygram debrief` and `skygram plan`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skygram.cli._options import (
    Grammars,
    JsonFile,
    PlanFile,
    Plugins,
    Recordings,
    Scheduler,
    Settings,
    WorkerCount,
    pairs,
    show_notes,
)
from skygram.cli._reading import with_reading
from skygram.engine.errors import InputError, Location
from skygram.progress import showing

if TYPE_CHECKING:
    from skygram.engine.formats import Reading

commands = typer.Typer()


@commands.command()
@with_reading
def debrief(
    reading: "Reading",
    recordings: Annotated[
        list[Path] | None, typer.Argument(metavar="RECORDING...", help="The files of one sortie.")
    ] = None,
    grammar: Grammars = None,
    plan: PlanFile = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="PAGE.html", help="Write the page. With --each, a folder.")
    ] = None,
    each: Annotated[Path | None, typer.Option(metavar="DIR", help="Debrief every sortie in this folder.")] = None,
    json: JsonFile = None,
    bookmarks: Annotated[
        Path | None, typer.Option(metavar="FILE.acmi", help="Write the recording with the findings as bookmarks.")
    ] = None,
    labels: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A reviewer's calls, phases and verdicts, from the page.")
    ] = None,
    model: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Also judge by a model from `skygram learn`.")
    ] = None,
    confidence: Annotated[
        float, typer.Option(min=0.5, max=1, metavar="P", help="A model that is less sure says unknown.")
    ] = 0.5,
    settings: Settings = None,
    workers: WorkerCount = None,
    scheduler: Scheduler = None,
    plugin: Plugins = None,
) -> None:
    """Score a sortie: phases, activities, objectives, contracts and focal points."""
    if each:
        from skygram.batches import debrief_each

        if not output or recordings or json or bookmarks or labels or model:
            raise InputError("--each needs -o DIR, and takes no recording, --json, --bookmarks, --labels or --model")
        with showing("Scoring") as progress:
            index = debrief_each(
                each,
                output,
                grammar or (),
                plan=plan,
                settings=pairs(settings),
                reading=reading,
                workers=workers,
                scheduler=scheduler,
                plugins=plugin or (),
                progress=progress,
            )
        if index.all_failed:
            raise InputError(str(index))
        typer.echo(index)
        return
    if not recordings:
        raise InputError("name a recording, or a folder with --each")
    if recordings[0].is_dir():
        raise InputError("this is a folder", Location(str(recordings[0])), "Use --each DIR -o DIR for its sorties.")
    from skygram.debriefing import debrief, write_debrief
    from skygram.engine.files import check_outputs, write_text

    inputs = [*recordings, *(grammar or ()), plan, labels, *(model or ()), *(plugin or ())]
    check_outputs([output, json, bookmarks], inputs)
    if output and output.suffix.lower() not in (".html", ".htm"):
        raise InputError("the page's name must end in .html", Location(str(output)), "For JSON, use --json.")
    given = pairs(settings)
    with showing("Scoring"):
        result = debrief(
            recordings, grammar, plan=plan, labels=labels, settings=given, reading=reading, plugins=plugin or ()
        )
    show_notes(result.scene.recording.notes)
    if model:
        from skygram.learning import assess

        result = assess(result, model, confidence, plugins=plugin or ())
    if json:
        write_debrief(result, json)
    if output:
        from skygram.page import render

        write_text(output, render(result))
    if bookmarks:
        from skygram.bookmarks import write_bookmarks

        write_bookmarks(result, bookmarks)
    typer.echo(result.scorecard())


@commands.command()
@with_reading
def plan(
    recordings: Recordings,
    reading: "Reading",
    grammar: Grammars = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", metavar="PLAN", help="Write it here.")] = None,
    side: Annotated[str, typer.Option(metavar="COLOUR", help="The side whose plan it is.")] = "blue",
    force: Annotated[bool, typer.Option("--force", help="Replace a plan that is already there.")] = False,
    plugin: Plugins = None,
) -> None:
    """Draft a plan from a recording, with the roles and places that the parser finds, for you to correct."""
    from skygram.drafting import draft_plan
    from skygram.engine.files import check_outputs, write_text

    check_outputs([output], [*recordings, *(grammar or ()), *(plugin or ())])
    if output and output.exists() and not force:
        raise InputError("this file exists, and may hold your corrections", Location(str(output)), "Add --force.")
    text = draft_plan(recordings, grammar, side=side, reading=reading, plugins=plugin or ())
    if output:
        write_text(output, text)
    else:
        typer.echo(text, nl=False)
