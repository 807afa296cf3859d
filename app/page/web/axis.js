// The timeline's scale: where a time falls along a row, and back.

import { h } from "./dom.js";
import { clamp, multiples } from "./numbers.js";

const STEPS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 86_400];

export class Axis {
  constructor({ begin, end }) {
    Object.assign(this, { begin, end, length: Math.max(end - begin, 1e-3) });
  }

  share(time) {
    return (time - this.begin) / this.length;
  }

  percent(time) {
    return `${100 * clamp(this.share(time), 0, 1)}%`;
  }

  holds({ time, begin = time, end = time }) {
    return end >= this.begin && begin <= this.end;
  }

  /** The style that lays an element over a period. */
  over({ begin, end }) {
    return { left: this.percent(begin), right: `calc(100% - ${this.percent(end)})` };
  }

  /** The time under the pointer, given an element that spans the axis. */
  timeAt(event, element) {
    const { left, width } = element.getBoundingClientRect();
    return this.begin + this.length * clamp((event.clientX - left) / width, 0, 1);
  }

  /** About `count` labels at round times of the clock. */
  ruler(format, count) {
    const step = STEPS.find((seconds) => this.length / seconds <= count) ?? this.length / count;
    const origin = format.epoch ?? 0;
    const times = multiples(step, origin + this.begin, origin + this.end).map((time) => time - origin);
    const label = (time) => format.clock(time).slice(0, step < 60 ? undefined : -3);
    const fitting = times.filter((time) => this.share(time) < 1 - 0.5 / count);
    return fitting.map((time) => h("time", { style: { left: this.percent(time) } }, label(time)));
  }
}
