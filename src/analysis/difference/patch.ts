// The pieces that a surface is cut into while it is compared with another.

/** A place on one model, and what is known of its distance to the other. Patches that meet there share it. */
export class PatchCorner {
  // Fields that start as numbers stay numbers for the engine, which then need not check them.
  x = Number.NaN;
  y = Number.NaN;
  z = Number.NaN;
  distance = Number.NaN;
  /** The other model's nearest primitive, or -1 until it is looked for. */
  nearest = -1;
  /** 1 outside the other model, -1 inside it, and 0 until that is asked. */
  side = 0;
  /** Whether regions already know to look for neighbors here. */
  isContact = false;

  /** The edge that it was cut into, until `seamsAt` has told of it. */
  edge?: readonly [from: PatchCorner, to: PatchCorner] = undefined;

  constructor(x: number, y: number, z: number) {
    this.x = x;
    this.y = y;
    this.z = z;
  }
}

/** The corners of a flat convex polygon, the two ends of a line, or one point. */
export type Patch = readonly PatchCorner[];

export const dimensionOf = (patch: Patch): number => Math.min(patch.length - 1, 2);

const between = (a: PatchCorner, b: PatchCorner, share: number): PatchCorner =>
  new PatchCorner(a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share);

export const squaredSpan = (a: PatchCorner, b: PatchCorner): number =>
  (a.x - b.x) ** 2 + (a.y - b.y) ** 2 + (a.z - b.z) ** 2;

export function cornersArea(a: PatchCorner, b: PatchCorner, c: PatchCorner): number {
  // biome-ignore format: two sides
  const ux = b.x - a.x, uy = b.y - a.y, uz = b.z - a.z,
    vx = c.x - a.x, vy = c.y - a.y, vz = c.z - a.z;
  return Math.sqrt((uy * vz - uz * vy) ** 2 + (uz * vx - ux * vz) ** 2 + (ux * vy - uy * vx) ** 2) / 2;
}

/** An area, a length, or 1 for a point. */
export function sizeOfPatch(patch: Patch): number {
  if (patch.length < 3) return patch.length === 1 ? 1 : Math.sqrt(squaredSpan(patch[0], patch[1]));
  let area = 0;
  for (let i = 2; i < patch.length; i++) area += cornersArea(patch[0], patch[i - 1], patch[i]);
  return area;
}

export function radiusOfPatch(patch: Patch, center: PatchCorner): number {
  let squared = 0;
  for (const corner of patch) squared = Math.max(squared, squaredSpan(corner, center));
  return Math.sqrt(squared);
}

/** As `map`, whose arrays are of several kinds for the engine. It compiles their users again for each kind. */
export function atCorners(patch: Patch, valueAt: (corner: PatchCorner) => number): number[] {
  const values = [Number.NaN];
  for (let i = 0; i < patch.length; i++) values[i] = valueAt(patch[i]);
  return values;
}

/** An array that has never held anything is of another kind too. */
const NO_PATCH: Patch = [new PatchCorner(0, 0, 0)].slice(1);

/** These two are several times as fast as spreading the values into `Math.max` or `Math.min`. */
export function highestOf(values: readonly number[]): number {
  let highest = values[0];
  for (let i = 1; i < values.length; i++) if (values[i] > highest) highest = values[i];
  return highest;
}

export function lowestOf(values: readonly number[]): number {
  let lowest = values[0];
  for (let i = 1; i < values.length; i++) if (values[i] < lowest) lowest = values[i];
  return lowest;
}

/** The mean over the patch of anything that varies linearly, from its value at each corner. */
export function meanOver(patch: Patch, values: readonly number[]): number {
  let sum = 0;
  let area = 0;
  for (let i = 2; patch.length > 3 && i < patch.length; i++) {
    const piece = cornersArea(patch[0], patch[i - 1], patch[i]);
    sum += piece * (values[0] + values[i - 1] + values[i]);
    area += piece;
  }
  if (area > 0) return sum / area / 3;
  for (let i = 0; i < values.length; i++) sum += values[i];
  return sum / values.length;
}

export function centroidOf(patch: Patch): PatchCorner {
  const first = patch[0];
  if (patch.length < 3) return patch.length === 1 ? first : between(first, patch[1], 0.5);
  // biome-ignore format: one vector, and its weight
  let x = 0, y = 0, z = 0, total = 0;
  for (let i = 2; i < patch.length; i++) {
    const weight = patch.length === 3 ? 1 : cornersArea(first, patch[i - 1], patch[i]);
    x += weight * (first.x + patch[i - 1].x + patch[i].x);
    y += weight * (first.y + patch[i - 1].y + patch[i].y);
    z += weight * (first.z + patch[i - 1].z + patch[i].z);
    total += 3 * weight;
  }
  return total > 0 ? new PatchCorner(x / total, y / total, z / total) : between(first, patch[patch.length >> 1], 0.5);
}

/** How often `heights` pass through zero around a patch. Linear ones do it twice at most. */
export function signChanges(heights: readonly number[]): number {
  let count = 0;
  for (let i = 0; i < heights.length; i++) if (heights[i] > 0 !== heights[(i + 1) % heights.length] > 0) count++;
  return count;
}

/** Cuts where `heights`, one for each corner, pass through zero, twice at most. One of the parts may be empty. */
export function cutPatch(patch: Patch, heights: readonly number[]): [below: Patch, above: Patch] {
  if (highestOf(heights) <= 0) return [patch, NO_PATCH];
  if (lowestOf(heights) >= 0) return [NO_PATCH, patch];
  const below: PatchCorner[] = [];
  const above: PatchCorner[] = [];
  for (let i = 0; i < patch.length; i++) {
    const next = (i + 1) % patch.length;
    (heights[i] > 0 ? above : below).push(patch[i]);
    const isWayBack = patch.length === 2 && i === 1;
    if (isWayBack || heights[i] > 0 === heights[next] > 0) continue;
    if (heights[i] === 0 || heights[next] === 0) {
      above.push(patch[heights[i] === 0 ? i : next]);
      continue;
    }
    const crossing = between(patch[i], patch[next], heights[i] / (heights[i] - heights[next]));
    if (patch.length > 2) crossing.edge = [patch[i], patch[next]];
    below.push(crossing);
    above.push(crossing);
  }
  return [below, above];
}

/**
 * A corner that was cut into an edge rounds to a place beside it, which leaves a crack to the uncut neighbor. Gives the
 * triangles of no area that close the cracks of a corner, and those of the corners that it was cut from.
 */
export function seamsAt(corner: PatchCorner): Patch[] {
  const { edge } = corner;
  corner.edge = undefined;
  return edge ? [[edge[0], edge[1], corner], ...edge.flatMap(seamsAt)] : [];
}

/** Cuts across the middle of the longest chord. */
export function halvePatch(patch: Patch): Patch[] {
  let [from, to] = [patch[0], patch[1]];
  for (let i = 2; i < patch.length; i++) {
    for (let j = 0; j < i; j++)
      if (squaredSpan(patch[i], patch[j]) > squaredSpan(from, to)) [from, to] = [patch[i], patch[j]];
  }
  return cutPatch(
    patch,
    atCorners(patch, (corner) => squaredSpan(corner, from) - squaredSpan(corner, to)),
  );
}
