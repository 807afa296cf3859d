"""`skygram convert` and `skygram info`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skygram.cli._options import JsonFile, Plugins, Recordings, show_notes
from skygram.cli._reading import with_reading
from skygram.progress import showing

if TYPE_CHECKING:
    from skygram.engine.formats import Reading

commands = typer.Typer()


@commands.command()
@with_reading
def convert(
    recordings: Recordings,
    output: Annotated[
        Path,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="Ends in .acmi, .zip.acmi, .csv, .csv.gz, .tsv, .parquet or .geojson.",
        ),
    ],
    reading: "Reading",
    plugins: Plugins = None,
) -> None:
    """Write a sortie's files as one file of another format."""
    from skygram.recordings import convert

    with showing("Converting") as progress:
        recording = convert(recordings, output, reading=reading, plugins=plugins or (), progress=progress)
    show_notes(recording.notes)
    typer.echo(f"Wrote {output}")


@commands.command()
@with_reading
def info(
    recordings: Recordings,
    reading: "Reading",
    every_track: Annotated[bool, typer.Option("--all", help="List every track, not only the first aircraft.")] = False,
    json_file: JsonFile = None,
    plugins: Plugins = None,
) -> None:
    """Say what a recording holds, and what was dropped and why."""
    from skygram.engine.files import check_outputs, write_json
    from skygram.recordings import info

    check_outputs([json_file], [*recordings, *(plugins or ())])
    with showing("Reading") as progress:
        inventory = info(recordings, reading=reading, plugins=plugins or (), progress=progress)
    if json_file:
        write_json(json_file, inventory.to_json())
    typer.echo(inventory.text(every_track))
