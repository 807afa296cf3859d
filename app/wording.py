"""A situation's aircraft and times, as a person reads them."""

from collections import Counter
from collections.abc import Iterable
from datetime import timedelta
from itertools import takewhile

from skygram.engine.situation import Node, Situation


class Wording:
    def __init__(self, situation: Situation) -> None:
        self.epoch = situation.epoch
        shared = Counter(track.name for track in situation.tracks)
        self.plain = {track.id: track.name or track.id for track in situation.tracks}
        self.names = {
            track.id: f"{track.name} ({track.id})" if track.name and shared[track.name] > 1 else self.plain[track.id]
            for track in situation.tracks
        }
        """Each track's name, with its id where another has the same."""

    def clock(self, seconds: float) -> str:
        if self.epoch:
            return f"{self.epoch + timedelta(seconds=round(seconds)):%H:%M:%S}"
        minutes, second = divmod(abs(round(seconds)), 60)
        return f"{'-' * (seconds < 0)}{minutes // 60:02}:{minutes % 60:02}:{second:02}"

    def span(self, node: Node) -> str:
        return f"{self.clock(node.begin)}\N{EN DASH}{self.clock(node.end)}"

    def briefly(self, assets: Iterable[str]) -> str:
        """One aircraft by its name, and several by the word that they share and their number."""
        ids = list(assets)
        if len(ids) == 1:
            return self.names.get(ids[0], ids[0])
        columns = zip(*(self.plain.get(id, id).split() for id in ids), strict=False)
        words = [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]
        return f"{' '.join(words)} \N{MULTIPLICATION SIGN}{len(ids)}" if words else f"{len(ids)} tracks"
