"""The `test` command."""

from importlib.util import find_spec
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from skygram.cli._options import Plugins, Seed, Settings, pairs
from skygram.engine.errors import InputError

commands = typer.Typer()


@commands.command("test")
def run_tests(
    grammars: Annotated[list[str], typer.Argument(metavar="GRAMMAR...", help=".sky files or library names.")],
    missions: Annotated[
        list[str] | None, typer.Option("--mission", metavar="NAME", help="Test this mission, or this tactic alone.")
    ] = None,
    only: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Test this law or property alone.")] = None,
    examples: Annotated[int, typer.Option(metavar="N", min=1, help="The cases to try for each mission.")] = 20,
    seed: Seed = 0,
    patience: Annotated[float, typer.Option(metavar="SECONDS", min=0, help="How long to shrink a failure.")] = 20,
    replay: Annotated[str | None, typer.Option(metavar="CASE", help="Run the one case that a failure names.")] = None,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="RECORDING", help="Write the replayed case.")
    ] = None,
    settings: Settings = None,
    plugins: Plugins = None,
) -> None:
    """Test a grammar's laws and properties on simulated missions. The exit status is 1 if any fails."""
    if not find_spec("hypothesis"):
        raise InputError("testing needs Hypothesis", hint="In skygram's source folder, run: pip install '.[testing]'")
    if output and not replay:
        raise InputError("-o writes one case", hint="Name it with --replay.")
    from skygram.engine.files import check_outputs
    from skygram.testing import Case, Suite

    check_outputs([output], [*grammars, *(plugins or ())])
    failures = 0
    for name in grammars:
        suite = Suite(
            name, examples=examples, seed=seed, patience=patience, settings=pairs(settings), plugins=plugins or ()
        )
        if replay and output:
            Case.replayed(suite.grammar, replay).simulation.write(output)
        outcomes = suite.replay(replay, only or ()) if replay else suite.run(missions or (), only or ())
        for mission, own in groupby(outcomes, lambda outcome: outcome.subject):
            print(mission if mission == name else f"{name}: {mission}")
            for outcome in own:
                print(f"  {outcome}", flush=True)
                failures += outcome.status == "failed"
    raise typer.Exit(1 if failures else 0)
