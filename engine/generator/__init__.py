"""The situation generator and the track generator (McMichael et al., §7)."""

from skygram.engine.generator.log import Log
from skygram.engine.generator.missions import generate
from skygram.engine.generator.onward import Onward, fly_on
from skygram.engine.generator.sortie import Sortie

__all__ = ["Log", "Onward", "Sortie", "fly_on", "generate"]
