"""Fragments: stretches of trusted reports with no long gap and no jump."""

from functools import cached_property

import numpy as np
from attrs import evolve, frozen

from skygram.engine.arrays import Bools, Floats
from skygram.engine.cleaning.noise import inliers, local_variance, vertical_noise
from skygram.engine.cleaning.scales import Scales
from skygram.engine.cleaning.smoothing import Points, Spline, smooth
from skygram.engine.recording import Track


@frozen
class Piece:
    """The span of one track that went into a fragment."""

    track: Track
    begin: float
    end: float


@frozen(eq=False, slots=False)
class Fragment:
    pieces: tuple[Piece, ...]
    time: Floats
    place: Points
    seen: Bools
    """False for a report that was made up while the mover was hidden in another's track."""
    height_time: Floats
    height: Floats
    """Heights keep their own times, since they go missing and stale apart from positions."""
    noise: float
    period: float
    scales: Scales

    @property
    def begin(self) -> float:
        return float(self.time[0])

    @property
    def end(self) -> float:
        return float(self.time[-1])

    @cached_property
    def labels(self) -> dict[str, str]:
        return {key: value for piece in self.pieces for key, value in _labels_of(piece.track).items()}

    def may_be(self, other: "Fragment") -> bool:
        """Whether no label tells the two apart."""
        return all(other.labels.get(key, value) == value for key, value in self.labels.items())

    @cached_property
    def course(self) -> Spline:
        variance = local_variance(
            self.time, self.place, self.heights(self.time, missing=0.0), self.noise, self.scales.speed_change
        )
        return smooth(self.time, self.place, self.noise, variance, self.period, self.scales.smoothing_time)

    @cached_property
    def height_noise(self) -> float:
        return max(vertical_noise(self.height_time, self.height), self.scales.least_noise)

    def heights(self, time: Floats, missing: float = np.nan) -> Floats:
        """Smooth heights at these times, or `missing` if there are none."""
        return np.interp(time, *self._profile) if len(self.height) else np.full(len(time), missing)

    @cached_property
    def _profile(self) -> tuple[Floats, Floats]:
        """Straight lines join the knots, because a spline would overshoot in a gap, even below the ground."""
        points = self.height.astype(np.complex128)
        good = inliers(self.height_time, points, self.height_noise, self.scales.top_acceleration)
        time, points, noise = self.height_time[good], points[good], self.height_noise
        if noise > self.scales.least_noise:
            spline = smooth(time, points, noise, np.ones(len(time)), self.period, self.scales.smoothing_time, axes=1)
            points = spline.state[:, 0]
        return time, points.real.copy()


def _labels_of(track: Track) -> dict[str, str]:
    labels = {**track.properties, "name": track.name, "side": track.side}
    return {key: value for key, value in labels.items() if value}


def joined(fragments: list[Fragment]) -> Fragment:
    """One fragment from several, given in order of their beginnings. Where they overlap, the earlier prevails."""
    if len(fragments) == 1:
        return fragments[0]
    time, height_time = (np.concatenate([getattr(f, name) for f in fragments]) for name in ("time", "height_time"))
    least_interval = min(fragment.period for fragment in fragments) / 100
    fresh, fresh_height = _rising(time, least_interval), _rising(height_time, least_interval)
    weights = [fragment.seen.sum() for fragment in fragments]
    return evolve(
        fragments[0],
        pieces=tuple(sorted((piece for f in fragments for piece in f.pieces), key=lambda piece: piece.begin)),
        time=time[fresh],
        place=np.concatenate([fragment.place for fragment in fragments])[fresh],
        seen=np.concatenate([fragment.seen for fragment in fragments])[fresh],
        height_time=height_time[fresh_height],
        height=np.concatenate([fragment.height for fragment in fragments])[fresh_height],
        noise=float(np.average([fragment.noise for fragment in fragments], weights=weights)),
        period=float(np.average([fragment.period for fragment in fragments], weights=weights)),
    )


def _rising(time: Floats, least_interval: float) -> Bools:
    return time > np.maximum.accumulate(np.append(-np.inf, time))[:-1] + least_interval
