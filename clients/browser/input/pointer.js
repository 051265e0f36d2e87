/** Pixels that a press may wander and still be a click. */
const SLOP = 8;
const RADIANS_PER_PIXEL = 0.006;

/**
 * Dragging turns the camera, the wheel and a pinch zoom it, and anything else is a click or a tap.
 * @param {HTMLCanvasElement} canvas
 * @param {import("../scene/orbit.js").Orbit} orbit
 * @param {(x: number, y: number) => void} onClick in the canvas's pixels
 */
export function watchPointer(canvas, orbit, onClick) {
  /** @type {Map<number, {x: number, y: number, wandered: number}>} */
  const presses = new Map();
  const spread = () => {
    const [a, b] = presses.values();
    return Math.hypot(a.x - b.x, a.y - b.y) || 1;
  };

  canvas.addEventListener("pointerdown", (event) => {
    // A tap that puts the keyboard away should not also walk.
    const wasTyping = document.activeElement instanceof HTMLInputElement;
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    canvas.setPointerCapture(event.pointerId);
    presses.set(event.pointerId, { x: event.clientX, y: event.clientY, wandered: 0 });
    if (wasTyping || event.button !== 0 || presses.size > 1)
      for (const press of presses.values()) press.wandered = SLOP;
  });
  canvas.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    const press = presses.get(pointerId);
    if (!press) return;
    const [dx, dy] = [clientX - press.x, clientY - press.y];
    const before = presses.size > 1 ? spread() : 0;
    Object.assign(press, { x: clientX, y: clientY, wandered: press.wandered + Math.hypot(dx, dy) });
    if (before) orbit.zoom(before / spread());
    else if (press.wandered >= SLOP) orbit.turn(-dx * RADIANS_PER_PIXEL, dy * RADIANS_PER_PIXEL);
  });
  canvas.addEventListener("pointerup", ({ pointerId, offsetX, offsetY }) => {
    if ((presses.get(pointerId)?.wandered ?? SLOP) < SLOP) onClick(offsetX, offsetY);
  });
  canvas.addEventListener("lostpointercapture", ({ pointerId }) => presses.delete(pointerId));
  window.addEventListener("blur", () => presses.clear());
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      orbit.zoom(Math.exp(Math.sign(event.deltaY) * Math.min(Math.abs(event.deltaY), 100) * 0.0015));
    },
    { passive: false },
  );
}
