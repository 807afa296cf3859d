// The two files that a review leaves the page as.

import { download } from "./dom.js";

export function exportLabels({ sortie, state }) {
  download(`${sortie.stem}.labels.json`, `${JSON.stringify(state.labels, null, 1)}\n`);
}

/** The day's plan, with the reviewer's calls added to it. */
export function exportPlan({ sortie, state, format }) {
  // A JSON string is also a TOML string.
  const entry = ({ time, word }) =>
    `\n[[calls]]\ntime = ${format.instant(time) ?? time}\nword = ${JSON.stringify(word)}\n`;
  download(`${sortie.stem}.plan.toml`, sortie.plan + state.labels.calls.map(entry).join(""));
}
