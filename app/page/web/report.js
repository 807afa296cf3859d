// The scorecard on paper, with all its evidence and the reviewer's edits.

import { subtitle } from "./banner.js";
import { fill, h } from "./dom.js";
import { duration, words } from "./format.js";
import { badge, pluginTables, sections, tally } from "./scorecard.js";
import { shotTable } from "./shots.js";

function report(app) {
  const { sortie, state, review, format } = app;
  const line = (time, ...text) => h("li.row", {}, h("time", {}, format.clock(time)), h("span", {}, text));
  const list = (heading, items) => items.length > 0 && h("section", {}, h("h2", {}, heading), h("ul", {}, items));
  const verdict = (question) =>
    h(
      "li",
      {},
      h("p.row.verdict", {}, h("strong", {}, question.title), badge(app, question)),
      h(
        "ul.evidence",
        {},
        question.reason && h("li", {}, question.reason),
        question.evidence.map(({ time, text }) => line(time, text)),
      ),
    );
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
    h("h1", {}, sortie.title),
    h("p.muted", {}, notes.filter(Boolean).join(" · ")),
    list(
      "Worth discussing",
      sortie.moments.map(({ time, title, text }) => line(time, h("strong", {}, title), " ", text)),
    ),
    h("div.columns", {}, list("Phases", review.phases.map(phase)), list("Calls", review.calls.map(call))),
    sections(sortie).map(([heading, questions]) => list(heading, questions.map(verdict))),
    list(
      "Bookmarks",
      bookmarks.map(({ time, text }) => line(time, text)),
    ),
    tally(sortie),
    pluginTables(sortie),
    sortie.shots.length > 0 && [h("h2", {}, "Shots"), shotTable(app)],
  ];
}

export function mountReport(element, app) {
  app.state.watch(["labels"], () => fill(element, report(app)));
}
