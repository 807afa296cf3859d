from functools import partial

import pytest

from skygram import recordings
from skygram.engine.formats import Reading
from skygram.engine.registry import Registry


@pytest.fixture(scope="session")
def registry():
    return Registry()


@pytest.fixture(scope="session")
def read(registry):
    return partial(recordings.read, registry=registry)


@pytest.fixture
def load(tmp_path, read):
    """Read text or bytes as a file of that name, with these reading options."""

    def load(content, name="input.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read(path, reading=Reading(**options))

    return load
