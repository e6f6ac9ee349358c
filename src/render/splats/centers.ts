import { cached } from '../../base/cached.ts';
import { sharedArray } from '../../base/shared-memory.ts';
import { createMesh, type Mesh } from '../../geometry/mesh.ts';
import { SPLAT_COLOR, SPLAT_WIDTH, splatArraysOf } from '../../geometry/splats.ts';
import { LINEAR_OF_BYTE } from '../../image/color.ts';
import { clamp } from '../../math/scalar.ts';

/** A mesh's splats as plain points, in their base colors. */
export const centersOf = cached((mesh: Mesh): Mesh => {
  const { positions, splats } = splatArraysOf(mesh);
  const values = sharedArray(Float32Array, positions.length);
  for (let at = 0, from = SPLAT_COLOR; at < values.length; at += 3, from += SPLAT_WIDTH) {
    for (let k = 0; k < 3; k++) values[at + k] = LINEAR_OF_BYTE[(clamp(splats[from + k], 0, 1) * 255 + 0.5) | 0];
  }
  return createMesh({ ...mesh, splats: undefined, harmonics: undefined, bodyColors: { values } });
});
