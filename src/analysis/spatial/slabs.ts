// The upright boxes of long slivers that lie aslant, as CAD programs make them, all overlap, and every search would
// visit them all. So a node of slivers also gets a box that is turned to fit them: three slabs at right angles.
import { inRuns, STEP_LENGTH, type Steps } from '../../base/steps.ts';
import { Growable } from '../../geometry/growable.ts';
import { cross, normalize, subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import type { Entries } from './entries.ts';
import type { Hierarchy } from './tree.ts';

/** A slab is five numbers: a unit normal, and the lowest and highest dot product of a corner with it. */
export const SLAB = 5;

export interface TurnedBoxes {
  /** Where a node's three slabs begin, or 0 if it has none. */
  readonly slabsAt: Uint32Array;
  readonly slabs: Float64Array;
}

/** A node is one of slivers if it has this many entries for each square of its longest edge that fits its diagonal's. */
const CROWDED = 24;

function squaredEdge(corners: Float64Array, corner: number): number {
  const from = corner * 3;
  const to = corner % 3 === 2 ? from - 6 : from + 3;
  const x = corners[to] - corners[from];
  const y = corners[to + 1] - corners[from + 1];
  const z = corners[to + 2] - corners[from + 2];
  return x * x + y * y + z * z;
}

/** The corner at which a triangle's longest edge begins. */
function longestEdge(corners: Float64Array, entry: number): number {
  const first = entry * 3;
  const longer = squaredEdge(corners, first) > squaredEdge(corners, first + 1) ? first : first + 1;
  return squaredEdge(corners, longer) > squaredEdge(corners, first + 2) ? longer : first + 2;
}

/** Along a triangle's longest edge, across it, and along its normal. */
function axesOf(corners: Float64Array, entry: number): Vec3[] | undefined {
  const corner = longestEdge(corners, entry);
  const from = vectorAt(corners, corner);
  const along = normalize(subtract(vectorAt(corners, entry * 3 + ((corner + 1) % 3)), from));
  const other = subtract(vectorAt(corners, entry * 3 + ((corner + 2) % 3)), from);
  // Crossing twice keeps the axes at right angles, even if the triangle is flat to within rounding.
  const across = normalize(cross(cross(along, other), along));
  return across[0] || across[1] || across[2] ? [along, across, cross(along, across)] : undefined;
}

function addSlab(corners: Float64Array, tree: Hierarchy, node: number, normal: Vec3, slabs: Growable<Float64Array>) {
  const { order, starts, ends } = tree;
  const x = normal[0];
  const y = normal[1];
  const z = normal[2];
  let low = Infinity;
  let high = -Infinity;
  for (let i = starts[node]; i < ends[node]; i++) {
    for (let at = order[i] * 9, end = at + 9; at < end; at += 3) {
      const height = x * corners[at] + y * corners[at + 1] + z * corners[at + 2];
      if (height < low) low = height;
      if (height > high) high = height;
    }
  }
  // Another order of adding may round the other way.
  const margin = 1e-13 * (Math.abs(low) + Math.abs(high));
  for (const value of [x, y, z, low - margin, high + margin]) slabs.push(value);
}

export function* turnBoxes({ corners, isCloud }: Entries, tree: Hierarchy): Steps<TurnedBoxes> {
  const { order, starts, ends, children, boxes } = tree;
  const slabsAt = new Uint32Array(children.length);
  const slabs = new Growable(Float64Array);
  slabs.push(0);
  if (isCloud) return { slabsAt, slabs: slabs.view() };

  const middleOf = (node: number): number => order[(starts[node] + ends[node]) >>> 1];
  const isWanted = new Uint8Array(children.length);
  yield* inRuns(children.length, (first, last) => {
    for (let node = first; node < last; node++) {
      const count = ends[node] - starts[node];
      if (!isWanted[node] && count >= CROWDED) {
        let diagonal = 0;
        for (let at = node * 6; at < node * 6 + 3; at++) diagonal += (boxes[at + 3] - boxes[at]) ** 2;
        const edge = squaredEdge(corners, longestEdge(corners, middleOf(node)));
        if (count * edge > CROWDED * diagonal && 16 * edge > diagonal) isWanted[node] = 1;
      }
      if (isWanted[node] && children[node] > 0) isWanted[children[node]] = isWanted[children[node] + 1] = 1;
    }
  });
  for (let node = isWanted.indexOf(1), work = 0; node >= 0; node = isWanted.indexOf(1, node + 1)) {
    const axes = axesOf(corners, middleOf(node));
    if (!axes) continue;
    slabsAt[node] = slabs.length;
    for (const axis of axes) addSlab(corners, tree, node, axis, slabs);
    work += ends[node] - starts[node];
    if (work < STEP_LENGTH) continue;
    work = 0;
    yield;
  }
  return { slabsAt, slabs: slabs.view() };
}
