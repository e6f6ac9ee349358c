// Where the other model lies over a triangle as one gentle sheet, no search is needed. Seen along the triangle's normal,
// the sheet's triangles cut it into tiles, and over each tile the sheet's height is linear. The height bounds the distance
// from above, and the height times the cosine of the sheet's slope is very nearly the distance.
import { Growable } from '../../geometry/growable.ts';
import { entryNormal } from '../spatial/entries.ts';
import { listNear } from '../spatial/nearest.ts';
import type { SpatialIndex } from '../spatial/spatial-index.ts';
import { centroidOf, type Patch, PatchCorner, radiusOfPatch } from './patch.ts';

/** The ball around a sliver holds too much else. This is the most for the square of its radius, over twice its area. */
const SLIVER = 50;
/** With more triangles near, most only pass by. */
const MOST_NEAR = 1024;
/** Of the steepest slope. */
const LEAST_COSINE = 0.5;
/** A corner of a tile is three numbers: the place `a + u (b - a) + v (c - a)` as u and v, and the height there. */
const [CORNER, TILE] = [3, 3 * 8];

const [COVER_PRECISION, ON_RIM] = [1e-12, 1e-9];

/** The mean of a linear function's square over a triangle, from its values at the corners. */
const meanSquare = (a: number, b: number, c: number): number => (a * a + b * b + c * c + (a + b + c) ** 2) / 12;

/** Which of the triangle's corners a place is, or -1. */
const vertexAt = (u: number, v: number): number => (u + v < ON_RIM ? 0 : u > 1 - ON_RIM ? 1 : v > 1 - ON_RIM ? 2 : -1);
/** A bit for each of the triangle's edges that a place is on. */
const edgesAt = (values: Float64Array, at: number): number =>
  (values[at + 1] < ON_RIM ? 1 : 0) |
  (values[at] + values[at + 1] > 1 - ON_RIM ? 2 : 0) |
  (values[at] < ON_RIM ? 4 : 0);

/** The mean of a linear function's absolute value. The corner with a sign of its own has a tip that must count the other way. */
function meanMagnitude(a: number, b: number, c: number): number {
  if (a > 0 === b > 0 && b > 0 === c > 0) return Math.abs(a + b + c) / 3;
  if (b > 0 !== c > 0) return meanMagnitude(b, c, a);
  return ((a > 0 ? 1 : -1) * ((2 * a * a * a) / ((a - b) * (a - c)) - a - b - c)) / 3;
}

/**
 * In a sheet with no hole, fold or step, each edge inside the triangle comes once in each direction, so these add up to
 * zero. The odd numbers keep other edges from canceling by chance.
 */
function edgeCode(values: Float64Array, from: number, to: number, reach: number): number {
  const swept =
    (values[from] + 0.7549) * (values[to + 1] + 0.5698) - (values[to] + 0.7549) * (values[from + 1] + 0.5698);
  return swept * ((values[from] + 1.3247) * (values[to] + 1.3247) + (values[from + 2] + values[to + 2]) / reach);
}

/** The triangle's sides, and then two levels of height: each keeps what has `u·[0] + v·[1] + height·[2] + [3] >= 0`. */
const limits = Float64Array.of(1, 0, 0, 0, 0, 1, 0, 0, -1, -1, 0, 1, 0, 0, 1, 0, 0, 0, -1, 0);
const [FLOOR, CEILING] = [12, 16];

/** Sutherland and Hodgman's step, for the polygon from `start` up to `end`. Writes it at `to`, and returns its end. */
function clip(values: Float64Array, start: number, end: number, to: number, limit: number): number {
  // biome-ignore format: one plane
  const byU = limits[limit], byV = limits[limit + 1], byHeight = limits[limit + 2], offset = limits[limit + 3];
  if (end === start) return to;
  let last = end - CORNER;
  let before = byU * values[last] + byV * values[last + 1] + byHeight * values[last + 2] + offset;
  for (let at = start; at < end; last = at, at += CORNER) {
    const here = byU * values[at] + byV * values[at + 1] + byHeight * values[at + 2] + offset;
    if (before * here < 0) {
      const share = before / (before - here);
      values[to++] = values[last] + share * (values[at] - values[last]);
      values[to++] = values[last + 1] + share * (values[at + 1] - values[last + 1]);
      values[to++] = values[last + 2] + share * (values[at + 2] - values[last + 2]);
    }
    if (here >= 0) {
      values[to++] = values[at];
      values[to++] = values[at + 1];
      values[to++] = values[at + 2];
    }
    before = here;
  }
  return to;
}

const [FIRST_SPARE, SECOND_SPARE] = [MOST_NEAR * TILE, (MOST_NEAR + 2) * TILE];
/** Tiles find each other by their corners, so these need no search as contacts. */
const lentCorners = Array.from({ length: (2 * TILE) / CORNER }, () =>
  Object.assign(new PatchCorner(0, 0, 0), { isContact: true }),
);
const lentPatches = lentCorners.map((_, count) => lentCorners.slice(0, count));
const near = new Growable(Uint32Array);
const middle = new Float64Array(3);
const normal = new Float64Array(3);

/** The tiles of one triangle after another. */
export class Overlay {
  count = 0;
  /** For each tile: the other model's triangle, the cosine of its slope, and its least and greatest height. */
  readonly entries = new Uint32Array(MOST_NEAR);
  readonly cosines = new Float64Array(MOST_NEAR);
  readonly lows = new Float64Array(MOST_NEAR);
  readonly highs = new Float64Array(MOST_NEAR);
  /** For each tile: 1 if it faces the other way. */
  readonly areTurned = new Uint8Array(MOST_NEAR);
  /** For each tile: the integrals of 1, of the distance and of its square, where the triangle's area is 1. */
  readonly integrals = new Float64Array(3 * MOST_NEAR);
  /** What the tiles make of the distance at the triangle's own corners. */
  readonly atCorners = new Float64Array(3);
  private readonly index: SpatialIndex;
  private readonly values = new Float64Array(SECOND_SPARE + 2 * TILE);
  private readonly ends = new Uint32Array(MOST_NEAR);
  /** Three rows that take a point to u, v and its height, then the first corner, then the reach. */
  private readonly frame = new Float64Array(13);
  private triangle: Patch = [];
  private covered = Number.NaN;
  private unmatched = Number.NaN;

  constructor(index: SpatialIndex) {
    this.index = index;
  }

  /** Returns whether what is within `reach` of a triangle's plane covers it once, and gently. */
  lay(triangle: Patch, reach: number): boolean {
    const [a, b, c] = [triangle[0], triangle[1], triangle[2]];
    // biome-ignore format: one vector to a line
    const ux = b.x - a.x, uy = b.y - a.y, uz = b.z - a.z,
      vx = c.x - a.x, vy = c.y - a.y, vz = c.z - a.z,
      nx = uy * vz - uz * vy, ny = uz * vx - ux * vz, nz = ux * vy - uy * vx;
    const nn = nx * nx + ny * ny + nz * nz;
    if (!(nn > 0)) return false;
    this.setRow(0, vy * nz - vz * ny, vz * nx - vx * nz, vx * ny - vy * nx, 1 / nn);
    this.setRow(3, ny * uz - nz * uy, nz * ux - nx * uz, nx * uy - ny * ux, 1 / nn);
    this.setRow(6, nx, ny, nz, 1 / Math.sqrt(nn));
    this.setRow(9, a.x, a.y, a.z, 1);
    this.frame[12] = reach;
    this.triangle = triangle;
    this.count = this.covered = this.unmatched = 0;
    const center = centroidOf(triangle);
    middle[0] = center.x;
    middle[1] = center.y;
    middle[2] = center.z;
    const spread = radiusOfPatch(triangle, center) ** 2;
    if (spread > SLIVER * Math.sqrt(nn)) return false;
    const radius = Math.sqrt(spread + reach ** 2);
    if (!listNear(this.index, middle, radius, near, MOST_NEAR)) return false;
    for (let i = 0; i < near.length; i++) if (!this.take(near.values[i])) return false;
    return Math.round(this.covered) === 1 && Math.abs(this.unmatched) < COVER_PRECISION;
  }

  /**
   * The part of a tile between two heights, wound as the triangle is. Its corners have their distances, and hold only
   * until the next call, but for the triangle's own.
   */
  between(tile: number, low: number, high: number): Patch {
    const { values, triangle } = this;
    limits[FLOOR + 3] = -low;
    limits[CEILING + 3] = high;
    const above = clip(values, tile * TILE, this.ends[tile], FIRST_SPARE, FLOOR);
    const count = (clip(values, FIRST_SPARE, above, SECOND_SPARE, CEILING) - SECOND_SPARE) / CORNER;
    const patch = lentPatches[count < 3 ? 0 : count];
    const [a, b, c] = [triangle[0], triangle[1], triangle[2]];
    for (let i = 0, at = SECOND_SPARE; i < patch.length; i++, at += CORNER) {
      const [u, v, corner] = [values[at], values[at + 1], lentCorners[i]];
      const w = 1 - u - v;
      corner.x = w * a.x + u * b.x + v * c.x;
      corner.y = w * a.y + u * b.y + v * c.y;
      corner.z = w * a.z + u * b.z + v * c.z;
      corner.distance = Math.abs(values[at + 2]) * this.cosines[tile];
      patch[i] = vertexAt(u, v) < 0 ? corner : triangle[vertexAt(u, v)];
    }
    return patch;
  }

  /**
   * The same, to keep, with corners that are not measured. Where it lies along the triangle's edge, `seams` gets a
   * triangle of no area that closes the crack which rounding leaves there.
   */
  cutOut(tile: number, low: number, high: number, seams: Patch[]): Patch {
    const { values, triangle } = this;
    const patch = this.between(tile, low, high).slice();
    for (const [i, { x, y, z }] of patch.entries())
      if (!triangle.includes(patch[i])) patch[i] = new PatchCorner(x, y, z);
    for (let i = 0; i < patch.length; i++) {
      const next = (i + 1) % patch.length;
      const edges = edgesAt(values, SECOND_SPARE + i * CORNER) & edgesAt(values, SECOND_SPARE + next * CORNER);
      if (edges > 0) seams.push([triangle[31 - Math.clz32(edges)], patch[next], patch[i]]);
    }
    return patch;
  }

  private setRow(at: number, x: number, y: number, z: number, scale: number): void {
    this.frame[at] = x * scale;
    this.frame[at + 1] = y * scale;
    this.frame[at + 2] = z * scale;
  }

  /** Makes a tile of an entry, if it is over the triangle. Returns false if that spoils the sheet. */
  private take(entry: number): boolean {
    const { frame: m, values } = this;
    const { corners } = this.index;
    const at = entry * 9;
    // biome-ignore format: one corner to a line
    const ax = corners[at] - m[9], ay = corners[at + 1] - m[10], az = corners[at + 2] - m[11],
      bx = corners[at + 3] - m[9], by = corners[at + 4] - m[10], bz = corners[at + 5] - m[11],
      cx = corners[at + 6] - m[9], cy = corners[at + 7] - m[10], cz = corners[at + 8] - m[11];
    // biome-ignore format: one coordinate of three corners
    const au = m[0] * ax + m[1] * ay + m[2] * az, bu = m[0] * bx + m[1] * by + m[2] * bz, cu = m[0] * cx + m[1] * cy + m[2] * cz;
    if (au <= 0 && bu <= 0 && cu <= 0) return true;
    // biome-ignore format: the same
    const av = m[3] * ax + m[4] * ay + m[5] * az, bv = m[3] * bx + m[4] * by + m[5] * bz, cv = m[3] * cx + m[4] * cy + m[5] * cz;
    if ((av <= 0 && bv <= 0 && cv <= 0) || (au + av >= 1 && bu + bv >= 1 && cu + cv >= 1)) return true;
    // A triangle that faces the other way has two corners swapped.
    const isTurned = (bu - au) * (cv - av) < (cu - au) * (bv - av);
    const second = FIRST_SPARE + (isTurned ? 2 * CORNER : CORNER);
    const third = FIRST_SPARE + (isTurned ? CORNER : 2 * CORNER);
    values[FIRST_SPARE] = au;
    values[FIRST_SPARE + 1] = av;
    values[FIRST_SPARE + 2] = m[6] * ax + m[7] * ay + m[8] * az;
    values[second] = bu;
    values[second + 1] = bv;
    values[second + 2] = m[6] * bx + m[7] * by + m[8] * bz;
    values[third] = cu;
    values[third + 1] = cv;
    values[third + 2] = m[6] * cx + m[7] * cy + m[8] * cz;
    let end = clip(values, FIRST_SPARE, FIRST_SPARE + 3 * CORNER, SECOND_SPARE, 0);
    end = clip(values, SECOND_SPARE, end, FIRST_SPARE, 4);
    end = clip(values, FIRST_SPARE, end, this.count * TILE, 8);
    return end < this.count * TILE + 3 * CORNER || this.addTile(entry, end, isTurned);
  }

  private addTile(entry: number, end: number, isTurned: boolean): boolean {
    const { frame: m, values, count: tile } = this;
    const first = tile * TILE;
    // biome-ignore format: the first corner, which all triangles of the fan share
    const u = values[first], v = values[first + 1], height = values[first + 2];
    let low = Math.min(height, values[first + CORNER + 2]);
    let high = Math.max(height, values[first + CORNER + 2]);
    // biome-ignore format: the integrals
    let area = 0, magnitude = 0, square = 0;
    for (let b = first + CORNER, c = b + CORNER; c < end; b = c, c += CORNER) {
      const share = (values[b] - u) * (values[c + 1] - v) - (values[c] - u) * (values[b + 1] - v);
      area += share;
      magnitude += share * meanMagnitude(height, values[b + 2], values[c + 2]);
      square += share * meanSquare(height, values[b + 2], values[c + 2]);
      if (values[c + 2] < low) low = values[c + 2];
      if (values[c + 2] > high) high = values[c + 2];
    }
    // It only touches the triangle, or it is another sheet, such as the back of a wall.
    if (area < COVER_PRECISION / 100 || low > m[12] || high < -m[12]) return true;
    entryNormal(this.index.corners, entry, normal);
    const cosine = Math.abs(normal[0] * m[6] + normal[1] * m[7] + normal[2] * m[8]);
    for (let from = end - CORNER, to = first; to < end; from = to, to += CORNER) {
      const own = vertexAt(values[to], values[to + 1]);
      if (own >= 0) this.atCorners[own] = Math.abs(values[to + 2]) * cosine;
      if ((edgesAt(values, from) & edgesAt(values, to)) === 0) this.unmatched += edgeCode(values, from, to, m[12]);
    }
    this.covered += area;
    this.entries[tile] = entry;
    this.areTurned[tile] = +isTurned;
    this.cosines[tile] = cosine;
    this.lows[tile] = low;
    this.highs[tile] = high;
    this.ends[tile] = end;
    this.integrals[3 * tile] = area;
    this.integrals[3 * tile + 1] = magnitude * cosine;
    this.integrals[3 * tile + 2] = square * cosine * cosine;
    this.count++;
    return cosine >= LEAST_COSINE && low >= -m[12] && high <= m[12];
  }
}
