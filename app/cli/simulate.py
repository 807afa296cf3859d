"""The `simulate` command."""

from pathlib import Path
from typing import Annotated

import typer

from skygram.cli._options import Grammars, Plugins, Seed, Settings, json_output, pairs
from skygram.engine.errors import InputError, Location

commands = typer.Typer()


@commands.command()
def simulate(
    mission: Annotated[str, typer.Argument(metavar="MISSION", help="A mission's name, or a tactic's.")],
    output: Annotated[Path, typer.Option("-o", "--output", metavar="RECORDING", help="Its extension sets its format.")],
    grammar: Grammars = None,
    seed: Seed = 0,
    settings: Settings = None,
    sensor: Annotated[str | None, typer.Option(metavar="NAME", help="Degrade the tracks: gps, adsb or radar.")] = None,
    truth: Annotated[
        Path | None, typer.Option(metavar="FILE", callback=json_output, help="Write the true situation and the log.")
    ] = None,
    plan: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the plan that was flown, in TOML.")] = None,
    require: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VERDICT", help="Find a run with this verdict, such as spin=broken."),
    ] = None,
    plugins: Plugins = None,
) -> None:
    """Fly a mission from its grammar, and write the recording."""
    from skygram import simulation
    from skygram.engine.files import check_outputs, holds_other_than

    check_outputs([output, truth, plan], [*(grammar or ()), *(plugins or ())])
    if plan and holds_other_than(plan, simulation.PLAN_REMARK.encode()):
        hint = "Here --plan names an output. Choose another name, or delete the file."
        raise InputError("the plan that is flown would replace this file", Location(str(plan)), hint)
    flown = simulation.simulate(
        mission,
        grammar,
        seed=seed,
        settings=pairs(settings),
        sensor=sensor,
        require=require or (),
        plugins=plugins or (),
    )
    flown.write(output, truth=truth, plan=plan)
    typer.echo(flown.summary())
