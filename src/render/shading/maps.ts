import { type Attribute, NO_VALUE } from '../../geometry/mesh.ts';
import { sampleTexture } from '../../image/sample-texture.ts';
import type { TextureMap } from '../../image/texture.ts';
import type { Material } from '../../scene/material.ts';
import type { Lens } from '../camera/camera.ts';
import { facets } from './facets.ts';
import { fragments } from './fragments.ts';
import { setUnit } from './interpolate.ts';

/** u and v, how they change to the next pixel on the right, and how to the next one down. */
const query = new Float64Array(6);
/** How each corner's weight changes to the next pixel on the right, then how to the next one down. */
const weightSteps = new Float64Array(6);
const texel = new Float64Array(4);

const isLoaded = (map: TextureMap | undefined): map is TextureMap => map !== undefined && map.texture.levels.length > 0;

/** Applies a material's textures to fragment i. They are read at the visible point in every shading mode. */
export function applyMaps(i: number, material: Material, uvs: Attribute, pixelLens: Lens): void {
  const { bodyColor, emission, roughness, metallic, alpha } = fragments;
  const { bodyMap, emissionMap, metalRoughnessMap, normalMap } = material;
  if (!(bodyMap || emissionMap || metalRoughnessMap || normalMap) || !findQuery(i, uvs, pixelLens)) return;

  if (isLoaded(bodyMap)) {
    tint(bodyMap, bodyColor, i);
    alpha[i] *= texel[3];
  }
  // Without its map, a glow would cover the whole model and not just its lamps.
  if (isLoaded(emissionMap)) tint(emissionMap, emission, i);
  else if (emissionMap) emission.fill(0, i * 3, i * 3 + 3);
  if (isLoaded(metalRoughnessMap)) {
    sampleTexture(metalRoughnessMap, query, false, texel);
    roughness[i] *= texel[1] * texel[1];
    metallic[i] *= texel[2];
  }
  if (isLoaded(normalMap)) bendNormal(i, normalMap);
}

/** How much of a texture a pixel spans decides the mipmap. A weight is plane / sum, so the quotient rule gives that. */
function findQuery(i: number, uvs: Attribute, { scaleX, scaleY }: Lens): boolean {
  const { sight, weights } = fragments;
  const { weightPlanes: planes } = facets;
  const facet = fragments.facet[i];
  const { values, indices = facets.draw[facet].mesh.triangles } = uvs;
  const at = facet * 9;
  const sumPerX = planes[at] + planes[at + 3] + planes[at + 6];
  const sumPerY = planes[at + 1] + planes[at + 4] + planes[at + 7];
  const sum = sumPerX * sight[i * 2] + sumPerY * sight[i * 2 + 1] + planes[at + 2] + planes[at + 5] + planes[at + 8];

  for (let k = 0; k < 6; k++) query[k] = 0;
  for (let corner = 0; corner < 3; corner++) {
    const index = indices[facets.triangle[facet] * 3 + corner];
    if (index === NO_VALUE) return false;
    const weight = weights[i * 3 + corner];
    weightSteps[corner] = (planes[at + corner * 3] - weight * sumPerX) / (sum * scaleX);
    weightSteps[corner + 3] = (planes[at + corner * 3 + 1] - weight * sumPerY) / (sum * scaleY);
    for (let k = 0; k < 2; k++) {
      query[k] += weight * values[index * 2 + k];
      query[k + 2] += weightSteps[corner] * values[index * 2 + k];
      query[k + 4] += weightSteps[corner + 3] * values[index * 2 + k];
    }
  }
  return true;
}

function tint(map: TextureMap, colors: Float64Array, i: number): void {
  sampleTexture(map, query, true, texel);
  for (let k = 0; k < 3; k++) colors[i * 3 + k] *= texel[k];
}

const rightward = new Float64Array(3);
const upward = new Float64Array(3);

/** A normal map's axes are the directions on the surface in which its picture runs right and up. */
function bendNormal(i: number, map: TextureMap): void {
  const { normal } = fragments;
  const t = map.uvTransform;
  const uRight = t[0] * query[2] + t[1] * query[3];
  const vRight = t[3] * query[2] + t[4] * query[3];
  const uBelow = t[0] * query[4] + t[1] * query[5];
  const vBelow = t[3] * query[4] + t[4] * query[5];
  const handedness = uRight * vBelow - uBelow * vRight < 0 ? -1 : 1;
  for (let k = 0; k < 3; k++) {
    let stepRight = 0;
    let stepBelow = 0;
    for (let corner = 0; corner < 3; corner++) {
      const coordinate = facets.positions[fragments.facet[i] * 9 + corner * 3 + k];
      stepRight += weightSteps[corner] * coordinate;
      stepBelow += weightSteps[corner + 3] * coordinate;
    }
    rightward[k] = handedness * (vBelow * stepRight - vRight * stepBelow);
    upward[k] = handedness * (uBelow * stepRight - uRight * stepBelow);
  }
  const at = i * 3;
  if (!makeTangent(rightward, at) || !makeTangent(upward, at)) return;

  sampleTexture(map, query, false, texel);
  const right = texel[0] * 2 - 1;
  const up = texel[1] * 2 - 1;
  const out = Math.max(texel[2] * 2 - 1, 0.01);
  for (let k = 0; k < 3; k++) normal[at + k] = right * rightward[k] + up * upward[k] + out * normal[at + k];
  setUnit(normal, at, normal[at], normal[at + 1], normal[at + 2]);
}

/** Makes `vector` perpendicular to a fragment's normal, and of unit length. False if it has no direction. */
function makeTangent(vector: Float64Array, at: number): boolean {
  const { normal } = fragments;
  const along = vector[0] * normal[at] + vector[1] * normal[at + 1] + vector[2] * normal[at + 2];
  for (let k = 0; k < 3; k++) vector[k] -= along * normal[at + k];
  setUnit(vector, 0, vector[0], vector[1], vector[2]);
  return Math.abs(vector[0]) + Math.abs(vector[1]) + Math.abs(vector[2]) > 0.5;
}
