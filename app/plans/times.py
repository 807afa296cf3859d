"""The ways in which a plan gives a time."""

import math
import re
from datetime import UTC, date, datetime, time, timedelta

from skygram.engine.errors import InputError
from skygram.engine.recording import Recording
from skygram.engine.units import UNITS

OVERRUN = 20 * 60
"""How long after a recording's end a window may open: a sortie can be aborted, or its recording stopped, early."""

_DAY = 86_400
_FORMS = 'Write 2026-03-01T10:20:00Z, a time of day such as 10:20:00, or an elapsed time such as "+20:00" or "20 min".'
_CLOCK = re.compile(r"(\+?)(\d{1,3}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?(Z?)")
_PART = r"(\d+(?:\.\d+)?) *(h|min|s) *"


def instant(value: object, recording: Recording) -> float:
    """The recording's seconds at the time of a call."""
    moment = _seconds(value, recording)
    _check_inside(moment, moment, recording)
    return moment


def window(ends: object, recording: Recording) -> tuple[float, float]:
    if not isinstance(ends, list) or len(ends) != 2:
        raise InputError("expected two times: [opens, closes]", hint=_FORMS)
    opens, closes = (_seconds(end, recording) for end in ends)
    if closes <= opens:
        raise InputError("it must close after it opens")
    _check_inside(opens, closes, recording)
    return opens, closes


def written(seconds: float, recording: Recording) -> str:
    """A time as TOML: a UTC instant if the recording has a date, and else its own seconds."""
    if recording.epoch is None:
        return str(round(seconds, 3))
    return (recording.epoch + timedelta(seconds=round(seconds, 3))).isoformat().replace("+00:00", "Z")


def _check_inside(begin: float, end: float, recording: Recording) -> None:
    if not _is_inside(begin, end, recording):
        span = f"{written(recording.begin, recording)} to {written(recording.end, recording)}"
        raise InputError(f"it lies outside the recording, which runs from {span}")


def _is_inside(begin: float, end: float, recording: Recording) -> bool:
    return end >= recording.begin and begin <= recording.end + OVERRUN


def _seconds(value: object, recording: Recording) -> float:
    if isinstance(value, datetime):
        if recording.epoch is None:
            raise InputError("the recording has no date", hint='Give an elapsed time, such as "+20:00".')
        return (value.replace(tzinfo=value.tzinfo or UTC) - recording.epoch).total_seconds()
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e12:
        return float(value)
    if isinstance(value, str | time):
        return _from_text(str(value).strip(), recording)
    raise InputError(f"{value} is {'a day, ' if isinstance(value, date) else ''}not a time", hint=_FORMS)


def _from_text(text: str, recording: Recording) -> float:
    if re.fullmatch(rf"\+?(?:{_PART})+", text):
        return recording.begin + sum(float(number) * UNITS[unit][0] for number, unit in re.findall(_PART, text))
    if clock := _CLOCK.fullmatch(text):
        return _from_clock(clock, recording)
    try:
        return _seconds(datetime.fromisoformat(text), recording)
    except ValueError:
        raise InputError(f"'{text}' is not a time", hint=_FORMS) from None


def _from_clock(clock: re.Match[str], recording: Recording) -> float:
    """`10:20` is a time of day or an elapsed time, whichever the recording allows. `+` or `Z` settles it."""
    plus, first, second, third, zulu = clock.groups()
    of_day = int(first) * 3600 + int(second) * 60 + float(third or 0)
    elapsed = recording.begin + (of_day if third else of_day / 60)
    if plus or recording.epoch is None:
        return elapsed
    midnight = recording.epoch.replace(hour=0, minute=0, second=0, microsecond=0)
    by_day = of_day - (recording.epoch - midnight).total_seconds()
    by_day += _DAY * round(((recording.begin + recording.end) / 2 - by_day) / _DAY)
    if zulu or not _is_inside(elapsed, elapsed, recording):
        return by_day
    if of_day >= _DAY or not _is_inside(by_day, by_day + OVERRUN, recording):
        return elapsed
    if not math.isclose(by_day, elapsed, abs_tol=1):
        hint = f'Write "{clock[0]}Z" for the time of day, or "+{clock[0]}" for the time since the recording began.'
        raise InputError(f"'{clock[0]}' could be a time of day or an elapsed time", hint=hint)
    return by_day
