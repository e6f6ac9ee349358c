// The pieces that a surface is cut into while it is compared with another.

/** A place on one model, and what is known of its distance to the other. Patches that meet there share it. */
export class PatchCorner {
  readonly x: number;
  readonly y: number;
  readonly z: number;
  distance = Number.NaN;
  /** The other model's nearest primitive, or -1 until it is looked for. */
  nearest = -1;
  /** 1 outside the other model, -1 inside it, and 0 until that is asked. */
  side = 0;
  /** Whether regions already know to look for neighbors here. */
  isContact = false;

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

const squaredSpan = (a: PatchCorner, b: PatchCorner): number => (a.x - b.x) ** 2 + (a.y - b.y) ** 2 + (a.z - b.z) ** 2;

function areaOf(a: PatchCorner, b: PatchCorner, c: PatchCorner): number {
  // biome-ignore format: two sides
  const ux = b.x - a.x, uy = b.y - a.y, uz = b.z - a.z,
    vx = c.x - a.x, vy = c.y - a.y, vz = c.z - a.z;
  return Math.sqrt((uy * vz - uz * vy) ** 2 + (uz * vx - ux * vz) ** 2 + (ux * vy - uy * vx) ** 2) / 2;
}

/** An area, a length, or 1 for a point. */
export function sizeOfPatch(patch: Patch): number {
  if (patch.length < 3) return patch.length === 1 ? 1 : Math.sqrt(squaredSpan(patch[0], patch[1]));
  let area = 0;
  for (let i = 2; i < patch.length; i++) area += areaOf(patch[0], patch[i - 1], patch[i]);
  return area;
}

/** Each corner's share in the mean over the patch of anything that varies linearly. */
export function sharesOf(patch: Patch): number[] {
  const area = patch.length > 3 ? sizeOfPatch(patch) : 0;
  const shares = patch.map((): number => (area > 0 ? 0 : 1 / patch.length));
  for (let i = 2; area > 0 && i < patch.length; i++) {
    const share = areaOf(patch[0], patch[i - 1], patch[i]) / area / 3;
    shares[0] += share;
    shares[i - 1] += share;
    shares[i] += share;
  }
  return shares;
}

export function centroidOf(patch: Patch, shares = sharesOf(patch)): PatchCorner {
  if (patch.length === 1) return patch[0];
  let [x, y, z] = [0, 0, 0];
  for (let i = 0; i < patch.length; i++) {
    x += patch[i].x * shares[i];
    y += patch[i].y * shares[i];
    z += patch[i].z * shares[i];
  }
  return new PatchCorner(x, y, z);
}

/** How often `heights` pass through zero around a patch. Linear ones do it twice at most. */
export const signChanges = (heights: readonly number[]): number =>
  heights.filter((height, i) => height > 0 !== heights[(i + 1) % heights.length] > 0).length;

/** Cuts where `heights`, one for each corner, pass through zero, twice at most. One of the parts may be empty. */
export function cutPatch(patch: Patch, heights: readonly number[]): [below: Patch, above: Patch] {
  if (!heights.some((height) => height > 0)) return [patch, []];
  if (!heights.some((height) => height < 0)) return [[], patch];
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
    below.push(crossing);
    above.push(crossing);
  }
  return [below, above];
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
    patch.map((corner) => squaredSpan(corner, from) - squaredSpan(corner, to)),
  );
}
