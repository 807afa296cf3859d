"""Which object a line is about. An id names a new one after each removal, and in each episode."""

from collections import Counter

import numpy as np
import polars as pl

from skygram.engine.api import Ints, Source
from skygram.plugins.formats.acmi.clock import Clock
from skygram.plugins.formats.acmi.log import Log, lines_of
from skygram.plugins.formats.samples import check_track_count


class Lives:
    """The objects that have a position, numbered by id and then by line.

    `order` sorts the log's updates by life, and `starts` is each life's first place in that order.
    """

    def __init__(self, log: Log, clock: Clock, source: Source) -> None:
        self._clock = clock
        codes, lines = _codes(log.updates), lines_of(log.updates)
        # numpy's stable sort of 16-bit keys is a radix sort, and several times faster.
        self.order = np.argsort(codes.astype(np.min_scalar_type(codes.max())), kind="stable")
        self.lines = lines[self.order]
        keys = codes[self.order] << 32 | self.lines
        self._removals = np.sort(_codes(log.removals) << 32 | lines_of(log.removals))
        begins = np.diff(keys >> 32, prepend=-1, append=-1) != 0
        begins[np.searchsorted(keys, self._removals)] = True
        if len(clock.restarts):
            begins[1:-1] |= np.diff(clock.episode(self.lines)) != 0
        self.starts = np.flatnonzero(begins[:-1])
        check_track_count(len(self.starts), source)
        self._first = keys[self.starts]
        self._removed_before = np.searchsorted(self._removals, self._first)
        self.episodes = clock.episode(self.lines[self.starts])
        self.file_ids: list[str] = log.updates["id"].gather(self.order[self.starts]).to_list()
        self._code_of = dict(zip(self.file_ids, (self._first >> 32).tolist(), strict=True))

    def __len__(self) -> int:
        return len(self.starts)

    def of(self, table: pl.DataFrame) -> Ints:
        """The life that each row's `id` has at its `line`, or -1 if that object never has a position."""
        return self._find(_codes(table) << 32 | lines_of(table))

    def named(self, file_id: str, line: int) -> int | None:
        """The life that an event or a `Parent` means: the latest to begin in that episode, else the next."""
        code = self._code_of.get(file_id)
        if code is None:
            return None
        after = int(self._first.searchsorted(code << 32 | line, side="right"))
        lives = [life for life in (after - 1, after) if 0 <= life < len(self) and self.file_ids[life] == file_id]
        episode = self._clock.restarts.searchsorted(line, side="right")
        return min(lives, key=lambda life: self.episodes[life] != episode)

    def ids(self) -> list[str]:
        """Distinct ids: `a01`, then `a01#2` when it is reused, and `a01@2` in the second episode."""
        seen: Counter[str] = Counter()
        ids = []
        for file_id, episode in zip(self.file_ids, self.episodes.tolist(), strict=True):
            name = f"{file_id}@{episode + 1}" if episode else file_id
            seen[name] += 1
            ids.append(f"{name}#{seen[name]}" if seen[name] > 1 else name)
        return ids

    def _find(self, keys: Ints) -> Ints:
        """A line may come after an object's first position or before it, so both neighbours are tried."""
        after = np.searchsorted(self._first, keys, side="right")
        found = np.full(len(keys), -1)
        removed, episode = np.searchsorted(self._removals, keys), self._clock.episode(keys & 0xFFFFFFFF)
        for life in (np.minimum(after, len(self) - 1), np.maximum(after - 1, 0)):
            same = (self._first[life] >> 32 == keys >> 32) & (self._removed_before[life] == removed)
            found = np.where(same & (self.episodes[life] == episode), life, found)
        return found


def _codes(table: pl.DataFrame) -> Ints:
    return table["id"].to_physical().to_numpy().astype(np.int64)
