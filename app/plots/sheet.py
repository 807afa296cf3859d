"""The paper of a map: its projection, its graticule, and room for labels. A pixel is a complex number, x + iy."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from skygram.engine.arrays import Floats
from skygram.engine.plane import Plane
from skygram.engine.recording import Recording, Track
from skygram.plots.ground import Box, GridLine, graticule
from skygram.plots.svg import FAINT, MARGIN, MUTED, PAPER, Drawing, shortened, width_of

Pixels: TypeAlias = NDArray[np.complex128]

WIDTH, LEAST_HEIGHT, GREATEST_HEIGHT = 900.0, 320.0, 680.0
HEAD, FOOT, PADDING = 40.0, 32.0, 48.0
GRID_SPACING = 90.0
LABEL_SIZE = 11.0
CELL = 4
"""The side in pixels of the cells in which free room is counted."""
TAKEN = 1e6
"""The cost of covering another label, where covering a track costs 1."""
DIRECTIONS = (1, -1, -1j, 1j, 1 - 1j, 1 + 1j, -1 - 1j, -1 + 1j)


class Sheet:
    def __init__(self, recording: Recording, tracks: Sequence[Track], title: str) -> None:
        self.plane = Plane.around(recording)
        # Passing traffic would shrink the mission to a corner.
        framed = [track for track in tracks if track.kind != "weapon" and track.side != "neutral"] or tracks
        self.box = Box.around(*self.plane.project(*np.concatenate([track.position[:, :2] for track in framed]).T))
        across, down = WIDTH - 2 * (MARGIN + PADDING), GREATEST_HEIGHT - 2 * PADDING
        self.scale = min(across / self.box.width, down / self.box.height)
        height = max(self.box.height * self.scale + 2 * PADDING, LEAST_HEIGHT)
        self.corners = complex(MARGIN, HEAD), complex(WIDTH - MARGIN, HEAD + height)
        self.drawing = Drawing(WIDTH, HEAD + height + FOOT, title)
        self._cost = np.zeros((int(WIDTH) // CELL + 1, int(self.drawing.height) // CELL + 1))
        lines = graticule(self.plane, self.box, 0.6 * WIDTH / self.scale / self.box.size)
        self._grid = [line for line in lines if line.spacing * self.scale >= GRID_SPACING]
        for line in self._grid:
            points = self._from_plane(line.x, line.y)
            self.drawing.line(zip(points.real, points.imag, strict=True), stroke=FAINT)

    def project(self, first: Floats, second: Floats) -> Pixels:
        """From the recording's coordinates."""
        return self._from_plane(*self.plane.project(first, second))

    def pixels(self, track: Track) -> Pixels:
        return self.project(track.position[:, 0], track.position[:, 1])

    def pixel_at(self, track: Track, time: float) -> complex:
        return complex(np.interp(time, track.time, self.pixels(track)))

    def shows(self, pixel: complex) -> bool:
        low, high = self.corners
        return low.real <= pixel.real <= high.real and low.imag <= pixel.imag <= high.imag

    def avoid(self, pixels: Pixels) -> None:
        """Labels cover these pixels only if they must."""
        cells = np.column_stack([pixels.real, pixels.imag]) // CELL
        inside = ((cells >= 0) & (cells < self._cost.shape)).all(axis=1)
        np.add.at(self._cost, tuple(cells[inside].astype(int).T), 1)

    def reserve(self, pixel: complex, half: complex = 4 + 4j) -> None:
        self._cells(pixel, half)[:] = TAKEN

    def label(self, text: str, pixel: complex, colour: str, reach: float = 7, **style: str | float) -> bool:
        """Write beside a pixel, on the side that hides least. A label with no free side is left out."""
        text = shortened(text, 32)
        half = complex(width_of(text, LABEL_SIZE) / 2, LABEL_SIZE / 2)
        centres = [
            pixel + complex(way.real * (half.real + reach), way.imag * (half.imag + reach)) for way in DIRECTIONS
        ]
        inside = [centre for centre in centres if self.shows(centre - half) and self.shows(centre + half)]
        best = min(inside, key=lambda centre: self._cells(centre, half).sum(), default=None)
        if best is None or self._cells(best, half).sum() >= TAKEN:
            return False
        self.reserve(best, half + CELL)
        halo: dict[str, str | float] = {"stroke": PAPER, "stroke_width": 3, "paint_order": "stroke"}
        self.drawing.text(text, best.real, best.imag + 4, LABEL_SIZE, fill=colour, **halo, **style)
        return True

    def _cells(self, centre: complex, half: complex) -> Floats:
        low, high = (centre - half) / CELL, (centre + half) / CELL + (1 + 1j)
        left, right, top, bottom = (max(int(edge), 0) for edge in (low.real, high.real, low.imag, high.imag))
        return self._cost[left:right, top:bottom]

    def _from_plane(self, x: Floats, y: Floats) -> Pixels:
        return np.asarray(sum(self.corners) / 2 + self.scale * ((x - self.box.x) - 1j * (y - self.box.y)))

    def frame(self, title: str) -> None:
        """Hide whatever has been drawn outside the map, and name the graticule's lines."""
        (low, high), drawing = self.corners, self.drawing
        # A mat, since a clip path needs an id, which two pictures in one notebook would share.
        window = f"M{low.real},{low.imag}H{high.real}V{high.imag:.1f}H{low.real}Z"
        drawing.add("path", d=f"M-1,-1V{drawing.height + 1:.0f}H{WIDTH + 1}V-1Z{window}", fill=PAPER, stroke=FAINT)
        for line in self._grid:
            self._name_line(line)
        drawing.heading(shortened(title, 90))

    def _name_line(self, line: GridLine) -> None:
        points, low = self._from_plane(line.x, line.y), self.corners[0]
        if line.upright:
            place = complex(np.interp(low.imag, points.imag[::-1], points.real[::-1]) + 3, low.imag + 11)
        else:
            place = complex(low.real + 3, np.interp(low.real, points.real, points.imag) - 3)
        half = complex(width_of(line.label, 9) / 2, 4)
        centre = place + half.conjugate()
        if self.shows(centre - half) and self.shows(centre + half) and not self._cells(centre, half).any():
            self.reserve(centre, half)
            self.drawing.text(line.label, place.real, place.imag, 9, fill=MUTED, text_anchor="start")
