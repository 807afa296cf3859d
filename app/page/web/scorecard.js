// The first screen: the verdicts, and the moments worth discussing.

import { show, showNode } from "./actions.js";
import { h, refill, table } from "./dom.js";
import { duration, verdictText, words } from "./format.js";
import { groupBy } from "./numbers.js";

const MOST_HIGHLIGHTS = 10;

function headingOf({ group, element }) {
  if (group === "objectives") return "Mission objectives";
  if (group === "contracts") return "Contracts";
  return element ? `${words(element)}: tactical objectives` : "Tactical objectives";
}

/** The verdicts under their headings. Tactical objectives go by element. */
export function sections({ verdicts }) {
  return [...groupBy(verdicts, headingOf)];
}

export const isTactical = ([, questions]) => questions[0].group === "tactical_objectives";

/** A question's title, with the phase that it belongs to. */
export function titleOf({ title, phase }) {
  return h("span", title, " ", phase && h("small", words(phase)));
}

export function badge({ review }, question) {
  const verdict = review.verdictOn(question);
  const overruled = verdict !== question.verdict;
  const title = overruled ? `Your verdict. It was scored as: ${words(question.verdict)}` : null;
  return h(`span.badge.${verdict}`, { title }, verdictText(verdict), overruled && " ✎");
}

export function pluginTables({ tables }) {
  const row = (cells) =>
    h(
      "tr",
      cells.map((cell) => h("td", String(cell ?? "–"))),
    );
  return tables.map(({ title, columns, rows }) => [h("h2", title), table(columns, rows.map(row))]);
}

function evidenceRow(app, moment, key) {
  const current = app.state.caption?.text === moment.text;
  const properties = {
    title: moment.clause || null,
    "data-key": key,
    "aria-current": current,
    onclick: () => show(app, moment),
  };
  return h("li", h("button.row", properties, h("time", app.format.clock(moment.time)), moment.text));
}

function verdictRow(app, question) {
  const { state } = app;
  const { key, name, evidence, crux, reason } = question;
  const open = state.verdict === key;
  const involved = evidence.flatMap(({ assets }) => assets);
  const onclick = () => {
    state.set({ verdict: open ? null : key });
    if (!open && crux) show(app, crux, involved);
  };
  const properties = { "data-key": key, "data-name": name, "aria-expanded": String(open), onclick };
  const note = reason ?? (evidence.length ? null : "Nothing in the recording bears on this.");
  return h(
    "li",
    h("button.row.verdict", properties, titleOf(question), badge(app, question)),
    open &&
      h(
        "ul.evidence",
        note && h("li.muted", note),
        evidence.map((one, at) => evidenceRow(app, one, `${key} ${at}`)),
      ),
  );
}

function verdictSection(app, [heading, questions]) {
  const counts = groupBy(questions, (question) => app.review.verdictOn(question));
  const told = ["achieved", "kept", "failed", "broken", "unknown"].filter((verdict) => counts.has(verdict));
  const summary = told.map((verdict) => `${counts.get(verdict).length} ${verdict}`).join(", ");
  const rows = questions.map((question) => verdictRow(app, question));
  return [h("h2", heading, h("small", summary)), h("ul", rows)];
}

function momentRow(app, moment, index) {
  const current = app.state.caption?.text === moment.text;
  const properties = { "data-key": `moment ${index}`, "aria-current": current, onclick: () => show(app, moment) };
  const text = h("span", h("strong", moment.title), h("span.muted", moment.text));
  return h("li", h("button.row.moment", properties, h("time", app.format.clock(moment.time)), text));
}

/** With no mission to score, the longest formations and tactics tell what happened. */
function highlights(app) {
  const { sortie, portfolio, format } = app;
  const isNotable = ({ kind, name, factors }) =>
    name === "formation" || (kind === "stage" && name !== "ground" && factors.length);
  const length = ({ begin, end }) => end - begin;
  const explained = portfolio.tree(0).nodes.filter(isNotable);
  const longest = explained.sort((one, other) => length(other) - length(one)).slice(0, MOST_HIGHLIGHTS);
  const row = (node) => {
    const text = h(
      "span",
      `${words(node.name)} `,
      h("span.muted", `${sortie.describe(node.craft)} · ${duration(length(node))}`),
    );
    const properties = { "data-key": `node ${node.key}`, onclick: () => showNode(app, node) };
    return h("li", h("button.row", properties, h("time", format.clock(node.begin)), text));
  };
  const rows = longest.sort((one, other) => one.begin - other.begin).map(row);
  return rows.length > 0 && [h("h2", "Longest formations and tactics"), h("ol", rows)];
}

/** Shots, kills and losses by element or side. */
export function tally({ elements }) {
  const row = ({ name, assets, shots, kills, losses }) =>
    h(
      "tr",
      h("th", { scope: "row" }, words(name)),
      [assets.length, shots, kills, losses].map((count) => h("td", `${count}`)),
    );
  return (
    elements.some(({ shots, losses }) => shots + losses > 0) && [
      h("h2", "Forces"),
      table(["", "Aircraft", "Shots", "Kills", "Lost"], elements.map(row)),
    ]
  );
}

export function mountScorecard(element, app) {
  const { sortie, state } = app;
  const all = sections(sortie);

  const verdicts = (chosen) => chosen.map((section) => verdictSection(app, section));
  const moments = () => sortie.moments.map((moment, index) => momentRow(app, moment, index));
  const hint = "Nothing is scored, since no mission was given. To score one, run the debrief with --plan or --grammar.";
  state.watch(["labels", "verdict", "caption"], () =>
    refill(
      element,
      verdicts(all.filter((section) => !isTactical(section))),
      sortie.moments.length > 0 && [h("h2", "Worth discussing"), h("ol", moments())],
      verdicts(all.filter(isTactical)),
      all.length === 0 && highlights(app),
      tally(sortie),
      pluginTables(sortie),
      all.length === 0 && !sortie.mission && h("p.muted", hint),
      sortie.notes.length > 0 && [h("h2", "About the recording"), sortie.notes.map((note) => h("p.muted", note))],
    ),
  );
}
