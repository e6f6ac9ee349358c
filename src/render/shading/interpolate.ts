import type { FieldValues } from '../../geometry/attributes.ts';
import { type Attribute, NO_VALUE } from '../../geometry/mesh.ts';
import type { Frame } from '../frame.ts';
import { type Colors, setUnit, setVector } from './columns.ts';
import { facets } from './facets.ts';
import { fragments } from './fragments.ts';

/** Position, normal and the direction to the eye, at each fragment's weights. */
export function interpolateGeometry({ camera }: Frame): void {
  const { count, facet, weights, position, normal, toEye } = fragments;
  const { positions: p, normals: n } = facets;
  const perspective = +camera.lens.perspective;
  for (let i = 0; i < count; i++) {
    const at = facet[i];
    const a = weights.a[i];
    const b = weights.b[i];
    const c = weights.c[i];
    const x = a * p.a.x[at] + b * p.b.x[at] + c * p.c.x[at];
    const y = a * p.a.y[at] + b * p.b.y[at] + c * p.c.y[at];
    const z = a * p.a.z[at] + b * p.b.z[at] + c * p.c.z[at];
    setVector(position, i, x, y, z);
    setUnit(
      normal,
      i,
      a * n.a.x[at] + b * n.b.x[at] + c * n.c.x[at],
      a * n.a.y[at] + b * n.b.y[at] + c * n.c.y[at],
      a * n.a.z[at] + b * n.b.z[at] + c * n.c.z[at],
    );
    // The way to the eye at (0, 0, e), divided by e, which leaves (0, 0, 1) for a parallel projection.
    setUnit(toEye, i, -x * perspective, -y * perspective, 1 - z * perspective);
  }
}

/** Where the values of an attribute start for the three corners of the fragment in hand. */
export const cornerOffsets = { a: 0, b: 0, c: 0 };

/** Sets `cornerOffsets` for fragment i and an attribute of `size` numbers a value. False if a corner has none. */
export function findValues(i: number, attribute: Attribute<FieldValues>, size: number): boolean {
  const facet = fragments.facet[i];
  const indices = attribute.indices ?? facets.draw[facet].mesh.triangles;
  const first = facets.triangle[facet] * 3;
  if (indices[first] === NO_VALUE || indices[first + 1] === NO_VALUE || indices[first + 2] === NO_VALUE) return false;
  cornerOffsets.a = Math.imul(indices[first], size);
  cornerOffsets.b = Math.imul(indices[first + 1], size);
  cornerOffsets.c = Math.imul(indices[first + 2], size);
  return true;
}

function blend(i: number, values: FieldValues, k: number, { a, b, c } = fragments.weights): number {
  return a[i] * values[cornerOffsets.a + k] + b[i] * values[cornerOffsets.b + k] + c[i] * values[cornerOffsets.c + k];
}

/** These leave `out` as it is where a corner has no value. */
export function blendNumber(out: Float64Array, i: number, attribute: Attribute): void {
  if (findValues(i, attribute, 1)) out[i] = blend(i, attribute.values, 0);
}

export function blendColor(out: Colors, i: number, attribute: Attribute): void {
  if (!findValues(i, attribute, 3)) return;
  out.red[i] = blend(i, attribute.values, 0);
  out.green[i] = blend(i, attribute.values, 1);
  out.blue[i] = blend(i, attribute.values, 2);
}

/** The value at the visible point, wherever the shading mode computes light. */
export const visibleNumber = (i: number, attribute: Attribute<FieldValues>, fallback: number): number =>
  findValues(i, attribute, 1) ? blend(i, attribute.values, 0, fragments.visibleWeights) : fallback;

/** The value of the corner that is nearest to the visible point, or NaN. */
export function nearestNumber(i: number, attribute: Attribute<FieldValues>): number {
  if (!findValues(i, attribute, 1)) return Number.NaN;
  const { a, b, c } = fragments.visibleWeights;
  return attribute.values[
    a[i] >= b[i] && a[i] >= c[i] ? cornerOffsets.a : b[i] >= c[i] ? cornerOffsets.b : cornerOffsets.c
  ];
}
