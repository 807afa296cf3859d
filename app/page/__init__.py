"""The debrief page: one HTML file that needs no server and no network."""

import gzip
import hashlib
import html
from base64 import b64encode
from importlib.resources import files
from pathlib import Path
from string import Template

import msgspec

from skygram.debriefing import Debrief
from skygram.engine.files import write_text
from skygram.page.bundling import bundle
from skygram.page.facts import facts_of

__all__ = ["render", "write_page"]

STYLESHEETS = ("base.css", "panel.css", "map.css", "timeline.css", "print.css")


def render(debrief: Debrief) -> str:
    """The page of a debrief, as HTML."""
    facts, samples = facts_of(debrief)
    script, style = bundle("main.js", _source), "\n".join(map(_source, STYLESHEETS))
    page = Template(_source("page.html")).substitute(
        policy=_policy(script, style),
        title=html.escape(debrief.title),
        facts=_packed(msgspec.json.encode(facts)),
        samples=_packed(samples),
    )
    page = page.replace("<!-- style -->", f"<style>{style}</style>")
    return page.replace("<!-- script -->", f'<script type="module">{script}</script>')


def write_page(debrief: Debrief, path: str | Path) -> None:
    """Write the debrief as one HTML file that needs no server and no network."""
    write_text(Path(path), render(debrief))


def _source(name: str) -> str:
    return files("skygram.page.web").joinpath(name).read_text(encoding="utf-8")


def _packed(content: bytes) -> str:
    """Base 64 holds no character that HTML could read as markup, whatever the recording says."""
    return b64encode(gzip.compress(content, compresslevel=4, mtime=0)).decode()


def _policy(script: str, style: str) -> str:
    """Only this script and this style may run, nothing may be fetched, and no text may be parsed as markup."""

    def digest(text: str) -> str:
        return f"'sha256-{b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"

    return (
        f"default-src 'none'; script-src {digest(script)}; style-src {digest(style)}; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
