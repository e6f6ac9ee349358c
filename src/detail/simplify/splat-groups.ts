import { sharedArray } from '../../base/shared-memory.ts';
import { inRuns, type Steps } from '../../base/steps.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { SPLAT_OPACITY, SPLAT_WIDTH, spreadOf } from '../../geometry/splats.ts';

/** Group 0 has all splats that can show. Each large group is halved into two later ones. */
export interface SplatGroups {
  /** The mesh's vertices, with those of each group together. */
  readonly members: Uint32Array;
  /** For each group, where its members start and end. */
  readonly ranges: Uint32Array;
  /** For each group, its first half, which the second follows. It is 0 for a small group. */
  readonly halves: Uint32Array;
}

/** The most members of a group that is not halved. */
export const SMALL_GROUP = 6;
/** Splats are alike if they are near in x, y, z and size. Sizes count for this much. */
const SIZE_WEIGHT = 0.7;
const TRAITS = 4;
/** So many members tell how a group is best halved. */
const SAMPLE_SIZE = 32;

/** Coarse groups come first, so that those which a picture uses lie close together in memory. */
export function* groupSplats({ points, positions, splats }: Mesh): Steps<SplatGroups> {
  const values = splats?.values as Float32Array;
  const traits = new Float32Array(points.length * TRAITS);
  const members = sharedArray(Uint32Array, points.length);
  let count = 0;
  yield* inRuns(points.length, (start, end) => {
    for (let i = start; i < end; i++) {
      const vertex = points[i];
      const size = Math.sqrt(spreadOf(values, vertex));
      if (!(size < Infinity && values[vertex * SPLAT_WIDTH + SPLAT_OPACITY] > 0)) continue;
      for (let k = 0; k < 3; k++) traits[count * TRAITS + k] = positions[vertex * 3 + k];
      traits[count * TRAITS + 3] = SIZE_WEIGHT * size;
      members[count++] = vertex;
    }
  });
  const ranges = [0, count];
  const halves: number[] = [];
  while (halves.length * 2 < ranges.length) {
    yield* inRuns(ranges.length / 2 - halves.length, (from, to) => {
      for (let i = from; i < to; i++) {
        const start = ranges[halves.length * 2];
        const end = ranges[halves.length * 2 + 1];
        halves.push(end - start > SMALL_GROUP ? ranges.length / 2 : 0);
        if (end - start <= SMALL_GROUP) continue;
        const middle = halveGroup(traits, members, start, end);
        ranges.push(start, middle, middle, end);
      }
    });
  }
  const shared = (list: number[]): Uint32Array => {
    const array = sharedArray(Uint32Array, list.length);
    array.set(list);
    return array;
  };
  return { members, ranges: shared(ranges), halves: shared(halves) };
}

/** Parts a group at the mean of the trait that varies most, and gives where the second half starts. */
function halveGroup(traits: Float32Array, members: Uint32Array, start: number, end: number): number {
  const step = Math.ceil((end - start) / SAMPLE_SIZE);
  const taken = Math.ceil((end - start) / step);
  // biome-ignore format: the best so far
  let trait = 0, widest = -1, mean = 0;
  for (let k = 0; k < TRAITS; k++) {
    const first = traits[start * TRAITS + k];
    // biome-ignore format: two sums
    let sum = 0, squares = 0;
    for (let i = start; i < end; i += step) {
      const offset = traits[i * TRAITS + k] - first;
      sum += offset;
      squares += offset * offset;
    }
    if (squares - (sum * sum) / taken <= widest) continue;
    widest = squares - (sum * sum) / taken;
    trait = k;
    mean = first + sum / taken;
  }
  let low = start;
  for (let high = end - 1; ; low++, high--) {
    while (low <= high && traits[low * TRAITS + trait] < mean) low++;
    while (low < high && traits[high * TRAITS + trait] >= mean) high--;
    if (low >= high) break;
    for (let k = 0; k < TRAITS; k++) {
      const value = traits[low * TRAITS + k];
      traits[low * TRAITS + k] = traits[high * TRAITS + k];
      traits[high * TRAITS + k] = value;
    }
    const member = members[low];
    members[low] = members[high];
    members[high] = member;
  }
  return low > start && low < end ? low : (start + end) >> 1;
}
