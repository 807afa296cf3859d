// What does not move on the map: the graticule, the places, whole routes and the scale.

import { roundDown } from "./numbers.js";

/** Where a line of the graticule crosses the left edge (axis "x") or the top edge (axis "y"). */
function crossing(points, axis) {
  const index = points.findIndex((point, at) => at > 0 && point[axis] * points[at - 1][axis] <= 0);
  if (index < 0) return null;
  const [one, other] = [points[index - 1], points[index]];
  const share = one[axis] / (one[axis] - other[axis]);
  return { x: one.x + share * (other.x - one.x), y: one.y + share * (other.y - one.y) };
}

function drawGraticule(pen, lines) {
  const { camera, colours, em } = pen;
  pen.context.font = pen.font(0.78);
  for (const { label, spacing, upright, x, y } of lines) {
    if (spacing * camera.scale < 7 * em) continue;
    const points = x.map((east, index) => camera.screen({ x: east, y: y[index] }));
    pen.polyline(points, { stroke: colours.grid });
    const edge = crossing(points, upright ? "y" : "x");
    if (!edge || edge.x < -1) continue;
    if (upright) pen.text(label, edge.x + 0.3 * em, 0.8 * em, colours.muted);
    else if (edge.y > 2.5 * em && edge.y < camera.height - 3 * em) {
      pen.text(label, 0.4 * em, edge.y - 0.6 * em, colours.muted);
    }
  }
}

function drawPlace(pen, place) {
  const centre = pen.camera.screen(place);
  const stroke = pen.colours.place;
  pen.circle(centre, 0.55 * pen.em, { stroke, width: 1.2 });
  if (place.radius) pen.circle(centre, place.radius * pen.camera.scale, { stroke, alpha: 0.7 });
}

function drawScale(pen, { unit, size }) {
  const { camera, colours, em } = pen;
  const length = roundDown((9 * em) / camera.scale / size);
  const [left, y] = [em, camera.height - em];
  const right = left + length * size * camera.scale;
  const corners = [left, left, right, right].map((x, index) => ({ x, y: index % 3 ? y : y - 0.4 * em }));
  pen.polyline(corners, { stroke: colours.text, width: 1.5 });
  pen.context.font = pen.font(0.85);
  pen.text(`${Number(length.toPrecision(1))} ${unit}`, (left + right) / 2, y - 0.75 * em, colours.text, "center");
}

export function drawBackdrop(pen, { sortie, state, format }) {
  drawGraticule(pen, sortie.graticule);
  for (const place of sortie.places) drawPlace(pen, place);
  const route = (craft, begin, end, style) =>
    pen.path(craft, begin, end, { stroke: pen.colours[craft.tone], ...style });
  if (state.routes) {
    for (const craft of sortie.aircraft) route(craft, -Infinity, Infinity, { alpha: 0.18 });
  }
  for (const craft of state.selection) {
    route(craft, -Infinity, Infinity, { alpha: 0.4 });
    if (state.node) route(craft, state.node.begin, state.node.end, { alpha: 0.8, width: 2 });
  }
  drawScale(pen, format.units.range);
}
