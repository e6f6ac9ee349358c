import type { Run } from '../../geometry/draft.ts';
import { Growable } from '../../geometry/growable.ts';
import { type Attribute, NO_VALUE } from '../../geometry/mesh.ts';
import { unrollStrip } from '../../geometry/strips.ts';
import type { List } from './table.ts';

/** The triangles of strips, in which −1 starts a new strip. */
export function trianglesOfStrips({ lengths, items }: List<Uint32Array>, rows: number): Uint32Array {
  const indices = items.values;
  const triangles = new Growable(Uint32Array, items.length * 3);
  for (let row = 0, at = 0; row < rows; row++) {
    let start = at;
    for (const end = at + lengths[row]; at < end; at++) {
      if (indices[at] !== NO_VALUE) continue;
      unrollStrip(indices, start, at, triangles);
      start = at + 1;
    }
    unrollStrip(indices, start, at, triangles);
  }
  return triangles.view();
}

/** A face whose list does not hold two numbers for each corner has no texture. */
export function uvsOfFaces(
  { lengths, items }: List<Float32Array>,
  faceSizes: Uint32Array,
  cornerCount: number,
): Attribute {
  const values = new Growable(Float32Array, items.length);
  const indices = new Uint32Array(cornerCount).fill(NO_VALUE);
  for (let face = 0, corner = 0, at = 0; face < faceSizes.length; corner += faceSizes[face], at += lengths[face++]) {
    for (let k = 0; lengths[face] === 2 * faceSizes[face] && k < faceSizes[face]; k++) {
      indices[corner + k] = values.length / 2;
      values.push(items.values[at + 2 * k]);
      values.push(items.values[at + 2 * k + 1]);
    }
  }
  return { values: values.view(), indices };
}

/** A run for each stretch of faces with one texture. Material `count` is for faces without any. */
export function runsOfTextures(textureNumbers: Uint32Array, count: number): Run[] {
  const runs: Run[] = [];
  for (let face = 0; face < textureNumbers.length; face++) {
    const material = Math.min(textureNumbers[face], count);
    if (material !== runs.at(-1)?.material)
      runs.push({ name: '', material, firstFace: face, firstLine: 0, firstPoint: 0 });
  }
  return runs;
}
