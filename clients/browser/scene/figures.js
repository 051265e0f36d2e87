import {
  BoxGeometry,
  CapsuleGeometry,
  Color,
  ConeGeometry,
  CylinderGeometry,
  Group,
  InstancedMesh,
  Matrix4,
  MeshBasicMaterial,
  MeshLambertMaterial,
  PlaneGeometry,
  SphereGeometry,
} from "three";
import { model } from "./shapes.js";
import { glow } from "./textures.js";

/** @import { BufferGeometry, Object3D } from "three" */
/** @import { Avatar } from "./avatar.js" */

/** Twice what a server shows one player. */
const MAX_FIGURES = 256;
const [LEATHER, DARK, LINEN, WHITE] = ["#86593a", "#3b3340", "#efe3c8", "#ffffff"];

/** @type {(radius: number, x: number, y: number, z: number) => BufferGeometry} */
const ball = (radius, x, y, z) => {
  const sides = radius > 0.1 ? 12 : 6;
  return new SphereGeometry(radius, sides, (2 * sides) / 3).translate(x, y, z);
};
/** @type {(top: number, bottom: number, height: number, y: number) => BufferGeometry} */
const drum = (top, bottom, height, y) => new CylinderGeometry(top, bottom, height, 10).translate(0, y, 0);

/**
 * A traveller, who faces -Z. White and grey take the tint: the character's colour, or their skin's.
 * @type {Array<{on: (avatar: Avatar) => Object3D[], tint?: "coat" | "skin", geometry: BufferGeometry}>}
 */
const PARTS = [
  {
    on: (avatar) => [avatar.torso],
    tint: "coat",
    geometry: model([drum(0.19, 0.3, 0.68, 0.22), WHITE], [drum(0.13, 0.31, 0.2, 0.52), "#cfcfcf"]),
  },
  {
    on: (avatar) => [avatar.torso],
    geometry: model(
      [drum(0.255, 0.268, 0.07, 0.14), DARK],
      [new BoxGeometry(0.09, 0.09, 0.04).translate(0, 0.14, -0.26), "#e9c15a"],
      [drum(0.15, 0.18, 0.08, 0.62), LINEN],
      [new BoxGeometry(0.3, 0.3, 0.17).translate(0, 0.3, 0.28), LEATHER],
      [
        drum(0.07, 0.07, 0.4, 0)
          .rotateZ(Math.PI / 2)
          .translate(0, 0.5, 0.31),
        LINEN,
      ],
    ),
  },
  {
    on: (avatar) => [avatar.head],
    tint: "skin",
    geometry: model(
      [ball(0.22, 0, 0, 0), WHITE],
      [ball(0.035, 0, -0.04, -0.215), "#ffe0d8"],
      [ball(0.028, -0.085, 0.01, -0.195), "#18141c"],
      [ball(0.028, 0.085, 0.01, -0.195), "#18141c"],
      [ball(0.22, 0, 0.015, 0.04), "#6b5548"],
    ),
  },
  {
    on: (avatar) => [avatar.head],
    tint: "coat",
    geometry: model(
      [drum(0.2, 0.35, 0.05, 0.13).rotateX(0.2), "#dedede"],
      [drum(0.19, 0.21, 0.06, 0.18).rotateX(0.2), "#707070"],
      [new ConeGeometry(0.19, 0.32, 10).translate(0, 0.36, 0).rotateX(0.24), WHITE],
    ),
  },
  {
    on: (avatar) => avatar.arms,
    tint: "coat",
    geometry: model([new CapsuleGeometry(0.072, 0.28, 2, 7).translate(0, -0.18, 0), "#e6e6e6"]),
  },
  { on: (avatar) => avatar.arms, tint: "skin", geometry: model([ball(0.072, 0, -0.43, 0), WHITE]) },
  {
    on: (avatar) => avatar.legs,
    geometry: model(
      [drum(0.085, 0.07, 0.4, -0.2), DARK],
      [drum(0.09, 0.08, 0.22, -0.48), LEATHER],
      [new BoxGeometry(0.15, 0.09, 0.25).translate(0, -0.575, -0.04), LEATHER],
    ),
  },
];

/** Draws any number of avatars in one call for each part of the body. */
export class Figures extends Group {
  #parts;
  #shadows;

  constructor() {
    super();
    const cloth = new MeshLambertMaterial({ vertexColors: true });
    this.#parts = PARTS.map(({ geometry }) => {
      const mesh = new InstancedMesh(geometry, cloth, 2 * MAX_FIGURES);
      mesh.setColorAt(0, new Color());
      return Object.assign(mesh, { castShadow: true, receiveShadow: true });
    });
    const shade = new MeshBasicMaterial({
      map: glow,
      color: "#000000",
      opacity: 0.6,
      transparent: true,
      depthWrite: false,
    });
    this.#shadows = new InstancedMesh(new PlaneGeometry(1.4, 1.4).rotateX(-Math.PI / 2), shade, MAX_FIGURES);
    for (const mesh of [...this.#parts, this.#shadows])
      this.add(Object.assign(mesh, { count: 0, frustumCulled: false }));
  }

  /** @type {(avatars: Avatar[], land: import("./land.js").Land) => void} */
  show(avatars, land) {
    const meshes = [...this.#parts, this.#shadows];
    for (const mesh of meshes) mesh.count = 0;
    const [plain, matrix] = [new Color(), new Matrix4()];
    for (const avatar of avatars.slice(0, MAX_FIGURES)) {
      const tints = { coat: new Color(avatar.person.color), skin: avatar.skin };
      PARTS.forEach(({ on, tint }, i) => {
        const mesh = this.#parts[i];
        for (const joint of on(avatar)) {
          mesh.setMatrixAt(mesh.count, joint.matrixWorld);
          mesh.setColorAt(mesh.count++, tint ? tints[tint] : plain);
        }
      });
      const { x, z } = avatar.position;
      this.#shadows.setMatrixAt(
        this.#shadows.count++,
        matrix.setPosition(x, land.floorBelow(avatar.position) + 0.05, z),
      );
    }
    for (const mesh of meshes) {
      mesh.instanceMatrix.needsUpdate = true;
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    }
  }
}
