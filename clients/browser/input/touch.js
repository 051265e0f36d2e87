import { find } from "../hud/dom.js";

/** How far past the stick's rim a thumb sprints, in radii. */
const SPRINT_BEYOND = 1.25;
const DEAD_ZONE = 0.15;

/** The on-screen stick and jump button. */
export class TouchControls {
  stick = { right: 0, forward: 0, sprint: false };

  #base = find("#stick", HTMLElement);
  #knob = find("#stick span", HTMLElement);
  #jumpHeld = false;
  #jumpTapped = false;

  constructor() {
    const jump = find("#jump", HTMLElement);
    for (const control of [this.#base, jump]) {
      control.addEventListener("pointerdown", ({ pointerId }) => control.setPointerCapture(pointerId));
      control.addEventListener("contextmenu", (event) => event.preventDefault());
    }
    this.#base.addEventListener("pointerdown", (event) => this.#drag(event));
    this.#base.addEventListener("pointermove", (event) => this.#drag(event));
    this.#base.addEventListener("lostpointercapture", () => this.#push(0, 0));
    jump.addEventListener("pointerdown", () => {
      this.#jumpHeld = this.#jumpTapped = true;
    });
    jump.addEventListener("lostpointercapture", () => {
      this.#jumpHeld = false;
    });
    window.addEventListener("blur", () => this.#release());
    document.addEventListener("visibilitychange", () => this.#release());
  }

  /** Whether jump is held, or was tapped since the last call. */
  takeJump() {
    const jump = this.#jumpHeld || this.#jumpTapped;
    this.#jumpTapped = false;
    return jump;
  }

  /** @param {PointerEvent} event */
  #drag({ pointerId, clientX, clientY }) {
    if (!this.#base.hasPointerCapture(pointerId)) return;
    const { left, top, width } = this.#base.getBoundingClientRect();
    this.#push((2 * (clientX - left)) / width - 1, (2 * (clientY - top)) / width - 1);
  }

  /** @type {(x: number, y: number) => void} In radii from the centre. */
  #push(x, y) {
    const reach = Math.hypot(x, y);
    const scale = reach < DEAD_ZONE ? 0 : Math.min(1.4, 1 / reach);
    this.stick = { right: x * scale, forward: -y * scale, sprint: reach > SPRINT_BEYOND };
    this.#knob.style.translate = `${75 * x * scale}% ${75 * y * scale}%`;
    this.#base.classList.toggle("sprinting", this.stick.sprint);
  }

  #release() {
    this.#push(0, 0);
    this.#jumpHeld = false;
  }
}
