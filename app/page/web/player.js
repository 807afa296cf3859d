// Playback: the clock that drives the page, and its buttons.

import { seek, stepMoment, togglePlay } from "./actions.js";
import { fill, h, svg } from "./dom.js";
import { words } from "./format.js";
import { clamp } from "./numbers.js";
import { zoomTime } from "./timeline.js";

export const SPEEDS = [1, 2, 5, 10, 20, 50, 100, 200, 500];
const ICONS = {
  play: "M4 2v12l10-6z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  previous: "M3 3h2v10H3zM13 3v10L5 8z",
  next: "M11 3h2v10h-2zM3 3v10l8-5z",
};
/** A frame that took longer than this many seconds, as when the tab was hidden, does not skip ahead. */
const LONGEST_FRAME = 0.5;

const icon = (name) => svg("svg", { viewBox: "0 0 16 16" }, svg("path", { d: ICONS[name] }));

export function changeSpeed({ state }, steps) {
  state.set({ speed: SPEEDS[clamp(SPEEDS.indexOf(state.speed) + steps, 0, SPEEDS.length - 1)] });
}

function runClock(app) {
  const { sortie, state } = app;
  let [frame, last] = [null, null];
  const advance = (now) => {
    const elapsed = Math.min((now - (last ?? now)) / 1000, LONGEST_FRAME);

    [frame, last] = [requestAnimationFrame(advance), now];
    seek(app, state.time + elapsed * state.speed);
    state.set({ playing: state.time < sortie.end });
  };
  state.watch(["playing"], () => {
    cancelAnimationFrame(frame);
    last = null;
    if (state.playing) frame = requestAnimationFrame(advance);
  });
}

function activityKey({ aircraft }) {
  const names = new Set(aircraft.flatMap(({ activities }) => activities.map(({ name }) => name)));
  return h(
    "div.legend",
    { id: "activities" },
    [...names].map((name) => h("span", h("i.activity", { "data-name": name }), words(name))),
  );
}

export function mountPlayer(element, app) {
  const { sortie, state } = app;
  const button = (title, content, onclick) => h("button", { title, "aria-label": title, onclick }, content);
  const play = h("button.primary", { id: "play", onclick: () => togglePlay(app) });
  const speed = h(
    "select",
    { "aria-label": "Speed", onchange: () => state.set({ speed: Number(speed.value) }) },
    SPEEDS.map((value) => h("option", { value }, `${value}×`)),
  );
  fill(
    element,
    button("Previous moment", icon("previous"), () => stepMoment(app, -1)),
    play,
    button("Next moment", icon("next"), () => stepMoment(app, 1)),
    speed,
    activityKey(sortie),
    button("Show more time", "−", () => zoomTime(app, 1 / 2, state.time)),
    button("Show less time", "+", () => zoomTime(app, 2, state.time)),
  );
  state.watch(["playing"], () => {
    fill(play, icon(state.playing ? "pause" : "play"));
    play.setAttribute("aria-label", state.playing ? "Pause" : "Play");
  });
  state.watch(["speed"], () => {
    speed.value = state.speed;
  });
  runClock(app);
}
