import type { Attribute } from '../../geometry/mesh.ts';
import { sampleTexture } from '../../image/sample-texture.ts';
import type { TextureMap } from '../../image/texture.ts';
import { mix } from '../../math/scalar.ts';
import { hasMaps, type Material } from '../../scene/material.ts';
import type { Lens } from '../camera/camera.ts';
import { type Colors, setColor, setUnit, vectors } from './columns.ts';
import { facets } from './facets.ts';
import { BATCH_SIZE, fragments } from './fragments.ts';
import { cornerOffsets, findValues } from './interpolate.ts';

/** u and v, how they change to the next pixel on the right, and how to the next one down. */
export const query = new Float64Array(6);
/** How the weights of corners b and c change to the next pixel on the right, and to the next one down. */
const weightSteps = { bRight: 0.5, cRight: 0.5, bDown: 0.5, cDown: 0.5 };
const texel = new Float64Array(4);

/** The fragments of the batch that have an occlusion map, and the share of ambient light that it leaves each. */
export const occluded = { count: 0, fragment: new Int32Array(BATCH_SIZE), share: new Float64Array(BATCH_SIZE) };

export const isLoaded = (map: TextureMap | undefined): map is TextureMap =>
  map !== undefined && map.texture.levels.length > 0;

/** Applies a material's textures to fragment i. They are read at the visible point in every shading mode. True if it set `query`. */
export function applyMaps(i: number, material: Material, uvs: Attribute, pixelLens: Lens): boolean {
  const { bodyColor, emission, roughness, metallic, alpha } = fragments;
  const { bodyMap, emissionMap, metalRoughnessMap, normalMap, occlusionMap } = material;
  if (!hasMaps(material) || !findQuery(i, uvs, pixelLens)) return false;

  if (isLoaded(bodyMap)) {
    tint(bodyMap, bodyColor, i);
    alpha[i] *= texel[3];
  }
  // Without its map, a glow would cover the whole model and not just its lamps.
  if (isLoaded(emissionMap)) tint(emissionMap, emission, i);
  else if (emissionMap) setColor(emission, i, 0, 0, 0);
  if (isLoaded(metalRoughnessMap)) {
    sampleTexture(metalRoughnessMap, query, false, texel);
    roughness[i] *= texel[1] * texel[1];
    metallic[i] *= texel[2];
  }
  if (isLoaded(normalMap)) bendNormal(i, normalMap, material.normalScale);
  if (isLoaded(occlusionMap)) {
    sampleTexture(occlusionMap, query, false, texel);
    occluded.fragment[occluded.count] = i;
    occluded.share[occluded.count++] = mix(1, texel[0], material.occlusionStrength);
  }
  return true;
}

/** Call while the colors hold only glow and ambient light. */
export function applyOcclusionMaps(): void {
  const { color, emission } = fragments;
  for (let k = 0; k < occluded.count; k++) {
    const i = occluded.fragment[k];
    const share = occluded.share[k];
    color.red[i] = mix(emission.red[i], color.red[i], share);
    color.green[i] = mix(emission.green[i], color.green[i], share);
    color.blue[i] = mix(emission.blue[i], color.blue[i], share);
  }
}

/** How much of a texture a pixel spans decides the mipmap. A weight is plane / sum, so the quotient rule gives that. */
function findQuery(i: number, uvs: Attribute, { scaleX, scaleY }: Lens): boolean {
  if (!findValues(i, uvs, 2)) return false;
  const { visibleWeights: weights, weightSum } = fragments;
  const { a, b, c } = facets.weightPlanes;
  const facet = fragments.facet[i];
  const sumPerX = a.x[facet] + b.x[facet] + c.x[facet];
  const sumPerY = a.y[facet] + b.y[facet] + c.y[facet];
  const right = 1 / (weightSum[i] * scaleX);
  const down = 1 / (weightSum[i] * scaleY);
  weightSteps.bRight = (b.x[facet] - weights.b[i] * sumPerX) * right;
  weightSteps.cRight = (c.x[facet] - weights.c[i] * sumPerX) * right;
  weightSteps.bDown = (b.y[facet] - weights.b[i] * sumPerY) * down;
  weightSteps.cDown = (c.y[facet] - weights.c[i] * sumPerY) * down;

  const { values } = uvs;
  for (let k = 0; k < 2; k++) {
    const atA = values[cornerOffsets.a + k];
    const toB = values[cornerOffsets.b + k] - atA;
    const toC = values[cornerOffsets.c + k] - atA;
    query[k] = atA + weights.b[i] * toB + weights.c[i] * toC;
    query[k + 2] = weightSteps.bRight * toB + weightSteps.cRight * toC;
    query[k + 4] = weightSteps.bDown * toB + weightSteps.cDown * toC;
  }
  return true;
}

function tint(map: TextureMap, { red, green, blue }: Colors, i: number): void {
  sampleTexture(map, query, true, texel);
  red[i] *= texel[0];
  green[i] *= texel[1];
  blue[i] *= texel[2];
}

const tangents = vectors(2);
const [RIGHT, UP] = [0, 1];

/** A normal map's axes are the directions on the surface in which its picture runs right and up. */
function bendNormal(i: number, map: TextureMap, scale: number): void {
  const { normal } = fragments;
  const { bRight, cRight, bDown, cDown } = weightSteps;
  const t = map.uvTransform;
  const uRight = t[0] * query[2] + t[1] * query[3];
  const vRight = t[3] * query[2] + t[4] * query[3];
  const uDown = t[0] * query[4] + t[1] * query[5];
  const vDown = t[3] * query[4] + t[4] * query[5];
  const sign = uRight * vDown - uDown * vRight < 0 ? -1 : 1;
  const hasAxes =
    findTangent(RIGHT, i, sign * (vDown * bRight - vRight * bDown), sign * (vDown * cRight - vRight * cDown)) &&
    findTangent(UP, i, sign * (uDown * bRight - uRight * bDown), sign * (uDown * cRight - uRight * cDown));
  if (!hasAxes) return;

  sampleTexture(map, query, false, texel);
  const right = (texel[0] * 2 - 1) * scale;
  const up = (texel[1] * 2 - 1) * scale;
  const out = Math.max(texel[2] * 2 - 1, 0.01);
  const { x, y, z } = tangents;
  setUnit(
    normal,
    i,
    right * x[RIGHT] + up * x[UP] + out * normal.x[i],
    right * y[RIGHT] + up * y[UP] + out * normal.y[i],
    right * z[RIGHT] + up * z[UP] + out * normal.z[i],
  );
}

/** The direction of a step toward corners b and c, made perpendicular to the normal. False if it has none. */
function findTangent(axis: number, i: number, towardB: number, towardC: number): boolean {
  const { normal } = fragments;
  const { a, b, c } = facets.positions;
  const facet = fragments.facet[i];
  const x = towardB * (b.x[facet] - a.x[facet]) + towardC * (c.x[facet] - a.x[facet]);
  const y = towardB * (b.y[facet] - a.y[facet]) + towardC * (c.y[facet] - a.y[facet]);
  const z = towardB * (b.z[facet] - a.z[facet]) + towardC * (c.z[facet] - a.z[facet]);
  const along = x * normal.x[i] + y * normal.y[i] + z * normal.z[i];
  setUnit(tangents, axis, x - along * normal.x[i], y - along * normal.y[i], z - along * normal.z[i]);
  return Math.abs(tangents.x[axis]) + Math.abs(tangents.y[axis]) + Math.abs(tangents.z[axis]) > 0.5;
}
