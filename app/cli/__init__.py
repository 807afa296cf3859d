"""The command line. Each public module here has a `commands` group, and imports its work only when it runs."""

import atexit
import gc
import sys
import warnings
from importlib import import_module
from typing import Annotated

import typer

from skygram.engine.errors import InputError

_MODULES = (
    *("demo", "parse", "debrief", "simulate", "plot", "recordings", "situations"),
    *("montecarlo", "fit", "learn", "authoring", "testing"),
)
"""In the order of the help."""


def build() -> typer.Typer:
    app = typer.Typer(
        help="Write a mission grammar once; simulate, recognise and score the mission with it.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_global_options)
    for module in _MODULES:
        commands = import_module(f"{__name__}.{module}").commands
        for command in commands.registered_commands:
            # A summary that is given is wrapped in the list of commands. One that is derived is cut short.
            command.short_help = (command.callback.__doc__ or "").partition("\n")[0]
        app.add_typer(commands)
    return app


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"skygram {version('skygram')}")
        raise typer.Exit


def _global_options(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    """The callback has done all that there is to do."""


def main(arguments: list[str] | None = None) -> None:
    """Run one command. Bad input ends in a message on standard error and status 2."""
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: print(f"warning: {message}", file=sys.stderr)
            build()(arguments, prog_name="skygram")
    except InputError as error:
        print(error, file=sys.stderr)
        raise SystemExit(2) from None


def console() -> None:
    """The `skygram` program. Collecting garbage through the imports, and at exit, would be a third of its start-up."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    main()
