import type { Light } from '../../scene/view.ts';
import type { Frame } from '../frame.ts';
import { dotAt, setUnit, vectors } from './columns.ts';
import { facets } from './facets.ts';
import { BATCH_SIZE, fragments } from './fragments.ts';
import {
  DECAY_LIMIT,
  distribution,
  fresnel,
  fresnelOfIndex,
  geometry,
  phongExponent,
  power,
  refractiveIndex,
} from './illumination.ts';

/** A highlight weaker than this is under half a step of eight-bit sRGB, even on black. */
const FAINTEST_HIGHLIGHT = 1 / 8192;
/** Over ambient light, a highlight whose peak is 1 no longer shows once it has decayed by e to this power. */
const VISIBLE_DECAY = 5;
/** A highlight narrower than a pixel would sparkle, so roughness grows with the turn of the normal across one. */
const ROUGHNESS_PER_SPREAD = 0.15;

const numbers = (): Float64Array => new Float64Array(BATCH_SIZE);

/** For each fragment, what is the same under every light. */
const surface = {
  nDotV: numbers(),
  /** The specularity, which Lambert's model lacks. */
  s: numbers(),
  mSquared: numbers(),
  /** How far out a highlight shows: the least R·V in Phong's model, and the greatest 1 / cos²α in Cook-Torrance. */
  limit: numbers(),
  exponent: numbers(),
};

/** The fragments on which the light in hand has a highlight. */
const glints = { count: 0, fragment: new Int32Array(BATCH_SIZE), nDotL: numbers(), lDotV: numbers() };
const toPointLight = vectors(BATCH_SIZE);

/** color += the sum over the lights of light × ((1 − s) body (N·L) + s highlight). */
export function addLights(frame: Frame): void {
  const { lights } = frame;
  const isPhong = frame.view.illumination === 'phong';
  prepare(frame);
  for (let i = 0; i < lights.length; i++) {
    const isShadowed = +(i === 0);
    addDiffuse(lights[i], isShadowed, +isPhong);
    if (isPhong) addPhongHighlights(lights[i], isShadowed);
    else addFacetHighlights(lights[i], isShadowed);
  }
}

function prepare({ view, isMoving }: Frame): void {
  const { count, facet, normal, toEye, specularity, roughness } = fragments;
  const { nDotV, s, mSquared, limit, exponent } = surface;
  const { normalSpread } = facets;
  const shine = +(view.illumination !== 'lambert');
  const isPhong = +(view.illumination === 'phong');
  const widening = view.plain ? 0 : ROUGHNESS_PER_SPREAD;
  const leastDecay = view.plain && !isMoving ? DECAY_LIMIT : VISIBLE_DECAY;
  for (let i = 0; i < count; i++) {
    nDotV[i] = dotAt(normal, toEye, i);
    s[i] = shine * specularity[i];
    mSquared[i] = roughness[i] * roughness[i] + widening * normalSpread[facet[i]];
    if (isPhong !== 0) {
      exponent[i] = phongExponent(mSquared[i]);
      // (R·V)^p is too faint below e^−x, and that is at least (1 − x / 4)⁴.
      const root = 1 - (Math.LN2 / 4) * (binaryDigits(s[i] * (1 / FAINTEST_HIGHLIGHT)) / exponent[i]);
      limit[i] = root > 0 ? root * root * (root * root) : 0;
    } else {
      // The brighter a highlight's peak, the farther out it shows.
      limit[i] = 1 + mSquared[i] * (leastDecay + Math.LN2 * binaryDigits(s[i] / mSquared[i]));
    }
  }
}

/** No less than the logarithm to base 2, and quick. */
const binaryDigits = (value: number): number => 32 - Math.clz32(value);

/** Also lists the `glints`. */
function addDiffuse(light: Light, isShadowed: number, isPhong: number): void {
  const { count, position, normal, toEye, bodyColor, unshadowed, color } = fragments;
  const { nDotV, s, limit } = surface;
  const { fragment, nDotL: glintNDotL, lDotV: glintLDotV } = glints;
  const toLight = toPointLight;
  const isPoint = +(light.kind === 'point');
  // biome-ignore format: a vector and a color
  const lightX = +light.vector[0], lightY = +light.vector[1], lightZ = +light.vector[2],
    red = +light.color[0], green = +light.color[1], blue = +light.color[2];
  let glintCount = 0;
  for (let i = 0; i < count; i++) {
    if (isPoint !== 0) setUnit(toLight, i, lightX - position.x[i], lightY - position.y[i], lightZ - position.z[i]);
    const x = isPoint !== 0 ? toLight.x[i] : lightX;
    const y = isPoint !== 0 ? toLight.y[i] : lightY;
    const z = isPoint !== 0 ? toLight.z[i] : lightZ;
    const nDotL = normal.x[i] * x + normal.y[i] * y + normal.z[i] * z;
    if (nDotL <= 0) continue;
    const diffuse = (1 - s[i]) * (isShadowed !== 0 ? nDotL * unshadowed[i] : nDotL);
    color.red[i] += diffuse * red * bodyColor.red[i];
    color.green[i] += diffuse * green * bodyColor.green[i];
    color.blue[i] += diffuse * blue * bodyColor.blue[i];
    if (s[i] === 0) continue;

    // With R = 2 (N·L) N − L and H = (L + V) / |L + V|, both R·V and N·H follow from the dot products at hand.
    const lDotV = toEye.x[i] * x + toEye.y[i] * y + toEye.z[i] * z;
    const sum = nDotL + nDotV[i];
    const margin =
      isPhong !== 0 ? 2 * nDotL * nDotV[i] - lDotV - limit[i] : sum * Math.abs(sum) * limit[i] - 2 - 2 * lDotV;
    fragment[glintCount] = i;
    glintNDotL[glintCount] = nDotL;
    glintLDotV[glintCount] = lDotV;
    glintCount = (glintCount + +(margin > 0)) | 0;
  }
  glints.count = glintCount;
}

/** s (R·V)^p, in the surface color. */
function addPhongHighlights(light: Light, isShadowed: number): void {
  const { surfaceColor, unshadowed, color } = fragments;
  const { nDotV, s, exponent } = surface;
  const { count, fragment, nDotL, lDotV } = glints;
  // biome-ignore format: a color
  const red = +light.color[0], green = +light.color[1], blue = +light.color[2];
  for (let k = 0; k < count; k++) {
    const i = fragment[k];
    const rDotV = 2 * nDotL[k] * nDotV[i] - lDotV[k];
    const strength = (isShadowed !== 0 ? s[i] * unshadowed[i] : s[i]) * power(rDotV, exponent[i]);
    color.red[i] += strength * red * surfaceColor.red[i];
    color.green[i] += strength * green * surfaceColor.green[i];
    color.blue[i] += strength * blue * surfaceColor.blue[i];
  }
}

/** s π Rs (N·L), where Rs = F D G / (4 (N·L) (N·V)). */
function addFacetHighlights(light: Light, isShadowed: number): void {
  const { surfaceColor, unshadowed, color } = fragments;
  const { nDotV, s, mSquared } = surface;
  const { count, fragment, nDotL, lDotV } = glints;
  // biome-ignore format: a color
  const red = +light.color[0], green = +light.color[1], blue = +light.color[2];
  // Most fragments have the surface color of the one before.
  let lastRed = 0;
  let indexOfRed = 1;
  for (let k = 0; k < count; k++) {
    const i = fragment[k];
    const vDotH = Math.sqrt((1 + lDotV[k]) / 2 + 1e-100);
    const nDotH = (nDotL[k] + nDotV[i]) / (2 * vDotH);
    // An interpolated normal can lean a little past the outline. G / (N·V) has a finite limit there.
    const facing = nDotV[i] > 1e-6 ? nDotV[i] : 1e-6;
    const facetShare = distribution(nDotH, mSquared[i]) * geometry(nDotH, facing, nDotL[k], vDotH);
    const strength = ((isShadowed !== 0 ? s[i] * unshadowed[i] : s[i]) * facetShare * Math.PI) / (4 * facing);

    if (surfaceColor.red[i] !== lastRed) indexOfRed = refractiveIndex(surfaceColor.red[i]);
    lastRed = surfaceColor.red[i];
    const ofRed = fresnelOfIndex(vDotH, indexOfRed);
    const isGray = surfaceColor.green[i] === surfaceColor.red[i] && surfaceColor.blue[i] === surfaceColor.red[i];
    color.red[i] += strength * red * ofRed;
    color.green[i] += strength * green * (isGray ? ofRed : fresnel(vDotH, surfaceColor.green[i]));
    color.blue[i] += strength * blue * (isGray ? ofRed : fresnel(vDotH, surfaceColor.blue[i]));
  }
}
