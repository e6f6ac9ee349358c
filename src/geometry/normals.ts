import { toRadians } from '../math/scalar.ts';
import { groupByKey, nextCorner, previousCorner, triangleOfCorner } from './corners.ts';
import { CREASE_DEGREES, cosineBetween, faceNormals } from './face-normals.ts';
import { type Attribute, type Mesh, NO_VALUE } from './mesh.ts';
import { firstAtSamePosition } from './weld.ts';

const CREASE_COSINE = Math.cos(toRadians(CREASE_DEGREES));
const HALF_CREASE_COSINE = Math.cos(toRadians(CREASE_DEGREES / 2));
/** A smoothing group outranks the crease angle, but a right angle stays sharp: exporters put whole boxes in one. */
const GROUP_COSINE = Math.cos(toRadians(85));
/** At the hub of a larger fan only this many neighbors are averaged, so that time grows in step with the mesh. */
const MAX_NEIGHBORS = 48;

/** A unit normal for every corner: the source's where it has a usable one, and else a computed one. */
export function shadingNormals(mesh: Mesh): Required<Attribute> {
  if (!mesh.normals) return computeNormals(mesh);
  const given = mesh.normals.indices ?? mesh.triangles;
  const values = mesh.normals.values.slice();
  normalizeAll(values);
  const isUsable = (index: number): boolean =>
    index !== NO_VALUE &&
    Math.abs(values[index * 3]) + Math.abs(values[index * 3 + 1]) + Math.abs(values[index * 3 + 2]) > 0;
  if (given.every(isUsable)) return { values, indices: given };

  const computed = computeNormals(mesh);
  const both = new Float32Array(values.length + computed.values.length);
  both.set(values);
  both.set(computed.values, values.length);
  const indices = given.map((index, corner) =>
    isUsable(index) ? index : values.length / 3 + computed.indices[corner],
  );
  return { values: both, indices };
}

/** Averages the normals of the faces around each vertex by area, leaving out those across a crease. */
function computeNormals(mesh: Mesh): Required<Attribute> {
  const faces = faceNormals(mesh);
  const sameVertex = firstAtSamePosition(mesh.positions);
  const indices = new Uint32Array(mesh.triangles.length);
  for (let corner = 0; corner < indices.length; corner++) indices[corner] = sameVertex[mesh.triangles[corner]];

  // Most vertices have no crease, and one normal serves all of their corners.
  const averages = averageAroundVertices(indices, faces, sameVertex.length);
  const isCreased = findCreasedVertices(indices, faces, averages, mesh.smoothingGroups);
  if (!isCreased.includes(1)) return { values: averages, indices };
  return splitAtCreases(mesh, indices, faces, averages, isCreased);
}

function averageAroundVertices(vertices: Uint32Array, faces: Float32Array, vertexCount: number): Float32Array {
  const sums = new Float32Array(vertexCount * 3);
  for (let corner = 0, face = 0; corner < vertices.length; face += 4) {
    const x = faces[face] * faces[face + 3];
    const y = faces[face + 1] * faces[face + 3];
    const z = faces[face + 2] * faces[face + 3];
    for (const end = corner + 3; corner < end; corner++) {
      const at = vertices[corner] * 3;
      sums[at] += x;
      sums[at + 1] += y;
      sums[at + 2] += z;
    }
  }
  normalizeAll(sums);
  return sums;
}

/** Faces that are all within half the crease angle of their average are within the whole angle of each other. */
function findCreasedVertices(
  vertices: Uint32Array,
  faces: Float32Array,
  averages: Float32Array,
  groups: Uint32Array | undefined,
): Uint8Array {
  const isCreased = new Uint8Array(averages.length / 3);
  for (let corner = 0, face = 0; corner < vertices.length; face += 4) {
    const isGrouped = groups !== undefined && groups[face / 4] !== NO_VALUE;
    for (const end = corner + 3; corner < end; corner++) {
      const at = vertices[corner] * 3;
      const cosine =
        faces[face] * averages[at] + faces[face + 1] * averages[at + 1] + faces[face + 2] * averages[at + 2];
      if (isGrouped || (cosine < HALF_CREASE_COSINE && faces[face + 3] > 0)) isCreased[vertices[corner]] = 1;
    }
  }
  return isCreased;
}

/** Gives each corner at a creased vertex a normal of its own, after the shared ones. */
function splitAtCreases(
  mesh: Mesh,
  vertices: Uint32Array,
  faces: Float32Array,
  averages: Float32Array,
  isCreased: Uint8Array,
): Required<Attribute> {
  const indices = new Uint32Array(vertices.length);
  for (let corner = 0; corner < indices.length; corner++) {
    indices[corner] = isCreased[vertices[corner]] ? vertices[corner] : NO_VALUE;
  }
  const { starts, members } = groupByKey(indices, isCreased.length);
  const weights = new Float32Array(members.length);
  for (let i = 0; i < members.length; i++) {
    weights[i] = angleAt(mesh, members[i]) * faces[triangleOfCorner(members[i]) * 4 + 3];
  }
  const values = new Float32Array(averages.length + members.length * 3);
  values.set(averages);
  indices.set(vertices);

  const groups = mesh.smoothingGroups;
  const leftFor = new Int32Array(isCreased.length).fill(-1);
  const cameFrom = new Int32Array(isCreased.length).fill(-1);
  for (let vertex = 0; vertex < isCreased.length; vertex++) {
    const start = starts[vertex];
    const end = starts[vertex + 1];
    // Two faces that run along an edge in the same direction are wound against each other.
    let isMixed = false;
    for (let i = start; i < end; i++) {
      if (weights[i] === 0) continue;
      const next = vertices[nextCorner(members[i])];
      const previous = vertices[previousCorner(members[i])];
      isMixed ||= leftFor[next] === vertex || cameFrom[previous] === vertex;
      leftFor[next] = cameFrom[previous] = vertex;
    }

    for (let i = start; i < end; i++) {
      const face = triangleOfCorner(members[i]);
      const group = groups ? groups[face] : NO_VALUE;
      const limit = group === NO_VALUE ? CREASE_COSINE : GROUP_COSINE;
      const at = averages.length + i * 3;
      const first = Math.max(start, Math.min(i - MAX_NEIGHBORS / 2, end - MAX_NEIGHBORS));
      for (let j = first; j < Math.min(end, first + MAX_NEIGHBORS); j++) {
        const other = triangleOfCorner(members[j]);
        if (groups && j !== i && (group === 0 || groups[other] !== group)) continue;
        const cosine = cosineBetween(faces, face, other);
        const weight = cosine >= limit ? weights[j] : isMixed && -cosine >= limit ? -weights[j] : 0;
        for (let axis = 0; axis < 3; axis++) values[at + axis] += weight * faces[other * 4 + axis];
      }
      indices[members[i]] = at / 3;
    }
  }
  normalizeAll(values.subarray(averages.length));
  return { values, indices };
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
function normalizeAll(vectors: Float32Array): void {
  for (let at = 0; at < vectors.length; at += 3) {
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
