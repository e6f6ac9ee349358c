import type { Frame } from '../frame.ts';
import { facets } from './facets.ts';
import { fragments } from './fragments.ts';
import { DECAY_LIMIT, decay, distribution, fresnel, geometry, phongExponent } from './illumination.ts';

/** A highlight weaker than this is under half a step of eight-bit sRGB, even on black. */
const FAINTEST_HIGHLIGHT = 5e-5;
const PHONG_REACH = -Math.log(FAINTEST_HIGHLIGHT);
/** Over ambient light, a highlight whose peak is 1 no longer shows once it has decayed by e to this power. */
const VISIBLE_DECAY = 5;
/** A highlight narrower than a pixel would sparkle, so roughness grows with the turn of the normal across one. */
const ROUGHNESS_PER_SPREAD = 0.15;

/** Seven numbers for each light: x, y and z, then 1 for a position or 0 for a direction, then red, green and blue. */
const LIGHT_STRIDE = 7;

/** color += the sum over the lights of light × ((1 − s) body (N·L) + s highlight). Lambert's model has no s. */
export function addLights({ lightTable: lights, view, isMoving }: Frame): void {
  const { count, facet, position, normal, toEye, bodyColor, specularity, roughness, unshadowed, color } = fragments;
  const isLambert = view.illumination === 'lambert';
  const isPhong = view.illumination === 'phong';
  const widening = view.plain ? 0 : ROUGHNESS_PER_SPREAD;
  const isExact = view.plain && !isMoving;

  for (let i = 0, at = 0; i < count; i++, at += 3) {
    const nDotV = normal[at] * toEye[at] + normal[at + 1] * toEye[at + 1] + normal[at + 2] * toEye[at + 2];
    const s = isLambert ? 0 : specularity[i];
    const mSquared = roughness[i] * roughness[i] + widening * facets.normalSpread[facet[i]];
    // The brighter a highlight's peak, the farther out it shows.
    const reach = isExact ? DECAY_LIMIT : VISIBLE_DECAY + Math.LN2 * (32 - Math.clz32(s / mSquared));
    let red = 0;
    let green = 0;
    let blue = 0;

    for (let light = 0; light < lights.length; light += LIGHT_STRIDE) {
      let x = lights[light];
      let y = lights[light + 1];
      let z = lights[light + 2];
      if (lights[light + 3] === 1) {
        x -= position[at];
        y -= position[at + 1];
        z -= position[at + 2];
        const inverse = 1 / Math.sqrt(x * x + y * y + z * z + 1e-100);
        x *= inverse;
        y *= inverse;
        z *= inverse;
      }
      const nDotL = normal[at] * x + normal[at + 1] * y + normal[at + 2] * z;
      if (nDotL <= 0) continue;
      const arriving = light === 0 ? unshadowed[i] : 1;
      red += arriving * nDotL * lights[light + 4];
      green += arriving * nDotL * lights[light + 5];
      blue += arriving * nDotL * lights[light + 6];
      if (s * arriving === 0) continue;

      const lDotV = toEye[at] * x + toEye[at + 1] * y + toEye[at + 2] * z;
      const highlight = isPhong
        ? phongHighlight(nDotL, nDotV, lDotV, mSquared)
        : facetHighlight(nDotL, nDotV, lDotV, mSquared, reach * mSquared);
      const strength = s * arriving * highlight;
      if (strength < FAINTEST_HIGHLIGHT) continue;
      reflection[0] = strength;
      reflection[1] = lDotV;
      addHighlight(at, lights, light, isPhong);
    }
    color[at] += (1 - s) * red * bodyColor[at];
    color[at + 1] += (1 - s) * green * bodyColor[at + 1];
    color[at + 2] += (1 - s) * blue * bodyColor[at + 2];
  }
}

/** max(0, R·V)^p, where R = 2 (N·L) N − L. */
function phongHighlight(nDotL: number, nDotV: number, lDotV: number, mSquared: number): number {
  const rDotV = 2 * nDotL * nDotV - lDotV;
  const exponent = phongExponent(mSquared);
  // As log x ≤ x − 1, most fragments can do without the logarithm.
  if (rDotV <= 0 || exponent * (1 - rDotV) > PHONG_REACH) return 0;
  return rDotV < 1 ? decay(-exponent * Math.log(rDotV)) : 1;
}

/** π Rs (N·L) without its F, where Rs = F D G / (4 (N·L) (N·V)). It is 0 where tan²α is past the limit. */
function facetHighlight(nDotL: number, nDotV: number, lDotV: number, mSquared: number, tangentLimit: number): number {
  // With H = (L + V) / |L + V|, both N·H and V·H follow from the dot products at hand.
  const sum = nDotL + nDotV;
  const halfwaySquared = 2 + 2 * lDotV;
  if (sum <= 0 || halfwaySquared >= sum * sum * (1 + tangentLimit)) return 0;
  const halfway = Math.sqrt(halfwaySquared);
  const nDotH = sum / halfway;
  // An interpolated normal can lean a little past the outline. G / (N·V) has a finite limit there.
  const facing = nDotV > 1e-6 ? nDotV : 1e-6;
  return ((Math.PI / 4) * distribution(nDotH, mSquared) * geometry(nDotH, facing, nDotL, halfway / 2)) / facing;
}

/** A highlight's strength and L·V. As arguments of a call that is not inlined, each would be boxed on the heap. */
const reflection = new Float64Array(2);

/** A Phong highlight has the surface color, and a Cook-Torrance one the F of that color. */
function addHighlight(at: number, lights: Float64Array, light: number, isPhong: boolean): void {
  const { surfaceColor, color } = fragments;
  const vDotH = Math.sqrt((1 + reflection[1]) / 2);
  let reflected = 0;
  for (let k = 0; k < 3; k++) {
    const surface = surfaceColor[at + k];
    if (k === 0 || surface !== surfaceColor[at + k - 1]) reflected = isPhong ? surface : fresnel(vDotH, surface);
    color[at + k] += lights[light + 4 + k] * reflection[0] * reflected;
  }
}
