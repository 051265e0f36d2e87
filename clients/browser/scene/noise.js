import { ramp } from "./ease.js";

/**
 * A number from 0 to 1 that is the same for every player.
 * @param {number} x a whole number
 * @param {number} z likewise
 * @param {number} [salt]
 */
export function hash(x, z, salt = 0) {
  let h = Math.imul(x, 374761393) + Math.imul(z, 668265263) + Math.imul(salt + 1, 1442695041);
  h = Math.imul(h ^ (h >>> 13), 1274126177);
  return ((h ^ (h >>> 16)) >>> 0) / 2 ** 32;
}

/** @type {(x: number, z: number, size: number) => number} Soft patches of about that size, from 0 to 1. */
export function noise(x, z, size) {
  const [column, row] = [Math.floor(x / size), Math.floor(z / size)];
  const [across, down] = [ramp(x / size, column, column + 1), ramp(z / size, row, row + 1)];
  const near = hash(column, row, size) * (1 - across) + hash(column + 1, row, size) * across;
  const far = hash(column, row + 1, size) * (1 - across) + hash(column + 1, row + 1, size) * across;
  return near * (1 - down) + far * down;
}
