// The bytes of input, snapshot and roster, as docs/payloads.md lays them out.

import { Reader, Writer } from "../bytes.js";
import { same } from "./rule.js";
import { CENTIMETRE, TURN } from "./units.js";

/** @import { Body, Input, Wish } from "./rule.js" */

/** @typedef {{newest: number, bits: number}} Acks */
/** @typedef {{sequence: number, step: number, received: number, ran: number, body: Body, teleports: number}} Header */
/** @typedef {{id: number, stamp: number, teleports: number, body: Body, wish: Wish}} PlayerRecord */
/** @typedef {{header: Header, records: PlayerRecord[], gone: number[]}} Snapshot */
/** @typedef {{id: number, characterId: number, name: string, color: number}} Person */

export const MAX_INPUTS = 120;

const INPUT_HEADER_BYTES = 12;
const RUN_BYTES = 6;
const [GONE, PLAYER] = [0, 1];
const SPEED_QUANTUM = 16;

/** @type {(acks: Acks, first: number, inputs: Input[]) => Uint8Array} */
export function encodeInputs(acks, first, inputs) {
  const out = new Writer().integers(1, INPUT_HEADER_BYTES, RUN_BYTES);
  out.integers(2, acks.newest).integers(4, acks.bits, first);
  for (let start = 0, end = 0; start < inputs.length; start = end) {
    while (end < inputs.length && same(inputs[start], inputs[end])) end++;
    const { right, forward, yaw, jump, sprint } = inputs[start];
    out.integers(1, end - start, right, forward).integers(2, yaw);
    out.integers(1, Number(jump) + 2 * Number(sprint));
  }
  return out.finish();
}

/** @type {(bytes: Uint8Array) => Snapshot} */
export function parseSnapshot(bytes) {
  const payload = new Reader(bytes);
  /** @type {Snapshot} */
  const snapshot = { header: readHeader(nextPart(payload)), records: [], gone: [] };
  for (const { id, kind, fields } of entries(payload)) {
    if (kind === GONE) snapshot.gone.push(id);
    if (kind === PLAYER) snapshot.records.push(readRecord(id, fields));
  }
  return snapshot;
}

/**
 * Brings a roster up to date with one chunk.
 * @type {(roster: Map<number, Person>, bytes: Uint8Array) => void}
 */
export function applyRoster(roster, bytes) {
  for (const { id, kind, fields } of entries(new Reader(bytes))) {
    if (kind === GONE) roster.delete(id);
    if (kind !== PLAYER) continue;
    const characterId = fields.signed(8);
    const [red, green, blue] = fields.take(3);
    roster.set(id, {
      id,
      characterId,
      color: (red << 16) | (green << 8) | blue,
      name: fields.text(fields.unsigned(1)),
    });
  }
}

/**
 * Each part states its length, so fields that a later server adds are passed over.
 * @param {Reader} payload
 */
const nextPart = (payload) => new Reader(payload.take(payload.unsigned(1) - 1));

/** @param {Reader} payload */
function* entries(payload) {
  while (payload.left > 0) {
    const fields = nextPart(payload);
    yield { id: fields.unsigned(2), kind: fields.unsigned(1), fields };
  }
}

/** @type {(fields: Reader) => Header} */
function readHeader(fields) {
  const sequence = fields.unsigned(2);
  const [step, received, ran] = [fields.unsigned(4), fields.unsigned(4), fields.unsigned(4)];
  const [x, y, z] = [fields.signed(4), fields.signed(4), fields.signed(4)];
  const [vx, vy, vz] = [fields.signed(2), fields.signed(2), fields.signed(2)];
  const body = { x, y, z, vx, vy, vz, yaw: fields.unsigned(2), onGround: (fields.unsigned(1) & 1) === 1 };
  return { sequence, step, received, ran, body, teleports: fields.unsigned(1) };
}

/** @type {(id: number, fields: Reader) => PlayerRecord} */
function readRecord(id, fields) {
  const [flags, stamp] = fields.take(2);
  const [x, y, z] = Array.from({ length: 3 }, () => fields.signed(3) * CENTIMETRE);
  const [vx, vy, vz] = Array.from({ length: 3 }, () => fields.signed(1) * SPEED_QUANTUM);
  const body = { x, y, z, vx, vy, vz, yaw: fields.unsigned(1) * (TURN / 256), onGround: (flags & 1) === 1 };
  const wish = fields.signed(3);
  return { id, stamp, teleports: flags >> 4, body, wish: { x: (wish << 20) >> 20, z: wish >> 12 } };
}
