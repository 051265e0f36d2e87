import { Other } from "./other.js";
import { CENTIMETRE, clamp, MILLISECOND, SECOND, STEPS_PER_SECOND } from "./units.js";

const CLOCK_JUMP = 30;
const SILENCE = 250 * MILLISECOND;

/** Follows the players in view, in the recent past. */
export class Others {
  /** @type {Map<number, Other>} By entity id. */
  players = new Map();

  #rule;
  #started = false;
  #lastStep = 0;
  #newest = 0;
  #clock = 0;
  #drift = 0;
  #quiet = 0;

  /** @param {import("./rule.js").Rule} rule */
  constructor(rule) {
    // Records are rounded to a centimetre, which could put a body that touches a wall inside it.
    this.#rule = { ...rule, radius: rule.radius - CENTIMETRE, height: rule.height - CENTIMETRE };
  }

  /** @param {import("./packet.js").Snapshot} snapshot one that the predictor has accepted */
  receive({ header, records, gone }) {
    this.#newest += (header.step - this.#lastStep) >>> 0;
    this.#lastStep = header.step;
    this.#quiet = 0;
    this.#drift = this.#newest - this.#clock;
    if (!this.#started || Math.abs(this.#drift) > CLOCK_JUMP) {
      this.#started = true;
      this.#clock = this.#newest;
      this.#drift = 0;
    }
    for (const id of gone) this.players.delete(id);
    for (const record of records) {
      // A record's stamp is the low byte of its step.
      const sighting = { ...record, step: this.#newest - ((header.step - record.stamp) & 255) };
      const known = this.players.get(record.id);
      if (known) known.receive(sighting);
      else this.players.set(record.id, new Other(this.#rule, sighting, this.#clock));
    }
  }

  /**
   * Everyone stops a moment after snapshots do.
   * @param {number} elapsed in nanoseconds
   */
  frame(elapsed) {
    const steps = (clamp(elapsed, 0, SILENCE - this.#quiet) / SECOND) * STEPS_PER_SECOND;
    this.#quiet += elapsed;
    const catchUp = steps * clamp(this.#drift / STEPS_PER_SECOND, -0.1, 0.1);
    this.#drift -= catchUp;
    this.#clock += steps + catchUp;
    for (const other of this.players.values()) other.frame(this.#clock, steps);
  }
}
