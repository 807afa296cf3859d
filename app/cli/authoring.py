"""Commands for those who write grammars and plugins."""

import sys
from itertools import groupby
from pathlib import Path
from typing import Annotated

import typer

from skygram.cli._options import Plugins, Settings, pairs

commands = typer.Typer()

GrammarName = Annotated[str, typer.Argument(metavar="GRAMMAR", help="A .sky file or a library name.")]


@commands.command()
def check(
    grammars: Annotated[list[str], typer.Argument(metavar="GRAMMAR...", help=".sky files or library names.")],
    strict: Annotated[bool, typer.Option("--strict", help="Exit with status 2 on a warning too.")] = False,
    variants: Annotated[bool, typer.Option("--variants", help="Also compile each case of its presets.")] = False,
    settings: Settings = None,
    plugins: Plugins = None,
) -> None:
    """Report everything that is wrong with each grammar."""
    from skygram.grammars import check

    failed, shown = False, set()
    for name in grammars:
        report = check(name, settings=pairs(settings), variants=variants, plugins=plugins or ())
        for finding in map(str, (*report.errors, *report.warnings)):
            if finding not in shown:
                shown.add(finding)
                print(finding, file=sys.stderr)
        failed |= bool(report.errors or (strict and report.warnings))
        print(f"{name}: {report.summary()}", file=sys.stderr if report.errors else sys.stdout)
    raise typer.Exit(2 if failed else 0)


@commands.command()
def library(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Print this grammar's source.")] = None,
    plugins: Plugins = None,
) -> None:
    """List the grammars that can be given by name."""
    from skygram.authoring import library_text, list_library

    if name:
        print(library_text(name, plugins=plugins or ()), end="")
        return
    for entry in list_library(plugins=plugins or ()):
        print(f"{entry.name:<18}{entry.detail}")


@commands.command()
def parameters(grammar: GrammarName, plugins: Plugins = None) -> None:
    """List what --set and a plan can change in a grammar."""
    from skygram.authoring import list_parameters

    for origin, entries in groupby(list_parameters(grammar, plugins=plugins or ()), lambda entry: entry.origin):
        print(origin, *(f"  {entry.name} = {entry.detail}" for entry in entries), sep="\n")


@commands.command()
def rules(
    grammar: GrammarName,
    only: Annotated[str | None, typer.Option(metavar="NAME", help="One tactic, group, mission or category.")] = None,
    settings: Settings = None,
    plugins: Plugins = None,
) -> None:
    """Show the rules that a grammar compiles to."""
    from skygram.authoring import show_rules

    print(show_rules(grammar, only=only, settings=pairs(settings), plugins=plugins or ()))


@commands.command()
def new(path: Annotated[Path, typer.Argument(metavar="FILE", help="The .sky file to write.")]) -> None:
    """Start a grammar from a small working mission."""
    from skygram.authoring import new_grammar

    print(f"Wrote {new_grammar(path)}. Its first lines say how to fly it.")


@commands.command("plugins")
def list_plugins(plugins: Plugins = None) -> None:
    """List the plugins, and the features, actions and all else that each provides."""
    from skygram.authoring import list_plugins

    provided = list_plugins(plugins=plugins or ())
    for origin, entries in groupby(provided, lambda entry: entry.origin):
        print(origin, *(f"  {entry.detail:<11}{entry.name}" for entry in entries), sep="\n")
