import type { Draw } from '../draws.ts';
import type { Frame } from '../frame.ts';
import type { VisibilityBuffer } from '../raster/visibility.ts';
import { BATCH_SIZE, fragments } from './fragments.ts';

const CAPACITY = 512;

/** Visible triangles in view space, each set up once for all of its fragments. When full, the store starts over. */
export const facets = {
  count: 0,
  id: new Int32Array(CAPACITY),
  draw: [] as Draw[],
  triangle: new Int32Array(CAPACITY),
  /** 1 if the eye sees the back of the face. */
  isBack: new Uint8Array(CAPACITY),
  /** The three corners. */
  positions: new Float64Array(CAPACITY * 9),
  /** Their unit normals, turned to the side that the eye sees, as both sides of a face are lit. */
  normals: new Float64Array(CAPACITY * 9),
  /** For each corner a, b and c, such that its weight along the line of sight (x, y) is in proportion to ax + by + c. */
  weightPlanes: new Float64Array(CAPACITY * 9),
  /** The square of how far the normal turns across a pixel. */
  normalSpread: new Float64Array(CAPACITY),
};

/** By the low bits of an id: the facet that may hold it. */
const lookup = new Int32Array(4 * CAPACITY);
const faceNormal = new Float64Array(3);

/** Finds each fragment's facet, and where on it the fragment lies. */
export function locate(frame: Frame, buffer: VisibilityBuffer, draws: readonly Draw[]): void {
  const { count, id, facet, sight, weights } = fragments;
  const { weightPlanes } = facets;
  if (facets.count + BATCH_SIZE > CAPACITY) facets.count = 0;
  for (let i = 0; i < count; i++) {
    const key = id[i] & (lookup.length - 1);
    if (lookup[key] >= facets.count || facets.id[lookup[key]] !== id[i]) {
      lookup[key] = addFacet(frame, id[i], draws[buffer.sources[id[i] * 2]], buffer.sources[id[i] * 2 + 1]);
    }
    facet[i] = lookup[key];
  }

  for (let i = 0; i < count; i++) {
    const at = facet[i] * 9;
    const x = sight[i * 2];
    const y = sight[i * 2 + 1];
    // A fragment can lie a little outside its triangle, which snapping moved. It then takes a point on the edge.
    const a = aboveZero(weightPlanes[at] * x + weightPlanes[at + 1] * y + weightPlanes[at + 2]);
    const b = aboveZero(weightPlanes[at + 3] * x + weightPlanes[at + 4] * y + weightPlanes[at + 5]);
    const c = aboveZero(weightPlanes[at + 6] * x + weightPlanes[at + 7] * y + weightPlanes[at + 8]);
    const inverse = 1 / (a + b + c);
    weights[i * 3] = a * inverse;
    weights[i * 3 + 1] = b * inverse;
    weights[i * 3 + 2] = c * inverse;
  }
}

/** Twice the value, or next to nothing if it is negative, with no branch. */
const aboveZero = (value: number): number => value + Math.abs(value) + 1e-100;

function addFacet(frame: Frame, id: number, draw: Draw, triangle: number): number {
  const facet = facets.count++;
  facets.id[facet] = id;
  facets.draw[facet] = draw;
  facets.triangle[facet] = triangle;

  const { mesh, toView: m } = draw;
  const { positions } = facets;
  for (let corner = 0, to = facet * 9; corner < 3; corner++, to += 3) {
    const from = mesh.triangles[triangle * 3 + corner] * 3;
    const x = mesh.positions[from];
    const y = mesh.positions[from + 1];
    const z = mesh.positions[from + 2];
    positions[to] = m[0] * x + m[1] * y + m[2] * z + m[3];
    positions[to + 1] = m[4] * x + m[5] * y + m[6] * z + m[7];
    positions[to + 2] = m[8] * x + m[9] * y + m[10] * z + m[11];
  }
  setUpPlanes(frame, facet);
  setUpNormals(frame, facet);
  return facet;
}

/**
 * In homogeneous coordinates (x, y, w), a corner's weight is the volume that the line of sight spans with the other two
 * corners (Olano and Greer, 1997). These weights hold in space and not on the screen, so all that is interpolated with
 * them is perspective-correct, also on a triangle that reaches behind the eye.
 */
function setUpPlanes({ camera }: Frame, facet: number): void {
  const { positions: p, weightPlanes: planes } = facets;
  const { perspective, scaleX, scaleY } = camera.lens;
  const at = facet * 9;
  // biome-ignore format: one corner a line
  const ax = p[at], ay = p[at + 1], az = p[at + 2], aw = 1 - az * perspective,
    bx = p[at + 3], by = p[at + 4], bz = p[at + 5], bw = 1 - bz * perspective,
    cx = p[at + 6], cy = p[at + 7], cz = p[at + 8], cw = 1 - cz * perspective;
  const nx = (by - ay) * (cz - az) - (bz - az) * (cy - ay);
  const ny = (bz - az) * (cx - ax) - (bx - ax) * (cz - az);
  const nz = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
  const towardEye = nz * aw - (nx * ax + ny * ay) * perspective;
  const side = towardEye < 0 ? -1 : 1;
  facets.isBack[facet] = +(towardEye < 0 !== facets.draw[facet].isMirrored);

  planes[at] = side * (by * cw - bw * cy);
  planes[at + 1] = side * (bw * cx - bx * cw);
  planes[at + 2] = side * (bx * cy - by * cx);
  planes[at + 3] = side * (cy * aw - cw * ay);
  planes[at + 4] = side * (cw * ax - cx * aw);
  planes[at + 5] = side * (cx * ay - cy * ax);
  planes[at + 6] = side * (ay * bw - aw * by);
  planes[at + 7] = side * (aw * bx - ax * bw);
  planes[at + 8] = side * (ax * by - ay * bx);

  const scale = side / Math.sqrt(nx * nx + ny * ny + nz * nz + 1e-100);
  faceNormal[0] = nx * scale;
  faceNormal[1] = ny * scale;
  faceNormal[2] = nz * scale;
  facets.normalSpread[facet] = 1 / (1 + Math.abs(towardEye * scaleX * scaleY));
}

function setUpNormals({ view }: Frame, facet: number): void {
  const { normals } = facets;
  const at = facet * 9;
  const isFlat = view.shading === 'flat';
  if (isFlat || !cornerNormals(facets.draw[facet], facets.triangle[facet], normals, at)) {
    for (let k = 0; k < 9; k++) normals[at + k] = faceNormal[k % 3];
  }
  const sumX = normals[at] + normals[at + 3] + normals[at + 6];
  const sumY = normals[at + 1] + normals[at + 4] + normals[at + 7];
  const sumZ = normals[at + 2] + normals[at + 5] + normals[at + 8];
  if (sumX * faceNormal[0] + sumY * faceNormal[1] + sumZ * faceNormal[2] < 0) {
    for (let k = 0; k < 9; k++) normals[at + k] = -normals[at + k];
  }
  // For unit vectors this is the sum of their squared distances from each other.
  facets.normalSpread[facet] *= 9 - (sumX * sumX + sumY * sumY + sumZ * sumZ);
}

/** Writes a triangle's three unit normals in view space. False if one of them has no direction. */
export function cornerNormals(draw: Draw, triangle: number, out: Float64Array, at: number): boolean {
  const { values, indices } = draw.normals;
  const m = draw.normalsToView;
  for (let corner = 0, to = at; corner < 3; corner++, to += 3) {
    const from = indices[triangle * 3 + corner] * 3;
    const x = m[0] * values[from] + m[1] * values[from + 1] + m[2] * values[from + 2];
    const y = m[4] * values[from] + m[5] * values[from + 1] + m[6] * values[from + 2];
    const z = m[8] * values[from] + m[9] * values[from + 1] + m[10] * values[from + 2];
    const inverse = 1 / Math.sqrt(x * x + y * y + z * z);
    if (!(inverse < Infinity)) return false;
    out[to] = x * inverse;
    out[to + 1] = y * inverse;
    out[to + 2] = z * inverse;
  }
  return true;
}
