// The top of the page: what this is, the current phase and the last call.

import { fill, h, write } from "./dom.js";
import { duration, words } from "./format.js";

/** A simulated recording is titled with its mission's bare name. */
export function heading({ sortie: { title, mission } }) {
  return title === mission ? `${words(mission)} debrief` : title;
}

export function subtitle({ sortie, format }) {
  const { title, mission, aircraft, begin, end } = sortie;
  const count = `${aircraft.length} ${sortie.metric ? "tracks" : "aircraft"}`;
  return [
    mission && mission !== title && words(mission),
    format.instant(begin)?.slice(0, 10),
    count,
    duration(end - begin),
  ]
    .filter(Boolean)
    .join(" · ");
}

export function mountBanner(element, app) {
  const { sortie, state, review, format } = app;
  const [phase, call, caller, clock] = [h("strong"), h("strong"), h("span.muted"), h("strong")];
  const readout = (id, label, ...value) => h("p.readout", { id }, h("small", label), h("span", value));
  const readouts = [readout("phase", "Phase", phase), readout("last-call", "Last call", call, " ", caller)];
  fill(
    element,
    h("hgroup", h("h1", { title: sortie.title }, heading(app)), h("p.muted", subtitle(app))),
    readouts,
    readout("clock", format.zone ? "Time (UTC)" : "Time", clock),
    h("button", { onclick: () => print() }, "Print"),
    h("button", { onclick: () => document.getElementById("help").showModal() }, "Keys"),
  );
  state.watch(["time", "labels"], () => {
    const { calls, phases } = review;
    const last = calls.findLast(({ time }) => time <= state.time);
    [readouts[0].hidden, readouts[1].hidden] = [!phases.length, !calls.length];
    write(phase, words(review.phaseAt(state.time)?.name ?? "–"));
    write(call, last?.word.toUpperCase() ?? "–");
    write(caller, last ? `${sortie.describe(sortie.find(last.assets))} ${format.clock(last.time)}` : "");
    write(clock, format.clock(state.time));
  });
}
