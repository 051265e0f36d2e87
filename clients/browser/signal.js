/**
 * Something that happens, and those who want to know.
 * @template {unknown[]} [Args=[]]
 */
export class Signal {
  /** @type {Array<(...args: Args) => void>} */
  #listeners = [];

  /** @param {(...args: Args) => void} listener */
  connect(listener) {
    this.#listeners.push(listener);
  }

  /** @param {Args} args */
  emit(...args) {
    for (const listener of this.#listeners) listener(...args);
  }
}
