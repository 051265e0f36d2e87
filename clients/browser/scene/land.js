import { Vector3 } from "three";
import { METRE, metres } from "../sim/units.js";
import { ramp } from "./ease.js";
import { noise } from "./noise.js";

/** @import { Vector } from "../sim/units.js" */

/** Paths lead from the first spawn point to the nearest few markers. */
const MAX_PATHS = 8;

/** The map in metres, as the eye meets it: heights that go on past the edge, paths, and lines of sight. */
export class Land {
  /** @param {import("../sim/world.js").World} world */
  constructor(world) {
    this.world = world;
    this.home = metres(world.spawns[0]);
    /** @param {Vector} place */
    const fromHome = (place) => Math.hypot(place.x - this.home.x, place.z - this.home.z);
    this.landmarks = world.markers
      .map(metres)
      .sort((a, b) => fromHome(a) - fromHome(b))
      .slice(0, MAX_PATHS);
  }

  /** @type {(x: number, z: number) => number} How far a spot is outside the map; negative inside. */
  beyond(x, z) {
    const { originX, originZ, endX, endZ } = this.world.terrain;
    const outX = Math.max(originX / METRE - x, x - endX / METRE);
    const outZ = Math.max(originZ / METRE - z, z - endZ / METRE);
    return outX > 0 && outZ > 0 ? Math.hypot(outX, outZ) : Math.max(outX, outZ);
  }

  /** @type {(x: number, z: number) => number} Hills that nobody can reach hide the end of the map. */
  height(x, z) {
    const ground = this.world.terrain.ground(Math.round(x * METRE), Math.round(z * METRE)).height / METRE;
    const out = this.beyond(x, z);
    if (out <= 0) return ground;
    const hills = 34 * noise(x, z, 61) ** 2 + 10 * noise(x, z, 23) + 3 * noise(x, z, 9);
    return ground + 2 * ramp(out, 0, 4) + hills * ramp(out, 0, 110);
  }

  /** @type {(x: number, z: number) => number} Rise over run. */
  steepness(x, z) {
    const here = this.height(x, z);
    return 2 * Math.hypot(this.height(x + 0.5, z) - here, this.height(x, z + 0.5) - here);
  }

  /** @type {(x: number, z: number) => number} The distance to the edge of trodden ground; negative on it. */
  fromPath(x, z) {
    const { home } = this;
    const [dx, dz] = [x - home.x + 5 * noise(x, z, 13) - 2.5, z - home.z + 5 * noise(z, x, 17) - 2.5];
    let nearest = Math.hypot(x - home.x, z - home.z) - 7.5;
    for (const mark of this.landmarks) {
      const [toX, toZ] = [mark.x - home.x, mark.z - home.z];
      const along = Math.max(0, Math.min((dx * toX + dz * toZ) / (toX * toX + toZ * toZ || 1), 1));
      const aside = Math.hypot(dx - along * toX, dz - along * toZ);
      nearest = Math.min(nearest, aside - 1.1, Math.hypot(x - mark.x, z - mark.z) - 3);
    }
    return nearest;
  }

  /** @type {(x: number, z: number, margin: number) => import("../sim/solid.js").Solid[]} The margin is 1 m at most. */
  solidsAt(x, z, margin) {
    if (this.beyond(x, z) > 0) return [];
    const near = this.world.solidsNear(x * METRE, z * METRE);
    return near.filter((solid) => solid.covers(x * METRE, z * METRE, margin * METRE));
  }

  /** @type {(spot: Vector) => number} The height of whatever is underfoot. */
  floorBelow({ x, y, z }) {
    const tops = this.solidsAt(x, z, 0).map((solid) => solid.surface(x * METRE, z * METRE, 0).height / METRE);
    return Math.max(this.height(x, z), ...tops.filter((top) => top < y + 0.5));
  }

  /**
   * How far a ray gets before it comes within a margin of the ground or a solid.
   * @param {Vector} from
   * @param {Vector} direction of length 1
   * @param {number} reach returned if nothing is in the way
   * @param {number} margin
   */
  cast(from, direction, reach, margin) {
    const spot = new Vector3();
    /** @param {number} distance */
    const blockedAt = (distance) => this.#blocks(spot.copy(from).addScaledVector(direction, distance), margin);
    const stride = Math.max(0.1, 2 * margin);
    for (let free = 0; free < reach; free += stride) {
      let blocked = Math.min(free + stride, reach);
      if (!blockedAt(blocked)) continue;
      while (blocked - free > 0.005) {
        if (blockedAt((free + blocked) / 2)) blocked = (free + blocked) / 2;
        else free = (free + blocked) / 2;
      }
      return free;
    }
    return reach;
  }

  /** @type {(spot: Vector, margin: number) => boolean} */
  #blocks({ x, y, z }, margin) {
    if (y - margin < this.height(x, z)) return true;
    return this.solidsAt(x, z, margin).some(
      (solid) =>
        (y + margin) * METRE > solid.bottom && (y - margin) * METRE < solid.surface(x * METRE, z * METRE, 0).height,
    );
  }
}
