"""`skygram plot`."""

from pathlib import Path
from typing import Annotated

import typer

from skygram.cli._options import Grammars, PlanFile, Plugins

commands = typer.Typer()

Inputs = Annotated[list[Path], typer.Argument(metavar="INPUT...", help="Recordings, their situation as JSON, or both.")]
Output = Annotated[Path, typer.Option("-o", "--output", metavar="FILE.svg|DIR", help="One view, or a folder of all.")]
Views = Annotated[list[str] | None, typer.Option("--view", metavar="V", help="map, tree, force, temporal, derivation.")]
Times = Annotated[list[float] | None, typer.Option("--at", metavar="SECONDS", help="Draw the forces at this time.")]


@commands.command()
def plot(
    inputs: Inputs,
    output: Output,
    view: Views = None,
    node: Annotated[str | None, typer.Option(metavar="NAME", help="Draw from this stage, team or node id.")] = None,
    depth: Annotated[int | None, typer.Option(min=1, metavar="N", help="Draw this many rows of a tree.")] = None,
    at: Times = None,
    grammar: Grammars = None,
    plan: PlanFile = None,
    plugin: Plugins = None,
) -> None:
    """Draw a track map, the situation tree, its force and temporal views, and a derivation."""
    from skygram.plots.files import plot_files

    written = plot_files(
        inputs,
        output,
        grammar,
        plan=plan,
        views=view or (),
        node=node,
        depth=depth,
        times=at or (),
        plugins=plugin or (),
    )
    print(*written, sep="\n")
