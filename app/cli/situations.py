"""`skygram freeze`, `predict`, `explain` and `compare`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from skygram.cli._options import Grammars, JsonFile, PlanFile, Plugins, Recordings, Seed, show_notes
from skygram.cli._reading import with_reading
from skygram.progress import showing

if TYPE_CHECKING:
    from skygram.engine.formats import Reading

commands = typer.Typer()

_TIME = "Seconds, a time of day such as 10:24:10, or an elapsed time such as +20:00."


@commands.command()
@with_reading
def freeze(
    recordings: Recordings,
    reading: "Reading",
    at: Annotated[str, typer.Option(metavar="TIME", help=_TIME)],
    grammar: Grammars = None,
    plan: PlanFile = None,
    json: JsonFile = None,
    plugin: Plugins = None,
) -> None:
    """Show the situation at one instant."""
    from skygram.engine.files import check_outputs
    from skygram.moments import freeze, moment
    from skygram.outline import outline
    from skygram.parsing import analyse
    from skygram.situations import write_situation
    from skygram.wording import Wording

    check_outputs([json], [*recordings, *(grammar or ()), plan, *(plugin or ())])
    with showing("Parsing"):
        analysis = analyse(recordings, grammar, plan=plan, trees=1, reading=reading, plugins=plugin or ())
    show_notes(analysis.scene.recording.notes)
    time = moment(at, analysis.scene.recording)
    frame = freeze(analysis.situation, time)
    if json:
        write_situation(frame, json)
    typer.echo(f"At {Wording(frame).clock(time)}\n{outline(frame)}")


@commands.command()
@with_reading
def predict(
    recordings: Recordings,
    reading: "Reading",
    at: Annotated[str | None, typer.Option(metavar="TIME", help=f"Look no further than this. {_TIME}")] = None,
    grammar: Grammars = None,
    plan: PlanFile = None,
    horizon: Annotated[float, typer.Option(metavar="SECONDS", help="How far ahead to fly.")] = 600,
    samples: Annotated[int, typer.Option(metavar="N", help="How many futures to draw.")] = 5,
    seed: Seed = 0,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="RECORDING", help="Write the futures.")
    ] = None,
    json: JsonFile = None,
    plugin: Plugins = None,
) -> None:
    """Say which missions may be under way and what comes next, and sample future tracks."""
    from skygram.engine.files import check_outputs, write_json
    from skygram.prediction import predict
    from skygram.recordings import write

    check_outputs([output, json], [*recordings, *(grammar or ()), plan, *(plugin or ())])
    with showing("Predicting"):
        found = predict(
            recordings,
            grammar,
            at=at,
            plan=plan,
            horizon=horizon,
            samples=samples,
            seed=seed,
            reading=reading,
            plugins=plugin or (),
        )
    show_notes(found.notes)
    if output:
        write(found.combined_futures(), output, plugins=plugin or ())
    if json:
        write_json(json, found.to_json())
    typer.echo(found)


@commands.command()
@with_reading
def explain(
    recordings: Recordings,
    reading: "Reading",
    tactic: Annotated[str, typer.Option(metavar="NAME", help="The tactic that you expected.")],
    aircraft: Annotated[
        list[str], typer.Option(metavar="PATTERN", help="A callsign, pilot, group or id. Repeat it, or use *.")
    ],
    begin: Annotated[str | None, typer.Option("--from", metavar="TIME", help=_TIME)] = None,
    end: Annotated[str | None, typer.Option("--to", metavar="TIME")] = None,
    grammar: Grammars = None,
    plan: PlanFile = None,
    plugin: Plugins = None,
) -> None:
    """Say why these aircraft were, or were not, read as flying a tactic."""
    from skygram.explaining import explain

    with showing("Parsing"):
        found = explain(
            recordings,
            tactic,
            aircraft,
            grammar,
            begin=begin,
            end=end,
            plan=plan,
            reading=reading,
            plugins=plugin or (),
        )
    show_notes(found.notes)
    typer.echo(found)


@commands.command()
def compare(
    parse: Annotated[Path, typer.Argument(metavar="PARSE.json", help="From parse or debrief --json.")],
    truth: Annotated[Path, typer.Argument(metavar="TRUTH.json", help="From simulate --truth.")],
    margin: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="Leave out this much round each true change.")
    ] = 0,
    json: JsonFile = None,
) -> None:
    """Hold a parse against the truth: F1 for formations, orbits and nodes, and the error of boundaries."""
    from skygram.engine.files import check_outputs, write_json
    from skygram.situations import compare

    check_outputs([json], [parse, truth])
    result = compare(parse, truth, margin=margin)
    if json:
        write_json(json, result.to_json())
    typer.echo(result)
