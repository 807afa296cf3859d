// The one store that every view reads and writes. Views never call each other.

export class State {
  #watchers = [];

  constructor(initial) {
    Object.assign(this, initial);
  }

  /** Change some fields, and tell each of their watchers once. Values are replaced, never changed in place. */
  set(changes) {
    const changed = Object.keys(changes).filter((key) => changes[key] !== this[key]);
    Object.assign(this, changes);
    for (const { keys, react } of this.#watchers) {
      if (keys.some((key) => changed.includes(key))) react();
    }
  }

  /** Call `react` now, and whenever one of these fields changes. */
  watch(keys, react) {
    this.#watchers.push({ keys, react });
    react();
  }
}
