import { find } from "./dom.js";

/** Keeps the controls in the part of the screen that a phone's keyboard leaves. */
export function avoidKeyboard() {
  const viewport = window.visualViewport;
  if (!viewport) return;
  const { style } = find("#hud", HTMLElement);
  const fit = () => {
    // A pinch shrinks the viewport too, and then the page should magnify as usual.
    const isZoomed = viewport.scale > 1.01;
    style.top = isZoomed ? "" : `${viewport.offsetTop}px`;
    style.height = isZoomed ? "" : `${viewport.height}px`;
  };
  viewport.addEventListener("resize", fit);
  viewport.addEventListener("scroll", fit);
}

/** Takes the focus off a button that was clicked, or the next jump would press it again. */
export function returnFocusToGame() {
  find("#hud", HTMLElement).addEventListener("click", ({ detail, target }) => {
    const byKeyboard = detail === 0;
    if (!byKeyboard && target instanceof Element) target.closest("button")?.blur();
  });
}
