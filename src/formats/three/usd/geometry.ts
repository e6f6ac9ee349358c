// What a prim draws: a mesh, points, curves or one of the shapes that USD defines.

import {
  BoxGeometry,
  type BufferGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  PlaneGeometry,
  SphereGeometry,
} from 'three';
import { InputError } from '../../../base/errors.ts';
import { gather, perCorner, sequence } from '../../../geometry/arrays.ts';
import type { Run } from '../../../geometry/draft.ts';
import type { Attribute } from '../../../geometry/mesh.ts';
import type { Tally } from '../../tally.ts';
import { type LoadedShape, segmentsAlong } from '../shapes.ts';
import type { Prim } from './prim.ts';

const AROUND = 64;

/** The names of the primvars that the materials read. */
export interface Primvars {
  readonly uvs?: string;
  readonly colors?: string;
  readonly alphas?: string;
}

/** For each corner that is drawn: its place in the file's list of corners, its face and its point. */
interface Corners {
  readonly faceVarying: Uint32Array;
  readonly uniform: Uint32Array;
  readonly vertex: Uint32Array;
}

function interpolationOf(prim: Prim, name: string, count: number): string {
  const stated = prim.metadata(name, 'interpolation');
  if (stated) return stated === 'varying' ? 'vertex' : String(stated);
  // Files that leave it out seldom mean the default, which is `constant`.
  if (name === 'normals' || 3 * count === prim.numbers('points').length) return 'vertex';
  return count === prim.numbers('faceVertexIndices').length ? 'faceVarying' : 'constant';
}

/** Without `corners`, there is one value for each point. A constant one belongs to the material. */
function primvar(prim: Prim, name: string | undefined, width: number, corners?: Corners): Attribute | undefined {
  if (!name || prim.numbers(name).length === 0) return undefined;
  const values = Float32Array.from(prim.numbers(name));
  const listed = Uint32Array.from(prim.numbers(`${name}:indices`));
  const interpolation = interpolationOf(prim, name, listed.length || values.length / width);
  if (
    interpolation === 'vertex' &&
    listed.length === 0 &&
    3 * values.length === width * prim.numbers('points').length
  ) {
    return { values };
  }
  const places = corners?.[interpolation as keyof Corners];
  return places && { values, indices: listed.length > 0 ? gather(listed, places) : places.slice() };
}

function pointData(prim: Prim, primvars: Primvars, corners?: Corners): LoadedShape {
  const points = prim.numbers('points');
  return {
    positions: Float32Array.from(points).subarray(0, points.length - (points.length % 3)),
    uvs: primvar(prim, primvars.uvs, 2, corners),
    bodyColors: primvar(prim, primvars.colors, 3, corners),
    alphas: primvar(prim, primvars.alphas, 1, corners),
  };
}

/** Material 0 is the mesh's own, and each subset has the next. */
function runsOf(prim: Prim, subsets: readonly Prim[], faces: Uint32Array, smoothingGroup?: number): Run[] {
  const materials = new Uint32Array(prim.numbers('faceVertexCounts').length);
  for (const [i, subset] of subsets.entries()) {
    for (const face of Array.from(subset.numbers('indices'))) materials[face] = i + 1;
  }
  const runs: Run[] = [];
  for (const [firstFace, material] of gather(materials, faces).entries()) {
    if (material === runs.at(-1)?.material) continue;
    runs.push({ name: '', material, smoothingGroup, firstFace, firstLine: 0, firstPoint: 0 });
  }
  return runs;
}

export function meshShape(prim: Prim, subsets: readonly Prim[], primvars: Primvars, tally: Tally): LoadedShape {
  const sizes = Uint32Array.from(prim.numbers('faceVertexCounts'));
  const indices = Uint32Array.from(prim.numbers('faceVertexIndices'));
  if (sizes.reduce((sum, size) => sum + size, 0) !== indices.length || prim.numbers('points').length === 0) {
    if (indices.length + sizes.length > 0) tally.add('left out {surface} whose faces do not fit its points');
    return { positions: new Float32Array(0) };
  }
  const holes = new Set(Array.from(prim.numbers('holeIndices')));
  const isLeftHanded = prim.value('orientation') === 'leftHanded';
  const faces = sequence(sizes.length).filter((face) => !holes.has(face));
  const faceSizes = gather(sizes, faces);
  const uniform = perCorner(faces, faceSizes);
  const faceVarying = new Uint32Array(uniform.length);
  for (let face = 0, start = 0, at = 0; face < sizes.length; start += sizes[face++]) {
    const size = holes.has(face) ? 0 : sizes[face];
    for (let k = 0; k < size; k++) faceVarying[at++] = start + (isLeftHanded ? (size - k) % size : k);
  }
  const corners = { faceVarying, uniform, vertex: gather(indices, faceVarying) };
  // Subdivision is the default, so only a file that asks for it by name is taken to mean it.
  const isSubdivided = ['catmullClark', 'loop'].includes(String(prim.value('subdivisionScheme')));
  if (isSubdivided) tally.add('drew {subdivision surface} without subdividing');
  const runs = runsOf(prim, subsets, faces, isSubdivided ? 1 : undefined);
  return {
    ...pointData(prim, primvars, corners),
    normals: primvar(prim, 'primvars:normals', 3, corners) ?? primvar(prim, 'normals', 3, corners),
    corners: corners.vertex,
    faceSizes,
    runs: runs.length > 0 ? runs : undefined,
  };
}

export function pointsShape(prim: Prim, primvars: Primvars): LoadedShape {
  const shape = pointData(prim, primvars);
  return { ...shape, points: sequence(shape.positions.length / 3) };
}

export function curvesShape(prim: Prim, primvars: Primvars, tally: Tally): LoadedShape {
  const shape = pointData(prim, primvars);
  const counts = Array.from(prim.numbers('curveVertexCounts'));
  const all = sequence(shape.positions.length / 3);
  if (counts.some((count) => count < 0)) throw new InputError(`${prim.path} has a curve with a negative count`);
  if (prim.value('type') !== 'linear') tally.add('drew {curve} straight between control points', counts.length);
  let end = 0;
  const lines = counts.flatMap((count) => {
    end += count;
    return [...segmentsAlong(all.subarray(end - count, end), prim.value('wrap') === 'periodic')];
  });
  return { ...shape, lines: Uint32Array.from(lines) };
}

export const SHAPE_ATTRIBUTES = ['axis', 'size', 'radius', 'radiusTop', 'radiusBottom', 'height', 'width', 'length'];

/** Undefined for any other type of prim. The defaults are those of UsdGeom's schemas. */
export function intrinsicGeometry(prim: Prim): BufferGeometry | undefined {
  const size = (name: string, fallback: number): number => prim.numbers(name)[0] ?? fallback;
  const axis = prim.value('axis') ?? 'Z';
  // three.js builds these along y.
  const alongAxis = (geometry: BufferGeometry): BufferGeometry =>
    axis === 'Y' ? geometry : axis === 'X' ? geometry.rotateZ(-Math.PI / 2) : geometry.rotateX(Math.PI / 2);
  const cylinder = (top: number, bottom: number): BufferGeometry =>
    alongAxis(new CylinderGeometry(top, bottom, size('height', 2), AROUND));
  switch (prim.type) {
    case 'Cube':
      return new BoxGeometry(size('size', 2), size('size', 2), size('size', 2));
    case 'Sphere':
      return new SphereGeometry(size('radius', 1), AROUND, AROUND / 2);
    case 'Cylinder':
      return cylinder(size('radius', 1), size('radius', 1));
    case 'Cylinder_1':
      return cylinder(size('radiusTop', 1), size('radiusBottom', 1));
    case 'Cone':
      return cylinder(0, size('radius', 1));
    case 'Capsule':
      return alongAxis(new CapsuleGeometry(size('radius', 0.5), size('height', 1), AROUND / 4, AROUND));
    case 'Plane': {
      const plane = new PlaneGeometry(size('width', 2), size('length', 2));
      return axis === 'Z' ? plane : axis === 'X' ? plane.rotateY(Math.PI / 2) : plane.rotateX(-Math.PI / 2);
    }
    default:
      return undefined;
  }
}
