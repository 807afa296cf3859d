// The Review tab: bookmarks, radio calls, phases and the questionnaire (Craven et al., "Mission Review and Scoring").

import { seek, show } from "./actions.js";
import { fill, h, refill } from "./dom.js";
import { exportLabels, exportPlan } from "./exports.js";
import { verdictText, words } from "./format.js";
import { sections, titleOf } from "./scorecard.js";

const OBJECTIVE = ["achieved", "failed", "unknown"];
const CONTRACT = ["kept", "broken", "not_called", "unknown"];

function entryForm(label, properties, add) {
  const input = h("input", { "aria-label": label, required: true, autocomplete: "off", maxlength: 500, ...properties });
  const onsubmit = (event) => {
    event.preventDefault();
    if (input.value.trim()) add(input.value.trim());
    input.value = "";
    input.blur();
  };
  return h("form", { onsubmit }, input, h("button", `Add ${label.toLowerCase()}`));
}

function removeButton(what, onclick) {
  return h("button.quiet", { title: "Remove", "aria-label": `Remove ${what}`, onclick }, "✕");
}

function noteRow(app, list, note) {
  const text = note.text ?? note.word.toUpperCase();
  const onclick = () => show(app, { assets: [], ...note, text });
  return h(
    "li",
    h("button.row", { onclick }, h("time", app.format.clock(note.time)), text),
    removeButton(text, () => app.review.remove(list, note)),
  );
}

function phaseRow(app, phase, index) {
  const { review, state, format } = app;
  const name = words(phase.name);
  const onclick = () => review.edit({ phases: review.moved(index, state.time) });
  return h(
    "li",
    h("button.row", { onclick: () => seek(app, phase.begin) }, h("time", format.clock(phase.begin)), name),
    index > 0 && [
      h("button", { "data-key": `start ${index}`, "aria-label": `${name} starts now`, onclick }, "Starts now"),
      removeButton(name, () => review.removePhase(index)),
    ],
  );
}

function phaseSection(app) {
  const { review, sortie, state } = app;
  const missing = sortie.phase_names.filter((name) => !review.phases.some((phase) => phase.name === name));
  const adder = (name) =>
    h("button", { onclick: () => review.insertPhase(name, state.time) }, `${words(name)} starts now`);
  return [
    h("h2", "Phases", h("small", state.labels.phases.length ? "yours" : "as found")),
    h(
      "ul.notes",
      review.phases.map((phase, index) => phaseRow(app, phase, index)),
    ),
    h("div.buttons", missing.map(adder)),
  ];
}

function questionRow({ review }, question) {
  const answer = review.answerTo(question);
  const choice = (verdict) => {
    const properties = {
      "aria-pressed": String(verdict === answer),
      "data-key": `${question.group} ${question.name} ${verdict}`,
      title: verdict === question.verdict ? "As scored" : null,
      onclick: () => review.answer(question, verdict === answer ? null : verdict),
    };
    return h(`button.${verdict}${verdict === question.verdict ? ".scored" : ""}`, properties, verdictText(verdict));
  };
  const choices = (question.group === "contracts" ? CONTRACT : OBJECTIVE).map(choice);
  return h("fieldset", { name: question.name }, h("legend", titleOf(question)), choices);
}

function progress(app) {
  const { review, sortie, state } = app;
  const answered = sortie.verdicts.filter((question) => review.answerTo(question)).length;
  const button = (text, onclick, properties) => h("button", { onclick, "data-key": text, ...properties }, text);
  return [
    h(
      "div.buttons",
      button("Export labels", () => exportLabels(app), { class: "primary" }),
      button("Export plan", () => exportPlan(app), { title: "The plan, with your calls" }),
      button("Undo", () => review.undo(), { disabled: !review.canUndo }),
      button("Discard edits", () => review.discard()),
    ),
    !state.stored && h("p.failed", "This browser will not keep your edits. Export them before you close the page."),
    sortie.verdicts.length > 0 &&
      h(
        "p.progress",
        `${answered} of ${sortie.verdicts.length} answered`,
        button("Accept the rest", () => review.acceptRest()),
      ),
  ];
}

export function mountQuestionnaire(element, app) {
  const { sortie, state, review } = app;
  const [top, bookmarks, calls, questions] = [h("div"), h("ul.notes"), h("ul.notes"), h("div")];
  const reviewer = h("input", { autocomplete: "off", oninput: () => review.sign(reviewer.value) });
  const contracts = sortie.verdicts.filter(({ group }) => group === "contracts");
  fill(
    element,
    top,
    h("h2", "Bookmarks"),
    entryForm("Bookmark", { id: "bookmark", placeholder: "A note for this moment" }, (text) =>
      review.addBookmark(text),
    ),
    bookmarks,
    h("h2", "Radio calls"),
    entryForm("Call", { id: "call", list: "words", placeholder: "A call heard at this moment" }, (word) =>
      review.addCall(word),
    ),
    h(
      "datalist",
      { id: "words" },
      contracts.map(({ name }) => h("option", { value: name })),
    ),
    calls,
    questions,
    h("label.reviewer", "Reviewed by", reviewer),
  );
  state.watch(["labels", "stored"], () => {
    reviewer.value = state.labels.reviewer;
    refill(top, progress(app));
    fill(
      bookmarks,
      state.labels.bookmarks.map((note) => noteRow(app, "bookmarks", note)),
    );
    fill(
      calls,
      state.labels.calls.map((note) => noteRow(app, "calls", note)),
    );
    const section = ([heading, own]) => [h("h2", heading), own.map((question) => questionRow(app, question))];
    refill(questions, review.phases.length > 0 && phaseSection(app), sections(sortie).map(section));
  });
}
