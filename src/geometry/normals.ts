import { finish, inRuns, RUN_LENGTH, type Steps } from '../base/steps.ts';
import { toRadians } from '../math/scalar.ts';
import { groupSteps, nextCorner, previousCorner, triangleOfCorner } from './corners.ts';
import { CREASE_COSINE, CREASE_DEGREES, cosineBetween, findFaceNormals } from './face-normals.ts';
import { Growable } from './growable.ts';
import { type Attribute, type Mesh, NO_VALUE } from './mesh.ts';
import { samePositionSteps } from './weld.ts';

const HALF_CREASE_COSINE = Math.cos(toRadians(CREASE_DEGREES / 2));
/** A smoothing group outranks the crease angle, but a right angle stays sharp: exporters put whole boxes in one. */
const GROUP_COSINE = Math.cos(toRadians(85));
/** At the hub of a larger fan only this many neighbors are averaged, so that time grows in step with the mesh. */
const MAX_NEIGHBORS = 48;

/** A unit normal for every corner: the source's where it has a usable one, and else a computed one. */
export const shadingNormals = (mesh: Mesh): Required<Attribute> => finish(normalSteps(mesh));

export function* normalSteps(mesh: Mesh): Steps<Required<Attribute>> {
  if (!mesh.normals) return yield* computeNormals(mesh);
  const given = mesh.normals.indices ?? mesh.triangles;
  const values = mesh.normals.values.slice();
  yield* normalizeAll(values);
  const isUsable = (index: number): boolean =>
    index !== NO_VALUE &&
    Math.abs(values[index * 3]) + Math.abs(values[index * 3 + 1]) + Math.abs(values[index * 3 + 2]) > 0;
  let isSound = true;
  yield* inRuns(given.length, (start, end) => {
    for (let corner = start; corner < end; corner++) isSound &&= isUsable(given[corner]);
  });
  if (isSound) return { values, indices: given };

  const computed = yield* computeNormals(mesh);
  const both = new Float32Array(values.length + computed.values.length);
  both.set(values);
  both.set(computed.values, values.length);
  const { indices } = computed;
  yield* inRuns(given.length, (start, end) => {
    for (let at = start; at < end; at++)
      indices[at] = isUsable(given[at]) ? given[at] : values.length / 3 + indices[at];
  });
  return { values: both, indices };
}

/** Averages the normals of the faces around each vertex by area, leaving out those across a crease. */
function* computeNormals(mesh: Mesh): Steps<Required<Attribute>> {
  const { positions, triangles, smoothingGroups } = mesh;
  const count = triangles.length / 3;
  // The normals of one run of faces. Finding them twice costs little, and keeping all would take as much as the mesh.
  const faces = new Float32Array(RUN_LENGTH * 4);
  const sameVertex = yield* samePositionSteps(positions);

  // Most vertices have no crease, and one normal serves all of their corners.
  const indices = new Uint32Array(triangles.length);
  // The room for a few more takes no memory until it is used, and spares a copy.
  const averages = new Float32Array(positions.length + 3 * (count >> 3)).subarray(0, positions.length);
  yield* inRuns(count, (start, end) => {
    for (let corner = start * 3; corner < end * 3; corner++) indices[corner] = sameVertex[triangles[corner]];
    findFaceNormals(mesh, start, end, faces, 0);
    addToVertices(indices, faces, averages, start, end);
  });
  yield* normalizeAll(averages);
  const isCreased = new Uint8Array(sameVertex.length);
  yield* inRuns(count, (start, end) => {
    findFaceNormals(mesh, start, end, faces, 0);
    markCreases(indices, faces, averages, smoothingGroups, isCreased, start, end);
  });
  if (!isCreased.includes(1)) return { values: averages, indices };
  return yield* splitAtCreases(mesh, indices, averages, isCreased);
}

function addToVertices(
  vertices: Uint32Array,
  faces: Float32Array,
  sums: Float32Array,
  start: number,
  end: number,
): void {
  for (let triangle = start, face = 0; triangle < end; triangle++, face += 4) {
    const x = faces[face] * faces[face + 3];
    const y = faces[face + 1] * faces[face + 3];
    const z = faces[face + 2] * faces[face + 3];
    for (let k = 0; k < 3; k++) {
      const at = vertices[triangle * 3 + k] * 3;
      sums[at] += x;
      sums[at + 1] += y;
      sums[at + 2] += z;
    }
  }
}

/** Faces that are all within half the crease angle of their average are within the whole angle of each other. */
function markCreases(
  vertices: Uint32Array,
  faces: Float32Array,
  averages: Float32Array,
  groups: Uint32Array | undefined,
  isCreased: Uint8Array,
  start: number,
  end: number,
): void {
  for (let triangle = start, face = 0; triangle < end; triangle++, face += 4) {
    const isGrouped = groups !== undefined && groups[triangle] !== NO_VALUE;
    for (let corner = triangle * 3; corner < triangle * 3 + 3; corner++) {
      const at = vertices[corner] * 3;
      const cosine =
        faces[face] * averages[at] + faces[face + 1] * averages[at + 1] + faces[face + 2] * averages[at + 2];
      if (isGrouped || (cosine < HALF_CREASE_COSINE && faces[face + 3] > 0)) isCreased[vertices[corner]] = 1;
    }
  }
}

/** Gives each corner at a creased vertex a normal of its own, after the shared ones. `vertices` become the indices. */
function* splitAtCreases(
  mesh: Mesh,
  vertices: Uint32Array,
  averages: Float32Array,
  isCreased: Uint8Array,
): Steps<Required<Attribute>> {
  const { corners, places, faceNumbers, faces } = yield* creasedCorners(mesh, vertices, isCreased);
  const { starts, members } = yield* groupSteps(places, isCreased.length);
  const faceOf = new Uint32Array(members.length);
  const weights = new Float32Array(members.length);
  yield* inRuns(members.length, (start, end) => {
    for (let i = start; i < end; i++) {
      faceOf[i] = faceNumbers[members[i]];
      members[i] = corners[members[i]];
      weights[i] = angleAt(mesh, members[i]) * faces[faceOf[i] * 4 + 3];
    }
  });
  const length = averages.length + members.length * 3;
  const fits = length * 4 <= averages.buffer.byteLength;
  const values = fits ? new Float32Array(averages.buffer, 0, length) : new Float32Array(length);
  if (!fits) values.set(averages);
  yield;

  const groups = mesh.smoothingGroups;
  // The last vertex, plus 1, that had an edge to each one, and from it.
  const leftFor = new Uint32Array(isCreased.length);
  const cameFrom = new Uint32Array(isCreased.length);
  const split = (vertex: number): void => {
    const start = starts[vertex];
    const end = starts[vertex + 1];
    // Two faces that run along an edge in the same direction are wound against each other.
    let isMixed = false;
    for (let i = start; i < end; i++) {
      if (weights[i] === 0) continue;
      const next = vertices[nextCorner(members[i])];
      const previous = vertices[previousCorner(members[i])];
      isMixed ||= leftFor[next] === vertex + 1 || cameFrom[previous] === vertex + 1;
      leftFor[next] = cameFrom[previous] = vertex + 1;
    }

    for (let i = start; i < end; i++) {
      const group = groups ? groups[triangleOfCorner(members[i])] : NO_VALUE;
      const limit = group === NO_VALUE ? CREASE_COSINE : GROUP_COSINE;
      const at = averages.length + i * 3;
      const first = Math.max(start, Math.min(i - MAX_NEIGHBORS / 2, end - MAX_NEIGHBORS));
      for (let j = first; j < Math.min(end, first + MAX_NEIGHBORS); j++) {
        const other = faceOf[j];
        if (groups && j !== i && (group === 0 || groups[triangleOfCorner(members[j])] !== group)) continue;
        const cosine = cosineBetween(faces, faceOf[i], other);
        const weight = cosine >= limit ? weights[j] : isMixed && -cosine >= limit ? -weights[j] : 0;
        for (let axis = 0; axis < 3; axis++) values[at + axis] += weight * faces[other * 4 + axis];
      }
    }
  };
  yield* inRuns(isCreased.length, (start, end) => {
    for (let vertex = start; vertex < end; vertex++) if (isCreased[vertex]) split(vertex);
  });
  yield* inRuns(members.length, (start, end) => {
    for (let i = start; i < end; i++) vertices[members[i]] = averages.length / 3 + i;
  });
  yield* normalizeAll(values.subarray(averages.length));
  return { values, indices: vertices };
}

/** The corners at creased vertices. */
interface CreasedCorners {
  readonly corners: Uint32Array;
  /** Each one's vertex, and the number of its face among `faces`, which holds the normals of only those. */
  readonly places: Uint32Array;
  readonly faceNumbers: Uint32Array;
  readonly faces: Float32Array;
}

function* creasedCorners(mesh: Mesh, vertices: Uint32Array, isCreased: Uint8Array): Steps<CreasedCorners> {
  const [corners, places, faceNumbers, triangles] = [0, 1, 2, 3].map(() => new Growable(Uint32Array));
  yield* inRuns(vertices.length / 3, (start, end) => {
    for (let triangle = start; triangle < end; triangle++) {
      const countBefore = corners.length;
      for (let corner = triangle * 3; corner < triangle * 3 + 3; corner++) {
        if (!isCreased[vertices[corner]]) continue;
        corners.push(corner);
        places.push(vertices[corner]);
        faceNumbers.push(triangles.length);
      }
      if (corners.length > countBefore) triangles.push(triangle);
    }
  });
  const faces = new Float32Array(triangles.length * 4);
  yield* inRuns(triangles.length, (start, end) => {
    for (let i = start; i < end; i++) findFaceNormals(mesh, triangles.values[i], triangles.values[i] + 1, faces, i * 4);
  });
  return { corners: corners.view(), places: places.view(), faceNumbers: faceNumbers.view(), faces };
}

/** Weighting by angle makes a normal the same however a polygon was split into triangles. */
function angleAt({ positions, triangles }: Mesh, corner: number): number {
  const here = triangles[corner] * 3;
  const next = triangles[nextCorner(corner)] * 3;
  const previous = triangles[previousCorner(corner)] * 3;
  let uu = 0;
  let uv = 0;
  let vv = 0;
  for (let axis = 0; axis < 3; axis++) {
    const u = positions[next + axis] - positions[here + axis];
    const v = positions[previous + axis] - positions[here + axis];
    uu += u * u;
    uv += u * v;
    vv += v * v;
  }
  return Math.acos(uv / Math.sqrt(uu * vv)) || 0;
}

/** Vectors that are zero or not finite become zero. */
const normalizeAll = (vectors: Float32Array): Steps =>
  inRuns(vectors.length / 3, (start, end) => normalizeRun(vectors, start, end));

function normalizeRun(vectors: Float32Array, start: number, end: number): void {
  for (let at = start * 3; at < end * 3; at += 3) {
    const x = vectors[at];
    const y = vectors[at + 1];
    const z = vectors[at + 2];
    const length = Math.sqrt(x * x + y * y + z * z);
    if (length > 0 && length < Infinity) {
      vectors[at] = x / length;
      vectors[at + 1] = y / length;
      vectors[at + 2] = z / length;
    } else {
      vectors[at] = vectors[at + 1] = vectors[at + 2] = 0;
    }
  }
}
