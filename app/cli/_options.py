"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from skygram.engine.errors import InputError

Recordings = Annotated[list[Path], typer.Argument(metavar="RECORDING...", help="The files of one sortie.")]
Grammars = Annotated[
    list[str] | None,
    typer.Option("--grammar", metavar="G", help="A .sky file or a library name. Repeat it to let missions compete."),
]
PlanFile = Annotated[Path | None, typer.Option("--plan", metavar="PLAN", help="The day's plan, in TOML.")]
JsonFile = Annotated[Path | None, typer.Option("--json", metavar="FILE", help="Also write the result as JSON.")]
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
