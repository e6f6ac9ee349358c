import type { Rgb } from '../../image/color.ts';
import { mix } from '../../math/scalar.ts';
import type { Material } from '../../scene/material.ts';
import type { Draw } from '../draws.ts';
import type { Frame } from '../frame.ts';
import { facets } from './facets.ts';
import { BATCH_SIZE, fragments } from './fragments.ts';
import { MIN_ROUGHNESS } from './illumination.ts';
import { blendCorners } from './interpolate.ts';
import { applyMaps } from './maps.ts';

const DIELECTRIC_SPECULARITY = 0.04;
/** Nothing real is blacker than this, and a model that were would show no shape. */
const DARKEST_BODY = 0.04;
/** Bodies up to this bright are raised a little too, so that all keep their order. */
const DARK_BODY = 0.16;

/** The uniform material whose values each place in the batch still holds. Most fragments find theirs there. */
const held = new Array<Material | undefined>(BATCH_SIZE).fill(undefined);

export function forgetMaterials(): void {
  held.fill(undefined);
}

/** Each fragment's material values, at these weights of its corners. */
export function findMaterials(weights: Float64Array, frame: Frame): void {
  const { count, facet } = fragments;
  for (let i = 0; i < count; i++) {
    const draw = facets.draw[facet[i]];
    if (draw.isUniform && held[i] === draw.material) continue;
    held[i] = draw.isUniform ? draw.material : undefined;
    findMaterial(i, weights, draw, frame);
  }
  if (frame.options.backFaceColor) paintBackFaces(frame.options.backFaceColor);
}

function paintBackFaces(color: Rgb): void {
  const { count, facet, bodyColor, specularity } = fragments;
  for (let i = 0; i < count; i++) {
    if (!facets.isBack[facet[i]]) continue;
    setColor(bodyColor, i, color);
    specularity[i] = 0;
    held[i] = undefined;
  }
}

/** The material, then what the vertices say, then the textures, and last what the user asked for. */
function findMaterial(i: number, weights: Float64Array, { mesh, material }: Draw, frame: Frame): void {
  const { bodyColor, surfaceColor, emission, specularity, roughness, metallic, alpha } = fragments;
  const { view } = frame;
  setColor(bodyColor, i, material.bodyColor);
  setColor(surfaceColor, i, material.surfaceColor);
  setColor(emission, i, material.emission);
  specularity[i] = material.specularity;
  roughness[i] = material.roughness;
  metallic[i] = material.metallic ?? 0;
  alpha[i] = material.opacity;

  if (mesh.bodyColors) blendCorners(i, weights, mesh.bodyColors, 3, bodyColor, i * 3);
  if (mesh.surfaceColors) blendCorners(i, weights, mesh.surfaceColors, 3, surfaceColor, i * 3);
  if (mesh.specularities) blendCorners(i, weights, mesh.specularities, 1, specularity, i);
  if (mesh.roughnesses) blendCorners(i, weights, mesh.roughnesses, 1, roughness, i);
  if (mesh.uvs) applyMaps(i, material, mesh.uvs, frame.camera.lens);

  if (view.bodyColor) setColor(bodyColor, i, view.bodyColor);
  if (!view.plain) liftBlack(i);
  if (material.metallic !== undefined) {
    specularity[i] = DIELECTRIC_SPECULARITY + (1 - DIELECTRIC_SPECULARITY) * metallic[i];
    for (let at = i * 3; at < i * 3 + 3; at++) surfaceColor[at] = 1 + (bodyColor[at] - 1) * metallic[i];
  }
  if (view.surfaceColor) setColor(surfaceColor, i, view.surfaceColor);
  if (view.specularity !== undefined) specularity[i] = view.specularity;
  if (view.roughness !== undefined) roughness[i] = view.roughness;
  if (roughness[i] < MIN_ROUGHNESS) roughness[i] = MIN_ROUGHNESS;
  if (material.alphaMode !== 'blend') {
    alpha[i] = material.alphaMode === 'opaque' || alpha[i] >= material.alphaCutoff ? 1 : 0;
  }
}

function setColor(colors: Float64Array, i: number, color: Rgb): void {
  colors[i * 3] = color[0];
  colors[i * 3 + 1] = color[1];
  colors[i * 3 + 2] = color[2];
}

function liftBlack(i: number): void {
  const { bodyColor } = fragments;
  const brightest = Math.max(bodyColor[i * 3], bodyColor[i * 3 + 1], bodyColor[i * 3 + 2]);
  if (brightest >= DARK_BODY) return;
  // A trace of gray gives true black a hue to scale, and leaves the others theirs.
  const gray = 0.005 * (1 - brightest / DARK_BODY);
  const gain = mix(DARKEST_BODY, DARK_BODY, brightest / DARK_BODY) / (brightest + gray);
  for (let at = i * 3; at < i * 3 + 3; at++) bodyColor[at] = (bodyColor[at] + gray) * gain;
}
