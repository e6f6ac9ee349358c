import { sampleIndex } from '../math/scalar.ts';
import { cross, length, subtract, vectorAt } from '../math/vector.ts';
import { pickRows, sequence } from './arrays.ts';
import type { Mesh } from './mesh.ts';

/** The vertices whose neighbors are looked for, and the size of the sample that they are looked for in. */
const PROBES = 32;
const MAX_CANDIDATES = 4096;
const NEIGHBORS = 4;

/**
 * The usual distance from a vertex to its fourth nearest neighbor, or Infinity if there are too few. It is measured in
 * a sample, and scaled as for points on a surface, where four times as many are half as far apart.
 */
export function vertexSpacing({ positions }: Mesh): number {
  const count = positions.length / 3;
  if (count <= NEIGHBORS) return Infinity;
  const stride = Math.max(1, count / MAX_CANDIDATES);
  const vertices = sequence(Math.floor(count / stride)).map((i) => sampleIndex(i, stride));
  const sample = pickRows(positions, 3, vertices);
  const distances = Float64Array.from({ length: PROBES }, (_, probe) =>
    distanceToNeighbor(sample, Math.floor(((probe + 0.5) * sample.length) / 3 / PROBES) * 3),
  );
  return distances.sort()[PROBES / 2] / Math.sqrt(stride);
}

/** From the point that starts at `from` to its `rank`th nearest. Those at the same place do not count. */
export function distanceToNeighbor(points: Float32Array, from: number, rank = NEIGHBORS): number {
  const nearest = new Float64Array(rank).fill(Infinity);
  for (let at = 0; at < points.length; at += 3) {
    const x = points[at] - points[from];
    const y = points[at + 1] - points[from + 1];
    const z = points[at + 2] - points[from + 2];
    const squared = x * x + y * y + z * z;
    if (squared === 0 || squared >= nearest[rank - 1]) continue;
    let place = rank - 1;
    for (; place > 0 && nearest[place - 1] > squared; place--) nearest[place] = nearest[place - 1];
    nearest[place] = squared;
  }
  return Math.sqrt(nearest[rank - 1]);
}

/** How far apart a mesh's edges are: the width that nine tenths of a sample of its surface, by area, stays under. */
export function edgeSpacing({ positions, triangles }: Mesh): number {
  const count = triangles.length / 3;
  const stride = Math.max(1, count / MAX_CANDIDATES);
  const sample = Array.from({ length: Math.floor(count / stride) }, (_, i) => {
    const triangle = sampleIndex(i, stride);
    const [a, b, c] = [0, 1, 2].map((k) => vectorAt(positions, triangles[triangle * 3 + k]));
    const sides = [subtract(b, a), subtract(c, b), subtract(a, c)];
    const area = length(cross(sides[0], sides[1])) / 2;
    return { area, width: (2 * area) / Math.min(...sides.map(length)) || 0 };
  }).sort((one, other) => other.width - one.width);
  let rest = sample.reduce((sum, { area }) => sum + area, 0) / 10;
  for (const { area, width } of sample) {
    rest -= area;
    if (rest <= 0) return width;
  }
  return 0;
}
