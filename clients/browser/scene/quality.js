/**
 * @typedef {object} Quality
 * @property {boolean} rich whether to draw grass, smooth edges and sharpen slanting textures
 * @property {number} shadowSize of the shadow map, or 0 for none
 * @property {number} pixelRatio at most
 * @property {number} sight in metres
 */

/** @type {Record<string, Quality>} */
const QUALITIES = {
  high: { rich: true, shadowSize: 2048, pixelRatio: 2, sight: 260 },
  medium: { rich: true, shadowSize: 1024, pixelRatio: 1.5, sight: 190 },
  low: { rich: false, shadowSize: 0, pixelRatio: 0.5, sight: 110 },
};

/** Suits the device, unless the address says ?quality=. Null means that there is no WebGL 2. */
export function chooseQuality() {
  const probe = document.createElement("canvas").getContext("webgl2");
  if (!probe) return null;
  const details = probe.getExtension("WEBGL_debug_renderer_info");
  const inSoftware = /swiftshader|llvmpipe|software|basic render/i.test(
    probe.getParameter(details?.UNMASKED_RENDERER_WEBGL ?? probe.RENDERER),
  );
  probe.getExtension("WEBGL_lose_context")?.loseContext();

  const asked = new URLSearchParams(location.search).get("quality") ?? "";
  if (Object.hasOwn(QUALITIES, asked)) return QUALITIES[asked];
  if (inSoftware) return QUALITIES.low;
  return matchMedia("(pointer: coarse)").matches ? QUALITIES.medium : QUALITIES.high;
}
