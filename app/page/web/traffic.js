// What moves on the map: aircraft, formations, weapons and threats, at one instant.

import { drawOutline, drawSymbol, shapeOf } from "./symbols.js";

/** In pixels of radius. A larger ring has so many dashes, nearly all off the screen, that they cost frames. */
const LONGEST_DASHED = 2000;

/** How long a change of activity or a loss flashes: about a second of the viewer's time. */
const flashTime = (state) => Math.max(5, state.playing ? 1.2 * state.speed : 0);

/** Say how a craft appears now, or give null if it does not. */
function markOf(craft, pen, state) {
  const lost = craft.isLost(state.time);
  const fix = lost ? craft.nearest(craft.lost) : craft.at(state.time);
  if (!fix) return null;
  const activity = craft.activityAt(state.time);
  const changed = activity && activity !== craft.activities[0] ? activity.begin : -Infinity;
  const age = (state.time - (lost ? craft.lost : changed)) / flashTime(state);
  const selected = state.selection.includes(craft);
  return {
    ...pen.camera.screen(fix),
    craft,
    lost,
    activity,
    selected,
    heading: craft.kind === "ground" ? 0 : fix.heading,
    colour: pen.colours[craft.tone],
    alpha: state.selection.length && !selected ? 0.55 : 1,
    flash: age < 1 ? { age, colour: lost ? pen.colours.bad : pen.colours.flash } : null,
  };
}

/** The launchers and radars of one battery share a ring. */
function drawThreats(pen, marks) {
  const drawn = [];
  for (const mark of marks.filter(({ craft, lost }) => craft.ring && !lost)) {
    const radius = mark.craft.ring * pen.camera.scale;
    if (drawn.some(({ x, y }) => Math.hypot(x - mark.x, y - mark.y) < radius / 20)) continue;
    drawn.push(mark);
    pen.circle(mark, radius, { fill: mark.colour, alpha: 0.04 });
    pen.circle(mark, radius, { stroke: mark.colour, alpha: 0.45, dash: radius < LONGEST_DASHED ? [5, 5] : [] });
  }
}

function drawFormations(pen, formations, marks) {
  const markFor = new Map(marks.map((mark) => [mark.craft, mark]));
  for (const { craft } of formations) {
    const members = craft.map((one) => markFor.get(one)).filter((mark) => mark && !mark.lost);
    if (members.length > 1) drawOutline(pen, members, 0.95 * pen.em, members[0].colour);
  }
}

function drawMark(pen, mark) {
  const { colours, em } = pen;
  if (mark.selected) pen.circle(mark, 0.95 * em, { stroke: colours.text, width: 1.5 });
  if (mark.flash) {
    const { age, colour } = mark.flash;
    pen.circle(mark, (1.15 + age) * em, { stroke: colour, width: 2.5, alpha: 1 - 0.8 * age });
  }
  const fill = mark.flash?.colour ?? mark.colour;
  if (mark.lost) drawSymbol(pen, "lost", mark, 0, { fill, alpha: mark.flash || mark.selected ? 1 : 0.6 });
  else drawSymbol(pen, shapeOf(mark.craft), mark, mark.heading, { fill, stroke: colours.ground, alpha: mark.alpha });
}

function drawWeapon(pen, weapon, time) {
  const fix = weapon.at(time);
  if (!fix) return;
  pen.path(weapon, weapon.begin, time, { stroke: pen.colours[weapon.tone], dash: [2, 3], width: 1.5 });
  drawSymbol(pen, "weapon", pen.camera.screen(fix), fix.heading, { fill: pen.colours.text });
}

/** Join a selected pair, whose range and bearing the inspector gives. */
function drawPair(pen, marks) {
  const pair = marks.filter(({ selected }) => selected);
  if (pair.length === 2) pen.polyline(pair, { stroke: pen.colours.text, alpha: 0.5, dash: [6, 4] });
}

/** Draw the instant, and give the marks that can be labelled and clicked. */
export function drawTraffic(pen, { sortie, state, portfolio }) {
  const { time } = state;
  const trail = sortie.metric ? 5 : 120;
  const marks = [...sortie.sites, ...sortie.aircraft].map((craft) => markOf(craft, pen, state)).filter(Boolean);
  drawThreats(pen, marks);
  for (const mark of marks.filter(({ craft }) => craft.kind === "aircraft")) {
    pen.path(mark.craft, time - trail, time, { stroke: mark.colour, alpha: 0.6 * mark.alpha, width: 1.4 });
  }
  drawFormations(pen, portfolio.tree(state.tree).formationsAt(time), marks);
  if (state.selection.length === 2) drawPair(pen, marks);
  const seen = marks.filter((mark) => pen.camera.sees(mark));
  for (const mark of seen) if (mark.lost) drawMark(pen, mark);
  for (const mark of seen) if (!mark.lost) drawMark(pen, mark);
  for (const weapon of sortie.weapons) drawWeapon(pen, weapon, time);
  return seen;
}
