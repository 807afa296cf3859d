"""Writing SVG. Text goes through an XML writer, so a callsign stays text whatever it holds."""

from collections.abc import Iterable
from pathlib import Path
from xml.etree import ElementTree

from attrs import frozen

from skygram.engine.files import write_text
from skygram.wording import printable

INK, MUTED, FAINT, PAPER = "#1c2733", "#5b6b7b", "#dde3e9", "#ffffff"
SIDES = {"blue": "#1769b5", "red": "#c2362b", "neutral": "#1f8049"}
MARGIN = 16.0
LETTER_WIDTH = 0.58
"""A generous mean for a sans-serif font, as a share of its size. SVG cannot measure its own text."""


@frozen(repr=False)
class Svg:
    """A picture, which shows itself in a notebook."""

    text: str

    def save(self, path: str | Path) -> None:
        write_text(Path(path), self.text)

    def _repr_svg_(self) -> str:
        return self.text


def width_of(text: str, size: float) -> float:
    return len(text) * size * LETTER_WIDTH


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


class Drawing:
    """A sheet of white paper. Attributes are given as keywords, with `_` for `-`."""

    def __init__(self, width: float, height: float, title: str) -> None:
        self.width, self.height = width, height
        self.root = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg", role="img")
        self.root.attrib |= {"font-family": "Inter, Helvetica, Arial, sans-serif", "fill": "none"}
        self.root.attrib |= {"width": f"{width:.0f}", "height": f"{height:.0f}"}
        self.root.set("viewBox", f"0 0 {width:.0f} {height:.0f}")
        self.add("title", title)
        self.add("rect", width="100%", height="100%", fill=PAPER)

    def add(self, tag: str, text: str = "", hint: str = "", **attributes: str | float) -> None:
        """`hint` is shown when the pointer rests on the element."""
        written = {
            name.strip("_").replace("_", "-"): value if isinstance(value, str) else f"{round(value, 2):g}"
            for name, value in attributes.items()
        }
        element = ElementTree.SubElement(self.root, tag, written)
        element.text = printable(text)
        if hint:
            ElementTree.SubElement(element, "title").text = printable(hint)

    def line(self, points: Iterable[tuple[float, float]], **style: str | float) -> None:
        self.add("polyline", "", "", points=coordinates(points), **style)

    def text(self, text: str, x: float, y: float, size: float = 11, **style: str | float) -> None:
        self.add("text", text, "", x=x, y=y, font_size=size, **({"fill": INK, "text_anchor": "middle"} | style))

    def heading(self, text: str, x: float = MARGIN) -> None:
        self.text(text, x, MARGIN + 10, 14, text_anchor="start", font_weight="600")

    def arrowhead(self, tip: complex, direction: complex, colour: str, size: float = 6.0) -> None:
        """Points are complex numbers, so that turning is multiplying."""
        back = -size * direction / (abs(direction) or 1)
        corners = (tip, tip + back * (1 + 0.45j), tip + back * (1 - 0.45j))
        self.add("polygon", points=coordinates((corner.real, corner.imag) for corner in corners), fill=colour)

    def finish(self) -> Svg:
        return Svg(ElementTree.tostring(self.root, encoding="unicode") + "\n")


def coordinates(points: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
