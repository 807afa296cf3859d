// An aircraft, a weapon or a ground object, and where it was at any time.

import { lastAtMost } from "./numbers.js";

export class Craft {
  /** `samples` holds every craft's samples end to end. `runs` are this one's stretches, as [first, last] indices. */
  constructor(facts, samples) {
    Object.assign(this, facts);
    this.samples = samples;
    this.id = this.ids[0];
    /** The side as the page draws it: each of these has a colour and a symbol. */
    this.tone = ["blue", "red", "neutral"].includes(this.side) ? this.side : "other";
    this.begin = samples.time[this.runs[0][0]];
    this.end = samples.time[this.runs.at(-1)[1]];
  }

  #indexAt([first, last], time) {
    return first + lastAtMost(last - first + 1, (index) => this.samples.time[first + index], time);
  }

  #runAt(time) {
    const times = this.samples.time;
    return this.runs.find(([first, last]) => times[first] <= time && time <= times[last]);
  }

  /** The position and motion at this time, or null if the craft is not seen then. */
  at(time) {
    const run = this.#runAt(time);
    if (!run) return null;
    const { time: times, x, y, z, speed, heading, north } = this.samples;
    const index = this.#indexAt(run, time);
    const next = Math.min(index + 1, run[1]);
    const interval = times[next] - times[index] || 1;
    const share = (time - times[index]) / interval;
    const mix = (values) => values[index] + share * (values[next] - values[index]);
    const climb = (z[next] - z[index]) / interval;
    return { x: mix(x), y: mix(y), z: mix(z), speed: mix(speed), heading: mix(heading), climb, north: north[index] };
  }

  /** As `at`, but holding the last known position through gaps and past the end. */
  nearest(time) {
    const times = this.samples.time;
    const [first, last] = this.runs.findLast(([start]) => times[start] <= time) ?? this.runs[0];
    return this.at(Math.min(Math.max(time, times[first]), times[last]));
  }

  /** Visit the path flown between two times. `visit(x, y, first)` is told where each stretch starts. */
  trace(begin, end, visit) {
    const { time, x, y } = this.samples;
    for (const run of this.runs) {
      const [from, to] = [Math.max(begin, time[run[0]]), Math.min(end, time[run[1]])];
      if (from >= to) continue;
      const [start, finish] = [this.at(from), this.at(to)];
      visit(start.x, start.y, true);
      for (let index = this.#indexAt(run, from) + 1; time[index] < to; index++) visit(x[index], y[index], false);
      visit(finish.x, finish.y, false);
    }
  }

  activityAt(time) {
    const activity = this.activities[lastAtMost(this.activities.length, (index) => this.activities[index].begin, time)];
    return activity && time <= activity.end ? activity : null;
  }

  isLost(time) {
    return this.lost !== null && time >= this.lost;
  }
}
