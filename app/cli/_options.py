"""Options that several commands share."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from skygram.engine.errors import InputError, Location


def json_output(path: Path | None) -> Path | None:
    """In `--json *.acmi`, the option is mistaken for a switch, and its value is the user's first recording."""
    from skygram.engine.files import holds_other_than

    if str(path) == "-":
        raise InputError("JSON is written to a file, so give its name in place of '-'")
    if path and path.suffix.lower() != ".json" and holds_other_than(path, b'"skygram.'):
        raise InputError("JSON would replace this file", Location(str(path)), "Name an output that ends in .json.")
    return path


Recordings = Annotated[list[Path], typer.Argument(metavar="RECORDING...", help="The files of one sortie.")]
Grammars = Annotated[
    list[str] | None,
    typer.Option("--grammar", metavar="G", help="A .sky file or a library name. Repeat it to let missions compete."),
]
PlanFile = Annotated[Path | None, typer.Option("--plan", metavar="PLAN", help="The day's plan, in TOML.")]
JsonFile = Annotated[
    Path | None, typer.Option("--json", metavar="FILE", callback=json_output, help="Also write the result as JSON.")
]
Seed = Annotated[int, typer.Option("--seed", metavar="N", min=0, help="One seed always gives the same result.")]
Settings = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="Set a parameter.")]
Plugins = Annotated[list[Path] | None, typer.Option("--plugin", metavar="FILE", help="Load a one-file plugin.")]
WorkerCount = Annotated[
    int | None,
    typer.Option("--workers", metavar="N", min=1, max=512, help="Local processes. The default is one a core."),
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Use the Dask cluster of this scheduler.")]


def pairs(settings: list[str] | None) -> dict[str, str]:
    """Split each NAME=VALUE."""
    result: dict[str, str] = {}
    for setting in settings or ():
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"'{setting}' is not of the form NAME=VALUE")
        if result.setdefault(name.strip(), value.strip()) != value.strip():
            raise InputError(f"'{name.strip()}' is given two values")
    return result


def show_notes(notes: Iterable[str]) -> None:
    """Tell on standard error what reading dropped or changed."""
    from skygram.wording import printable

    for note in notes:
        typer.echo(printable(note), err=True)
