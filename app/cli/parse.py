"""`skygram parse`."""

from typing import Annotated

import typer

from skygram.cli._options import Grammars, JsonFile, PlanFile, Plugins, Recordings, Settings, pairs

commands = typer.Typer()


@commands.command()
def parse(
    recordings: Recordings,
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
    from skygram.parsing import parse
    from skygram.situations import write_situation

    check_outputs([json], [*recordings, *(grammar or ()), plan, *(plugin or ())])
    situation = parse(
        recordings, grammar, plan=plan, settings=pairs(settings), trees=trees, beam=beam, plugins=plugin or ()
    )
    if json:
        write_situation(situation, json)
    print(outline(situation))
