import { bytesOf, Reader, Writer } from "../bytes.js";

const SHIFTS = [7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21];

/**
 * Godot's checksum of a method list is an MD5, which browsers do not offer.
 * @param {string} text
 * @returns {string} in lower-case hex
 */
export function md5(text) {
  const bytes = bytesOf(text);
  const padded = new Writer().raw(bytes).integers(1, 0x80);
  padded.raw(new Uint8Array((55 - bytes.length) & 63)).integers(8, 8 * bytes.length);

  let state = [0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476];
  for (const blocks = new Reader(padded.finish()); blocks.left > 0; ) {
    const words = Array.from({ length: 16 }, () => blocks.signed(4));
    let [a, b, c, d] = state;
    for (let i = 0; i < 64; i++) {
      const round = i >> 4;
      const mixed = [(b & c) | (~b & d), (d & b) | (~d & c), b ^ c ^ d, c ^ (b | ~d)][round];
      const word = words[[i, 5 * i + 1, 3 * i + 5, 7 * i][round] % 16];
      const sum = (a + mixed + word + Math.floor(Math.abs(Math.sin(i + 1)) * 2 ** 32)) | 0;
      const shift = SHIFTS[4 * round + (i % 4)];
      [a, b, c, d] = [d, (b + ((sum << shift) | (sum >>> (32 - shift)))) | 0, b, c];
    }
    state = [a, b, c, d].map((part, i) => (state[i] + part) | 0);
  }
  const digest = new Writer().integers(4, ...state).finish();
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
