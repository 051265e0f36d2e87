// Every texture is painted here, so that the page downloads no picture.

import { CanvasTexture, RepeatWrapping, SRGBColorSpace } from "three";
import { hash } from "./noise.js";

/** @type {(size: number, paint: (pen: CanvasRenderingContext2D) => void) => CanvasTexture} */
function painted(size, paint) {
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
  // A canvas kept off the GPU keeps its picture when the WebGL context is lost.
  paint(/** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true })));
  const texture = new CanvasTexture(canvas);
  return Object.assign(texture, {
    wrapS: RepeatWrapping,
    wrapT: RepeatWrapping,
    colorSpace: SRGBColorSpace,
  });
}

/**
 * Dabs light and shade over a tile, across its edges too.
 * @type {(pen: CanvasRenderingContext2D, strength: number) => void}
 */
function mottle(pen, strength) {
  const size = pen.canvas.width;
  for (let i = 0; i < 700; i++) {
    pen.fillStyle = `rgb(${i % 2 ? "255 255 255" : "40 45 40"} / ${strength * hash(i, 0)})`;
    pen.beginPath();
    const [x, y, radius] = [hash(i, 1) * size, hash(i, 2) * size, 2 + hash(i, 3) * 7];
    for (const wrappedX of [x, x + (x < size / 2 ? size : -size)]) {
      for (const wrappedY of [y, y + (y < size / 2 ? size : -size)]) {
        pen.roundRect(wrappedX - radius, wrappedY - radius / 2, 2 * radius, radius, radius);
      }
    }
    pen.fill();
  }
}

/** Nearly white: the terrain's own colours show through. */
export const soil = painted(256, (pen) => {
  pen.fillStyle = "#f0f0f0";
  pen.fillRect(0, 0, 256, 256);
  mottle(pen, 0.08);
});

/** Six courses of stone. */
export const masonry = painted(384, (pen) => {
  pen.fillStyle = "#7d766b";
  pen.fillRect(0, 0, 384, 384);
  for (let row = 0; row < 6; row++) {
    const joints = [0, 1, 2, 3].map((i) => 96 * i + 48 * (row % 2) + 30 * hash(i, row));
    joints.forEach((start, i) => {
      const width = (joints[i + 1] ?? joints[0] + 384) - start;
      const light = 64 + 13 * hash(i, row, 1);
      for (const x of [start, start - 384]) {
        for (const [shift, shade] of [
          [0, 8],
          [3, 0],
        ]) {
          pen.fillStyle = `hsl(${30 + 16 * hash(i, row, 2)} 13% ${light + shade}%)`;
          pen.beginPath();
          pen.roundRect(x + 2, 64 * row + 2 + shift, width - 4, 60 - shift, 7);
          pen.fill();
        }
      }
    });
  }
  mottle(pen, 0.07);
});

/** A soft white spot, for haloes and shadows. */
export const glow = painted(64, (pen) => {
  const fading = pen.createRadialGradient(32, 32, 0, 32, 32, 32);
  for (let t = 0; t <= 1; t += 0.125) fading.addColorStop(t, `rgb(255 255 255 / ${(1 - t) ** 2})`);
  pen.fillStyle = fading;
  pen.fillRect(0, 0, 64, 64);
});

/** White at the foot and clear at the top, for beams of light. */
export const shaft = painted(64, (pen) => {
  const fading = pen.createLinearGradient(0, 64, 0, 2);
  for (let t = 0; t <= 1; t += 0.25) fading.addColorStop(t, `rgb(255 255 255 / ${(1 - t) ** 2})`);
  pen.fillStyle = fading;
  pen.fillRect(0, 0, 64, 63);
});
