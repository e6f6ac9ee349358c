// A likeness of what glTF lays over its base material. Each layer changes a fragment's material values, and not the
// way that they are lit.
import { sampleTexture } from '../../image/sample-texture.ts';
import type { TextureMap } from '../../image/texture.ts';
import { clamp, mix } from '../../math/scalar.ts';
import { DEFAULT_MATERIAL, glassOpacity, type MaterialLayers } from '../../scene/material.ts';
import { dotAt } from './columns.ts';
import { fragments } from './fragments.ts';
import { isLoaded, query } from './maps.ts';

/** Gems reflect the most of all that is not metal. Between these two, a surface turns into metal. */
export const DULLEST_METAL = 0.08;
const SURE_METAL = 0.2;

const BODY = [fragments.bodyColor.red, fragments.bodyColor.green, fragments.bodyColor.blue];
const SURFACE = [fragments.surfaceColor.red, fragments.surfaceColor.green, fragments.surfaceColor.blue];
const texel = new Float64Array(4);
let hasQuery = false;

const brightest = (channels: Float64Array[], i: number): number =>
  Math.max(channels[0][i], channels[1][i], channels[2][i]);

/** Sets `texel`, to ones if there is no map. False if there is one that cannot be read. */
function read(map: TextureMap | undefined, isColor: boolean): boolean {
  if (hasQuery && isLoaded(map)) {
    sampleTexture(map, query, isColor, texel);
    return true;
  }
  texel[0] = texel[1] = texel[2] = texel[3] = 1;
  return map === undefined;
}

/** Call after `applyMaps`, with its result. */
export function applyLayers(i: number, { specular, sheen, transmission }: MaterialLayers, isMapped: boolean): void {
  hasQuery = isMapped;
  if (specular) applySpecular(i, specular);
  if (transmission) applyTransmission(i, transmission);
  if (sheen) applySheen(i, sheen);
}

/**
 * A reflectance is specularity × surface color, and leaves 1 − its largest channel to the body. Where it is too high for
 * anything but metal, the specularity grows to its share of all reflected light, and both products stay as they are.
 */
function applySpecular(
  i: number,
  { color, colorMap, strengthMap, glossiness }: NonNullable<MaterialLayers['specular']>,
): void {
  const { specularity, roughness, metallic } = fragments;
  read(strengthMap, false);
  const strength = texel[3];
  if (!read(colorMap, true)) {
    specularity[i] = DEFAULT_MATERIAL.dielectricSpecularity;
    return;
  }
  if (glossiness !== undefined) roughness[i] = (1 - glossiness * texel[3]) ** 2;
  for (let k = 0; k < 3; k++) SURFACE[k][i] = color[k] * texel[k] * strength;

  const reflected = brightest(SURFACE, i);
  const share = reflected / (reflected + (1 - reflected) * brightest(BODY, i) + 1e-9);
  const likeMetal = clamp((reflected - DULLEST_METAL) / (SURE_METAL - DULLEST_METAL), 0, 1);
  const s = mix(reflected, share, likeMetal);
  // Pure metal has no body color, so it takes that of its surface, as under the metallic-roughness model.
  const purity = (likeMetal * share) ** 8;
  for (let k = 0; k < 3; k++) {
    SURFACE[k][i] = s > 0 ? SURFACE[k][i] / s : 1;
    BODY[k][i] = mix((BODY[k][i] * (1 - reflected)) / Math.max(1 - s, 1e-9), SURFACE[k][i], purity);
  }
  specularity[i] = s;
  metallic[i] = Math.max(metallic[i], purity);
}

/** Metal lets nothing through. Blending cannot tint what is behind, so colored glass is less clear, and shows its color. */
function applyTransmission(i: number, { share, map }: NonNullable<MaterialLayers['transmission']>): void {
  const { alpha, metallic } = fragments;
  const here = read(map, false) ? share * texel[0] * (1 - metallic[i]) : 0;
  const paleness = (Math.min(BODY[0][i], BODY[1][i], BODY[2][i]) + 1e-3) / (brightest(BODY, i) + 1e-3);
  alpha[i] *= glassOpacity(here * mix(0.5, 1, paleness)) / glassOpacity(share);
}

/** Fibers scatter a share of the light in their own color, the more so at a slant, and the rest reaches the body. */
function applySheen(
  i: number,
  { color, colorMap, roughness, roughnessMap }: NonNullable<MaterialLayers['sheen']>,
): void {
  read(roughnessMap, false);
  const r = Math.max(roughness * texel[3], 0.07);
  if (!read(colorMap, true)) return;
  // A fit to the directional albedo of the model in KHR_materials_sheen (Conty and Kulla, 2017).
  const slant = Math.max(1 - Math.abs(dotAt(fragments.normal, fragments.toEye, i)), 0);
  const albedo = mix(0.17 * r * r, 0.85, slant ** (0.6 + 0.9 / r));
  const left = 1 - albedo * Math.max(color[0] * texel[0], color[1] * texel[1], color[2] * texel[2]);
  for (let k = 0; k < 3; k++) BODY[k][i] = BODY[k][i] * left + albedo * color[k] * texel[k];
}
