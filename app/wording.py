"""A situation's aircraft and times, as a person reads them."""

from collections import Counter
from collections.abc import Iterable
from itertools import takewhile

from skygram.engine.clocks import clock
from skygram.engine.situation import Node, Situation


def printable(text: str) -> str:
    """A file's text with nothing in it that a terminal would act on, or that XML cannot hold."""
    return "".join(letter if letter.isprintable() else " " for letter in text)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" + "s" * (count != 1 and noun != "aircraft")


class Wording:
    def __init__(self, situation: Situation) -> None:
        self.epoch = situation.epoch
        self.begin = min((track.begin for track in situation.tracks), default=0.0)
        shared = Counter(track.name for track in situation.tracks)
        self.plain = {track.id: track.name or track.id for track in situation.tracks}
        self.names = {
            track.id: f"{track.name} ({track.id})" if track.name and shared[track.name] > 1 else self.plain[track.id]
            for track in situation.tracks
        }
        """Each track's name, with its id where another has the same."""

    def clock(self, seconds: float) -> str:
        return clock(seconds, self.epoch, self.begin)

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
