"""The options that settle an ambiguous file, for every command that reads recordings."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any

import typer

from skygram.cli._options import pairs

if TYPE_CHECKING:
    from skygram.engine.formats import Reading


def _reading(
    columns: Annotated[
        list[str] | None,
        typer.Option("--column", metavar="ROLE=HEADER", help="A table's column for time, id, lat, lon, height, ..."),
    ] = None,
    units: Annotated[
        list[str] | None,
        typer.Option("--unit", metavar="WHAT=UNIT", help="A table's unit of height, position or time: height=ft."),
    ] = None,
    time_format: Annotated[
        str | None, typer.Option(metavar="PATTERN", help="How a table spells dates: '%d/%m/%Y %H:%M:%S'.")
    ] = None,
    time_zone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="The zone of dates that state none, if it is not UTC.")
    ] = None,
    input_format: Annotated[
        str | None, typer.Option(metavar="NAME", help="The inputs' format, if their first bytes do not show it.")
    ] = None,
) -> "Reading":
    from skygram.engine.formats import Reading

    return Reading(input_format, pairs(columns), pairs(units), time_format, time_zone)


def with_reading(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the reading options in place of its parameter `reading`, which receives them as a Reading."""
    options = inspect.signature(_reading).parameters
    own = [parameter for name, parameter in inspect.signature(command).parameters.items() if name != "reading"]
    parameters = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in (*own, *options.values())]

    @wraps(command)
    def run(**arguments: Any) -> None:
        reading = _reading(**{name: arguments.pop(name) for name in options})
        command(reading=reading, **arguments)

    run.__dict__["__signature__"] = inspect.Signature(parameters)
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
