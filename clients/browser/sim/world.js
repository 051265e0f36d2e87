import { Reader } from "../bytes.js";
import { Solid } from "./solid.js";
import { Terrain } from "./terrain.js";
import { METRE, ONE } from "./units.js";

const MAGIC = "WSMP";
const FORMAT_VERSION = 1;
const MAX_RADIUS = METRE;
const MAX_TILES = 512;

/** @type {readonly Solid[]} */
const NONE = [];

/** A map: a heightmap, the solids standing on it, and its named places. */
export class World {
  #tile;
  /** @type {Map<number, Solid[]>} */
  #tiles = new Map();

  /** @param {Uint8Array} bytes a map file, which the server has already checked */
  constructor(bytes) {
    const file = new Reader(bytes);
    if (file.text(MAGIC.length) !== MAGIC) throw new Error("this is not a Waystone map");
    const [version, columns, rows, solids, spawns, markers] = Array.from({ length: 6 }, () => file.unsigned(2));
    if (version !== FORMAT_VERSION) throw new Error(`the map is in format ${version}, not ${FORMAT_VERSION}`);
    const text = () => file.text(file.unsigned(1));
    const place = () => ({ x: file.signed(4), y: file.signed(4), z: file.signed(4), yaw: file.unsigned(2) });

    this.terrain = new Terrain(columns, rows, file);
    this.name = text();
    this.solids = Array.from({ length: solids }, () => new Solid(file));
    this.spawns = Array.from({ length: spawns }, place);
    this.markers = Array.from({ length: markers }, () => ({ ...place(), kind: text(), name: text() }));

    this.#tile = Math.max(2 * METRE, Math.ceil((Math.max(columns, rows) * this.terrain.cell) / MAX_TILES));
    for (const solid of this.solids) this.#index(solid);
  }

  /**
   * At least the solids that cover a body at a spot on the map, in the map's order.
   * @type {(x: number, z: number) => readonly Solid[]}
   */
  solidsNear(x, z) {
    return this.#tiles.get(this.#row(z) * MAX_TILES + this.#column(x)) ?? NONE;
  }

  /** @param {Solid} solid */
  #index(solid) {
    const [halfX, halfZ] = [solid.halfX + MAX_RADIUS, solid.halfZ + MAX_RADIUS];
    const [sin, cos] = [Math.abs(solid.sin) / ONE, Math.abs(solid.cos) / ONE];
    const reachX = halfX * cos + halfZ * sin + METRE / 2;
    const reachZ = halfX * sin + halfZ * cos + METRE / 2;
    const lastRow = this.#row(Math.min(solid.z + reachZ, this.terrain.endZ));
    const lastColumn = this.#column(Math.min(solid.x + reachX, this.terrain.endX));
    for (let row = Math.max(0, this.#row(solid.z - reachZ)); row <= lastRow; row++) {
      for (let column = Math.max(0, this.#column(solid.x - reachX)); column <= lastColumn; column++) {
        const key = row * MAX_TILES + column;
        const listed = this.#tiles.get(key);
        if (listed) listed.push(solid);
        else this.#tiles.set(key, [solid]);
      }
    }
  }

  /** @param {number} x */
  #column(x) {
    return Math.floor((x - this.terrain.originX) / this.#tile);
  }

  /** @param {number} z */
  #row(z) {
    return Math.floor((z - this.terrain.originZ) / this.#tile);
  }
}
