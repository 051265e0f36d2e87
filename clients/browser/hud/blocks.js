import { Signal } from "../signal.js";

const KEY = "waystone.blocked.v1";

/** The characters whose chat and emotes this browser hides. */
export class Blocks {
  changed = new Signal();
  #ids = load();

  constructor() {
    window.addEventListener("storage", ({ key }) => {
      if (key !== KEY) return;
      this.#ids = load();
      this.changed.emit();
    });
  }

  /** @param {number} characterId */
  has(characterId) {
    return this.#ids.has(characterId);
  }

  /** @param {number} characterId */
  toggle(characterId) {
    if (!this.#ids.delete(characterId)) this.#ids.add(characterId);
    try {
      localStorage.setItem(KEY, JSON.stringify([...this.#ids]));
    } catch {
      // Without storage, the block lasts as long as the page.
    }
    this.changed.emit();
  }
}

/** @returns {Set<number>} */
function load() {
  try {
    return new Set(JSON.parse(localStorage.getItem(KEY) ?? "[]"));
  } catch {
    return new Set();
  }
}
