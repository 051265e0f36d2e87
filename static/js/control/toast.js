import { find } from "./dom.js";

/**
 * Shows a message that fades.
 * @param {"good" | "warn" | "bad"} tone
 * @param {string} text
 */
export function toast(tone, text) {
  const message = document.createElement("p");
  message.className = `toast ${tone}`;
  message.textContent = text;
  find("#toasts", HTMLElement).replaceChildren(message);
}
