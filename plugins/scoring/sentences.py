"""From witnesses to evidence that a pilot can read."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial

from skygram.engine.api import BLANK, UNITS, Clause, Event, Moment, Review
from skygram.plugins.scoring.witnesses import Witness

MOST_NAMES = 4
MOST_MOMENTS = 12


def title_of(clause: Clause) -> str:
    return clause.title or clause.name.replace("_", " ").capitalize()


def moments(review: Review, witnesses: Iterable[Witness], since: int = 0) -> list[Moment]:
    """One moment for the witnesses that say the same thing at the same tick. `{delay}` counts from tick `since`."""
    alike = defaultdict(list)
    for witness in witnesses:
        alike[witness.tick, witness.sentence or witness.doubt or witness.clause].append(witness)
    found = [_moment(review, group, since) for group in list(alike.values())[:MOST_MOMENTS]]
    return sorted(found, key=lambda moment: moment.time)


def _moment(review: Review, group: Sequence[Witness], since: int) -> Moment:
    first = group[0]
    events = [event for witness in group for event in witness.events]
    who = _unique(review.assets[row].track.id for witness in group for row in witness.rows)
    who = who or _unique(event.source for event in events)
    parties = _unique(id for event in events for id in (event.source, event.target))
    others = [id for id in parties if review.row_of.get(id) not in {review.row_of.get(one) for one in who}]
    value, limit = next((witness.measured for witness in group if witness.measured), (math.nan, math.nan))
    time = float(review.time[first.tick])
    blanks: dict[str, str | float] = {
        "who": _listed(review, who),
        "was": "were" if len(who) > 1 else "was",
        "other": _listed(review, others),
        "delay": _delay(time - review.time[since]),
        "value": value,
        "limit": limit,
    }
    if first.sentence:
        text = BLANK.sub(partial(_filled, {**review.tables.parameters, **blanks}), first.sentence)
    else:
        text = first.doubt or _plain(review, first, events, who)
    text = text[:1].upper() + text[1:] + ("" if text.endswith((".", "!", "?")) else ".")
    return Moment(events[0].time if events else time, (*who, *others), text, first.clause)


def _plain(review: Review, witness: Witness, events: list[Event], who: list[str]) -> str:
    """For a clause whose author wrote no sentence."""
    if events and events[0].kind == "call":
        return f'{_listed(review, who) if who else "someone"} called "{events[0].text}"'
    subject = f" for {_listed(review, who)}" if who else ""
    value = witness.measured[0] if witness.measured else math.nan
    measured = f" (it was {value:.6g}, in SI units)" if math.isfinite(value) else ""
    return f"`{witness.clause}` {'held' if witness.holds else 'did not hold'}{subject}{measured}"


def _filled(blanks: dict[str, str | float], blank: re.Match[str]) -> str:
    value, unit = blanks[blank[1]], blank[2]
    if isinstance(value, str):
        return value
    if not math.isfinite(value):
        return "an unknown amount"
    number = value / UNITS[unit][0] if unit else value
    digits = f"{number:,.0f}" if abs(number) >= 20 or unit in ("%", "s") else f"{round(number, 1):g}"
    return digits + {None: "", "": "", "%": "%", "deg": "°"}.get(unit, f" {unit}")


def _delay(seconds: float) -> str:
    minutes, rest = divmod(round(abs(seconds)), 60)
    length = f"{minutes} min {rest} s".removeprefix("0 min ").removesuffix(" 0 s")
    return f"{length} {'before' if seconds < 0 else 'after'}"


def _listed(review: Review, ids: Sequence[str]) -> str:
    names = [review.names.get(id, id) for id in ids]
    if len(names) > MOST_NAMES + 1:
        names[MOST_NAMES:] = [f"{len(names) - MOST_NAMES} more"]
    if len(names) < 2:
        return names[0] if names else "someone unseen"
    return f"{', '.join(names[:-1])} and {names[-1]}"


def _unique(ids: Iterable[str | None]) -> list[str]:
    return [id for id in dict.fromkeys(ids) if id]
