// The scorecard on paper, with all its evidence and the reviewer's edits.

import { heading, subtitle } from "./banner.js";
import { fill, h } from "./dom.js";
import { duration, words } from "./format.js";
import { badge, isTactical, pluginTables, sections, tally, titleOf } from "./scorecard.js";
import { shotTable } from "./shots.js";

function report(app) {
  const { sortie, state, review, format } = app;
  const line = (time, ...text) => h("li.row", h("time", format.clock(time)), h("span", text));
  const list = (name, items) => items.length > 0 && h("section", h("h2", name), h("ul", items));
  const verdict = (question) =>
    h(
      "li",
      h("p.row.verdict", h("strong", titleOf(question)), badge(app, question)),
      h(
        "ul.evidence",
        question.reason && h("li", question.reason),
        question.evidence.map(({ time, text }) => line(time, text)),
      ),
    );
  const verdicts = (chosen) => chosen.map(([name, questions]) => list(name, questions.map(verdict)));
  const phase = ({ name, begin, end }) => line(begin, `${words(name)} (${duration(end - begin)})`);
  const call = ({ time, word, assets }) => line(time, word.toUpperCase(), " ", sortie.describe(sortie.find(assets)));
  const { reviewer, bookmarks } = state.labels;
  const overruled = sortie.verdicts.some((question) => review.verdictOn(question) !== question.verdict);
  const notes = [
    subtitle(app),
    format.zone && "times in UTC",
    reviewer && `reviewed by ${reviewer}`,
    overruled && "✎ the reviewer's verdict",
  ];
  return [
    h("h1", heading(app)),
    h("p.muted", notes.filter(Boolean).join(" · ")),
    verdicts(sections(sortie).filter((section) => !isTactical(section))),
    list(
      "Worth discussing",
      sortie.moments.map(({ time, title, text }) => line(time, h("strong", `${title}. `), text)),
    ),
    h("div.columns", list("Phases", review.phases.map(phase)), list("Calls", review.calls.map(call))),
    verdicts(sections(sortie).filter(isTactical)),
    list(
      "Bookmarks",
      bookmarks.map(({ time, text }) => line(time, text)),
    ),
    tally(sortie),
    pluginTables(sortie),
    sortie.shots.length > 0 && [h("h2", "Shots"), shotTable(app)],
  ];
}

export function mountReport(element, app) {
  app.state.watch(["labels"], () => fill(element, report(app)));
}
