"""`skygram fit`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skygram.cli._options import Grammars, Plugins
from skygram.cli._reading import with_reading
from skygram.engine.errors import InputError, Location
from skygram.progress import showing

if TYPE_CHECKING:
    from skygram.engine.formats import Reading

commands = typer.Typer()


@commands.command()
@with_reading
def fit(
    recordings: Annotated[list[Path], typer.Argument(metavar="RECORDING...", help="One file for each sortie.")],
    reading: "Reading",
    output: Annotated[Path | None, typer.Option("-o", "--output", metavar="FILE.sky", help="Save the fit.")] = None,
    grammar: Grammars = None,
    only: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Fit this tactic or parameter alone.")] = None,
    truth: Annotated[bool, typer.Option(help="Use NAME.truth.json where it stands beside a recording.")] = True,
    plugin: Plugins = None,
) -> None:
    """Fit a grammar's weights and distributions to recordings."""
    from skygram.engine.files import check_outputs
    from skygram.fitting import Example, fit
    from skygram.grammars import load_grammar

    if output and output.suffix.lower() != ".sky":
        raise InputError("a fit is a grammar, so its name must end in .sky", Location(str(output)))
    loaded = load_grammar(grammar, plugins=plugin or ())
    check_outputs([output], [*recordings, *(source.name for source in loaded.sources)])
    examples = [Example.beside(recording, truth=truth) for recording in recordings]
    with showing("Fitting") as progress:
        result = fit(examples, loaded, only=only or (), reading=reading, progress=progress)
    if output:
        result.write(output)
    typer.echo(result)
