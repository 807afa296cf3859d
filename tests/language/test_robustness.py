"""A damaged grammar compiles or gives errors with their places, and never a traceback."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skygram.dsl import GrammarError, Source, compile_sources, library, load_sources
from skygram.dsl.diagnostics import Diagnostics
from skygram.dsl.reading import read_declarations
from skygram.engine.registry import Registry

TOKEN = re.compile(r'(#.*)|"[^"\n]*"|\d+\.\d+|\w+|\.\.|=>|[<>=!]=|\S')


def tokens(text):
    return [match.span() for match in TOKEN.finditer(text) if not match.group(1)]


def damage(sources, source, text, registry):
    """Compile a grammar with one file's text changed, without reading the other files again."""
    damaged, diagnostics = Source(source.name, text, source.folder, imports=source.imports), Diagnostics()
    try:
        damaged.declarations = read_declarations(damaged, diagnostics)
        diagnostics.raise_errors()
        compile_sources([damaged if other is source else other for other in sources], registry)
    except GrammarError as failure:
        return failure.errors
    return ()


@pytest.fixture(scope="module")
def grammars():
    registry = Registry()
    return registry, [load_sources([name], registry) for name in library(registry)]


@settings(max_examples=100)
@given(st.randoms(use_true_random=False), st.booleans())
def test_deleting_or_replacing_a_token_of_the_library(grammars, random, replace):
    registry, loaded = grammars
    sources = random.choice(loaded)
    text = sources[-1].text
    (begin, end), other = random.choices(tokens(text), k=2)
    damaged = text[:begin] + (text[slice(*other)] if replace else "") + text[end:]
    assert all(error.location and error.location.line for error in damage(sources, sources[-1], damaged, registry))
