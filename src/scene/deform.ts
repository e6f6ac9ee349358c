import { cached } from '../base/cached.ts';
import { finish, inRuns } from '../base/steps.ts';
import { pickRows } from '../geometry/arrays.ts';
import { createMesh, type Mesh } from '../geometry/mesh.ts';
import { type Matrix, multiply } from '../math/matrix.ts';
import { type Animated, type Moment, valueAt } from './keyframes.ts';
import { matrixOfSteps, type TransformStep } from './transform.ts';

/** A place in a skeleton. One without a parent lies in the space of the node that shows the skin. */
export interface Bone {
  readonly parent?: Bone;
  readonly matrix: Matrix;
  /** A transform with keyframes, which stands in place of `matrix`. */
  readonly motion?: readonly TransformStep[];
}

export interface Joint {
  readonly bone: Bone;
  /** From the mesh's positions to the bone's space. */
  readonly inverseBind: Matrix;
}

export interface Skin {
  readonly joints: readonly Joint[];
  /** The same number of indices into `joints` for every position. */
  readonly influences: Uint32Array;
  /** The share of each influence. Those of one position add up to 1. */
  readonly weights: Float32Array;
}

export interface Morph {
  /** What each target adds at a weight of 1. */
  readonly targets: readonly { readonly positions?: Float32Array; readonly normals?: Float32Array }[];
  readonly weights: Animated;
}

/** The morph applies first. The mesh has no origin, and its normals, if any, are one for each position. */
export interface Deformation {
  readonly morph?: Morph;
  readonly skin?: Skin;
}

/** A frame walks the scene several times at one moment, and many meshes share one skeleton. */
function atLastMoment<Key extends object, Value>(): (key: Key, moment: Moment, compute: () => Value) => Value {
  const cache = new WeakMap<Key, Moment & { value: Value }>();
  return (key, { clip, time }, compute) => {
    const last = cache.get(key);
    if (last?.clip === clip && last.time === time) return last.value;
    const value = compute();
    cache.set(key, { clip, time, value });
    return value;
  };
}

const cachedBone = atLastMoment<Bone, Matrix>();
const cachedJoints = atLastMoment<readonly Joint[], Float64Array>();
const cachedMesh = cached((_: Mesh) => atLastMoment<Deformation, Mesh>());

function boneMatrix(bone: Bone, moment: Moment): Matrix {
  return cachedBone(bone, moment, () => {
    const local = bone.motion ? matrixOfSteps(bone.motion, moment) : bone.matrix;
    return bone.parent ? multiply(boneMatrix(bone.parent, moment), local) : local;
  });
}

/** Twelve numbers for each joint. */
export function jointMatrices(joints: readonly Joint[], moment: Moment): Float64Array {
  return cachedJoints(joints, moment, () => {
    const matrices = new Float64Array(12 * joints.length);
    for (const [i, { bone, inverseBind }] of joints.entries()) {
      matrices.set(multiply(boneMatrix(bone, moment), inverseBind), 12 * i);
    }
    return matrices;
  });
}

export function addScaled(sum: Float32Array | undefined, offsets: Float32Array | undefined, weight: number): void {
  if (!sum || !offsets || weight === 0) return;
  for (let i = 0; i < sum.length; i++) sum[i] += weight * offsets[i];
}

/** Linear blend skinning, in place. `w` is 1 for positions and 0 for directions. */
export function applySkin(skin: Skin, m: Float64Array, vectors: Float32Array, w: number): void {
  finish(inRuns(vectors.length / 3, (start, end) => skinRun(skin, m, vectors, w, start, end)));
}

function skinRun(skin: Skin, m: Float64Array, vectors: Float32Array, w: number, start: number, end: number): void {
  const { influences, weights } = skin;
  const perVertex = ((3 * weights.length) / vectors.length) | 0;
  for (let at = start * 3, influence = start * perVertex; at < end * 3; at += 3) {
    const x = vectors[at];
    const y = vectors[at + 1];
    const z = vectors[at + 2];
    let sumX = 0;
    let sumY = 0;
    let sumZ = 0;
    for (const last = influence + perVertex; influence < last; influence++) {
      const weight = weights[influence];
      if (weight === 0) continue;
      const j = 12 * influences[influence];
      sumX += weight * (m[j] * x + m[j + 1] * y + m[j + 2] * z + m[j + 3] * w);
      sumY += weight * (m[j + 4] * x + m[j + 5] * y + m[j + 6] * z + m[j + 7] * w);
      sumZ += weight * (m[j + 8] * x + m[j + 9] * y + m[j + 10] * z + m[j + 11] * w);
    }
    const scale = w === 1 ? 1 : 1 / Math.sqrt(sumX * sumX + sumY * sumY + sumZ * sumZ);
    vectors[at] = sumX * scale;
    vectors[at + 1] = sumY * scale;
    vectors[at + 2] = sumZ * scale;
  }
}

/** Writes the positions at a moment into `out`. `weights` are the morph's at that moment. */
export function posePositions(
  rest: Float32Array,
  { morph, skin }: Deformation,
  weights: readonly number[],
  moment: Moment,
  out: Float32Array,
): Float32Array {
  out.set(rest);
  for (const [i, target] of morph?.targets.entries() ?? []) addScaled(out, target.positions, weights[i]);
  if (skin) applySkin(skin, jointMatrices(skin.joints, moment), out, 1);
  for (let i = 0; i < out.length; i++) if (!Number.isFinite(out[i])) out[i] = rest[i];
  return out;
}

function pose(rest: Mesh, deformation: Deformation, moment: Moment): Mesh {
  const { morph, skin } = deformation;
  const weights = morph ? valueAt(morph.weights, moment) : [];
  if (!skin && weights.every((weight) => weight === 0)) return rest;
  const positions = posePositions(
    rest.positions,
    deformation,
    weights,
    moment,
    new Float32Array(rest.positions.length),
  );
  const normals = rest.normals?.values.slice();
  for (const [i, target] of morph?.targets.entries() ?? []) addScaled(normals, target.normals, weights[i]);
  if (skin && normals) applySkin(skin, jointMatrices(skin.joints, moment), normals, 0);
  return createMesh({ ...rest, positions, normals: normals && { values: normals }, rest });
}

/** The mesh at a moment. Asked again for the same moment, it gives the same object. */
export const deformedMesh = (rest: Mesh, deformation: Deformation, moment: Moment): Mesh =>
  cachedMesh(rest)(deformation, moment, () => pose(rest, deformation, moment));

/** What deforms a mesh that is made of some of the vertices of `rest`. */
export function deformationOfSome(rest: Mesh, { morph, skin }: Deformation, vertices: Uint32Array): Deformation {
  const perVertex = (3 * (skin?.weights.length ?? 0)) / rest.positions.length;
  const pick = (offsets?: Float32Array): Float32Array | undefined => offsets && pickRows(offsets, 3, vertices);
  return {
    morph: morph && {
      weights: morph.weights,
      targets: morph.targets.map(({ positions, normals }) => ({ positions: pick(positions), normals: pick(normals) })),
    },
    skin: skin && {
      joints: skin.joints,
      influences: new Uint32Array(vertices.length * perVertex).map(
        (_, at) => skin.influences[vertices[Math.floor(at / perVertex)] * perVertex + (at % perVertex)],
      ),
      weights: pickRows(skin.weights, perVertex, vertices),
    },
  };
}
