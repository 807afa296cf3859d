// A small plot of some quantities against time.

import { h, svg } from "./dom.js";
import { number } from "./format.js";
import { extent, multiples, roundDown } from "./numbers.js";

const POINTS = 360;
const COMPASS = { low: 0, high: 360, step: 180 };

/** Limits that hold the values closely, and a round step that falls between them two or three times. */
function scaleFor(values, least) {
  const [min, max] = extent(values);
  if (min > max) return { low: 0, high: least, step: least };
  const margin = Math.max(0.04 * (max - min), (least - (max - min)) / 2);
  const [low, high] = [min - margin, max + margin];
  const step = roundDown((high - low) / 2);
  return { low, high, step: multiples(step, low, high).length > 3 ? 2 * step : step };
}

/** The line lifts over gaps, and where a bearing passes through north. */
function pathOf(values, { low, high }, wraps) {
  const command = (value, index) => {
    if (Number.isNaN(value)) return "";
    const joined = Math.abs(value - values[index - 1]) < (wraps ? 180 : Infinity);
    return `${joined ? "L" : "M"}${index} ${((100 * (high - value)) / (high - low)).toFixed(1)}`;
  };
  return values.map(command).join("");
}

/**
 * Plot functions of time over an axis. Each gives NaN where it has no value.
 * `least` is the smallest range worth magnifying, and `wraps` marks a bearing.
 */
export function chart(axis, series, { least, wraps = false }) {
  const times = Array.from({ length: POINTS + 1 }, (_, index) => axis.begin + (axis.length * index) / POINTS);
  const lines = series.map((valueAt) => times.map(valueAt));
  const scale = wraps ? COMPASS : scaleFor(lines.flat(), least);
  const level = (value) => {
    const top = `${(100 * (scale.high - value)) / (scale.high - scale.low)}%`;
    return h("div.level", { style: { top } }, h("small", number(value, scale.step < 1 ? 1 : 0)));
  };
  const paths = lines.map((values, index) =>
    svg("path", { class: `series-${index}`, d: pathOf(values, scale, wraps) }),
  );
  return h(
    "div.plot",
    multiples(scale.step, scale.low, scale.high).map(level),
    svg("svg", { viewBox: `0 0 ${POINTS} 100`, preserveAspectRatio: "none" }, paths),
  );
}
