import { Group, Mesh, MeshLambertMaterial, Vector3 } from "three";
import { METRE, radiansOf } from "../sim/units.js";
import { geometryOf } from "./shapes.js";
import { masonry } from "./textures.js";

/** @import { Solid } from "../sim/solid.js" */

const TEXTURE_METRES = 2.4;
/** Solids are joined into one mesh for each square this wide, so that those out of sight cost nothing. */
const TILE = 64 * METRE;
const UP = new Vector3(0, 1, 0);

/** Corners, anticlockwise from outside. Bits 0, 1 and 2 of a corner are its +X, top and +Z. */
const FACES = [
  [4, 5, 7, 6],
  [1, 0, 2, 3],
  [5, 1, 3, 7],
  [0, 4, 6, 2],
  [6, 7, 3, 2],
  [0, 1, 5, 4],
];

const material = new MeshLambertMaterial({ map: masonry, vertexColors: true });

/**
 * The map's boxes and ramps, built of stone.
 * @param {Solid[]} solids
 */
export function buildSolids(solids) {
  /** @type {Map<string, Record<string, number[]>>} */
  const tiles = new Map();
  for (const solid of solids) {
    const key = `${Math.floor(solid.x / TILE)},${Math.floor(solid.z / TILE)}`;
    const data = tiles.get(key) ?? { position: [], normal: [], color: [], uv: [] };
    tiles.set(key, data);
    for (const face of FACES) addFace(data, solid, face);
  }
  const group = new Group();
  for (const data of tiles.values()) {
    group.add(Object.assign(new Mesh(geometryOf(data), material), { castShadow: true, receiveShadow: true }));
  }
  return group;
}

/** @type {(data: Record<string, number[]>, solid: Solid, face: number[]) => void} */
function addFace(data, solid, face) {
  const corners = face.map((corner) => {
    const isHigh = corner & 2 && !(solid.isRamp && corner & 4);
    const [x, z] = [corner & 1 ? solid.halfX : -solid.halfX, corner & 4 ? solid.halfZ : -solid.halfZ];
    return new Vector3(x, isHigh ? solid.top : solid.bottom, z).divideScalar(METRE);
  });
  const normal = corners[2].clone().sub(corners[0]).cross(corners[3].clone().sub(corners[1])).normalize();
  const isLevel = Math.abs(normal.y) > 0.01;
  const yaw = radiansOf(solid.yaw);
  const centre = new Vector3(solid.x / METRE, 0, solid.z / METRE);

  for (const i of [0, 1, 2, 0, 2, 3]) {
    const { x, y, z } = corners[i];
    const along = Math.abs(normal.x) > 0.5 ? z : x;
    data.uv.push(
      (along + centre.x + centre.z) / TEXTURE_METRES,
      (isLevel ? z + solid.halfZ / METRE : y) / TEXTURE_METRES,
    );
    data.position.push(...corners[i].clone().applyAxisAngle(UP, yaw).add(centre));
    data.normal.push(...normal.clone().applyAxisAngle(UP, yaw));
    // A wall darkens and greens toward its foot.
    data.color.push(...(isLevel || face[i] & 2 ? [1, 1, 1] : [0.55, 0.62, 0.52]));
  }
}
