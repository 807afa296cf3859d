"""Which of a table's columns holds what, and in which unit."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache
from types import MappingProxyType

from attrs import frozen

from skygram.engine.api import InputError, Source, did_you_mean
from skygram.plugins.formats.tables.exports import Export, export_of

LABELS = MappingProxyType(
    {
        "side": "Color",
        "coalition": "Coalition",
        "type": "Type",
        "model": "Name",
        "name": "CallSign",
        "pilot": "Pilot",
        "group": "Group",
        "parent": "Parent",
        "registration": "Registration",
        "icao24": "ICAO24",
        "episode": "Episode",
    }
)
"""The label that each descriptive role gives a track."""

# A role takes the first rank that has a match. Two matches in one rank are ambiguous.
_HEADERS = MappingProxyType(
    {
        "time": ("time", "timestamp datetime utc utctime timeutc isotime unixtime gpstime epoch t ts seconds elapsed"),
        "date": ("date utcdate dateutc",),
        "zone": ("utcoffset",),
        "id": (
            "id",
            "trackid flightid objectid aircraftid targetid entityid vehicleid agentid pedid personid uid tracknumber",
            "icao24 icao hex hexident modes mmsi",
        ),
        "lat": ("lat", "latitude", "gpslat gpslatitude"),
        "lon": ("lon", "longitude lng long", "gpslon gpslongitude"),
        "position": ("position latlon latlng",),
        "x": ("x", "posx east easting"),
        "y": ("y", "posy north northing"),
        "height": (
            "alt z",
            "altitude altmsl altitudemsl",
            "height ele elevation posz up baroaltitude geoaltitude altbaro altgeom gpsaltitude gpsalt altgps",
        ),
        "side": ("side", "color colour", "affiliation"),
        "coalition": ("coalition",),
        "type": ("type", "kind"),
        "model": ("model typecode aircrafttype",),
        "name": ("callsign", "name"),
        "pilot": ("pilot",),
        "group": ("group",),
        "parent": ("parent",),
        "registration": ("registration reg tail",),
        "icao24": ("icao24 icao hex hexident modes",),
        "episode": ("episode",),
        "removed": ("removedafter",),
        "fixed": (),
    }
)
_UNIT_WORDS = MappingProxyType(
    {
        word: words.split()[0]
        for words in (
            "m metres meters metre meter",
            "ft feet foot",
            "km",
            "nm nmi",
            "deg degrees dd",
            "rad radians",
            "s sec secs seconds",
            "ms millis milliseconds",
            "us microseconds",
            "ns nanoseconds",
            "min minutes",
            "h hours",
            "day days",
        )
        for word in words.split()
    }
)
_QUANTITIES = MappingProxyType(
    {"time": "time", "lat": "position", "lon": "position", "x": "position", "y": "position", "height": "height"}
)


@frozen
class Column:
    index: int
    header: str
    unit: str | None = None
    carries: bool = False
    """Whether an empty cell means that the value is unchanged."""
    overruled: bool = False
    """Whether the user gave another unit than the one that the column is known to have."""


Layout = Mapping[str, Column]
"""The column of each role that the table fills."""


def layout_of(headers: Sequence[str], source: Source, line: int = 0) -> Layout:
    """Give columns their roles: as the user says, else as a known export does, else by their headers."""
    _check_options(source)
    export = export_of({_key(header) for header in headers})
    layout = {}
    for role in _HEADERS:
        found = _candidates(role, headers, export, source, line)
        if len(found) > 1 and role not in LABELS:
            options = " or ".join(f"'{column.header}'" for column in found)
            hint = f"Say which with --column {role}=HEADER."
            raise source.error(f"the {role} could be in column {options}", line, hint)
        if found:
            layout[role] = _with_unit(found[0], role, export, source)
    return _complete(layout, headers, source, line)


def likeness(headers: Sequence[str], source: Source) -> int:
    """How much a row looks like a table's header: the number of its cells that have a role."""
    known = {key for ranks in _HEADERS.values() for rank in ranks for key in rank.split()}
    known |= {_key(header) for header in source.reading.columns.values()} - {""}
    return sum(_key(header) in known or _stem_and_unit(header)[0] in known for header in headers)


def _candidates(role: str, headers: Sequence[str], export: Export, source: Source, line: int) -> list[Column]:
    columns = [Column(index, header, _stem_and_unit(header)[1]) for index, header in enumerate(headers)]
    if (wanted := source.reading.columns.get(role)) is not None:
        exact = [column for column in columns if column.header == wanted]
        found = exact or [column for column in columns if _key(column.header) == _key(wanted)]
        if wanted and not found:
            raise source.error(f"there is no column '{wanted}'", line, did_you_mean(wanted, headers))
        return found if wanted else []
    taken = {_key(header) for header in source.reading.columns.values()}
    for rank in export.columns[role].split() if role in export.columns else _HEADERS[role]:
        found = [
            column
            for column in columns
            if {_key(column.header), _stem_and_unit(column.header)[0]} & set(rank.split())
            and (_key(column.header) not in taken or role in LABELS)
        ]
        # One height in two units is no ambiguity, nor is a column with a unit beside one without.
        with_unit = {column.unit: column for column in found if column.unit}
        if role == "height" and with_unit and len({_stem_and_unit(column.header)[0] for column in found}) == 1:
            return [with_unit.get("m") or next(iter(with_unit.values()))]
        if found:
            return found
    return []


def _with_unit(column: Column, role: str, export: Export, source: Source) -> Column:
    quantity = _QUANTITIES.get(role, "")
    given = source.reading.units.get(quantity)
    asked = given and _UNIT_WORDS[given.lower()]
    # One option serves all the files of a sortie, so it yields to a unit that a file states or is known to use.
    known = export.units.get(quantity)
    unit = column.unit or (asked or known if role in source.reading.columns else known or asked)
    carries = export.carries and quantity in ("position", "height")
    return Column(column.index, column.header, unit, carries, overruled=bool(asked) and asked != unit)


def _complete(layout: dict[str, Column], headers: Sequence[str], source: Source, line: int) -> Layout:
    """Keep one kind of position, and see that a time and a position are there."""
    if "date" in layout and "time" not in layout:
        layout["time"] = layout.pop("date")
    kinds = [("lat", "lon"), ("x", "y"), ("position",)]
    kinds.sort(key=lambda roles: not any(source.reading.columns.get(role) for role in roles))
    chosen = next((roles for roles in kinds if all(role in layout for role in roles)), None)
    if "time" not in layout or chosen is None:
        lacks, options = (
            ("time", "time=HEADER") if "time" not in layout else ("position", "lat=HEADER --column lon=HEADER")
        )
        raise source.error(
            f"no column is known to hold the {lacks}: the columns are {', '.join(headers)[:200]}",
            line,
            f"A table needs time,id,lat,lon,alt_m or time,id,x_m,y_m. Name other headers with --column {options}.",
        )
    unused = {role for roles in kinds for role in roles} - set(chosen)
    return {role: column for role, column in layout.items() if role not in unused}


def _check_options(source: Source) -> None:
    reading = source.reading
    for option, what, given, known in (
        ("--column", "role", reading.columns, _HEADERS),
        ("--unit", "quantity", reading.units, set(_QUANTITIES.values())),
        ("--unit", "unit", [unit.lower() for unit in reading.units.values()], _UNIT_WORDS),
    ):
        for word in given:
            if word not in known:
                raise InputError(f"{option} knows no {what} '{word}'", hint=did_you_mean(word, known))


def _words(header: str) -> list[str]:
    """A header without its case, accents and punctuation."""
    letters = "".join(letter for letter in unicodedata.normalize("NFKD", header) if not unicodedata.combining(letter))
    return re.findall(r"[^\W_]+", letters.casefold())


@lru_cache(maxsize=4096)
def _key(header: str) -> str:
    return "".join(_words(header))


@lru_cache(maxsize=4096)
def _stem_and_unit(header: str) -> tuple[str, str | None]:
    """`Altitude (ft MSL)` is `altitudemsl` in `ft`."""
    words = _words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header))
    if units := [word for word in words[1:] if word in _UNIT_WORDS]:
        return "".join(word for word in words if word != units[-1]), _UNIT_WORDS[units[-1]]
    joined = re.fullmatch(r"(alt|altitude|[xyz])(m|ft)", "".join(words))
    return (joined[1], joined[2]) if joined else ("".join(words), None)
