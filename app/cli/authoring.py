"""Commands for those who write grammars and plugins."""

import sys
from typing import Annotated

import typer

from skygram.cli._options import Plugins, Settings, pairs

commands = typer.Typer()


@commands.command()
def check(
    grammars: Annotated[list[str], typer.Argument(metavar="GRAMMAR...")],
    settings: Settings = None,
    plugins: Plugins = None,
) -> None:
    """Report everything that is wrong with each grammar."""
    from skygram.grammars import load_grammar

    for name in grammars:
        grammar = load_grammar(name, settings=pairs(settings), plugins=plugins or ())
        print(*grammar.warnings, sep="\n", file=sys.stderr)
        print(f"{name}: {len(grammar.tables.symbols)} symbols")
