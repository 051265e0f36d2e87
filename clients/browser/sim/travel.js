import { floorIfFits, obstacle } from "./room.js";
import { steeperThan } from "./terrain.js";
import { div, length, SLOPE_ONE } from "./units.js";

/** @import { Body, Rule } from "./rule.js" */

const MAX_SLIDES = 3;
const STICTION = 3;

/**
 * Moves a body horizontally, in strides too short to cross a wall or outrun the steepest floor.
 * @type {(rule: Rule, body: Body, dx: number, dz: number) => void}
 */
export function travel(rule, body, dx, dz) {
  const distance = Math.abs(dx) + Math.abs(dz);
  const climb = rule.step_height * SLOPE_ONE;
  const isShort = distance <= rule.radius && distance * rule.max_slope <= climb;
  const strides = isShort ? 1 : div(distance, Math.min(rule.radius, div(climb, rule.max_slope))) + 1;
  for (let left = strides; left > 0; left--) {
    const [strideX, strideZ] = [div(dx, left), div(dz, left)];
    stride(rule, body, strideX, strideZ);
    dx -= strideX;
    dz -= strideZ;
  }
}

/** @type {(rule: Rule, body: Body, dx: number, dz: number) => void} */
function stride(rule, body, dx, dz) {
  const [firstX, firstZ] = [dx, dz];
  for (let slide = 0; slide < MAX_SLIDES; slide++) {
    if ((dx === 0 && dz === 0) || enter(rule, body, body.x + dx, body.z + dz)) return;
    const { x: fromX, z: fromZ } = body;
    const normal = approach(rule, body, dx, dz);
    [dx, dz] = along(dx - (body.x - fromX), dz - (body.z - fromZ), normal);
    [body.vx, body.vz] = along(body.vx, body.vz, normal);
    if (dx * firstX + dz * firstZ < 0) break;
  }
  body.vx = body.vz = 0;
}

/** @type {(rule: Rule, body: Body, x: number, z: number) => boolean} */
function enter(rule, body, x, z) {
  const floor = floorIfFits(rule, body, x, z);
  if (!floor) return false;
  body.x = x;
  body.z = z;
  body.onGround &&= floor.height >= body.y - rule.step_height && !steeperThan(floor, rule.max_slope);
  if (body.onGround || floor.height > body.y) body.y = floor.height;
  return true;
}

/**
 * Moves a body to the point of contact, and returns the obstacle's normal.
 * @type {(rule: Rule, body: Body, dx: number, dz: number) => [number, number]}
 */
function approach(rule, body, dx, dz) {
  const { x, z } = body;
  const span = Math.max(Math.abs(dx), Math.abs(dz));
  /** @type {(part: number) => [number, number]} */
  const spot = (part) => [x + div(dx * part, span), z + div(dz * part, span)];
  let [free, blocked] = [0, span];
  while (blocked - free > 1) {
    const middle = div(free + blocked, 2);
    if (floorIfFits(rule, body, ...spot(middle))) free = middle;
    else blocked = middle;
  }
  if (free > 0) enter(rule, body, ...spot(free));
  return obstacle(rule, body, ...spot(blocked));
}

/**
 * The part of a motion that does not go into an obstacle.
 * @type {(x: number, z: number, normal: [number, number]) => [number, number]}
 */
function along(x, z, [normalX, normalZ]) {
  if (x * normalX + z * normalZ > 0) return [x, z];
  const size = length(normalX, normalZ);
  if (size === 0) return [0, 0];
  let speed = div(z * normalX - x * normalZ, size);
  if (Math.abs(speed) < STICTION) return [0, 0];
  speed -= Math.sign(speed);
  const [slideX, slideZ] = [div(-normalZ * speed, size), div(normalX * speed, size)];
  if (slideX * normalX + slideZ * normalZ >= 0) return [slideX, slideZ];
  // Rounding has turned the slide slightly inward.
  if (Math.abs(normalX) > Math.abs(normalZ)) return [slideX + Math.sign(normalX), slideZ];
  return [slideX, slideZ + Math.sign(normalZ)];
}
