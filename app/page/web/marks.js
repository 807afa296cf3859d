// The timeline's upper rows: phases, calls, shots and findings (Craven et al., Fig. 2).

import { seek, show } from "./actions.js";
import { drag, h } from "./dom.js";
import { isFailure, verdictText, words } from "./format.js";
import { shotMoment } from "./shots.js";

export function row(heading, ...contents) {
  return h("div.lane", h("div.heading", heading), h("div.track", contents));
}

/** A span that seeks to its own start when it is double-clicked. */
function span(app, axis, selector, period, text) {
  const ondblclick = (event) => {
    event.stopPropagation();
    seek(app, period.begin);
  };
  return h(selector, { style: axis.over(period), title: `${text}: ${app.format.span(period)}`, ondblclick }, text);
}

function tick(app, axis, selector, moment, content) {
  const title = `${app.format.clock(moment.time)} ${moment.text}`;
  const properties = {
    style: { left: axis.percent(moment.time) },
    title,
    "aria-label": title,
    tabindex: -1,
    onclick: () => show(app, moment),
    ondblclick: (event) => event.stopPropagation(),
  };
  return h(`button.tick.${selector}`, properties, content);
}

/** The handle at the start of a phase. The map follows it, so that the reviewer sees what is being cut. */
function boundary(app, axis, phase, index, spans) {
  const { review, format } = app;
  const commit = (phases) => phases[index].begin !== phase.begin && review.edit({ phases });
  const onpointerdown = (down) => {
    let phases = review.phases;
    const move = (event) => {
      phases = review.moved(index, axis.timeAt(event, handle.parentElement));
      for (const moved of [index - 1, index]) Object.assign(spans[moved].style, axis.over(phases[moved]));
      handle.style.left = axis.percent(phases[index].begin);
      seek(app, phases[index].begin);
    };
    drag(down, move, () => commit(phases));
  };
  const onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    commit(review.moved(index, phase.begin + step * (event.shiftKey ? 10 : 1)));
  };
  const handle = h("div.boundary", {
    role: "slider",
    tabindex: 0,
    title: "Drag to move this boundary",
    "aria-label": `Start of ${words(phase.name)}`,
    "aria-valuenow": phase.begin,
    "aria-valuetext": format.clock(phase.begin),
    "data-key": `boundary ${index}`,
    style: { left: axis.percent(phase.begin) },
    onpointerdown,
    onkeydown,
  });
  return handle;
}

function phaseRow(app, axis) {
  const { phases } = app.review;
  const spans = phases.map((phase) => span(app, axis, "div.span.phase", phase, words(phase.name)));
  const handle = (phase, index) =>
    index > 0 && axis.holds({ time: phase.begin }) && boundary(app, axis, phase, index, spans);
  return phases.length > 0 && row("Phases", spans, phases.map(handle));
}

function windowRow(app, axis) {
  const { windows } = app.sortie;
  const spans = windows.map((period) => span(app, axis, "div.span.window", period, `${words(period.name)} window`));
  return windows.length > 0 && row("Plan", spans);
}

function callRow(app, axis) {
  const calls = app.review.calls.filter((call) => axis.holds(call));
  const mark = (call, index) => {
    const text = call.word.toUpperCase();
    const element = tick(app, axis, "call", { ...call, text }, text);
    // A word stops where the next one starts.
    element.style.maxWidth = `${100 * (axis.share(calls[index + 1]?.time ?? axis.end) - axis.share(call.time))}%`;
    return element;
  };
  return app.review.calls.length > 0 && row("Calls", calls.map(mark));
}

function shotRow(app, axis) {
  const { shots, byId } = app.sortie;
  const mark = (shot) => {
    const tone = byId.get(shot.shooter)?.tone ?? "other";
    const [hit, miss] = tone === "red" ? ["◆", "◇"] : ["▲", "△"];
    return tick(app, axis, tone, shotMoment(app, shot), ["kill", "hit"].includes(shot.result) ? hit : miss);
  };
  return shots.length > 0 && row("Shots", shots.filter((shot) => axis.holds(shot)).map(mark));
}

function findingRow(app, axis) {
  const { sortie, state, review } = app;
  const failures = sortie.verdicts
    .filter((question) => isFailure(review.verdictOn(question)) && isFailure(question.verdict) && question.crux)
    .map(({ title, verdict, crux }) => ({ ...crux, text: `${verdictText(verdict)}: ${title}. ${crux.text}` }));
  const ticks = (moments, selector, sign) =>
    moments.filter((moment) => axis.holds(moment)).map((moment) => tick(app, axis, selector, moment, sign));
  const { bookmarks } = state.labels;
  return (
    failures.length + bookmarks.length > 0 &&
    row("Findings", ticks(failures, "failed", "✕"), ticks(bookmarks, "bookmark", "⚑"))
  );
}

export function markRows(app, axis) {
  return [phaseRow, windowRow, callRow, shotRow, findingRow].map((build) => build(app, axis));
}
