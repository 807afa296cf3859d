// Map symbols. Each side has its own shape as well as its own colour, and each shape points along the track.

const outline = (text) => text.split(" ").map((pair) => pair.split(",").map(Number));

/** Outlines in units of the symbol's size, with the nose at negative y. */
export const SHAPES = {
  blue: outline("0,-1.15 0.8,0.85 0,0.4 -0.8,0.85"),
  red: outline("0,-1.8 0.2,-0.65 0.85,0 0,0.85 -0.85,0 -0.2,-0.65"),
  neutral: outline("0,-1.8 0.2,-0.6 0.6,-0.6 0.6,0.6 -0.6,0.6 -0.6,-0.6 -0.2,-0.6"),
  other: outline("0,-1.4 0.75,0.25 0.45,0.85 -0.45,0.85 -0.75,0.25"),
  weapon: outline("0,-0.7 0.22,0.5 -0.22,0.5"),
  site: outline("-0.45,-0.45 0.45,-0.45 0.45,0.45 -0.45,0.45"),
  threat: outline("0,-0.8 0.8,0.6 -0.8,0.6"),
  lost: outline("0,-0.2 0.6,-0.8 0.8,-0.6 0.2,0 0.8,0.6 0.6,0.8 0,0.2 -0.6,0.8 -0.8,0.6 -0.2,0 -0.8,-0.6 -0.6,-0.8"),
};

export function shapeOf({ kind, tone, ring }) {
  if (kind === "weapon") return "weapon";
  if (kind === "ground") return ring ? "threat" : "site";
  return tone;
}

export function drawSymbol(pen, shape, { x, y }, heading, style) {
  const size = 0.52 * pen.em;
  const [cos, sin] = [size * Math.cos(heading), size * Math.sin(heading)];
  const points = SHAPES[shape].map(([across, along]) => ({
    x: x + across * cos - along * sin,
    y: y + across * sin + along * cos,
  }));
  pen.polyline(points, { ...style, closed: true });
}

/** The convex hull of some points, by Andrew's monotone chain. */
export function hull(points) {
  const sorted = [...points].sort((one, other) => one.x - other.x || one.y - other.y);
  const turn = (a, b, c) => (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
  const half = (run) => {
    const chain = [];
    for (const point of run) {
      while (chain.length > 1 && turn(chain.at(-2), chain.at(-1), point) <= 0) chain.pop();
      chain.push(point);
    }
    return chain.slice(0, -1);
  };
  return [...half(sorted), ...half(sorted.reverse())];
}

/** Outline some points with a rounded band that keeps `gap` pixels clear of them. */
export function drawOutline(pen, points, gap, colour) {
  const corners = hull(points);
  const outward = (from, to) => Math.atan2(from.x - to.x, to.y - from.y);
  const build = (context) => {
    corners.forEach((corner, index) => {
      const [before, after] = [corners.at(index - 1), corners[(index + 1) % corners.length]];
      context.arc(corner.x, corner.y, gap, outward(before, corner), outward(corner, after));
    });
    context.closePath();
  };
  pen.draw({ fill: colour, alpha: 0.1 }, build);
  pen.draw({ stroke: colour, alpha: 0.55 }, build);
}
