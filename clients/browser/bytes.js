const utf8 = new TextDecoder();

/** Reads little-endian values from the front of some bytes. Reading past the end throws. */
export class Reader {
  #view;
  offset = 0;

  /** @param {Uint8Array} bytes */
  constructor(bytes) {
    this.bytes = bytes;
    this.#view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  }

  get left() {
    return this.bytes.length - this.offset;
  }

  /**
   * Moves on, and returns the offset that it left.
   * @param {number} count
   */
  skip(count) {
    if (count < 0 || count > this.left) throw new RangeError("the data is cut short");
    this.offset += count;
    return this.offset - count;
  }

  /** @param {number} count */
  take(count) {
    return this.bytes.subarray(this.skip(count), this.offset);
  }

  /** @param {number} count */
  text(count) {
    return utf8.decode(this.take(count));
  }

  /**
   * Exact up to 2^53.
   * @param {number} size in bytes
   */
  unsigned(size) {
    const start = this.skip(size);
    let value = 0;
    for (let i = size - 1; i >= 0; i--) value = value * 256 + this.bytes[start + i];
    return value;
  }

  /**
   * Exact up to 2^53.
   * @param {number} size in bytes
   */
  signed(size) {
    if (size === 8) return Number(this.#view.getBigInt64(this.skip(8), true));
    const unused = 32 - 8 * size;
    return (this.unsigned(size) << unused) >> unused;
  }

  /** @param {number} size 4 or 8 */
  float(size) {
    const start = this.skip(size);
    return size === 8 ? this.#view.getFloat64(start, true) : this.#view.getFloat32(start, true);
  }
}

/** Gathers little-endian values. */
export class Writer {
  /** @type {number[]} */
  #bytes = [];

  /**
   * @param {number} size in bytes
   * @param {...number} values signed or not
   */
  integers(size, ...values) {
    for (const value of values) {
      for (let i = 0; i < size; i++) this.#bytes.push(Math.floor(value / 256 ** i) & 255);
    }
    return this;
  }

  /**
   * @param {number} size 4 or 8
   * @param {...number} values
   */
  floats(size, ...values) {
    const view = new DataView(new ArrayBuffer(size));
    for (const value of values) {
      view[size === 8 ? "setFloat64" : "setFloat32"](0, value, true);
      this.raw(new Uint8Array(view.buffer));
    }
    return this;
  }

  /** @param {Uint8Array} bytes */
  raw(bytes) {
    for (const byte of bytes) this.#bytes.push(byte);
    return this;
  }

  finish() {
    return Uint8Array.from(this.#bytes);
  }
}

/** @param {string} text */
export const bytesOf = (text) => new TextEncoder().encode(text);
