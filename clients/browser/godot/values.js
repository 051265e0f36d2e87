// The arguments of a call, in Godot's encoding. A Dictionary is a plain object, an Array an array
// and a PackedByteArray a Uint8Array. A whole number goes as an int unless it is wrapped in Float.

import { bytesOf, Writer } from "../bytes.js";

/** @import { Reader } from "../bytes.js" */

const [NIL, BOOL, INT, FLOAT, STRING, VECTOR2, VECTOR3] = [0, 1, 2, 3, 4, 5, 9];
const [STRING_NAME, DICTIONARY, ARRAY, BYTES] = [21, 27, 28, 29];
const WIDE = 1 << 16;

/** A number to be sent as a float even when it is whole. */
export class Float {
  /** @param {number} value */
  constructor(value) {
    this.value = value;
  }
}

/** A Vector3 to be sent, or a Vector2 if it has no z. Those received are plain {x, y, z}. */
export class Vector {
  /** @param {{x: number, y: number, z?: number}} parts */
  constructor({ x, y, z }) {
    this.parts = z === undefined ? [x, y] : [x, y, z];
  }
}

/** @type {(from: Reader) => unknown[]} */
export function readArguments(from) {
  return Array.from({ length: from.unsigned(1) }, () => {
    const first = from.bytes[from.offset];
    // At the top level, bools and ints have a compact form.
    if ((first & 63) === BOOL) return from.unsigned(1) >= 128;
    if ((first & 63) === INT) return from.signed(1 << (from.unsigned(1) >> 6));
    return readValue(from);
  });
}

/** @type {(from: Reader) => unknown} */
function readValue(from) {
  const header = from.unsigned(4);
  const size = header & WIDE ? 8 : 4;
  switch (header & 255) {
    case NIL:
      return null;
    case BOOL:
      return from.unsigned(4) !== 0;
    case INT:
      return from.signed(size);
    case FLOAT:
      return from.float(size);
    case STRING:
    case STRING_NAME:
      return new TextDecoder().decode(readPadded(from));
    case VECTOR2:
      return { x: from.float(size), y: from.float(size) };
    case VECTOR3:
      return { x: from.float(size), y: from.float(size), z: from.float(size) };
    case BYTES:
      return readPadded(from);
    case ARRAY:
      return readItems(from, header, () => readValue(from));
    case DICTIONARY:
      return Object.fromEntries(readItems(from, header, () => [readValue(from), readValue(from)]));
    default:
      throw new TypeError(`values of type ${header & 255} are not accepted`);
  }
}

/** @param {Reader} from */
function readPadded(from) {
  const bytes = from.take(from.unsigned(4));
  from.skip(-bytes.length & 3);
  return bytes;
}

/** @type {<T>(from: Reader, header: number, readItem: () => T) => T[]} */
function readItems(from, header, readItem) {
  // A typed container names its types first, but its items state their own anyway.
  for (const typed of [(header >> 16) & 3, (header >> 18) & 3]) if (typed) from.skip(4);
  const items = [];
  for (let left = from.unsigned(4) & 0x7fffffff; left > 0; left--) items.push(readItem());
  return items;
}

/** @type {(args: unknown[]) => Uint8Array} */
export function encodeArguments(args) {
  const out = new Writer().integers(1, args.length);
  for (const value of args) {
    if (typeof value === "boolean") {
      out.integers(1, BOOL | (Number(value) << 7));
    } else if (typeof value === "number" && Number.isSafeInteger(value)) {
      const width = [1, 2, 4, 8].findIndex((size) => fits(value, size));
      out.integers(1, INT | (width << 6)).integers(1 << width, value);
    } else {
      writeValue(out, value);
    }
  }
  return out.finish();
}

/** @type {(value: number, size: number) => boolean} */
const fits = (value, size) => value >= -(2 ** (8 * size - 1)) && value < 2 ** (8 * size - 1);

/** @type {(out: Writer, value: unknown) => Writer} */
function writeValue(out, value) {
  if (value === null || value === undefined) return out.integers(4, NIL);
  if (typeof value === "boolean") return out.integers(4, BOOL, Number(value));
  if (typeof value === "number") return Number.isSafeInteger(value) ? writeInt(out, value) : writeFloat(out, value);
  if (typeof value === "string") return writePadded(out, STRING, bytesOf(value.replaceAll("\0", "")));
  if (value instanceof Float) return writeFloat(out, value.value);
  if (value instanceof Vector)
    return out.integers(4, value.parts.length === 2 ? VECTOR2 : VECTOR3).floats(4, ...value.parts);
  if (value instanceof Uint8Array) return writePadded(out, BYTES, value);
  if (Array.isArray(value)) return value.reduce(writeValue, out.integers(4, ARRAY, value.length));
  if (typeof value !== "object") throw new TypeError(`a ${typeof value} cannot be sent`);
  const entries = Object.entries(value);
  return entries.flat().reduce(writeValue, out.integers(4, DICTIONARY, entries.length));
}

/** @type {(out: Writer, value: number) => Writer} */
const writeInt = (out, value) =>
  fits(value, 4) ? out.integers(4, INT, value) : out.integers(4, INT | WIDE).integers(8, value);

/** @type {(out: Writer, value: number) => Writer} */
const writeFloat = (out, value) =>
  Math.fround(value) === value
    ? out.integers(4, FLOAT).floats(4, value)
    : out.integers(4, FLOAT | WIDE).floats(8, value);

/** @type {(out: Writer, type: number, bytes: Uint8Array) => Writer} */
function writePadded(out, type, bytes) {
  const padding = new Uint8Array(-bytes.length & 3);
  return out.integers(4, type, bytes.length).raw(bytes).raw(padding);
}
