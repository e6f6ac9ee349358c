// The upright boxes of long slivers that lie aslant, as CAD programs make them, all overlap, and every search would
// visit them all. So a node of slivers also gets a box that is turned to fit them: three slabs at right angles.
import { inRuns, STEP_LENGTH, type Steps } from '../../base/steps.ts';
import { nextCorner } from '../../geometry/corners.ts';
import { Growable } from '../../geometry/growable.ts';
import { cross, normalize, subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import { type Entries, entryNormal } from './entries.ts';
import type { Hierarchy } from './tree.ts';

/** A slab is five numbers: a unit normal, and the lowest and highest dot product of a corner with it. */
export const SLAB = 5;

export interface TurnedBoxes {
  /** Where a node's three slabs begin, or 0 if it has none. */
  readonly slabsAt: Uint32Array;
  readonly slabs: Float64Array;
}

/** A node holds slivers if it has this many times more triangles than well-shaped ones of their length would number. */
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

export const longestEdgeLength = (corners: Float64Array, entry: number): number =>
  Math.sqrt(squaredEdge(corners, longestEdge(corners, entry)));

/** Along a triangle's longest edge, across it, and along `normal`. */
export function axesAlong(corners: Float64Array, entry: number, normal: Vec3): Vec3[] | undefined {
  const corner = longestEdge(corners, entry);
  const edge = subtract(vectorAt(corners, nextCorner(corner)), vectorAt(corners, corner));
  const across = normalize(cross(normal, edge));
  // Crossing twice keeps the axes at right angles, whatever rounding has done to the normal.
  const along = normalize(cross(across, normal));
  return along[0] || along[1] || along[2] ? [along, across, cross(along, across)] : undefined;
}

const scratch = new Float64Array(3);

/** Rounding tilts a sliver's own normal, but not that of many side by side. Each counts on the side of those before. */
function meanNormal(corners: Float64Array, { order, starts, ends }: Hierarchy, node: number): Vec3 {
  let [x, y, z] = [0, 0, 0];
  for (let i = starts[node]; i < ends[node]; i++) {
    const area = entryNormal(corners, order[i], scratch);
    const weight = x * scratch[0] + y * scratch[1] + z * scratch[2] < 0 ? -area : area;
    x += weight * scratch[0];
    y += weight * scratch[1];
    z += weight * scratch[2];
  }
  return [x, y, z];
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
    const axes = axesAlong(corners, middleOf(node), meanNormal(corners, tree, node));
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

/** Whether one of three slabs has all of an upright box on one side. */
export function slabsMissBox(
  slabs: Float64Array,
  first: number,
  boxes: Float64Array,
  box: number,
  margin: number,
): boolean {
  for (let at = first; at < first + 3 * SLAB; at += SLAB) {
    let low = 0;
    let high = 0;
    for (let axis = 0; axis < 3; axis++) {
      const share = slabs[at + axis];
      low += share * boxes[box + axis + (share < 0 ? 3 : 0)];
      high += share * boxes[box + axis + (share < 0 ? 0 : 3)];
    }
    if (low > slabs[at + 4] + margin || high < slabs[at + 3] - margin) return true;
  }
  return false;
}

/** The same for a turned box. */
export function slabsMissSlabs(
  slabs: Float64Array,
  first: number,
  others: Float64Array,
  other: number,
  margin: number,
): boolean {
  for (let at = first; at < first + 3 * SLAB; at += SLAB) {
    let low = 0;
    let high = 0;
    for (let to = other; to < other + 3 * SLAB; to += SLAB) {
      const share = slabs[at] * others[to] + slabs[at + 1] * others[to + 1] + slabs[at + 2] * others[to + 2];
      low += share * others[to + (share < 0 ? 4 : 3)];
      high += share * others[to + (share < 0 ? 3 : 4)];
    }
    if (low > slabs[at + 4] + margin || high < slabs[at + 3] - margin) return true;
  }
  return false;
}
