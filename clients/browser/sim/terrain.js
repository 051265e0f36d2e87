import { clamp, div, SLOPE_ONE } from "./units.js";

const MAX_SLOPE = 1000 * SLOPE_ONE;

/** @typedef {{height: number, slopeX: number, slopeZ: number}} Surface */

/** @type {(surface: Surface, slope: number) => boolean} */
export const steeperThan = ({ slopeX, slopeZ }, slope) => slopeX * slopeX + slopeZ * slopeZ > slope * slope;

/** @type {(rise: number, run: number) => number} */
export const slopeOf = (rise, run) => clamp(div(rise * SLOPE_ONE, run), -MAX_SLOPE, MAX_SLOPE);

/** A grid of heights, with columns along +X and rows along +Z. */
export class Terrain {
  /**
   * @param {number} columns
   * @param {number} rows
   * @param {import("../bytes.js").Reader} file at the cell size
   */
  constructor(columns, rows, file) {
    this.columns = columns;
    this.rows = rows;
    this.cell = file.signed(4);
    this.originX = file.signed(4);
    this.originZ = file.signed(4);
    this.minHeight = file.signed(4);
    this.maxHeight = file.signed(4);
    /** Two bytes each, left where they were downloaded: a map may hold 32 MB of them. */
    this.samples = file.take(2 * columns * rows);
    this.endX = this.originX + (columns - 1) * this.cell;
    this.endZ = this.originZ + (rows - 1) * this.cell;
  }

  /** @type {(x: number, z: number) => boolean} */
  contains(x, z) {
    return x >= this.originX && x <= this.endX && z >= this.originZ && z <= this.endZ;
  }

  /** @type {(column: number, row: number) => number} */
  vertex(column, row) {
    const at = 2 * (row * this.columns + column);
    const sample = this.samples[at] + 256 * this.samples[at + 1];
    return this.minHeight + div(sample * (this.maxHeight - this.minHeight), 65535);
  }

  /**
   * The surface at a spot, or at the nearest edge for one off the map.
   * @type {(x: number, z: number) => Surface}
   */
  ground(x, z) {
    const { cell } = this;
    const fromX = clamp(x, this.originX, this.endX) - this.originX;
    const fromZ = clamp(z, this.originZ, this.endZ) - this.originZ;
    const column = Math.min(div(fromX, cell), this.columns - 2);
    const row = Math.min(div(fromZ, cell), this.rows - 2);
    const inX = fromX - column * cell;
    const inZ = fromZ - row * cell;

    const first = this.vertex(column, row);
    const last = this.vertex(column + 1, row + 1);
    const riseX = inX >= inZ ? this.vertex(column + 1, row) - first : last - this.vertex(column, row + 1);
    const riseZ = last - first - riseX;
    return {
      height: first + div(riseX * inX + riseZ * inZ, cell),
      slopeX: slopeOf(riseX, cell),
      slopeZ: slopeOf(riseZ, cell),
    };
  }
}
