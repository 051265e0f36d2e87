// Players' words reach the page only as text nodes, never as markup.

export { find } from "../../../static/js/control/dom.js";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @type {(label: string, onPress: () => void, className?: string) => HTMLButtonElement} */
export function button(label, onPress, className = "button small") {
  const made = element("button", className, label);
  made.type = "button";
  made.addEventListener("click", onPress);
  return made;
}

/**
 * Leaves an element alone when it already says so, which spares layout and screen readers.
 * @type {(target: Element, text: string) => void}
 */
export function setText(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** @param {number} color 0xRRGGBB */
export const cssColor = (color) => `#${color.toString(16).padStart(6, "0")}`;
