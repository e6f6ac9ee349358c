import type { Matrix } from '../../math/matrix.ts';
import type { Lens } from '../camera/camera.ts';
import type { Draw } from '../draws.ts';
import type { Frame } from '../frame.ts';
import type { VisibilityBuffer } from '../raster/visibility.ts';
import { type Corners, corners, setVector, type Vectors, vectors } from './columns.ts';

export const FACET_CAPACITY = 1024;

const integers = (): Int32Array => new Int32Array(FACET_CAPACITY);
const threeVectors = (): Corners<Vectors> => corners(() => vectors(FACET_CAPACITY));

/** Visible triangles in view space, each set up once for all of its fragments. When full, the store starts over. */
export const facets = {
  count: 0,
  id: integers(),
  draw: new Array<Draw>(FACET_CAPACITY),
  triangle: integers(),
  /** 1 if the eye sees the back of the face. */
  isBack: new Uint8Array(FACET_CAPACITY),
  positions: threeVectors(),
  /** Of unit length, and turned to the side that the eye sees, as both sides of a face are lit. */
  normals: threeVectors(),
  /** On the line of sight through (x, y, 0), a corner's weight is in proportion to (x, y, 1) · this. */
  weightPlanes: threeVectors(),
  /** The square of how far the normal turns across a pixel. */
  normalSpread: new Float64Array(FACET_CAPACITY),
};

const scratch = {
  /** Where each corner's numbers start in the array that is being read. */
  places: corners(integers),
  matrix: new Float64Array(12),
  fetched: threeVectors(),
  faceNormal: vectors(FACET_CAPACITY),
};

/** Sets up the facets from `first` on, of which only the ids are known. */
export function setUpFacets(first: number, frame: Frame, { sources }: VisibilityBuffer, draws: readonly Draw[]): void {
  const { count, id, draw, triangle } = facets;
  for (let start = first, end = first; start < count; start = end) {
    const index = sources[id[start] << 1];
    const owner = draws[index];
    for (; end < count && sources[id[end] << 1] === index; end++) {
      draw[end] = owner;
      triangle[end] = sources[(id[end] << 1) | 1];
    }
    fetchCorners(start, end, owner.mesh.triangles, owner.mesh.positions, owner.toView);
    setUpPlanes(start, end, frame.camera.lens, +owner.isMirrored);
    if (frame.view.shading === 'flat' || owner.mesh.isFaceted) {
      for (let i = start; i < end; i++) useFaceNormal(i);
    } else {
      fetchCorners(start, end, owner.normals.indices, owner.normals.values, owner.normalsToView);
      setUpNormals(start, end);
    }
  }
}

/** In a large mesh most reads miss the cache, and short loops let many of them be under way at once. */
function fetchCorners(start: number, end: number, indices: Uint32Array, values: Float32Array, toView: Matrix): void {
  const { triangle } = facets;
  const { places, matrix, fetched } = scratch;
  for (let k = 0; k < 12; k++) matrix[k] = toView[k];
  for (let i = start | 0; i < end; i++) places.a[i] = Math.imul(indices[Math.imul(triangle[i], 3)], 3);
  for (let i = start | 0; i < end; i++) {
    const first = Math.imul(triangle[i], 3);
    places.b[i] = Math.imul(indices[first + 1], 3);
    places.c[i] = Math.imul(indices[first + 2], 3);
    fetched.a.x[i] = values[places.a[i]];
    fetched.b.x[i] = values[places.b[i]];
    fetched.c.x[i] = values[places.c[i]];
  }
  for (let i = start | 0; i < end; i++) {
    fetch(fetched.a, i, values, places.a[i], matrix);
    fetch(fetched.b, i, values, places.b[i], matrix);
    fetch(fetched.c, i, values, places.c[i], matrix);
  }
}

function fetch(out: Vectors, i: number, values: Float32Array, at: number, m: Matrix): void {
  const x = out.x[i];
  const y = values[at + 1];
  const z = values[at + 2];
  out.x[i] = m[0] * x + m[1] * y + m[2] * z + m[3];
  out.y[i] = m[4] * x + m[5] * y + m[6] * z + m[7];
  out.z[i] = m[8] * x + m[9] * y + m[10] * z + m[11];
}

/**
 * In homogeneous coordinates (x, y, w), a corner's weight is the volume that the line of sight spans with the other two
 * corners (Olano and Greer, 1997). These weights hold in space and not on the screen, so all that is interpolated with
 * them is perspective-correct, also on a triangle that reaches behind the eye.
 */
function setUpPlanes(start: number, end: number, { perspective, scaleX, scaleY }: Lens, isMirrored: number): void {
  const { positions, weightPlanes, isBack, normalSpread } = facets;
  const { faceNormal } = scratch;
  const { a, b, c } = scratch.fetched;
  const pixelsPerArea = scaleX * scaleY;
  for (let i = start | 0; i < end; i++) {
    // biome-ignore format: one corner a line
    const ax = a.x[i], ay = a.y[i], az = a.z[i], aw = 1 - az * perspective,
      bx = b.x[i], by = b.y[i], bz = b.z[i], bw = 1 - bz * perspective,
      cx = c.x[i], cy = c.y[i], cz = c.z[i], cw = 1 - cz * perspective;
    setVector(positions.a, i, ax, ay, az);
    setVector(positions.b, i, bx, by, bz);
    setVector(positions.c, i, cx, cy, cz);

    const nx = (by - ay) * (cz - az) - (bz - az) * (cy - ay);
    const ny = (bz - az) * (cx - ax) - (bx - ax) * (cz - az);
    const nz = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
    const towardEye = nz * aw - (nx * ax + ny * ay) * perspective;
    const facesAway = +(towardEye < 0);
    const side = 1 - 2 * facesAway;
    isBack[i] = facesAway ^ isMirrored;
    setVector(faceNormal, i, side * nx, side * ny, side * nz);
    normalSpread[i] = 1 / (1 + Math.abs(towardEye * pixelsPerArea));

    setVector(weightPlanes.a, i, side * (by * cw - bw * cy), side * (bw * cx - bx * cw), side * (bx * cy - by * cx));
    setVector(weightPlanes.b, i, side * (cy * aw - cw * ay), side * (cw * ax - cx * aw), side * (cx * ay - cy * ax));
    setVector(weightPlanes.c, i, side * (ay * bw - aw * by), side * (aw * bx - ax * bw), side * (ax * by - ay * bx));
  }
}

function setUpNormals(start: number, end: number): void {
  const { normals, normalSpread } = facets;
  const { faceNormal } = scratch;
  const { a, b, c } = scratch.fetched;
  for (let i = start | 0; i < end; i++) {
    let scaleA = inverseLength(a, i);
    let scaleB = inverseLength(b, i);
    let scaleC = inverseLength(c, i);
    if (!(scaleA + scaleB + scaleC < Infinity)) {
      useFaceNormal(i);
      continue;
    }
    const sumX = scaleA * a.x[i] + scaleB * b.x[i] + scaleC * c.x[i];
    const sumY = scaleA * a.y[i] + scaleB * b.y[i] + scaleC * c.y[i];
    const sumZ = scaleA * a.z[i] + scaleB * b.z[i] + scaleC * c.z[i];
    if (sumX * faceNormal.x[i] + sumY * faceNormal.y[i] + sumZ * faceNormal.z[i] < 0) {
      scaleA = -scaleA;
      scaleB = -scaleB;
      scaleC = -scaleC;
    }
    setVector(normals.a, i, scaleA * a.x[i], scaleA * a.y[i], scaleA * a.z[i]);
    setVector(normals.b, i, scaleB * b.x[i], scaleB * b.y[i], scaleB * b.z[i]);
    setVector(normals.c, i, scaleC * c.x[i], scaleC * c.y[i], scaleC * c.z[i]);
    // For unit vectors this is the sum of their squared distances from each other.
    normalSpread[i] *= 9 - (sumX * sumX + sumY * sumY + sumZ * sumZ);
  }
}

const inverseLength = ({ x, y, z }: Vectors, i: number): number =>
  1 / Math.sqrt(x[i] * x[i] + y[i] * y[i] + z[i] * z[i]);

function useFaceNormal(i: number): void {
  const { a, b, c } = facets.normals;
  const { faceNormal } = scratch;
  const scale = Math.min(inverseLength(faceNormal, i), 1e50);
  a.x[i] = b.x[i] = c.x[i] = scale * faceNormal.x[i];
  a.y[i] = b.y[i] = c.y[i] = scale * faceNormal.y[i];
  a.z[i] = b.z[i] = c.z[i] = scale * faceNormal.z[i];
  facets.normalSpread[i] = 0;
}
