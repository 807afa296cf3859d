// The address keeps the time and the view, so that a link or a reload comes back to them.

import { clamp } from "./numbers.js";
import { TABS } from "./panel.js";

/** Browsers limit how often the address may change. */
const PAUSE = 400;

const short = (value) => Number(value.toFixed(2));

function toHash({ time, view, period, selection, tab, verdict, tree }) {
  const link = new URLSearchParams({ t: short(time), tab });
  if (view) link.set("view", [view.x, view.y, view.width, view.height].map(short).join("_"));
  if (period) link.set("period", [period.begin, period.end].map(short).join("_"));
  if (verdict) link.set("verdict", verdict);
  if (tree) link.set("tree", tree);
  for (const { id } of selection) link.append("id", id);
  return `#${link}`;
}

/** The state that a link asks for. Whatever is missing or makes no sense takes its default. */
function fromHash(hash, sortie) {
  const link = new URLSearchParams(hash.slice(1));
  const numbers = (name) => (link.get(name) ?? "").split("_").map(Number.parseFloat).filter(Number.isFinite);
  const within = (time) => clamp(time, sortie.begin, sortie.end);
  const [time = sortie.begin] = numbers("t");
  const [x, y, width, height] = numbers("view");
  const [begin, end] = numbers("period").map(within);
  const [tree] = numbers("tree");
  return {
    time: within(time),
    view: width > 0 && height > 0 ? { x, y, width, height } : null,
    period: begin < end ? { begin, end } : null,
    selection: sortie.find(link.getAll("id")),
    tab: Object.hasOwn(TABS, link.get("tab")) ? link.get("tab") : "scorecard",
    verdict: link.get("verdict"),
    tree: sortie.trees[tree] ? tree : 0,
    node: null,
    caption: null,
  };
}

export function followLink({ sortie, state }) {
  let waiting = false;
  const read = () => state.set(fromHash(location.hash, sortie));
  const save = () => {
    waiting = false;
    history.replaceState(null, "", toHash(state));
  };
  read();
  addEventListener("hashchange", read);
  state.watch(["time", "playing", "view", "period", "selection", "tab", "verdict", "tree"], () => {
    if (state.playing || waiting) return;
    waiting = true;
    setTimeout(save, PAUSE);
  });
}
