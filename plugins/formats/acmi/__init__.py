"""Tacview's ACMI. Either version's text is scanned into a `Log`, and the log is replayed into a recording."""

import re

from skygram.engine.api import Recording, Source
from skygram.plugins.formats.acmi import version1, version2
from skygram.plugins.formats.acmi.replay import replay


def read(source: Source) -> Recording:
    if not source.head.startswith(b"FileType=text/acmi"):
        raise source.error("this is not an ACMI file: it does not open with FileType=text/acmi/tacview", 1)
    stated = re.search(rb"FileVersion=\s*(\d{1,4})", source.head)
    version = int(stated[1]) if stated else 2
    if version not in (1, 2):
        raise source.error(f"ACMI version {version} is not known: versions 1 and 2 are", 2)
    return replay((version1 if version == 1 else version2).scan(source), source)
