"""A `where` clause, and its cost as a likelihood ratio against the background (McMichael et al., eq. 11)."""

import math

import numpy as np
from attrs import field, frozen

from skygram.engine.arrays import Floats
from skygram.engine.distributions import Distribution, Interval
from skygram.engine.errors import Location
from skygram.engine.expressions import Expression

__all__ = ["Factor"]

_MOST_GAIN = 20.0
"""No single observation is worth more nats than this, however far into the background's tail it lies."""


@frozen
class Factor:
    """How one quantity is distributed in a tactic, and how it is distributed at large."""

    subject: Expression
    model: Distribution | None
    """None when the subject is a condition. An `Interval` restricts the background to its bounds."""
    against: Distribution | float | None = None
    """The background: a distribution, or the chance that a condition or interval holds anyway.
    With none, the factor can only cost. When it equals `model` (`usually`), the factor is no evidence."""
    slip: float = 0.0
    """The chance that the subject follows the background even so. It is 0 in a `require`."""
    per: float | None = None
    """If set, the factor is paid once for each this many seconds of the node."""
    draw: str | None = None
    """The `draw` that supplies the value, so that all its uses in one stage are flown alike."""
    text: str = field(default="", eq=False)
    location: Location | None = field(default=None, eq=False)

    @property
    def is_evidence(self) -> bool:
        return self.model is None or self.against != self.model

    def cost(self, value: Floats, duration: Floats | float) -> Floats:
        """Nats to add for each value. NaN stands for what the recording cannot tell, and costs nothing."""
        if not self.is_evidence:
            return np.zeros(np.shape(value))
        with np.errstate(divide="ignore", invalid="ignore"):
            ratio = np.exp(np.minimum(self._log_ratio(value), _MOST_GAIN))
            cost = np.where(np.isnan(value), 0.0, -np.log(self.slip + (1 - self.slip) * ratio))
        return cost if self.per is None else cost * np.maximum(duration, 1e-9) / self.per

    def _log_ratio(self, value: Floats) -> Floats:
        model, against = self.model, self.against
        if model is None or isinstance(model, Interval):
            holds = value != 0 if model is None else (value >= model.low) & (value <= model.high)
            return np.where(holds, -math.log(max(self._chance(), math.exp(-_MOST_GAIN))), -np.inf)
        if not isinstance(against, Distribution):
            return np.zeros_like(value)
        if isinstance(against, Interval):
            return model.log_density(value) + math.log(against.high - against.low)
        return model.log_density(value) - np.maximum(against.log_density(value), -700.0)

    def _chance(self) -> float:
        if isinstance(self.against, Distribution) and isinstance(self.model, Interval):
            return self.against.below(self.model.high) - self.against.below(self.model.low)
        return self.against if isinstance(self.against, float) else 1.0
