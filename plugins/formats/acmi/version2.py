"""Scanning ACMI 2.x: `#time`, `-id` and `id,Key=Value,...`."""

import polars as pl

from skygram.engine.api import Source
from skygram.plugins.formats.acmi.log import COMMA, Log, frames_in, scan_blocks, unescaped, updates_from
from skygram.plugins.formats.labels import PROPERTIES

OWN_ID, NO_HEIGHT = "SkygramId", "SkygramNoHeight"
"""Properties for what ACMI cannot say: an id that is not hexadecimal, and that a track has no heights."""

LOCAL = "SkygramLocal"
"""The global that marks plain x and y, which ACMI can hold only as places on the globe."""

_SETTINGS = (
    *("FileType", "Title", "Event", "PlaybackDelay", LOCAL),
    *("ReferenceTime", "ReferenceLongitude", "ReferenceLatitude"),
)
_LABEL = f"^(?:{'|'.join((*PROPERTIES, 'Color', 'Coalition', OWN_ID, NO_HEIGHT))})="


def scan(source: Source) -> Log:
    return scan_blocks(source, _scan_block)


def _scan_block(lines: pl.DataFrame, words: pl.Categorical) -> Log:
    text = pl.col("text")
    first, rest = _properties(lines)
    updates = _updates(first, rest, words)
    if not updates["sound"].all():
        lines = lines.with_columns(text.str.replace_all(rf"([=|]-?\d+)[,{COMMA}](\d)", "$1.$2").pipe(_if_located))
        first, rest = _properties(lines)
        updates = _updates(first, rest, words)
    others = pl.concat([first.filter(~text.str.starts_with("T=")), rest]).sort("line", maintain_order=True)
    labels = others.filter(pl.col("id") != "0", text.str.contains(_LABEL))
    return Log(
        frames=frames_in(lines),
        updates=updates,
        labels=labels.select("line", pl.col("id").cast(words), label=text.cast(words)),
        removals=lines.filter(text.str.starts_with("-")).select("line", id=text.str.slice(1).cast(words)),
        settings=_settings(lines),
    )


def _if_located(mended: pl.Expr) -> pl.Expr:
    """Decimal commas are mended only on lines that give a position."""
    return pl.when(pl.col("text").str.contains(",T=", literal=True)).then(mended).otherwise("text")


def _properties(lines: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Each line's first property, and all later ones. Most lines have one, and so need no list."""
    parts = pl.col("text").str.splitn(",", 3).struct.rename_fields(["id", "text", "rest"]).struct.unnest()
    stated = lines.select("line", parts).filter(pl.col("text").is_not_null(), ~pl.col("id").str.starts_with("//"))
    rest = stated.drop_nulls("rest").select("line", "id", text=pl.col("rest").str.split(",")).explode("text")
    trimmed = pl.col("text").str.strip_chars_start(" ")
    return stated.select("line", "id", trimmed), rest.with_columns(trimmed)


def _updates(first: pl.DataFrame, rest: pl.DataFrame, words: pl.Categorical) -> pl.DataFrame:
    is_transform = pl.col("text").str.starts_with("T=") & (pl.col("id") != "0")
    transforms, later = first.filter(is_transform), rest.filter(is_transform)
    if len(later):
        transforms = pl.concat([transforms, later]).sort("line", maintain_order=True)
    fields = pl.col("text").str.strip_prefix("T=").str.split_exact("|", 2)
    coordinates = fields.struct.rename_fields(["lon", "lat", "height"]).struct.unnest()
    return updates_from(transforms.select("line", pl.col("id").cast(words), coordinates))


def _settings(lines: pl.DataFrame) -> pl.DataFrame:
    """Global properties. Only a comma before `Key=` ends one, since writers leave others unescaped."""
    text = pl.col("text")
    stated = lines.filter(text.str.starts_with("0,") | text.str.starts_with("FileType="))
    apart = text.str.replace("^0, *", "").str.replace_all(r", *([A-Z]\w*=)", "\n$1").str.split("\n")
    pairs = text.str.splitn("=", 2).struct.rename_fields(["key", "value"]).struct.unnest()
    settings = stated.with_columns(apart).explode("text").select("line", pairs).drop_nulls()
    return settings.filter(pl.col("key").is_in(_SETTINGS)).with_columns(unescaped(pl.col("value")))
