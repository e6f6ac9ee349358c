import { type Attribute, NO_VALUE } from '../../geometry/mesh.ts';
import type { Fragments } from './fragments.ts';

/** Blends the `size` numbers of an attribute at fragment i's corners into `out`. False if a corner has none. */
export function blendCorners(
  fragments: Fragments,
  i: number,
  weights: Float64Array,
  { values, indices = fragments.draw[i].mesh.triangles }: Attribute,
  size: number,
  out: Float64Array,
  at: number,
): boolean {
  const first = fragments.triangle[i] * 3;
  const a = indices[first];
  const b = indices[first + 1];
  const c = indices[first + 2];
  if (a === NO_VALUE || b === NO_VALUE || c === NO_VALUE) return false;
  for (let k = 0; k < size; k++) {
    out[at + k] =
      weights[i * 3] * values[a * size + k] +
      weights[i * 3 + 1] * values[b * size + k] +
      weights[i * 3 + 2] * values[c * size + k];
  }
  return true;
}

export function interpolatePositions({ count, corners, position }: Fragments, weights: Float64Array): void {
  for (let i = 0; i < count; i++) {
    for (let k = 0, at = i * 9; k < 3; k++, at++) {
      position[i * 3 + k] =
        weights[i * 3] * corners[at] + weights[i * 3 + 1] * corners[at + 3] + weights[i * 3 + 2] * corners[at + 6];
    }
  }
}

/** Both sides of a face are lit: the normal is turned to the side that the eye sees. */
export function interpolateNormals(fragments: Fragments, weights: Float64Array): void {
  const { count, draw, normal, faceNormal } = fragments;
  for (let i = 0, at = 0; i < count; i++, at += 3) {
    blendCorners(fragments, i, weights, draw[i].normals, 3, normal, at);
    const m = draw[i].normalsToView;
    const x = m[0] * normal[at] + m[1] * normal[at + 1] + m[2] * normal[at + 2];
    const y = m[4] * normal[at] + m[5] * normal[at + 1] + m[6] * normal[at + 2];
    const z = m[8] * normal[at] + m[9] * normal[at + 1] + m[10] * normal[at + 2];
    const length = Math.sqrt(x * x + y * y + z * z);
    const side = x * faceNormal[at] + y * faceNormal[at + 1] + z * faceNormal[at + 2] < 0 ? -1 : 1;
    const scale = side / length;
    normal[at] = length > 0 ? x * scale : faceNormal[at];
    normal[at + 1] = length > 0 ? y * scale : faceNormal[at + 1];
    normal[at + 2] = length > 0 ? z * scale : faceNormal[at + 2];
  }
}

/** Takes the material's values, or the vertices' where they have their own. The color starts as the material's glow. */
export function interpolateMaterials(fragments: Fragments, weights: Float64Array): void {
  const { count, draw, bodyColor, surfaceColor, specularity, roughness, alpha, color } = fragments;
  for (let i = 0; i < count; i++) {
    const { mesh, material } = draw[i];
    for (let k = 0; k < 3; k++) {
      bodyColor[i * 3 + k] = material.bodyColor[k];
      surfaceColor[i * 3 + k] = material.surfaceColor[k];
      color[i * 3 + k] = material.emission[k];
    }
    specularity[i] = material.specularity;
    roughness[i] = material.roughness;
    alpha[i] = material.opacity;
    if (mesh.bodyColors) blendCorners(fragments, i, weights, mesh.bodyColors, 3, bodyColor, i * 3);
    if (mesh.surfaceColors) blendCorners(fragments, i, weights, mesh.surfaceColors, 3, surfaceColor, i * 3);
    if (mesh.specularities) blendCorners(fragments, i, weights, mesh.specularities, 1, specularity, i);
    if (mesh.roughnesses) blendCorners(fragments, i, weights, mesh.roughnesses, 1, roughness, i);
  }
}
