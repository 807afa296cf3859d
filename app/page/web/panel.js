// The side panel and its tabs.

import { fill, h } from "./dom.js";
import { words } from "./format.js";
import { mountQuestionnaire } from "./questionnaire.js";
import { mountScorecard } from "./scorecard.js";
import { mountShots } from "./shots.js";
import { mountTree } from "./tree.js";

export const TABS = { scorecard: mountScorecard, situation: mountTree, shots: mountShots, review: mountQuestionnaire };

export function mountPanel(element, app) {
  const { state } = app;
  const tabs = Object.keys(TABS).map((name) => ({
    name,
    button: h("button", { role: "tab", "aria-controls": name, onclick: () => state.set({ tab: name }) }, words(name)),
    pane: h("section", { role: "tabpanel", id: name, "aria-label": words(name) }),
  }));
  fill(
    element,
    h(
      "nav",
      { role: "tablist" },
      tabs.map(({ button }) => button),
    ),
    tabs.map(({ pane }) => pane),
  );
  state.watch(["tab"], () => {
    for (const { name, button, pane } of tabs) {
      button.setAttribute("aria-selected", name === state.tab);
      pane.hidden = name !== state.tab;
    }
  });
  for (const { name, pane } of tabs) TABS[name](pane, app);
}
