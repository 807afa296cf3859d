"""The tables that other programs export, known by their headers."""

from collections.abc import Mapping, Set

from attrs import field, frozen


@frozen
class Export:
    """Headers are written in lower case, with letters and digits only."""

    name: str = ""
    signature: str = ""
    """The headers that show a table to be this export."""
    columns: Mapping[str, str] = field(factory=dict)
    """For each role, its headers from best to worst. Roles that are left out are found as in any table."""
    units: Mapping[str, str] = field(factory=dict)
    carries: bool = False
    """Whether a coordinate is left empty while it is unchanged."""


_EXPORTS = (
    Export(
        "OpenSky",
        "icao24 baroaltitude",
        {
            "time": "time timestamp lastcontact",
            "id": "icao24",
            "height": "baroaltitude",
            "fixed": "lastposupdate timeposition",
        },
        {"height": "m"},
    ),
    Export(
        "traffic",
        "timestamp icao24 latitude longitude altitude",
        {"time": "timestamp", "id": "flightid icao24", "height": "altitude", "fixed": "lastposition"},
        {"height": "ft"},
    ),
    Export(
        "Flightradar24",
        "timestamp utc callsign position altitude",
        {"time": "utc", "id": "", "height": "altitude"},
        {"height": "ft"},
    ),
    Export(
        "Garmin",
        "lcldate lcltime utcofst",
        {"time": "lcltime", "date": "lcldate", "zone": "utcofst", "height": "altmsl altgps altb altind"},
        {"height": "ft"},
    ),
    Export(
        "Tacview",
        "isotime unixtime longitude latitude altitude",
        {"time": "isotime", "model": "name", "name": "callsign"},
        {"height": "m"},
        carries=True,
    ),
    Export("Tacview", "time longitude latitude altitude rolldeg pitchdeg yawdeg", {}, {"height": "m"}, carries=True),
)


def export_of(headers: Set[str]) -> Export:
    """The export that these headers belong to, or an empty one."""
    return next((export for export in _EXPORTS if headers >= set(export.signature.split())), Export())
