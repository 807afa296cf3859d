// Map labels that do not pile up. A tight flight shares one, and a label with no free place is left out.

import { words } from "./format.js";
import { extent, groupBy } from "./numbers.js";

/** Where a label may stand beside its symbols, as [across, down, ems of leader line], best first. */
const SIDES = [
  [1, 0],
  [-1, 0],
  [0, -1],
  [0, 1],
  [1, -1],
  [1, 1],
  [-1, -1],
  [-1, 1],
];
const SLOTS = [0, 1.6].flatMap((reach) => SIDES.map((side) => [...side, reach]));

const FEW_SITES = 8;

function overlaps(one, other) {
  return one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
}

function boundsOf(points, margin) {
  const [left, right] = extent(points.map(({ x }) => x));
  const [top, bottom] = extent(points.map(({ y }) => y));
  return { left: left - margin, right: right + margin, top: top - margin, bottom: bottom + margin };
}

/** Gather the members of a flight that are close on the screen, and alike in being selected or lost. */
function clusters(marks, reach) {
  const result = [];
  for (const flight of groupBy(marks, ({ craft }) => craft.flight ?? craft).values()) {
    const own = [];
    for (const mark of flight) {
      const alike = (other) => other.selected === mark.selected && other.lost === mark.lost;
      const near = (other) => alike(other) && Math.hypot(other.x - mark.x, other.y - mark.y) < reach;
      const cluster = own.find((members) => members.some(near));
      if (cluster) cluster.push(mark);
      else own.push([mark]);
    }
    result.push(...own);
  }
  return result;
}

/** A wreck is named only while it is news. Of a crowd of ground objects, one in each `reach` of pixels is named. */
function worthNaming(marks, reach) {
  const isNews = ({ flash, selected }) => flash || selected;
  const others = marks.filter((mark) => !mark.lost && !isNews(mark));
  const sites = others.filter(({ craft }) => craft.kind === "ground");
  const named = [];
  for (const site of sites.sort((one, other) => other.craft.ring - one.craft.ring)) {
    const apart = (other) => Math.hypot(other.x - site.x, other.y - site.y) > reach;
    if (sites.length <= FEW_SITES || named.every(apart)) named.push(site);
  }
  return [...marks.filter(isNews), ...others.filter(({ craft }) => craft.kind !== "ground"), ...named];
}

function calloutOf(members, pen) {
  const speaker = members.find(({ flash }) => flash) ?? members[0];
  const { craft, lost, activity, flash, selected, colour, alpha } = speaker;
  const flying = craft.kind === "aircraft";
  const fate = flying ? "Down" : "Destroyed";
  return {
    key: members[0].craft,
    title:
      members.length > 1
        ? `${craft.flight.name.replace(/( #\d+)? flight$/, "")} ×${members.length}`
        : (!flying && !selected && craft.model) || craft.name,
    detail: lost ? fate : activity && words(activity.name),
    colour,
    detailColour: flash?.colour ?? pen.colours.text,
    alpha: flying || selected ? Math.max(alpha, 0.8) : 0.7,
    bounds: boundsOf(members, (flying ? 1 : 0.6) * pen.em),
    rank: 8 * selected + 4 * Boolean(flash) + 2 * flying,
  };
}

function placeCallout(place, pen) {
  const bounds = boundsOf([pen.camera.screen(place)], 0.7 * pen.em);
  return { key: place, title: words(place.name), colour: pen.colours.place, alpha: 1, bounds, rank: 1 };
}

function boxIn([across, down, reach], { bounds, width, height }, em) {
  const start = (side, low, high, size) =>
    side === 0 ? (low + high - size) / 2 : side > 0 ? high + reach * em : low - reach * em - size;
  const left = Math.round(start(across, bounds.left, bounds.right, width));
  const top = Math.round(start(down, bounds.top, bounds.bottom, height));
  return { left, top, right: left + width, bottom: top + height };
}

export class Callouts {
  /** Each label's last slot, which it keeps while it can so that it does not hop about. */
  #slots = new Map();
  #widths = new Map();

  #measure(pen, text, font) {
    const key = `${font} ${text}`;
    if (!this.#widths.has(key)) {
      pen.context.font = font;
      this.#widths.set(key, pen.context.measureText(text).width);
    }
    return this.#widths.get(key);
  }

  #place(pen, callout, taken) {
    const { camera, em } = pen;
    const inside = (box) =>
      box.left > 0 && box.top > 1.4 * em && box.right < camera.width && box.bottom < camera.height;
    const isFree = (box) => inside(box) && !taken.some((other) => overlaps(box, other));
    const last = this.#slots.get(callout.key);
    const choices = last?.[2] === 0 ? [last, ...SLOTS] : SLOTS;
    const slot = choices.find((choice) => isFree(boxIn(choice, callout, em)));
    this.#slots.set(callout.key, slot);
    if (!slot) return false;
    Object.assign(callout, { slot, box: boxIn(slot, callout, em) });
    taken.push(callout.box);
    return true;
  }

  /** Label the marks and places, keeping clear of the symbols and of the `covered` boxes. */
  draw(pen, marks, places, covered) {
    const { em, context } = pen;
    const [titleFont, detailFont] = [pen.font(0.88, 650), pen.font(0.8)];
    const named = worthNaming(marks, 5 * em);
    const callouts = [
      ...clusters(named, 2.6 * em).map((members) => calloutOf(members, pen)),
      ...places.filter((place) => pen.camera.sees(pen.camera.screen(place))).map((place) => placeCallout(place, pen)),
    ].sort((one, other) => other.rank - one.rank);
    const taken = [...covered, ...marks.map((mark) => boundsOf([mark], 0.55 * em))];
    const placed = callouts.filter((callout) => {
      const widths = [
        this.#measure(pen, callout.title, titleFont),
        this.#measure(pen, callout.detail ?? "", detailFont),
      ];
      Object.assign(callout, { width: Math.max(...widths) + 0.5 * em, height: (callout.detail ? 2.15 : 1.2) * em });
      return this.#place(pen, callout, taken);
    });

    for (const callout of placed) drawPlate(pen, callout);
    context.font = titleFont;
    for (const { title, box, colour, alpha } of placed) {
      context.globalAlpha = alpha;
      pen.text(title, box.left + 0.25 * em, box.top + 0.65 * em, colour);
    }
    context.font = detailFont;
    for (const { detail, box, detailColour, alpha } of placed) {
      context.globalAlpha = alpha;
      if (detail) pen.text(detail, box.left + 0.25 * em, box.top + 1.6 * em, detailColour);
    }
    context.globalAlpha = 1;
  }
}

function drawPlate(pen, callout) {
  const { slot, box, bounds, width, height, colour } = callout;
  pen.draw({ fill: pen.colours.ground, alpha: 0.7 }, (context) => context.rect(box.left, box.top, width, height));
  const [across, down, reach] = slot;
  if (!reach) return;
  const edgeOf = ({ left, right, top, bottom }, sign) => ({
    x: (left + right + sign * across * (right - left)) / 2,
    y: (top + bottom + sign * down * (bottom - top)) / 2,
  });
  pen.polyline([edgeOf(bounds, 0.6), edgeOf(box, -1)], { stroke: colour, alpha: 0.6 });
}
