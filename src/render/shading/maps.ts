import { sampleTexture } from '../../image/sample-texture.ts';
import type { TextureMap } from '../../image/texture.ts';
import type { Lens } from '../camera/camera.ts';
import { BATCH_SIZE, type Fragments } from './fragments.ts';
import { blendCorners } from './interpolate.ts';
import { weighCorners } from './locate.ts';

const DIELECTRIC_SPECULARITY = 0.04;

const weightsHere = new Float64Array(BATCH_SIZE * 3);
const weightsToRight = new Float64Array(BATCH_SIZE * 3);
const weightsBelow = new Float64Array(BATCH_SIZE * 3);
/** u and v, how they change to the next pixel on the right, and how to the next one down. */
const query = new Float64Array(6);
const texel = new Float64Array(4);

const isLoaded = (map: TextureMap | undefined): map is TextureMap => map !== undefined && map.texture.levels.length > 0;

/** Applies textures at the visible point, then what follows from a material's metalness and alpha mode. */
export function applyMaps(fragments: Fragments, pixelLens: Lens): void {
  const { count, draw, bodyColor, surfaceColor, specularity, roughness, alpha, color } = fragments;
  let hasFootprints = false;
  for (let i = 0; i < count; i++) {
    const { material, mesh } = draw[i];
    const { bodyMap, emissionMap, metalRoughnessMap, normalMap, alphaMode } = material;
    let metallic = material.metallic ?? 0;

    if (mesh.uvs && (bodyMap || emissionMap || metalRoughnessMap || normalMap)) {
      if (!hasFootprints) findFootprints(fragments, pixelLens);
      hasFootprints = true;
      if (blendCorners(fragments, i, weightsHere, mesh.uvs, 2, query, 0)) {
        blendCorners(fragments, i, weightsToRight, mesh.uvs, 2, query, 2);
        blendCorners(fragments, i, weightsBelow, mesh.uvs, 2, query, 4);
        for (let k = 2; k < 6; k++) query[k] -= query[k & 1];

        if (isLoaded(bodyMap)) {
          tint(bodyMap, bodyColor, i);
          alpha[i] *= texel[3];
        }
        if (isLoaded(emissionMap)) tint(emissionMap, color, i);
        // Without its map a glow would cover the whole model, and not just its lamps.
        else if (emissionMap) color.fill(0, i * 3, i * 3 + 3);
        if (isLoaded(metalRoughnessMap)) {
          sampleTexture(metalRoughnessMap, query, false, texel);
          roughness[i] *= texel[1] * texel[1];
          metallic *= texel[2];
        }
        if (isLoaded(normalMap)) bendNormal(fragments, i, normalMap);
      }
    }

    if (material.metallic !== undefined) {
      specularity[i] = DIELECTRIC_SPECULARITY + (1 - DIELECTRIC_SPECULARITY) * metallic;
      for (let at = i * 3; at < i * 3 + 3; at++) surfaceColor[at] = 1 + (bodyColor[at] - 1) * metallic;
    }
    if (alphaMode !== 'blend') alpha[i] = alphaMode === 'opaque' || alpha[i] >= material.alphaCutoff ? 1 : 0;
  }
}

/** The weights at the neighboring pixels tell how much of a texture each pixel spans, and so which mipmap to use. */
function findFootprints(fragments: Fragments, { perspective, scaleX, scaleY }: Lens): void {
  weighCorners(fragments, perspective, 0, 0, weightsHere);
  weighCorners(fragments, perspective, 1 / scaleX, 0, weightsToRight);
  weighCorners(fragments, perspective, 0, 1 / scaleY, weightsBelow);
}

function tint(map: TextureMap, colors: Float64Array, i: number): void {
  sampleTexture(map, query, true, texel);
  for (let k = 0; k < 3; k++) colors[i * 3 + k] *= texel[k];
}

const rightward = new Float64Array(3);
const upward = new Float64Array(3);

/** A normal map's axes are the directions on the surface in which its picture runs right and up. */
function bendNormal({ corners, normal }: Fragments, i: number, map: TextureMap): void {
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
      const at = i * 3 + corner;
      stepRight += (weightsToRight[at] - weightsHere[at]) * corners[at * 3 + k];
      stepBelow += (weightsBelow[at] - weightsHere[at]) * corners[at * 3 + k];
    }
    rightward[k] = handedness * (vBelow * stepRight - vRight * stepBelow);
    upward[k] = handedness * (uBelow * stepRight - uRight * stepBelow);
  }
  if (!makeTangent(rightward, normal, i * 3) || !makeTangent(upward, normal, i * 3)) return;

  sampleTexture(map, query, false, texel);
  for (let k = 0; k < 3; k++) {
    texel[k] = texel[k] * 2 - 1;
  }
  let squared = 1e-30;
  for (let k = 0, at = i * 3; k < 3; k++, at++) {
    normal[at] = texel[0] * rightward[k] + texel[1] * upward[k] + Math.max(texel[2], 0.01) * normal[at];
    squared += normal[at] * normal[at];
  }
  for (let at = i * 3; at < i * 3 + 3; at++) normal[at] /= Math.sqrt(squared);
}

/** Makes `vector` perpendicular to a normal, and of unit length. False if nothing is left of it. */
function makeTangent(vector: Float64Array, normals: Float64Array, at: number): boolean {
  const along = vector[0] * normals[at] + vector[1] * normals[at + 1] + vector[2] * normals[at + 2];
  for (let k = 0; k < 3; k++) vector[k] -= along * normals[at + k];
  const length = Math.sqrt(vector[0] * vector[0] + vector[1] * vector[1] + vector[2] * vector[2]);
  for (let k = 0; k < 3; k++) vector[k] /= length;
  return length > 0;
}
