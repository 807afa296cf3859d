"""`skygram demo`."""

from pathlib import Path
from typing import Annotated

import typer

commands = typer.Typer()

Folder = Annotated[Path, typer.Option("-o", "--output", metavar="DIR", help="The folder for the demo's files.")]


@commands.command()
def demo(output: Folder = Path("skygram-demo")) -> None:
    """Simulate, recognise and draw a sneak attack, then debrief a mission with a broken contract."""
    from skygram.demo import demo

    page = demo(output)
    print(f"\nOpen the debrief page in a browser:\n{page}")
