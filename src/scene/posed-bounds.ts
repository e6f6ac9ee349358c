// The exact bounds of a large mesh in a pose, without posing all of it. Its vertices are grouped into patches. Where a patch
// can lie follows from a few numbers, and only those that might reach past the bounds found so far are posed.
import { cached, getOrCreate } from '../base/cached.ts';
import { finish } from '../base/steps.ts';
import { pickRows } from '../geometry/arrays.ts';
import { groupSteps } from '../geometry/corners.ts';
import type { Mesh } from '../geometry/mesh.ts';
import { numberGridCells } from '../geometry/vertex-clusters.ts';
import { type Bounds, boundsOfPoints, centerOf, sizeOf } from '../math/bounds.ts';
import { type Matrix, multiply } from '../math/matrix.ts';
import { clamp } from '../math/scalar.ts';
import { scale } from '../math/vector.ts';
import { type Deformation, deformationOfSome, jointMatrices, posePositions, type Skin } from './deform.ts';
import { type Moment, valueAt } from './keyframes.ts';

/** On a surface, that leaves some hundred vertices in each patch. */
const patchesPerSide = (vertexCount: number): number => clamp(Math.round(Math.sqrt(vertexCount) / 14), 6, 32);
/** As a share of a coordinate, this covers its rounding and that of the weights. */
const SLACK = 1e-5;

interface Patch {
  readonly positions: Float32Array;
  /** Room for them in a pose. */
  readonly posed: Float32Array;
  readonly deformation: Deformation;
  /** The center and the half sides of the box around its positions, and then the same of each morph target's offsets. */
  readonly boxes: Float64Array;
  /** For each joint that moves it: the joint, its mean weight, and how far a vertex's weight is from that at most. */
  readonly pulls: Float64Array;
}

function boxAround(vectors: Float32Array = new Float32Array(3)): number[] {
  const bounds = boundsOfPoints(vectors);
  return [...centerOf(bounds), ...scale(sizeOf(bounds), 0.5)];
}

function pullsOf({ influences, weights }: Skin, vertexCount: number): number[] {
  const perVertex = weights.length / vertexCount;
  const byJoint = new Map<number, Float32Array>();
  for (let at = 0; at < weights.length; at++) {
    if (weights[at] === 0) continue;
    getOrCreate(byJoint, influences[at], () => new Float32Array(vertexCount))[Math.floor(at / perVertex)] +=
      weights[at];
  }
  return [...byJoint].flatMap(([joint, each]) => {
    const mean = each.reduce((sum, weight) => sum + weight, 0) / vertexCount;
    return [joint, mean, each.reduce((most, weight) => Math.max(most, Math.abs(weight - mean)), 0)];
  });
}

const patchesOf = cached((rest: Mesh) =>
  cached((whole: Deformation): Patch[] => {
    const { cubes, count } = finish(numberGridCells(rest.positions, patchesPerSide(rest.positions.length / 3)));
    const { starts, members } = finish(groupSteps(cubes, count));
    return Array.from({ length: count }, (_, i) => {
      const vertices = members.subarray(starts[i], starts[i + 1]);
      const positions = pickRows(rest.positions, 3, vertices);
      const deformation = deformationOfSome(rest, whole, vertices);
      const { morph, skin } = deformation;
      const boxes = [{ positions }, ...(morph?.targets ?? [])].flatMap((each) => boxAround(each.positions));
      // Without a skin, the instance's own matrix is the one joint.
      const pulls = skin ? pullsOf(skin, vertices.length) : [0, 1, 0];
      return {
        positions,
        posed: positions.slice(),
        deformation,
        boxes: Float64Array.from(boxes),
        pulls: Float64Array.from(pulls),
      };
    });
  }),
);

const box = new Float64Array(6);

/**
 * Writes how far a patch can reach along −x, x, −y, y, −z and z. A vertex is where the mean of the joints' matrices puts
 * it, give or take each joint's difference from that mean times how far the vertex's weight can be from the mean weight.
 */
function findReach(
  { boxes, pulls }: Patch,
  m: Float64Array,
  weights: readonly number[],
  out: Float64Array,
  at: number,
) {
  for (let k = 0; k < 6; k++) box[k] = boxes[k];
  for (let target = 0; target < weights.length && 6 * target + 6 < boxes.length; target++) {
    const weight = weights[target];
    if (weight !== 0)
      for (let k = 0; k < 6; k++) box[k] += (k < 3 ? weight : Math.abs(weight)) * boxes[6 * target + 6 + k];
  }
  for (let axis = 0; axis < 3; axis++) {
    // biome-ignore format: one row of the mean matrix
    let x = 0, y = 0, z = 0, w = 0;
    for (let i = 0; i < pulls.length; i += 3) {
      const row = (12 * pulls[i] + 4 * axis) | 0;
      x += pulls[i + 1] * m[row];
      y += pulls[i + 1] * m[row + 1];
      z += pulls[i + 1] * m[row + 2];
      w += pulls[i + 1] * m[row + 3];
    }
    const middle = x * box[0] + y * box[1] + z * box[2] + w;
    let spread = Math.abs(x) * box[3] + Math.abs(y) * box[4] + Math.abs(z) * box[5];
    for (let i = 0; i < pulls.length; i += 3) {
      const row = (12 * pulls[i] + 4 * axis) | 0;
      // biome-ignore format: the joint's row, less the mean
      const dx = m[row] - x, dy = m[row + 1] - y, dz = m[row + 2] - z, dw = m[row + 3] - w;
      const atCenter = Math.abs(dx * box[0] + dy * box[1] + dz * box[2] + dw);
      spread += pulls[i + 2] * (atCenter + Math.abs(dx) * box[3] + Math.abs(dy) * box[4] + Math.abs(dz) * box[5]);
    }
    spread += SLACK * (Math.abs(middle) + spread);
    out[at + 2 * axis] = spread - middle;
    out[at + 2 * axis + 1] = spread + middle;
  }
}

/** The box around `around` and the pose. `widen` gives the one around a box and positions that `matrix` places. */
export function posedBounds(
  rest: Mesh,
  deformation: Deformation,
  moment: Moment,
  matrix: Matrix,
  widen: (bounds: Bounds, positions: Float32Array) => Bounds,
  around: Bounds,
): Bounds {
  const { morph, skin } = deformation;
  const patches = patchesOf(rest)(deformation);
  const matrices = (skin ? jointMatrices(skin.joints, moment) : matrix).slice();
  for (let at = 0; skin && at < matrices.length; at += 12)
    matrices.set(multiply(matrix, matrices.slice(at, at + 12)), at);
  const weights = morph ? valueAt(morph.weights, moment) : [];
  const reaches = new Float64Array(6 * patches.length);
  for (let i = 0; i < patches.length; i++) findReach(patches[i], matrices, weights, reaches, 6 * i);

  let bounds = around;
  const pose = (i: number): void => {
    const patch = patches[i];
    bounds = widen(bounds, posePositions(patch.positions, patch.deformation, weights, moment, patch.posed));
    reaches.fill(-Infinity, 6 * i, 6 * i + 6);
  };
  for (let side = 0; side < 6; side++) {
    // The patch that may reach farthest goes first, and rules out most of the others.
    let best = 0;
    for (let i = 1; i < patches.length; i++) if (reaches[6 * i + side] > reaches[6 * best + side]) best = i;
    pose(best);
    const reached = side % 2 === 0 ? -bounds.min[side >> 1] : bounds.max[side >> 1];
    for (let i = 0; i < patches.length; i++) if (!(reaches[6 * i + side] <= reached)) pose(i);
  }
  return bounds;
}
