import pytest
from parser.skies import grammar


@pytest.fixture(scope="session")
def air():
    return grammar("air")


@pytest.fixture(scope="session")
def raid():
    return grammar("sneak_attack")
