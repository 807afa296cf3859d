"""A map of a recording's tracks, with the places, stages and kills of its situation."""

from collections.abc import Iterator, Sequence
from itertools import cycle

import numpy as np

from skygram.engine.recording import Recording, Track
from skygram.engine.situation import Node, Situation
from skygram.engine.units import UNITS
from skygram.plots.ground import SMALL_SCENE
from skygram.plots.sheet import Sheet
from skygram.plots.svg import INK, MARGIN, MUTED, PAPER, SIDES, Svg, coordinates
from skygram.wording import Wording

UNSIDED = ("#5b4bb5", "#0d7f86", "#a8621a", "#a03a7c", "#55701a", "#44586c")
DASHES = {"red": "6 2", "neutral": "2 2"}
"""So that colour is not the only sign of a side."""
MOST_NAMED = 60
KEY = "○ start  ·  ▸ end  ·  ■ ground  ·  ··· weapon  ·  ✕ kill  ·  red is dashed"


def map_plot(recording: Recording, situation: Situation | None = None) -> Svg:
    """Every track from above. A situation adds its places, its kills and the stages of its mission or tactics."""
    tracks = [track for track in recording.tracks if track.kind != "other"] or list(recording.tracks)
    title = recording.title or "Tracks"
    sheet = Sheet(recording, tracks, title)
    sides = {id: force.side for force in situation.root.children for id in force.assets} if situation else {}
    spare = cycle(UNSIDED)
    colours = {track.id: SIDES.get(track.side or sides.get(track.id) or "") or next(spare) for track in tracks}
    for track in tracks:
        _draw_track(sheet, track, colours[track.id], track.side or sides.get(track.id))
    sheet.frame(title)
    if situation:
        _draw_situation(sheet, situation, {track.id: track for track in tracks}, colours)
    else:
        for track in tracks[:MOST_NAMED]:
            if track.kind != "weapon":
                sheet.label(track.name or track.id, sheet.pixels(track)[0], colours[track.id], font_weight="600")
    _draw_scale(sheet)
    sheet.drawing.text(KEY, sheet.drawing.width - MARGIN, sheet.drawing.height - 12, 9.5, fill=MUTED, text_anchor="end")
    return sheet.drawing.finish()


def _draw_track(sheet: Sheet, track: Track, colour: str, side: str | None) -> None:
    drawing, points, name = sheet.drawing, sheet.pixels(track), track.name or track.id
    first, last = complex(points[0]), complex(points[-1])
    if track.kind == "ground":
        drawing.add("rect", hint=name, x=last.real - 3, y=last.imag - 3, width=6, height=6, fill=colour)
        sheet.reserve(last)
        return
    # One point for each two pixels flown is all that the eye can use.
    flown = np.cumsum(np.abs(np.diff(points, prepend=first))) // 2
    points = np.append(points[np.diff(flown, prepend=-1) > 0], last)
    dashes = "1 2.5" if track.kind == "weapon" else DASHES.get(side or "", "none")
    line = coordinates(zip(points.real, points.imag, strict=True))
    drawing.add("polyline", hint=name, points=line, stroke=colour, stroke_dasharray=dashes, opacity=0.75)
    if track.kind == "aircraft":
        drawing.add("circle", cx=first.real, cy=first.imag, r=2.5, stroke=colour, fill=PAPER)
        drawing.arrowhead(last, last - complex(points[max(len(points) - 4, 0)]), colour, 7)
        sheet.avoid(points)


def _draw_situation(sheet: Sheet, situation: Situation, tracks: dict[str, Track], colours: dict[str, str]) -> None:
    wording = Wording(situation)
    for event in situation.events:
        if event.kind in ("kill", "loss") and event.target in tracks:
            place = sheet.pixel_at(tracks[event.target], event.time)
            sheet.drawing.text("✕", place.real, place.imag + 4.5, 13, fill=INK)
    for name, (first, second) in situation.trees[0].places.items():
        place = complex(sheet.project(np.array([first]), np.array([second]))[0])
        if sheet.shows(place):
            sheet.drawing.add("circle", cx=place.real, cy=place.imag, r=5, stroke=MUTED)
            sheet.label(name, place, MUTED, reach=8)
    units = [unit for unit in _units(situation.root) if unit.assets[0] in tracks][:MOST_NAMED]
    for unit in units:
        lead = tracks[unit.assets[0]]
        name = wording.briefly(unit.assets) + (f" ({unit.label})" if unit.label else "")
        sheet.label(name, sheet.pixel_at(lead, unit.begin), colours[lead.id], font_weight="600")
    for stage in (stage for unit in units for stage in _notable(unit) if stage.assets[0] in tracks):
        place = sheet.pixel_at(tracks[stage.assets[0]], (stage.begin + stage.end) / 2)
        if sheet.label(stage.name.replace("_", " "), place, INK, font_style="italic"):
            sheet.drawing.add("circle", cx=place.real, cy=place.imag, r=2, fill=INK)


def _units(node: Node) -> Iterator[Node]:
    """The highest objects that fly as one: a mission's teams, and the other formations and aircraft."""
    if node.kind == "object" and (node.label or node.name in ("team", "formation", "aircraft")):
        yield node
    else:
        for child in node.children:
            yield from _units(child)


def _notable(unit: Node) -> Sequence[Node]:
    """A team's stages in its mission, or else the activities that some clause speaks for."""
    if unit.label:
        return _script(unit)
    return [
        node for node in unit.walk() if node.kind == "stage" and node.factors and len(node.assets) == len(unit.assets)
    ]


def _script(node: Node) -> list[Node]:
    """A team's stages. If it has only one, the longest piece of each part of it that has a task."""
    stages = [child for child in node.children if child.tactic]
    if len(stages) != 1:
        return stages
    parts = [stage for part in stages[0].children for stage in part.children if stage.tactic and stage.task]
    return list({stage.name: stage for stage in sorted(parts, key=lambda one: one.end - one.begin)}.values()) or stages


def _draw_scale(sheet: Sheet) -> None:
    unit = "m" if sheet.box.size < SMALL_SCENE else "nm"
    longest = 140 / sheet.scale / UNITS[unit][0]
    power = 10 ** np.floor(np.log10(longest))
    length = max(digit * power for digit in (1, 2, 5) if digit * power <= longest)
    left, right, y = MARGIN, MARGIN + length * UNITS[unit][0] * sheet.scale, sheet.drawing.height - 12
    sheet.drawing.line([(left, y - 5), (left, y), (right, y), (right, y - 5)], stroke=INK)
    sheet.drawing.text(f"{length:g} {unit}", right + 6, y, 10, text_anchor="start")
