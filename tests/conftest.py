import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import HealthCheck, settings

from skygram.cli import main

settings.register_profile(
    "skygram",
    max_examples=40,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("skygram")


@pytest.fixture(scope="session")
def data():
    """The folder of outside recordings."""
    folder = os.environ.get("SKYGRAM_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("SKYGRAM_DATA does not name the folder of outside recordings")
    return Path(folder)


@pytest.fixture
def cli(capsys):
    """Run a command, and give its `status`, `out` and `err`."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code, out=out, err=err)

    return run
