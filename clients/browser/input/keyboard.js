/** Keys by their place on the keyboard, so that any layout has the same diamond. */
const HELD = {
  forward: ["KeyW", "ArrowUp"],
  back: ["KeyS", "ArrowDown"],
  left: ["KeyA"],
  right: ["KeyD"],
  turnLeft: ["ArrowLeft"],
  turnRight: ["ArrowRight"],
  jump: ["Space"],
  sprint: ["ShiftLeft", "ShiftRight"],
};

/** @param {EventTarget | null} target */
const takesText = (target) => target instanceof Element && target.matches("input, textarea, select, dialog *");
/** @param {EventTarget | null} target */
const isPressable = (target) => target instanceof Element && target.matches("button, a");

/** The keys that are down, and those that do something once. */
export class Keyboard {
  /** @type {Set<string>} */
  #down = new Set();
  /** @type {Set<string>} Pressed since the last frame, so that a tap shorter than a frame counts. */
  #tapped = new Set();
  /** @type {Map<string, () => void>} */
  #actions = new Map();

  constructor() {
    window.addEventListener("keydown", (event) => this.#press(event));
    window.addEventListener("keyup", ({ code, key }) => {
      this.#down.delete(code);
      if (key === "Meta") this.#release(); // macOS reports no key that goes up while Command is down.
    });
    // After any of these, the page may never hear that a key went up.
    window.addEventListener("blur", () => this.#release());
    window.addEventListener("contextmenu", (event) => event.defaultPrevented || this.#release());
    document.addEventListener("visibilitychange", () => this.#release());
    document.addEventListener("focusin", ({ target }) => takesText(target) && this.#release());
  }

  /**
   * @param {string} code of a KeyboardEvent, such as "KeyE"
   * @param {() => void} action
   */
  on(code, action) {
    this.#actions.set(code, action);
  }

  /** @param {keyof typeof HELD} control */
  holds(control) {
    return HELD[control].some((code) => this.#down.has(code) || this.#tapped.has(code));
  }

  /** @type {(less: keyof typeof HELD, more: keyof typeof HELD) => number} */
  axis(less, more) {
    return Number(this.holds(more)) - Number(this.holds(less));
  }

  endFrame() {
    this.#tapped.clear();
  }

  /** @param {KeyboardEvent} event */
  #press(event) {
    const { code, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (takesText(target) && !/^F\d/.test(code)) return;
    if (isPressable(target) && ["Space", "Enter", "NumpadEnter"].includes(code)) return;

    const action = this.#actions.get(code);
    if (action) {
      event.preventDefault();
      if (!event.repeat) action();
    } else if (Object.values(HELD).flat().includes(code)) {
      event.preventDefault();
      this.#down.add(code);
      if (!event.repeat) this.#tapped.add(code);
    }
  }

  #release() {
    this.#down.clear();
    this.#tapped.clear();
  }
}
