"""Scanning ACMI 1.x: `#time`, `+id,...` declarations, `id,lat,lon,alt,...` updates and `!20,id` removals."""

from functools import partial
from types import MappingProxyType

import polars as pl

from skygram.engine.api import Source
from skygram.plugins.formats.acmi.log import Log, frames_in, scan_blocks, unescaped, updates_from

_SETTINGS = MappingProxyType(
    {"MissionTime": "ReferenceTime", "LatitudeOffset": "ReferenceLatitude", "LongitudeOffset": "ReferenceLongitude"}
)
_TYPES = MappingProxyType(
    {
        "10": "Air+FixedWing",
        "18": "Air+Rotorcraft",
        "20": "Ground+AntiAircraft",
        "24": "Ground+Armor",
        "28": "Ground+Vehicle",
        "2c": "Ground+Human+Infantry",
        "2e": "Air+Human+Parachutist",
        "30": "Sea+Watercraft+Warship",
        "34": "Sea+Watercraft+AircraftCarrier",
        "38": "Sea+Watercraft",
        "40": "Weapon+Missile",
        "44": "Weapon+Rocket",
        "46": "Projectile+Bullet",
        "48": "Projectile+Shell",
        "4c": "Weapon+Bomb",
        "50": "Misc+Decoy+Flare",
        "54": "Misc+Decoy+Chaff",
        "80": "Ground+Static+Aerodrome",
        "88": "Ground+Static+Building",
    }
)
_DECLARED = ("id", "Parent", "Type", "Color", "Country", "Name", "Pilot", "Group")


def scan(source: Source) -> Log:
    return scan_blocks(source, partial(_scan_block, colours=[]))


def _scan_block(lines: pl.DataFrame, words: pl.Categorical, colours: list[str]) -> Log:
    """`colours` gathers each coalition's colour, in the order that declarations index them."""
    text = pl.col("text")
    stated = lines.filter(text.str.contains(r"^[A-Za-z]+="))
    pairs = stated.select("line", _fields(text.str.splitn("=", 2), "key", "value"))
    settings = pairs.with_columns(pl.col("key").replace(dict(_SETTINGS)), unescaped(pl.col("value")))
    colours += settings.filter(key="Coalition")["value"].str.extract(r"([^,]*)$").to_list()
    moves = lines.filter(text.str.contains(r"^[0-9A-Fa-f]+,"))
    fields = moves.select("line", _fields(text.str.split_exact(",", 3), "id", "lat", "lon", "height"))
    removals = lines.filter(text.str.starts_with("!20,"))
    return Log(
        frames=frames_in(lines),
        updates=updates_from(fields.with_columns(pl.col("id").cast(words))),
        labels=_labels(lines, colours).with_columns(pl.col("id", "label").cast(words)),
        removals=removals.select("line", id=text.str.extract(r",([^,]*)").cast(words)),
        settings=settings,
    )


def _labels(lines: pl.DataFrame, colours: list[str]) -> pl.DataFrame:
    text, value = pl.col("text"), pl.col("value")
    fields = _fields(text.str.slice(1).str.split_exact(",", len(_DECLARED) - 1), *_DECLARED)
    declared = lines.filter(text.str.starts_with("+")).select("line", fields).drop("Country")
    by_index = {str(index): colour for index, colour in enumerate(colours)}
    named = declared.with_columns(
        pl.col("Type").str.to_lowercase().replace_strict(dict(_TYPES), default="Misc"),
        pl.col("Color").replace_strict(by_index, default=None, return_dtype=pl.String),
    )
    known = named.unpivot(index=["line", "id"]).filter(~value.is_in(["?", ""]))
    return known.select("line", "id", label=pl.col("variable") + "=" + value).sort("line", maintain_order=True)


def _fields(parts: pl.Expr, *names: str) -> pl.Expr:
    return parts.struct.rename_fields(names).struct.unnest()
