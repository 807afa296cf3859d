"""`skygram montecarlo`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from skygram.cli._options import Grammars, Plugins, Scheduler, Seed, Settings, WorkerCount, pairs
from skygram.engine.errors import InputError
from skygram.progress import showing

commands = typer.Typer()

_COMMA_OUTSIDE_BRACKETS = re.compile(r",(?![^(\[]*[)\]])")


@commands.command()
def montecarlo(
    mission: Annotated[str, typer.Argument(metavar="MISSION")],
    runs: Annotated[int, typer.Option(min=1, metavar="N", help="How many seeds to fly in each regime.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="A study that is here is resumed.")],
    seed: Seed = 0,
    grammar: Grammars = None,
    settings: Settings = None,
    vary: Annotated[list[str] | None, typer.Option(metavar="NAME=A,B,...", help="An axis of the grid.")] = None,
    sensor: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="clean, gps, adsb or radar. Repeat it to compare them.")
    ] = None,
    rival: Annotated[
        list[str] | None, typer.Option(metavar="G", help="A grammar whose missions compete in recognition.")
    ] = None,
    looks: Annotated[
        int, typer.Option(metavar="K", help="Seek the mission at K points in each run. 0 only scores.")
    ] = 4,
    keep: Annotated[bool, typer.Option("--keep", help="Keep each recording with its truth and plan.")] = False,
    workers: WorkerCount = None,
    scheduler: Scheduler = None,
    plugin: Plugins = None,
) -> None:
    """Simulate, sense, parse and score a mission many times, over a grid of parameters and sensors."""
    from skygram.batches import montecarlo

    grid = {
        name: [value.strip() for value in _COMMA_OUTSIDE_BRACKETS.split(text)] for name, text in pairs(vary).items()
    }
    with showing("Flying") as progress:
        study = montecarlo(
            mission,
            output,
            runs=runs,
            seed=seed,
            grammar=grammar or (),
            settings=pairs(settings),
            vary=grid,
            sensors=sensor or (),
            rivals=rival or (),
            looks=looks,
            keep=keep,
            workers=workers,
            scheduler=scheduler,
            plugins=plugin or (),
            progress=progress,
        )
    if study.all_failed:
        raise InputError(str(study))
    typer.echo(study)
