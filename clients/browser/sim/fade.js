import { div, METRE } from "./units.js";

/** @import { Point } from "./units.js" */

/** The largest error that is worth gliding over. */
export const SNAP_BEYOND = 4 * METRE;

/**
 * Returns the drawn offset one step later, given how far the body moved in that step.
 * @type {(offset: Point, moved: Point, walkSpeed: number) => Point}
 */
export function fade(offset, moved, walkSpeed) {
  const fastest = div(walkSpeed * 424, 1000);
  return {
    x: fadeAxis(offset.x, moved.x, fastest),
    y: fadeAxis(offset.y, moved.y, fastest),
    z: fadeAxis(offset.z, moved.z, fastest),
  };
}

/** @type {(offset: number, moved: number, fastest: number) => number} */
function fadeAxis(offset, moved, fastest) {
  let by = Math.min(div(Math.abs(offset) * 13 + 99, 100), fastest);
  // Fading against the motion must not draw a step back.
  if (offset * moved > 0) by = Math.min(by, div(Math.abs(moved) * 60, 100));
  return offset < 0 ? offset + by : offset - by;
}
