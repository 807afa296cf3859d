"""Times as a person reads them."""

from datetime import datetime, timedelta


def clock(seconds: float, epoch: datetime | None, begin: float) -> str:
    """UTC, or with no date the time since `begin`. Plans and `--at` read it back the same way."""
    if epoch:
        return f"{epoch + timedelta(seconds=round(seconds)):%H:%M:%S}"
    elapsed = round(seconds - begin)
    minutes, second = divmod(abs(elapsed), 60)
    return f"{'-' * (elapsed < 0)}{minutes // 60:02}:{minutes % 60:02}:{second:02}"
