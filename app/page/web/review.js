// The reviewer's edits. They are held in the shape of a label file (skygram.labels), and kept in the browser.

import { clamp } from "./numbers.js";

/** The shortest phase, in seconds, that moving a boundary can leave. */
const SHORTEST = 1;

const byTime = (items) => [...items].sort((one, other) => one.time - other.time);
const tenths = (time) => Math.round(time * 10) / 10;

function labelFor({ group, element, phase }, verdict) {
  return group === "tactical_objectives" ? { verdict, element, phase } : verdict;
}

export class Review {
  #history = [];

  constructor(sortie, state) {
    Object.assign(this, { sortie, state });
    // A page made again with other labels starts from those, and not from edits of the old ones.
    this.key = `skygram ${sortie.edition}`;
    state.set({ labels: this.#load(), stored: true });
    addEventListener("storage", ({ key }) => key === this.key && state.set({ labels: this.#load() }));
  }

  #load() {
    try {
      return { ...this.sortie.labels, ...JSON.parse(localStorage.getItem(this.key)) };
    } catch {
      return this.sortie.labels;
    }
  }

  #keep(labels) {
    let stored = true;
    try {
      localStorage.setItem(this.key, JSON.stringify(labels));
    } catch {
      stored = false;
    }
    this.state.set({ labels, stored });
  }

  edit(changes) {
    this.#history.push(this.state.labels);
    this.#keep({ ...this.state.labels, ...changes });
  }

  /** Name the reviewer. Each letter typed is kept, but is not a step to undo. */
  sign(reviewer) {
    this.#keep({ ...this.state.labels, reviewer });
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  undo() {
    if (this.canUndo) this.#keep({ ...this.#history.pop(), reviewer: this.state.labels.reviewer });
  }

  discard() {
    this.edit(this.sortie.labels);
  }

  get phases() {
    return this.state.labels.phases.length ? this.state.labels.phases : this.sortie.phases;
  }

  phaseAt(time) {
    return this.phases.findLast(({ begin, end }) => begin <= time && time <= end);
  }

  /** The phases as they would be if the one at `index` began at `time`. */
  moved(index, time) {
    const phases = this.phases.map(({ name, begin, end }) => ({ name, begin, end }));
    const [before, after] = [phases[index - 1], phases[index]];
    const earliest = Math.min(before.begin + SHORTEST, after.begin);
    const latest = Math.max(after.end - SHORTEST, after.begin);
    after.begin = clamp(Math.round(time), earliest, latest);
    before.end = after.begin;
    return phases;
  }

  /** Cut the phase that holds `time` in two, and name the second part. */
  insertPhase(name, time) {
    const begin = Math.round(time);
    const split = (phase) =>
      phase.begin < begin && begin < phase.end
        ? [
            { ...phase, end: begin },
            { name, begin, end: phase.end },
          ]
        : phase;
    this.edit({ phases: this.phases.flatMap(split) });
  }

  /** Give the time of the phase at `index` to the one before it. */
  removePhase(index) {
    const phases = [...this.phases];
    phases.splice(index - 1, 2, { ...phases[index - 1], end: phases[index].end });
    this.edit({ phases });
  }

  /** The recording's and the plan's calls, and the reviewer's. */
  get calls() {
    return byTime([...this.sortie.calls, ...this.state.labels.calls.map((call) => ({ ...call, assets: [] }))]);
  }

  addCall(word) {
    this.edit({ calls: byTime([...this.state.labels.calls, { time: tenths(this.state.time), word }]) });
  }

  addBookmark(text) {
    const { time, selection, labels } = this.state;
    const bookmark = { time: tenths(time), text, assets: selection.map(({ id }) => id) };
    this.edit({ bookmarks: byTime([...labels.bookmarks, bookmark]) });
  }

  /** Remove one of the reviewer's `calls` or `bookmarks`. */
  remove(list, item) {
    this.edit({ [list]: this.state.labels[list].filter((other) => other !== item) });
  }

  /** The reviewer's own verdict, if there is one. */
  answerTo({ group, name }) {
    const answers = this.state.labels[group];
    return Object.hasOwn(answers, name) ? (answers[name].verdict ?? answers[name]) : null;
  }

  verdictOn(question) {
    return this.answerTo(question) ?? question.verdict;
  }

  /** Answer a question, or take the answer back with null. */
  answer(question, verdict) {
    const { group, name } = question;
    const { [name]: _, ...others } = this.state.labels[group];
    this.edit({ [group]: verdict ? { ...others, [name]: labelFor(question, verdict) } : others });
  }

  /** Agree with the phases as shown, and with every verdict that is still unanswered. */
  acceptRest() {
    const labels = structuredClone(this.state.labels);
    for (const question of this.sortie.verdicts) {
      labels[question.group][question.name] = labelFor(question, this.verdictOn(question));
    }
    this.edit({ ...labels, phases: this.phases });
  }
}
