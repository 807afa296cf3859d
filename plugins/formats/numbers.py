"""Numbers as people and spreadsheets spell them."""

import polars as pl

_MISSING = r"(?i)^(?:|-+|\?|n/?a|#n/a|nan|nat|null|none|\\N)$"
_GROUPING = "[ '\u2019\u00a0\u202f]"
_ANGLE = (
    r"(?i)^(?<before>[-NSEW])?\s*(?<degrees>\d+(?:\.\d+)?)\s*[°º:]?"
    r"\s*(?:(?<minutes>\d+(?:\.\d+)?)\s*['\u2032:]?\s*(?:(?<seconds>\d+(?:\.\d+)?)\s*(?:\"|''|\u2033)?)?)?"
    r"\s*(?<after>[NSEW])?$"
)


def is_blank(cells: pl.Series) -> pl.Series:
    """Whether each cell is empty, or holds a word for a missing value."""
    return cells.str.contains(_MISSING).fill_null(True) if cells.dtype == pl.String else cells.is_null()


def decimal_mark(cells: pl.Series, grouped: bool) -> str | None:
    """The mark that some cell shows to be the decimal one. If digits may be `grouped`, `1,234` shows nothing."""
    text = cells.str.replace_all(_GROUPING, "")
    if grouped:
        text = text.filter(~text.str.contains(r"^[-+]?[1-9]\d{0,2}[.,]\d{3}$"))
    last = text.str.extract(r"^[^.,]*([.,])\d+[^.,]*$|\d,\d{3}(\.)\d+$", 1).drop_nulls()
    for mark, other in (".,", ",."):
        both_or_many = rf"\d[{other}]\d{{3}}[{mark}]\d|\d[{other}]\d{{3}}[{other}]\d{{3}}"
        if text.str.contains(both_or_many).any():
            return mark
    return last.mode().min() if len(last) else None  # type: ignore[return-value]


def plain(cells: pl.Series, mark: str) -> pl.Series:
    """The same numbers with a decimal point, an ASCII minus and no grouping."""
    other = "," if mark == "." else "."
    text = cells.str.replace("\u2212", "-", literal=True)
    grouped = text.str.contains(rf"^[-+]?[1-9]\d{{0,2}}(?:(?:[{other}]|{_GROUPING})\d{{3}})+(?:[{mark}]\d*)?$")
    text = text.str.replace_all(f"[{other}]|{_GROUPING}", "").zip_with(grouped.fill_null(False), text)
    return text.str.replace(",", ".", literal=True) if mark == "," else text


def degrees(cells: pl.Series) -> pl.Series:
    """Angles such as `51.5`, `51,5`, `51.5 N` and `51°30'00"N`. What is none of these becomes null."""
    numbers = cells.cast(pl.Float64, strict=False)
    if numbers.null_count() == cells.null_count():
        return numbers
    text = cells.str.replace_many([",", "\u2212"], [".", "-"])
    parts = text.str.extract_groups(_ANGLE).struct.unnest()
    whole, minutes, seconds = (parts[name].cast(pl.Float64, strict=False) for name in ("degrees", "minutes", "seconds"))
    negative = parts["before"].fill_null(parts["after"]).str.contains("(?i)[-SW]").fill_null(False)
    angle = (whole + minutes.fill_null(0) / 60 + seconds.fill_null(0) / 3600) * (1 - 2 * negative.cast(pl.Int8))
    return text.cast(pl.Float64, strict=False).fill_null(angle)


def decimals(numbers: pl.Expr, places: int) -> pl.Expr:
    """Numbers as text, with no exponent and no needless zeros."""
    fixed = numbers.round(places).cast(pl.Decimal(38, places), strict=False).cast(pl.String)
    return fixed.str.strip_chars_end("0").str.strip_suffix(".")
