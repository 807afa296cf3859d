"""What a study found: how often each verdict is earned, and how well and how early the mission is recognised."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping

import polars as pl
from markupsafe import Markup

from skygram.batches.estimates import Estimate, mean, rate
from skygram.batches.markup import page, table, tag
from skygram.batches.trials import SCORED, TRUE
from skygram.plots.svg import FAINT, INK, MUTED, SIDES, Drawing, shortened, width_of
from skygram.wording import counted, printable

Regimes = Mapping[str, pl.DataFrame]
Estimates = Mapping[str, Mapping[str, Estimate | None]]
"""By panel, then by regime."""

_GOOD = ["achieved", "kept"]
_UNDECIDED = ["not_called", "unknown"]
_MOST_FAILURES = 50
_MOST_CAUSES = 3
_PANEL, _ROW, _ACROSS = 190.0, 20.0, 4


def report(mission: str, runs: pl.DataFrame, looks: int) -> str:
    return page(f"Monte-Carlo study of {mission}", _sections(runs, looks))


def summary(mission: str, runs: pl.DataFrame) -> str:
    """The main rates, as text."""
    regimes = _regimes(runs)
    rates = {**_met(regimes), **({"recognised": _recognised_by(regimes, 1.0)} if "recognised" in runs else {})}
    lines = [f"{mission}: {counted(len(runs), 'run')}, {runs['error'].count():,} failed. Rates with 95% intervals."]
    causes = Counter(error.partition("\n")[0] for error in runs["error"].drop_nulls())
    lines += [printable(f"  {count:,} failed: {cause}") for cause, count in causes.most_common(_MOST_CAUSES)]
    for regime in regimes:
        lines += ["", regime]
        lines += [f"  {name:24}{one.as_rate()}" for name, found in rates.items() if (one := found[regime])]
    return "\n".join([*lines, ""])


def _sections(runs: pl.DataFrame, looks: int) -> Iterator[Markup]:
    regimes, failed = _regimes(runs), runs.filter(pl.col("error").is_not_null())
    yield tag(
        "p",
        f"{counted(len(runs), 'simulated run')} in {counted(runs['regime'].n_unique(), 'regime')}, ",
        f"of which {len(failed):,} failed. ",
        "Every regime flies the same seeds. Bars and brackets are 95% confidence intervals.",
    )
    yield from _section(
        "Objectives and contracts met",
        "What really happened, from the simulator's log. Where it logs no verdict, the debrief's stands. "
        "A contract counts in the runs where it was called.",
        _met(regimes),
    )
    yield from _section(
        "Verdicts that the debrief got right",
        "From what the sensor saw and the plan. An unknown counts as wrong.",
        {name: _agreed(regimes, name) for name in _judged(runs, TRUE, SCORED)},
    )
    if "recognised" in runs:
        yield from _section(
            "How early the mission is recognised",
            "With no plan: the runs in which it is named from this share of the recording onward.",
            {f"by {look / looks:.0%}": _recognised_by(regimes, look / looks) for look in range(1, looks + 1)},
        )
        scores = {name: _means(regimes, f"{name[:-1]}_f1") for name in ("nodes", "formations", "orbits")}
        yield from _section("How well it is recognised", "Mean F1 against the true tree.", scores, Estimate.as_mean)
    if len(failed):
        yield tag("h2", "Failed runs")
        yield table(["Regime", "Seed", "Cause"], failed.select("regime", "seed", "error").head(_MOST_FAILURES).rows())


def _section(
    title: str, text: str, found: Estimates, words: Callable[[Estimate], str] = Estimate.as_rate
) -> Iterator[Markup]:
    found = {name: by_regime for name, by_regime in found.items() if any(by_regime.values())}
    if found:
        regimes = list(next(iter(found.values())))
        rows = ([regime, *(words(one) if (one := by[regime]) else "" for by in found.values())] for regime in regimes)
        yield from (tag("h2", title), tag("p", text), Markup(_plot(title, found, regimes)))
        yield tag("details", tag("summary", "Figures"), table(["Regime", *found], rows))


def _regimes(runs: pl.DataFrame) -> Regimes:
    finished = runs.filter(pl.col("error").is_null())
    return {str(name): part for (name,), part in finished.group_by("regime", maintain_order=True)}


def _each(regimes: Regimes, estimate: Callable[[pl.DataFrame], Estimate | None]) -> dict[str, Estimate | None]:
    return {name: estimate(runs) for name, runs in regimes.items()}


def _judged(runs: pl.DataFrame, *prefixes: str) -> list[str]:
    """The verdicts that have a column with each of the prefixes."""
    names = (column.removeprefix(prefixes[0]) for column in runs.columns if column.startswith(prefixes[0]))
    return [name for name in names if all(prefix + name in runs for prefix in prefixes)]


def _met(regimes: Regimes) -> Estimates:
    def met(runs: pl.DataFrame, name: str) -> Estimate | None:
        verdicts = runs[TRUE + name if TRUE + name in runs else SCORED + name]
        return rate(verdicts.filter(~verdicts.is_in(_UNDECIDED)).is_in(_GOOD))

    names = dict.fromkeys(
        name for runs in regimes.values() for prefix in (TRUE, SCORED) for name in _judged(runs, prefix)
    )
    return {name: {regime: met(runs, name) for regime, runs in regimes.items()} for name in names}


def _agreed(regimes: Regimes, name: str) -> dict[str, Estimate | None]:
    return _each(regimes, lambda runs: rate(runs[TRUE + name] == runs[SCORED + name]))


def _recognised_by(regimes: Regimes, share: float) -> dict[str, Estimate | None]:
    return _each(regimes, lambda runs: rate(runs["recognised_from"].cast(float).fill_null(2.0) <= share))


def _means(regimes: Regimes, column: str) -> dict[str, Estimate | None]:
    return _each(regimes, lambda runs: mean(runs[column]))


def _plot(title: str, found: Estimates, regimes: list[str]) -> str:
    """A panel for each measure, with a dot and its interval for each regime."""
    labels = [shortened(regime, 48) for regime in regimes]
    left, tall = 16 + max(width_of(label, 12) for label in labels), 56 + _ROW * len(regimes)
    across = min(_ACROSS, len(found))
    drawing = Drawing(left + across * (_PANEL + 36), tall * -(-len(found) // across), title)
    for index, (name, by_regime) in enumerate(found.items()):
        x, y = left + index % across * (_PANEL + 36) + 10, index // across * tall
        drawing.text(name.replace("_", " "), x, y + 16, 13, text_anchor="start", font_weight="600")
        for share in (0.0, 0.5, 1.0):
            drawing.line([(x + share * _PANEL, y + 24), (x + share * _PANEL, y + tall - 30)], stroke=FAINT)
            drawing.text(f"{share:.0%}", x + share * _PANEL, y + tall - 17, 10, fill=MUTED)
        for row, (label, estimate) in enumerate(zip(labels, by_regime.values(), strict=True)):
            level = y + 35 + row * _ROW
            if index % across == 0:
                drawing.text(label, left - 6, level + 4, 12, text_anchor="end", fill=INK)
            if estimate:
                ends = [(x + share * _PANEL, level) for share in (estimate.low, estimate.high)]
                drawing.line(ends, stroke=SIDES["blue"], stroke_width=2)
                hint = f"{estimate.as_rate()} of {estimate.count}"
                drawing.add("circle", hint=hint, cx=x + estimate.value * _PANEL, cy=level, r=4, fill=SIDES["blue"])
    return drawing.finish().text
