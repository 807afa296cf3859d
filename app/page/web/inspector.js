// The selection's height and speed, and for a pair its range, bearing and closure.

import { seek, select } from "./actions.js";
import { Axis } from "./axis.js";
import { chart } from "./chart.js";
import { drag, fill, h, svg, write } from "./dom.js";
import { bearing, number, words } from "./format.js";
import { DEGREE, extent } from "./numbers.js";

/** More lines than this cannot be told apart. */
const MOST_SERIES = 4;

const trueDegrees = (angle, north) => ((((angle - north) / DEGREE) % 360) + 360) % 360;

/** Slant range, true bearing and closing speed from one craft to another, or null unless both are there. */
function geometry(from, to, time) {
  const [one, other] = [from.at(time), to.at(time)];
  if (!one || !other) return null;
  const [east, north, up] = [other.x - one.x, other.y - one.y, other.z - one.z];
  const range = Math.hypot(east, north, up);
  const towards = ({ speed, heading, climb }) =>
    speed * (east * Math.sin(heading) + north * Math.cos(heading)) + climb * up;
  const closure = range ? (towards(one) - towards(other)) / range : 0;
  return { range, closure, bearing: trueDegrees(Math.atan2(east, north), one.north) };
}

function quantitiesOf({ format, sortie }, craft, isPair) {
  const { range, height, speed } = format.units;
  const flying = craft.filter(({ kind }) => kind === "aircraft");
  const own = (field, { size }) => flying.map((one) => (time) => (one.at(time)?.[field] ?? NaN) / size);
  const shared = (field, size) => [(time) => (geometry(craft[0], craft[1], time)?.[field] ?? NaN) / size];
  const least = (aviation) => (sortie.metric ? 1 : aviation);
  const pair = [
    { name: "Range", ...range, series: shared("range", range.size), least: 1 },
    { name: "Bearing", unit: "true", series: shared("bearing", 1), wraps: true },
    { name: "Closure", ...speed, series: shared("closure", speed.size), least: least(50) },
  ];
  const each = [
    { name: "Height", ...height, series: own("z", height), least: least(1000), each: true },
    { name: "Ground speed", ...speed, series: own("speed", speed), least: least(50), each: true },
  ];
  return [...(isPair ? pair : []), ...(flying.length ? each : [])];
}

/** A figure, and the function that moves its cursor and reading to a time. */
function figure(app, axis, quantity) {
  const { name, unit, digits, series, wraps, each } = quantity;
  const [plot, cursor, reading] = [chart(axis, series, quantity), h("div.cursor"), h("output", { "aria-live": "off" })];
  const scrub = (event) => seek(app, axis.timeAt(event, plot));
  plot.append(cursor);
  plot.addEventListener("pointerdown", (down) => {
    scrub(down);
    drag(down, scrub);
  });
  const text = (value) => (Number.isNaN(value) ? "–" : wraps ? bearing(value) : number(value, digits));
  const update = (time) => {
    cursor.style.transform = `translateX(${axis.percent(time)})`;
    if (!each) write(reading, `${text(series[0](time))} ${unit}`);
  };
  if (each) reading.textContent = unit;
  return [h("figure", { "data-name": name }, h("figcaption", name, reading), plot), update];
}

/** A craft's line in the key, and the function that brings it up to date. */
function keyRow({ format }, craft, index) {
  const [doing, flying] = [h("span.muted"), h("output", { "aria-live": "off" })];
  const sample = svg(
    "svg",
    { viewBox: "0 0 20 4" },
    index >= 0 && svg("path", { class: `series-${index}`, d: "M0 2h20" }),
  );
  const update = (time) => {
    const fix = craft.kind === "aircraft" && craft.at(time);
    const heading = fix && bearing(trueDegrees(fix.heading, fix.north));
    write(doing, craft.isLost(time) ? "Lost" : words(craft.activityAt(time)?.name ?? ""));
    write(
      flying,
      fix ? [format.quantity("height", fix.z), format.quantity("speed", fix.speed), heading].join(" · ") : "",
    );
  };
  return [h("li", sample, h(`strong.${craft.tone}`, { title: craft.model }, craft.name), doing, flying), update];
}

/** The craft to plot: all of a small selection, and each flight's first of a large one. */
function representatives(selection) {
  if (selection.length <= MOST_SERIES) return selection;
  const isFirst = (craft) => selection.find(({ flight }) => flight === craft.flight) === craft;
  return selection.filter(isFirst).slice(0, MOST_SERIES);
}

/** The time to plot: while both of a pair are there, or else while any of the craft is. */
function lifeOf(craft, isPair) {
  const [[first, lastToCome], [firstToGo, last]] = ["begin", "end"].map((edge) =>
    extent(craft.map((one) => one[edge])),
  );
  return isPair && lastToCome < firstToGo ? { begin: lastToCome, end: firstToGo } : { begin: first, end: last };
}

export function mountInspector(element, app) {
  const { sortie, state, format } = app;
  let updates = [];
  state.watch(["selection", "period"], () => {
    const { selection } = state;
    const isPair = selection.length === 2;
    const craft = representatives(selection);
    const flying = craft.filter(({ kind }) => kind === "aircraft");
    const axis = new Axis(state.period ?? lifeOf(craft, isPair));
    const keys = craft.map((one) => keyRow(app, one, flying.indexOf(one)));
    const figures = quantitiesOf(app, craft, isPair).map((quantity) => figure(app, axis, quantity));
    const title = isPair ? `${craft[0].name} to ${craft[1].name}` : sortie.describe(selection);
    const close = h("button.quiet", { "aria-label": "Clear the selection", onclick: () => select(app, []) }, "✕");
    fill(
      element,
      h("h2", h("span", { title }, title), close),
      h(
        "ul",
        keys.map(([row]) => row),
      ),
      figures.map(([made]) => made),
      figures.length > 0 &&
        h(
          "p.ends",
          [axis.begin, axis.end].map((time) => h("time", format.clock(time))),
        ),
      selection.length === 1 && h("p.muted", "Shift-click another for range, bearing and closure."),
    );
    element.hidden = !selection.length;
    updates = [...keys, ...figures].map(([, update]) => update);
  });
  state.watch(["time", "selection", "period"], () => {
    for (const update of updates) update(state.time);
  });
}
