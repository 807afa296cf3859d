// The keyboard, and the sheet that lists it.

import { seek, select, stepMoment, togglePlay } from "./actions.js";
import { fill, h } from "./dom.js";
import { TABS } from "./panel.js";
import { changeSpeed } from "./player.js";

const NAMES = { " ": "Space", ArrowLeft: "←", ArrowRight: "→", ArrowUp: "↑", ArrowDown: "↓", Escape: "Esc" };
const POINTER = [
  ["Drag, wheel", "Pan and zoom the map; scrub and zoom the ruler"],
  ["Click, Shift-click", "Select an aircraft or a lane; add another"],
  ["Double-click", "Seek on the timeline"],
];

/** Each entry is what some keys do, and the action of each. */
function bindings(app, map, help) {
  const { sortie, state } = app;
  const skip = (sign) => (event) => seek(app, state.time + sign * (event.shiftKey ? 60 : 5));
  const type = (id) => () => {
    state.set({ tab: "review", playing: false });
    document.getElementById(id).focus();
  };
  const pan = (right, down) => () => map.pan(right / 8, down / 8);
  const tabs = Object.keys(TABS).map((tab, index) => [index + 1, () => state.set({ tab })]);
  return [
    ["Play or pause", { " ": () => togglePlay(app) }],
    ["Back or on 5 s; with Shift, 1 min", { ArrowLeft: skip(-1), ArrowRight: skip(1) }],
    ["Slower, faster", { ",": () => changeSpeed(app, -1), ".": () => changeSpeed(app, 1) }],
    ["Previous or next moment, call or bookmark", { p: () => stepMoment(app, -1), n: () => stepMoment(app, 1) }],
    ["Start, end", { Home: () => seek(app, sortie.begin), End: () => seek(app, sortie.end) }],
    ["Pan the map", { w: pan(0, -1), a: pan(-1, 0), s: pan(0, 1), d: pan(1, 0) }],
    ["Zoom the map", { "-": () => map.zoom(2 / 3), "+": () => map.zoom(1.5), "=": () => map.zoom(1.5) }],
    ["Fit the selection, then everything", { f: () => map.fit() }],
    ["Show or hide whole routes", { r: () => state.set({ routes: !state.routes }) }],
    ["Add a bookmark, add a call", { b: type("bookmark"), c: type("call") }],
    ["Scorecard, situation, shots, review", Object.fromEntries(tabs)],
    ["Clear the selection", { Escape: () => select(app, []) }],
    ["This sheet", { "?": () => help.showModal() }],
  ];
}

/** Whether a control has its own use for this key. Space presses a button only if the keyboard led to it. */
function isTaken(event, tabbed) {
  if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return true;
  return event.target.matches("input") || (event.key === " " && tabbed && event.target.matches("button, select"));
}

export function mountKeys(help, app, map) {
  const entries = bindings(app, map, help);
  const actions = new Map(entries.flatMap(([, keys]) => Object.entries(keys)));
  const caps = (keys) => Object.keys(keys).map((key) => h("kbd", NAMES[key] ?? key[0].toUpperCase() + key.slice(1)));
  const lines = [...entries.map(([text, keys]) => [caps(keys), text]), ...POINTER];
  fill(
    help,
    h("h2", "Keys", h("button.quiet", { "aria-label": "Close", onclick: () => help.close() }, "✕")),
    h(
      "dl",
      lines.map(([term, text]) => [h("dt", term), h("dd", text)]),
    ),
  );
  let tabbed = false;
  addEventListener("pointerdown", () => {
    tabbed = false;
  });
  addEventListener("keydown", (event) => {
    tabbed ||= event.key === "Tab";
    const action = actions.get(event.key) ?? actions.get(event.key.toLowerCase());
    if (!action || help.open || isTaken(event, tabbed)) return;
    event.preventDefault();
    action(event);
  });
}
