/**
 * Closes on a target at any frame rate, and then lands on it exactly, so that the scene comes to rest.
 * @param {number} value
 * @param {number} target
 * @param {number} rate the inverse of the time constant
 * @param {number} seconds
 */
export function approach(value, target, rate, seconds) {
  const left = (value - target) * Math.exp(-rate * seconds);
  return Math.abs(left) < 0.002 ? target : target + left;
}

/** @type {typeof approach} The same for an angle, the short way round. */
export function approachAngle(value, target, rate, seconds) {
  const gap = Math.atan2(Math.sin(value - target), Math.cos(value - target));
  return approach(target + gap, target, rate, seconds);
}

/** @type {(value: number, from: number, to: number) => number} Rises smoothly from 0 to 1. */
export function ramp(value, from, to) {
  const t = Math.max(0, Math.min((value - from) / (to - from), 1));
  return t * t * (3 - 2 * t);
}
