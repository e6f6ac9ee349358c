import earcut from 'earcut';
import type { Steps } from '../../base/steps.ts';
import { sequence } from '../../geometry/arrays.ts';
import { MOST_TANGLED_CORNERS, triangulate } from '../../geometry/triangulate.ts';
import { clamp } from '../../math/scalar.ts';
import { type Loop, type Point, signedArea } from './loops.ts';
import { thinned } from './thin.ts';

/** A filled piece of a cut: x and y of each vertex, and counterclockwise triangles. */
export interface Cap<Owner> {
  readonly vertices: readonly number[];
  readonly triangles: readonly number[];
  readonly owner: Owner;
}

/** What lies inside a loop and outside the loops within it. */
interface Region<Owner> {
  readonly points: readonly Point[];
  /** Positive if the loop runs counterclockwise. */
  readonly area: number;
  readonly box: readonly [left: number, bottom: number, right: number, top: number];
  readonly inner: Region<Owner>[];
  parent: Region<Owner> | undefined;
  owner: Owner;
  /** How many solids are here, or minus that in a mesh that is inside out. */
  winding: number;
}

/** As many points of a loop are tried against another. */
const SAMPLES = 24;
/** Earcut's time grows with the square of the points. So a loop with more loses those that no picture could show. */
const MOST_EXACT_POINTS = 2000;
/** In tolerances: how far that may move it. */
const THINNING = 0.1;

/**
 * Fills where the winding number is not zero. So a cavity is empty and an island in it is filled, and a solid that is
 * sunk into another is not mistaken for a hole.
 */
export function* fillLoops<Owner>(loops: readonly Loop<Owner>[], tolerance: number): Steps<Cap<Owner>[]> {
  const regions = loops.map((loop) => regionOf(loop, tolerance)).sort((a, b) => Math.abs(b.area) - Math.abs(a.area));
  const strips = new Strips<Owner>(regions, tolerance);
  for (const region of regions) {
    const near = strips.add(region);
    const holderIn = (outer?: Region<Owner>) =>
      near.findLast((other) => other.parent === outer && other !== region && holds(other, region, tolerance));
    for (let holder = holderIn(); holder; holder = holderIn(holder)) region.parent = holder;
    const { parent } = region;
    parent?.inner.push(region);
    // A hole in one of two solids leaves the other.
    if (parent && parent.winding * region.area < 0) region.owner = parent.owner;
    region.winding = (parent?.winding ?? 0) + Math.sign(region.area);
    yield;
  }
  const caps: Cap<Owner>[] = [];
  for (const region of regions) {
    if (region.winding !== 0 && region.area !== 0) caps.push(capOf(region));
    yield;
  }
  return caps;
}

/** Regions by the upright strips that they reach into, so that each of many is compared with only a few. */
class Strips<Owner> {
  private readonly lists: Region<Owner>[][];
  private readonly stripAt: (x: number) => number;
  private readonly tolerance: number;

  constructor(regions: readonly Region<Owner>[], tolerance: number) {
    const left = regions.reduce((least, { box }) => Math.min(least, box[0]), Infinity);
    const right = regions.reduce((most, { box }) => Math.max(most, box[2]), -Infinity);
    const length = Math.ceil(Math.sqrt(regions.length));
    this.lists = Array.from({ length }, () => []);
    this.stripAt = (x) => clamp(Math.floor((length * (x - left)) / (right - left)) || 0, 0, length - 1);
    this.tolerance = tolerance;
  }

  /** Gives those so far that reach its left edge, as any that holds it does. */
  add(region: Region<Owner>): readonly Region<Owner>[] {
    const { lists, stripAt, tolerance } = this;
    const [left, , right] = region.box;
    for (let strip = stripAt(left - tolerance); strip <= stripAt(right + tolerance); strip++) lists[strip].push(region);
    return lists[stripAt(left)];
  }
}

function regionOf<Owner>({ points: all, owner }: Loop<Owner>, tolerance: number): Region<Owner> {
  const points = all.length > MOST_EXACT_POINTS ? thinned(all, THINNING * tolerance) : all;
  let [left, bottom, right, top] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [x, y] of points)
    [left, bottom, right, top] = [Math.min(left, x), Math.min(bottom, y), Math.max(right, x), Math.max(top, y)];
  return {
    points,
    area: signedArea(points),
    box: [left, bottom, right, top],
    inner: [],
    parent: undefined,
    owner,
    winding: 0,
  };
}

/** The samples lie just inside the inner loop, which may touch the outer one. */
function holds<Owner>(outer: Region<Owner>, { points, box, area }: Region<Owner>, tolerance: number): boolean {
  if (box[0] < outer.box[0] - tolerance || box[2] > outer.box[2] + tolerance) return false;
  if (box[1] < outer.box[1] - tolerance || box[3] > outer.box[3] + tolerance) return false;
  for (let i = 0; i < points.length; i += Math.ceil(points.length / SAMPLES)) {
    const [[ax, ay], [bx, by]] = [points[i], points[(i + 1) % points.length]];
    const length = Math.hypot(bx - ax, by - ay);
    if (length < 8 * tolerance) continue;
    const inward = (Math.sign(area) * tolerance) / length;
    if (!isInside(outer.points, (ax + bx) / 2 - (by - ay) * inward, (ay + by) / 2 + (bx - ax) * inward)) return false;
  }
  return true;
}

/** A ray to the right crosses the loop an odd number of times. */
function isInside(points: readonly Point[], x: number, y: number): boolean {
  let isOdd = false;
  for (let i = 0, a = points[points.length - 1]; i < points.length; a = points[i++]) {
    const b = points[i];
    if (a[1] > y !== b[1] > y && x < a[0] + ((y - a[1]) * (b[0] - a[0])) / (b[1] - a[1])) isOdd = !isOdd;
  }
  return isOdd;
}

/** A region that is filled in the same way needs no hole, and might overlap a real one. */
const holesOf = <Owner>({ inner, owner }: Region<Owner>): Region<Owner>[] =>
  inner.flatMap((each) => (each.winding !== 0 && each.owner === owner ? holesOf(each) : [each]));

function capOf<Owner>(region: Region<Owner>): Cap<Owner> {
  const vertices: number[] = [];
  // The outer loop runs counterclockwise, and so will the triangles.
  const starts = [
    region.area < 0 ? region.points.toReversed() : region.points,
    ...holesOf(region).map(({ points }) => points),
  ].map((points) => {
    for (const [x, y] of points) vertices.push(x, y);
    return vertices.length / 2 - points.length;
  });
  const isLongRing = starts.length === 1 && region.points.length > MOST_TANGLED_CORNERS;
  const triangles = (isLongRing && sweptTriangles(vertices)) || earcut(vertices, starts.slice(1));
  return { vertices, triangles, owner: region.owner };
}

/** Undefined if the ring crosses itself. */
function sweptTriangles(vertices: readonly number[]): number[] | undefined {
  const count = vertices.length / 2;
  const positions = new Float64Array(3 * count).map((_, at) => (at % 3 < 2 ? vertices[at - Math.floor(at / 3)] : 0));
  const triangles = new Uint32Array(3 * (count - 2));
  return triangulate(positions, sequence(count), 0, count, triangles, 0) ? [...triangles] : undefined;
}
