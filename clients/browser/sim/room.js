import { steeperThan } from "./terrain.js";
import { div, LIMIT, SLOPE_ONE } from "./units.js";

/** @import { Body, Rule } from "./rule.js" */
/** @import { Solid } from "./solid.js" */
/** @import { Surface } from "./terrain.js" */

/** @typedef {{floor: Surface, ceiling: number, lowest: Solid | null, holder: Solid | null}} Room */

const SKY = 2 * LIMIT;
const CREASE_SLACK = 3;

/**
 * What a body with its feet at y finds at a spot on the map.
 * @type {(rule: Rule, x: number, y: number, z: number) => Room}
 */
export function roomAt({ world, radius, step_height }, x, y, z) {
  /** @type {Room} */
  const room = { floor: world.terrain.ground(x, z), ceiling: SKY, lowest: null, holder: null };
  for (const solid of world.solidsNear(x, z)) {
    if (!solid.covers(x, z, radius)) continue;
    const top = solid.surface(x, z, radius);
    if (top.height > y + step_height) {
      if (solid.bottom < room.ceiling) [room.ceiling, room.lowest] = [solid.bottom, solid];
    } else if (top.height > room.floor.height) {
      [room.floor, room.holder] = [top, solid];
    }
  }
  return room;
}

/** @type {(rule: Rule, room: Room, y: number) => boolean} */
const cramped = (rule, room, y) => Math.max(y, room.floor.height) + rule.height > room.ceiling;

/**
 * The floor a short way off, if the body could move there.
 * @type {(rule: Rule, body: Body, x: number, z: number) => Surface | null}
 */
export function floorIfFits(rule, body, x, z) {
  if (!rule.world.terrain.contains(x, z)) return null;
  const there = roomAt(rule, x, body.y, z);
  if (there.floor.height > body.y + rule.step_height || cramped(rule, there, body.y)) return null;
  if (!steeperThan(there.floor, rule.max_slope)) return there.floor;

  // A steep face may be entered only from above.
  let highest = body.y;
  const here = footing(rule, body);
  if (here) {
    const plane = body.y + div(here.slopeX * (x - body.x) + here.slopeZ * (z - body.z), SLOPE_ONE);
    highest = Math.min(highest, plane) - CREASE_SLACK;
  }
  return there.floor.height <= highest ? there.floor : null;
}

/**
 * The floor under the body, if it is walking on it.
 * @type {(rule: Rule, body: Body) => Surface | null}
 */
function footing(rule, body) {
  const { floor } = roomAt(rule, body.x, body.y, body.z);
  return body.onGround && !steeperThan(floor, rule.max_slope) ? floor : null;
}

/**
 * The outward normal of what keeps the body from a spot next to it.
 * @type {(rule: Rule, body: Body, x: number, z: number) => [number, number]}
 */
export function obstacle(rule, body, x, z) {
  const { radius, world } = rule;
  if (x < world.terrain.originX || x > world.terrain.endX) return [body.x - x, 0];
  if (z < world.terrain.originZ || z > world.terrain.endZ) return [0, body.z - z];

  const there = roomAt(rule, x, body.y, z);
  for (const solid of [cramped(rule, there, body.y) ? there.lowest : null, there.holder]) {
    if (solid && !solid.covers(body.x, body.z, radius)) return solid.side(body.x, body.z, radius);
  }
  const here = footing(rule, body);
  if (here && steeperThan(there.floor, rule.max_slope)) {
    return [here.slopeX - there.floor.slopeX, here.slopeZ - there.floor.slopeZ];
  }
  return [-there.floor.slopeX, -there.floor.slopeZ];
}
