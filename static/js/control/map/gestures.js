/** @import { Camera, Pixel } from "./camera.js" */

const TAP_PIXELS = 6; // A press that strays further is a drag.
const KEY_PIXELS = 60;

/** @type {Record<string, (camera: Camera) => void>} */
const KEYS = {
  ArrowLeft: (camera) => camera.pan(KEY_PIXELS, 0),
  ArrowRight: (camera) => camera.pan(-KEY_PIXELS, 0),
  ArrowUp: (camera) => camera.pan(0, KEY_PIXELS),
  ArrowDown: (camera) => camera.pan(0, -KEY_PIXELS),
  "+": (camera) => camera.zoom(1.5),
  "=": (camera) => camera.zoom(1.5),
  "-": (camera) => camera.zoom(1 / 1.5),
};

/**
 * Steers the camera by drag, pinch, wheel and keys.
 * @param {HTMLCanvasElement} canvas
 * @param {Camera} camera
 * @param {{panned: () => void, zoomed: () => void, tapped: (at: Pixel) => void}} listener
 */
export function steer(canvas, camera, { panned, zoomed, tapped }) {
  /** @type {Map<number, Pixel>} */
  const pressed = new Map();
  let strayed = 0;
  /** @type {(event: MouseEvent) => Pixel} */
  const pixel = (event) => ({ x: event.offsetX, y: event.offsetY });

  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    strayed = pressed.size ? Infinity : 0;
    pressed.set(event.pointerId, pixel(event));
  });
  canvas.addEventListener("pointermove", (event) => {
    const from = pressed.get(event.pointerId);
    if (!from) return;
    const to = pixel(event);
    const other = [...pressed.values()].find((finger) => finger !== from);
    pressed.set(event.pointerId, to);
    strayed += distance(from, to);
    if (strayed < TAP_PIXELS) return;
    camera.pan((to.x - from.x) / pressed.size, (to.y - from.y) / pressed.size);
    if (other) {
      const between = { x: (to.x + other.x) / 2, y: (to.y + other.y) / 2 };
      camera.zoom(distance(to, other) / Math.max(distance(from, other), 1), between);
    }
    panned();
  });
  canvas.addEventListener("lostpointercapture", (event) => pressed.delete(event.pointerId));
  canvas.addEventListener("click", (event) => strayed < TAP_PIXELS && tapped(pixel(event)));
  canvas.addEventListener(
    "wheel",
    (event) => {
      event.preventDefault();
      camera.zoom(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), pixel(event));
      zoomed();
    },
    { passive: false },
  );
  canvas.addEventListener("keydown", (event) => {
    const act = KEYS[event.key];
    if (!act || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    act(camera);
    (event.key.startsWith("Arrow") ? panned : zoomed)();
  });
}

/**
 * @param {Pixel} a
 * @param {Pixel} b
 */
export function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}
