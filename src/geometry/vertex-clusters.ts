import { cachedSteps, inRuns, type Steps } from '../base/steps.ts';
import { sizeOf } from '../math/bounds.ts';
import { clamp } from '../math/scalar.ts';
import { pickRows } from './arrays.ts';
import { boundsInSteps } from './bounds-in-steps.ts';
import { type Groups, groupSteps } from './corners.ts';
import type { Mesh } from './mesh.ts';

/** A mesh's vertices, grouped by the cubes of a grid. No group is empty. */
export interface VertexClusters extends Groups {
  /** The first vertex in each cube, and its position. */
  readonly firsts: Uint32Array;
  readonly firstPositions: Float32Array;
  /** No two vertices of a cube are farther apart. */
  readonly diagonal: number;
}

/** On a surface, that leaves a few dozen vertices in each cube. */
const cubesPerSide = (vertexCount: number): number => clamp(Math.round(Math.sqrt(vertexCount) / 12), 48, 128);

/** Numbers the cubes of a grid that hold a vertex, and gives that of each vertex. */
export function* numberGridCells(
  positions: Float32Array,
  perSide: number,
): Steps<{ cubes: Uint32Array; count: number; side: number }> {
  const bounds = yield* boundsInSteps(positions);
  const cubes = new Uint32Array(positions.length / 3);
  const side = Math.max(...sizeOf(bounds)) / (perSide - 1) || 1;
  const min = Float64Array.from(bounds.min);
  // For each cube of the grid, its number among those that hold a vertex, plus 1.
  const numbers = new Uint32Array(perSide ** 3);
  let count = 0;
  yield* inRuns(cubes.length, (start, end) => {
    for (let vertex = start; vertex < end; vertex++) {
      let cube = 0;
      for (let k = 0; k < 3; k++) cube = cube * perSide + (((positions[vertex * 3 + k] - min[k]) / side) | 0);
      numbers[cube] ||= ++count;
      cubes[vertex] = numbers[cube] - 1;
    }
  });
  return { cubes, count, side };
}

export const clusterVertices = cachedSteps(function* ({ positions }: Mesh): Steps<VertexClusters> {
  const { cubes, count, side } = yield* numberGridCells(positions, cubesPerSide(positions.length / 3));
  const { starts, members } = yield* groupSteps(cubes, count);
  const firsts = starts.subarray(0, -1).map((start) => members[start]);
  return { starts, members, firsts, firstPositions: pickRows(positions, 3, firsts), diagonal: side * Math.sqrt(3) };
});
