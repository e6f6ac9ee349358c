import { type Attribute, NO_VALUE } from '../../geometry/mesh.ts';
import type { Frame } from '../frame.ts';
import { facets } from './facets.ts';
import { fragments } from './fragments.ts';

/** Position, normal and the direction to the eye, at these weights of each fragment's corners. */
export function interpolateGeometry(weights: Float64Array, { camera }: Frame): void {
  const { count, facet, position, normal, toEye } = fragments;
  const { positions, normals } = facets;
  const { perspective } = camera.lens;
  for (let i = 0, at = 0; i < count; i++, at += 3) {
    const from = facet[i] * 9;
    const a = weights[at];
    const b = weights[at + 1];
    const c = weights[at + 2];
    const x = a * positions[from] + b * positions[from + 3] + c * positions[from + 6];
    const y = a * positions[from + 1] + b * positions[from + 4] + c * positions[from + 7];
    const z = a * positions[from + 2] + b * positions[from + 5] + c * positions[from + 8];
    position[at] = x;
    position[at + 1] = y;
    position[at + 2] = z;
    setUnit(
      normal,
      at,
      a * normals[from] + b * normals[from + 3] + c * normals[from + 6],
      a * normals[from + 1] + b * normals[from + 4] + c * normals[from + 7],
      a * normals[from + 2] + b * normals[from + 5] + c * normals[from + 8],
    );
    // The way to the eye at (0, 0, e), divided by e, which leaves (0, 0, 1) for a parallel projection.
    setUnit(toEye, at, -x * perspective, -y * perspective, 1 - z * perspective);
  }
}

export function setUnit(vectors: Float64Array, at: number, x: number, y: number, z: number): void {
  const inverse = 1 / Math.sqrt(x * x + y * y + z * z + 1e-100);
  vectors[at] = x * inverse;
  vectors[at + 1] = y * inverse;
  vectors[at + 2] = z * inverse;
}

/** Blends the `size` numbers of an attribute at fragment i's corners into `out`. False if a corner has none. */
export function blendCorners(
  i: number,
  weights: Float64Array,
  attribute: Attribute,
  size: number,
  out: Float64Array,
  at: number,
): boolean {
  const facet = fragments.facet[i];
  const { values, indices = facets.draw[facet].mesh.triangles } = attribute;
  const a = indices[facets.triangle[facet] * 3];
  const b = indices[facets.triangle[facet] * 3 + 1];
  const c = indices[facets.triangle[facet] * 3 + 2];
  if (a === NO_VALUE || b === NO_VALUE || c === NO_VALUE) return false;
  for (let k = 0; k < size; k++) {
    out[at + k] =
      weights[i * 3] * values[a * size + k] +
      weights[i * 3 + 1] * values[b * size + k] +
      weights[i * 3 + 2] * values[c * size + k];
  }
  return true;
}
