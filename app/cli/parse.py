"""`skygram parse`."""

from typing import TYPE_CHECKING, Annotated

import typer

from skygram.cli._options import Grammars, JsonFile, PlanFile, Plugins, Recordings, Settings, pairs, show_notes
from skygram.cli._reading import with_reading
from skygram.progress import showing

if TYPE_CHECKING:
    from skygram.engine.formats import Reading

commands = typer.Typer()


@commands.command()
@with_reading
def parse(
    recordings: Recordings,
    reading: "Reading",
    grammar: Grammars = None,
    plan: PlanFile = None,
    json: JsonFile = None,
    settings: Settings = None,
    trees: Annotated[int, typer.Option(min=1, max=50, metavar="K", help="Keep up to this many readings.")] = 3,
    beam: Annotated[float | None, typer.Option(min=0, metavar="NATS", help="Less is faster; inf is exact.")] = None,
    plugin: Plugins = None,
) -> None:
    """Recognise the formations, tactics and mission in a recording."""
    from skygram.engine.files import check_outputs
    from skygram.outline import outline
    from skygram.parsing import analyse
    from skygram.situations import write_situation

    check_outputs([json], [*recordings, *(grammar or ()), plan, *(plugin or ())])
    with showing("Parsing"):
        analysis = analyse(
            recordings,
            grammar,
            plan=plan,
            settings=pairs(settings),
            trees=trees,
            beam=beam,
            reading=reading,
            plugins=plugin or (),
        )
    show_notes(analysis.scene.recording.notes)
    if json:
        write_situation(analysis.situation, json)
    typer.echo(outline(analysis.situation))
