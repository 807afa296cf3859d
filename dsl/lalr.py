"""The LALR parser of sky.lark.

Working out its tables takes longer than all the rest of `skygram check`, so `ship` writes them to sky.json.gz. They
are used only if they were made from this syntax by this version of Lark.
"""

import gzip
import hashlib
import json
import re
from functools import cache
from pathlib import Path
from typing import Any

import lark
from lark.grammar import Rule
from lark.lexer import TerminalDef

from skygram.dsl.builder import Builder
from skygram.engine.units import UNITS

UNIT_PATTERN = f"(?:{'|'.join(sorted(map(re.escape, UNITS), key=len, reverse=True))})"

_SYNTAX = Path(__file__).with_name("sky.lark")
_TABLES = Path(__file__).with_name("sky.json.gz")


def _syntax() -> str:
    return _SYNTAX.read_text(encoding="utf-8") + "_UNIT: /" + UNIT_PATTERN.replace("/", r"\/") + "/\n"


def keywords() -> list[str]:
    return sorted(set(re.findall(r'"([a-z]+)"', _syntax())))


def stamp() -> dict[str, str]:
    return {"syntax": hashlib.sha256(_syntax().encode()).hexdigest(), "lark": lark.__version__}


def shipped() -> dict[str, Any]:
    return json.loads(gzip.decompress(_TABLES.read_bytes()), object_hook=_with_integer_keys)


def _with_integer_keys(mapping: dict[str, Any]) -> dict[Any, Any]:
    return {int(key): value for key, value in mapping.items()} if next(iter(mapping), "").isdigit() else mapping


def build(**options: Any) -> lark.Lark:
    return lark.Lark(_syntax(), parser="lalr", start=["file", "expression"], **options)


@cache
def parser() -> lark.Lark:
    tables = shipped()
    if tables["stamp"] != stamp():
        return build(transformer=Builder())
    # This is how Lark's own stand-alone parsers load, and the stamp pins the version that it is used with.
    return lark.Lark._load_from_dict(tables["data"], tables["memo"], transformer=Builder())  # type: ignore[no-untyped-call]


def ship() -> None:
    data, memo = build().memo_serialize([TerminalDef, Rule])
    text = json.dumps({"stamp": stamp(), "data": data, "memo": memo}, separators=(",", ":"))
    _TABLES.resolve().write_bytes(gzip.compress(text.encode(), mtime=0))
