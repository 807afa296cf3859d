"""Tactic plugins."""

import math

import pytest

from skygram.dsl import GrammarError, compile_text
from skygram.engine.api import (
    LENGTH,
    Call,
    Draw,
    InputError,
    Interval,
    Maybe,
    Name,
    Parameter,
    Part,
    Step,
    TacticPlugin,
    Then,
    Where,
    hookimpl,
)
from skygram.engine.registry import Registry


def with_tactic(build, *parameters):
    class Plugin:
        @hookimpl
        def register_tactics(self, register):
            register(TacticPlugin("custom", build, parameters))

    return Registry([Plugin()])


def test_a_plugin_and_a_sky_tactic_compile_alike():
    def build(folder, to, height):
        level = Draw("custom.level", height)
        run = Part(Step("straight", {"altitude": level}), label="run")
        clauses = [Where(Call("closest", (to,), of=("run",)), Interval(0, 500), against=0.1), Where("duration", 60)]
        return Part(Then(run, Maybe(Step("turn"))), where=clauses, draws=[level])

    sky = """tactic custom(to: place, height) {
        draw level ~ height
        run: straight(altitude: level) then turn?
        where run.closest(to) in 0 m .. 500 m against 10 %
        where duration ~ 1 min
    }"""
    call = "background duration ~ exponential(1 min) within 5 s  tactic t { custom(home, 1 km .. 2 km) }"
    registry = with_tactic(build, Parameter("to", "place"), Parameter("height", LENGTH))
    by_plugin, by_sky = compile_text(call, registry), compile_text(call + sky, Registry())
    assert by_plugin.symbols == by_sky.symbols
    assert by_plugin.rules_of == by_sky.rules_of
    assert any(f.subject == Call("closest", (Name("place", "home"),)) for s in by_plugin.symbols for f in s.factors)


def test_a_file_that_a_plugin_reads_enters_the_digest(tmp_path):
    def build(folder, name):
        return Then(*map(Step, (folder / name).read_text().split()))

    registry, digests = with_tactic(build, Parameter("file", "text")), set()
    for route in ("turn straight", "turn climb", "turn  climb"):
        (tmp_path / "route.txt").write_text(route)
        digests.add(compile_text('tactic t { custom("route.txt") }', registry, folder=tmp_path).digest)
    assert len(digests) == 2


def refuse(folder):
    raise InputError("the route is empty")


@pytest.mark.parametrize(
    ("build", "words"),
    [
        (refuse, "custom: the route is empty"),
        (lambda folder: 1 / 0, "'custom' is broken: ZeroDivisionError"),
        (lambda folder: "turn", "is not a script"),
        (lambda folder: Maybe(Step("turn"), 2), "out of range"),
        (lambda folder: Step("trun"), "Did you mean 'turn'?"),
        (lambda folder: Step("turn", {"turned": object()}), "'custom' is broken"),
        (lambda folder: Part(Step("turn"), [Where("altitud", 1.0)]), "Did you mean 'altitude'?"),
        (lambda folder: Part(Step("turn"), [Where("closest", 1.0)]), "wrong arguments for 'closest'"),
    ],
)
def test_a_faulty_plugin_is_reported_where_it_is_called_and_harms_no_other_grammar(build, words):
    registry = with_tactic(build)
    with pytest.raises(GrammarError) as failure:
        compile_text("tactic t {\n custom }", registry)
    assert str(failure.value).startswith("<text>:2:2: ")
    assert words in str(failure.value)
    assert list(compile_text("tactic t { turn }", registry).tactics) == ["t"]


def test_a_plugin_that_needs_no_arguments_can_be_flown_by_name():
    assert "custom" in compile_text("", with_tactic(lambda folder: Step("turn"))).tactics


def course(tables, number):
    """The legs in metres and the turns in degrees of a script's first reading."""
    for factor in tables.symbols[number].factors:
        yield round(factor.model.median if factor.subject.function == "length" else math.degrees(factor.model.mean))
    for child in tables.rules_of[number][0].children if tables.rules_of[number] else ():
        yield from course(tables, child)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("square", [10, 90, 10, 90, 20, 90, 20, 90, 30]),
        ("ladder", [80, 90, 10, 90, 80, -90, 10, -90, 80]),
        ("sector", [40, 120, 40, 120, 80, 120, 40, 120, 80]),
    ],
)
def test_search_patterns(compiled, pattern, expected):
    tables = compiled(f"tactic t {{ search(5, spacing: 10 m, pattern: {pattern}, leg: 80 m) }}")
    assert list(course(tables, tables.tactics["t"])) == expected


def test_a_search_of_a_range_of_legs_makes_each_count_equally_likely(compiled, chances):
    tables = compiled("tactic t { search(2 .. 4) }")
    counts = {sentence.count("straight"): p for sentence, p in chances(tables, tables.tactics["t"], longest=9).items()}
    assert counts == pytest.approx({2: 1 / 3, 3: 1 / 3, 4: 1 / 3})


@pytest.mark.parametrize("arguments", ["1", "2.5", "normal(5, 1)", "4, pattern: spiral", "4, spacing: 1 m .. 2 m"])
def test_search_refuses_what_it_cannot_fly(errors, arguments):
    (error,) = errors(f"tactic t {{ search({arguments}) }}")
    assert error.message.startswith("search: ")
