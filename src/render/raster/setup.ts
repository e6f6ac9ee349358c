import { RUN_LENGTH } from '../../base/steps.ts';
import { lesser } from '../../math/scalar.ts';
import type { FinePixels } from './fine-pixels.ts';
import { type ProjectedVertices, SUBSAMPLES } from './vertices.ts';

const integers = (each = 1): Int32Array => new Int32Array(RUN_LENGTH * each);
const numbers = (each = 1): Float64Array => new Float64Array(RUN_LENGTH * each);

/** The triangles being drawn. Each stage of the rasterizer is a loop over them. See "Hot loops" in docs/internals.md. */
export const batch = {
  count: 0,
  /** Its number in the mesh, and its three vertices. */
  triangle: integers(),
  corners: { a: integers(), b: integers(), c: integers() },

  /** The first row of samples at or below each corner, from the top one down. */
  rows: { top: integers(), middle: integers(), bottom: integers() },
  /** From top to bottom. The first column at or after an edge is the whole part of offset + row × slope. */
  longEdge: { offset: numbers(), slope: numbers() },
  /** Two for each triangle: above its middle corner, and below. */
  shortEdges: { offset: numbers(2), slope: numbers(2) },
  /** At a sample it is origin + column × slopeX + row × slopeY. `range` is from the far corner to the near one. */
  depth: { origin: numbers(), slopeX: numbers(), slopeY: numbers(), range: numbers() },
};

/**
 * Fills the batch with the triangles from `start` that may hold a sample. Most do not: they lie between two columns or
 * two rows, or off the grid. Gives where it stopped, which is `end` or a triangle that needs clipping.
 */
export function fillBatch(triangles: Uint32Array, start: number, end: number, { cells }: ProjectedVertices): number {
  const { triangle, corners } = batch;
  let count = 0;
  let next = start | 0;
  for (let at = next * 3; next < end; next++, at += 3) {
    const a = triangles[at] | 0;
    const b = triangles[at + 1] | 0;
    const c = triangles[at + 2] | 0;
    const cell = cells[a];
    const spread = (cell ^ cells[b]) | (cell ^ cells[c]);
    if ((cell | spread) < 0) break;
    triangle[count] = next;
    corners.a[count] = a;
    corners.b[count] = b;
    corners.c[count] = c;
    // Each is written, and then kept or not with no branch, which no processor could predict here.
    count += ((0 - (spread & 0xffff)) & (0 - (spread >> 16))) >>> 31;
  }
  batch.count = count;
  return next;
}

/** Back-face culling: takes the triangles whose area on the grid has the sign of `backSign` out of the batch. */
export function cullBacks({ points }: ProjectedVertices, backSign: number): void {
  const { count, triangle, corners } = batch;
  let kept = 0;
  for (let i = 0; i < count; i++) {
    // biome-ignore format: one corner a line
    const a = corners.a[i], ax = points[a << 1], ay = points[(a << 1) | 1],
      b = corners.b[i], bx = points[b << 1], by = points[(b << 1) | 1],
      c = corners.c[i], cx = points[c << 1], cy = points[(c << 1) | 1];
    triangle[kept] = triangle[i];
    corners.a[kept] = a;
    corners.b[kept] = b;
    corners.c[kept] = c;
    kept += +(((bx - ax) * (cy - ay) - (cx - ax) * (by - ay)) * backSign < 0);
  }
  batch.count = kept;
}

/** Takes the triangles whose bounds hold none of these pixels out of the batch. */
export function cullOutside({ cells }: ProjectedVertices, fine: FinePixels): void {
  const { count, corners } = batch;
  const { numbers } = fine;
  const toPixels = 1 / fine.side;
  let kept = 0;
  for (let i = 0; i < count; i++) {
    // biome-ignore format: the three corners
    const a = cells[corners.a[i]], b = cells[corners.b[i]], c = cells[corners.c[i]];
    const left = ((Math.min(a & 0xffff, b & 0xffff, c & 0xffff) + 0.5) * toPixels) | 0;
    const right = ((Math.max(a & 0xffff, b & 0xffff, c & 0xffff) - 0.5) * toPixels) | 0;
    const bottom = (((Math.max(a, b, c) >> 16) - 0.5) * toPixels) | 0;
    let row = (((Math.min(a, b, c) >> 16) + 0.5) * toPixels) | 0;
    while (row <= bottom && numbers[fine.at(left, row)] === numbers[fine.at(right + 1, row)]) row++;
    if (row <= bottom) move(i, kept++);
  }
  batch.count = kept;
}

function move(from: number, to: number): void {
  const { triangle, corners } = batch;
  triangle[to] = triangle[from];
  corners.a[to] = corners.a[from];
  corners.b[to] = corners.b[from];
  corners.c[to] = corners.c[from];
}

/** Scratch space for the x of three corners. It is longer than needed, as V8 treats no tiny array as a constant. */
const cornerX = integers();

/** Finds the edges and the plane of each triangle. `backSign` is that of the area of a face that shows its back. */
export function setUp({ points, depths }: ProjectedVertices, backSign: number): void {
  const { count, corners, rows, longEdge, shortEdges, depth } = batch;
  const xOf = cornerX;
  const toSamples = 1 / SUBSAMPLES;
  for (let i = 0; i < count; i++) {
    // biome-ignore format: one corner a line
    const a = corners.a[i], ax = points[a << 1], ay = points[(a << 1) | 1], az = depths[a],
      b = corners.b[i], bx = points[b << 1], by = points[(b << 1) | 1], bz = depths[b],
      c = corners.c[i], cx = points[c << 1], cy = points[(c << 1) | 1], cz = depths[c];

    // biome-ignore format: the sides from a to b and to c
    const ux = (bx - ax) * toSamples, uy = (by - ay) * toSamples, uz = bz - az,
      vx = (cx - ax) * toSamples, vy = (cy - ay) * toSamples, vz = cz - az;
    const area = ux * vy - vx * uy;
    const slopeX = (uz * vy - vz * uy) / area;
    const slopeY = (vz * ux - uz * vx) / area;
    // A back face is pushed back by as much as snapping can move it, so that a front face in the same place wins.
    const depthBias = +(area * backSign > 0) * ((Math.abs(slopeX) + Math.abs(slopeY)) / 128 + 1e-6);
    depth.origin[i] = az - depthBias - (ax * slopeX + ay * slopeY) * toSamples;
    depth.slopeX[i] = slopeX;
    depth.slopeY[i] = slopeY;
    depth.range[i] = (Math.abs(uz) + Math.abs(vz) + Math.abs(uz - vz)) / 2;

    // Sort the corners from the top down, by keys that hold a corner's y above its number.
    const upper = lesser(ay << 2, (by << 2) | 1);
    const lower = upper ^ (ay << 2) ^ ((by << 2) | 1);
    const top = lesser(upper, (cy << 2) | 2);
    const rest = top ^ upper ^ ((cy << 2) | 2);
    const middle = lesser(rest, lower);
    const bottom = middle ^ rest ^ lower;
    xOf[0] = ax;
    xOf[1] = bx;
    xOf[2] = cx;
    rows.top[i] = rowAt(top >> 2);
    rows.middle[i] = rowAt(middle >> 2);
    rows.bottom[i] = rowAt(bottom >> 2);
    setEdge(longEdge, i, xOf[top & 3], top >> 2, xOf[bottom & 3], bottom >> 2);
    setEdge(shortEdges, i << 1, xOf[top & 3], top >> 2, xOf[middle & 3], middle >> 2);
    setEdge(shortEdges, (i << 1) | 1, xOf[middle & 3], middle >> 2, xOf[bottom & 3], bottom >> 2);
  }
}

const rowAt = (y: number): number => (y + 255) >> 8;

/**
 * An edge crosses a row at n / d for whole numbers n and d, and the next column is the whole part of (n − ½) / d + 1.
 * Within the guard band, rounding errors stay under that ½, so coverage is exact.
 */
function setEdge(edges: typeof batch.longEdge, i: number, x0: number, y0: number, x1: number, y1: number): void {
  const inverse = 1 / (y1 - y0);
  edges.offset[i] = ((x0 / SUBSAMPLES) * y1 - (x1 / SUBSAMPLES) * y0 - 0.5 / SUBSAMPLES) * inverse + 1;
  edges.slope[i] = (x1 - x0) * inverse;
}
