"""The flat map on which a scene's tracks lie."""

import numpy as np
from attrs import frozen

from skygram.engine.arrays import Floats

__all__ = ["Plane"]


@frozen
class Plane:
    """A stereographic projection about `centre` (longitude, latitude), or none for plain coordinates."""

    centre: tuple[float, float] | None = None

    def project(self, first: Floats, second: Floats) -> tuple[Floats, Floats]:
        """From a recording's coordinates to metres east and north."""
        return self._convert(first, second, inverse=False)

    def unproject(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """From metres east and north to a recording's coordinates."""
        return self._convert(x, y, inverse=True)

    def _convert(self, first: Floats, second: Floats, inverse: bool) -> tuple[Floats, Floats]:
        if self.centre is None:
            return first, second
        import pyproj

        projection = pyproj.Proj(proj="sterea", lon_0=self.centre[0], lat_0=self.centre[1], ellps="WGS84")
        x, y = projection(first, second, inverse=inverse)
        return np.asarray(x), np.asarray(y)
