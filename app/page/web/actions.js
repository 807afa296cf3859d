// What a user can do from more than one view.

import { boxAround } from "./camera.js";
import { clamp } from "./numbers.js";

/** Seconds of path on either side of a moment that the map keeps in view. */
const CONTEXT = 100;

const [LEAD_UP, LEAD_UP_SPEED] = [60, 10];

export function seek({ sortie, state }, time) {
  const caption = state.caption && Math.abs(time - state.caption.time) <= CONTEXT ? state.caption : null;
  state.set({ time: clamp(time, sortie.begin, sortie.end), caption });
}

export function togglePlay({ sortie, state }) {
  const rewind = !state.playing && state.time >= sortie.end;
  state.set({ playing: !state.playing, time: rewind ? sortie.begin : state.time });
}

/** Select some craft, or with `adding` put them into the selection or take them out of it. */
export function select({ state }, craft, adding = false) {
  const others = state.selection.filter((one) => !craft.includes(one));
  const removing = others.length + craft.length === state.selection.length;
  const selection = adding ? [...others, ...(removing ? [] : craft)] : craft;
  state.set({ selection, caption: null, node: null });
}

/** A view of where some craft flew between two times. */
export function viewOf({ sortie }, craft, begin, end) {
  // A fight is seen from close by. One side's doings make sense only with the rest of the mission around them.
  const isFight = new Set(craft.map(({ side }) => side)).size > 1;
  const least = Math.max(sortie.box.width, sortie.box.height) / (isFight ? 10 : 3);
  return craft.length ? boxAround(craft, begin, end, least) : null;
}

/** Stop at a moment, with its aircraft highlighted and in view, and its words on the map. */
export function show(app, { time, assets, text }, alsoInView = []) {
  const selection = app.sortie.find(assets);
  const view = viewOf(app, app.sortie.find([...assets, ...alsoInView]), time - CONTEXT, time + CONTEXT);
  app.state.set({ playing: false, selection, view, node: null, caption: { time, text } });
  seek(app, time);
}

/** Stop within a node of the situation tree, with its aircraft highlighted and its whole path in view. */
export function showNode(app, node) {
  const { state } = app;
  const selection = node.parent ? node.craft : [];
  state.set({ node, selection, caption: null, playing: false, view: viewOf(app, selection, node.begin, node.end) });
  if (state.time < node.begin || state.time > node.end) seek(app, node.begin);
}

/** Play the lead-up to the moment that is shown. */
export function replay(app) {
  const { state } = app;
  seek(app, state.caption.time - LEAD_UP);
  state.set({ playing: true, speed: Math.min(state.speed, LEAD_UP_SPEED) });
}

/** Show the next (+1) or the previous (-1) moment, call or bookmark. */
export function stepMoment(app, direction) {
  const { sortie, state, review } = app;
  const calls = review.calls.map((call) => ({ ...call, text: call.word.toUpperCase() }));
  const stops = [...sortie.moments, ...calls, ...state.labels.bookmarks];
  const ahead = stops.filter(({ time }) => direction * (time - state.time) > 0.5);
  ahead.sort((one, other) => direction * (one.time - other.time));
  if (ahead.length) show(app, ahead[0]);
}
