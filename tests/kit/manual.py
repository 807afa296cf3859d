"""Reading the examples out of the manual's pages."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]
_FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(text):
    """The language and the text of each fenced block."""
    return _FENCE.findall(text)
