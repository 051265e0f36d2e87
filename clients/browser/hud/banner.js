import { ramp } from "../scene/ease.js";
import { find } from "./dom.js";

const FADE_SECONDS = 0.35;

/** Large words across the top, one message at a time. */
export class Banner {
  #stage;
  #element = find("#banner", HTMLElement);
  #finish = () => {};

  /** @param {import("../scene/stage.js").Stage} stage */
  constructor(stage) {
    this.#stage = stage;
  }

  /**
   * @param {string} text
   * @param {string} [kind] for the style sheet
   */
  show(text, kind = "info") {
    this.#finish();
    const banner = this.#element;
    const seconds = Math.min(3.5 + text.length / 18, 20);
    banner.textContent = text;
    banner.dataset.kind = kind;
    this.#finish = this.#stage.play(seconds, (progress) => {
      banner.hidden = progress === 1;
      banner.style.opacity = String(ramp(Math.min(progress, 1 - progress) * seconds, 0, FADE_SECONDS));
    });
  }
}
