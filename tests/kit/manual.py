"""Reading the examples out of the manual's pages."""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
_FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(text):
    """The language and the text of each fenced block."""
    return _FENCE.findall(text)


def run_pytest(folder, *arguments):
    """Its status and output. It has its own process, since pytest within pytest unloads whatever it imported."""
    command = [sys.executable, "-m", "pytest", "--color=no", *arguments]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    return result.returncode, result.stdout
