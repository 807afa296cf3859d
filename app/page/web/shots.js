// The shot log.

import { show } from "./actions.js";
import { fill, h, table } from "./dom.js";
import { words } from "./format.js";

/** A shot as a moment that the map can show. */
export function shotMoment({ sortie, format }, { time, shooter, target, weapon, range, result }) {
  const parts = [
    `${shooter ? sortie.nameOf(shooter) : "An unknown shooter"} fires ${weapon ?? "a weapon"}`,
    target && ` at ${sortie.nameOf(target)}`,
    range !== null && ` from ${format.quantity("range", range)}`,
    result !== "unknown" && `: ${result}`,
  ];
  return { time, assets: [shooter, target], text: parts.filter(Boolean).join("") };
}

export function shotTable(app) {
  const { sortie, format } = app;
  const named = (id) => h("td", { class: sortie.byId.get(id)?.tone }, sortie.nameOf(id) || "–");
  const row = (shot) =>
    h(
      "tr.shot",
      { onclick: () => show(app, shotMoment(app, shot)) },
      h("td", h("button.quiet", h("time", format.clock(shot.time))), h("small", shot.weapon)),
      named(shot.shooter),
      named(shot.target),
      h("td", shot.range === null ? "–" : format.quantity("range", shot.range)),
      h("td", h(shot.result === "kill" ? "strong" : "span.muted", words(shot.result))),
    );
  return table(["Time", "Shooter", "Target", "Range", "Result"], sortie.shots.map(row));
}

export function mountShots(element, app) {
  fill(element, app.sortie.shots.length ? shotTable(app) : h("p.muted", "No weapon was fired."));
}
