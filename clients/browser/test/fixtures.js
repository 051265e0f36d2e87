import { readFileSync } from "node:fs";

const read = (path) => readFileSync(new URL(`../../../internal/${path}`, import.meta.url));

export const trace = (name) => JSON.parse(read(`sim/testdata/${name}.json`));
export const mapFile = (name) => new Uint8Array(read(`sim/testdata/${name}`));
export const captures = () => JSON.parse(read("godot/testdata/vectors.json"));
export const fromHex = (hex) => new Uint8Array(Buffer.from(hex, "hex"));
export const toHex = (bytes) => Buffer.from(bytes).toString("hex");
