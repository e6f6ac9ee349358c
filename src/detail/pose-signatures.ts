// At rest an arm is straight, and the simplifier would remove the vertices at its elbow. So each vertex gets an
// attribute that mixes its positions in all poses. That bends where any pose does, and the simplifier keeps the bend.
import type { Mesh } from '../geometry/mesh.ts';
import { mixBits } from '../geometry/weld.ts';
import { identity, largestScale } from '../math/matrix.ts';
import { addScaled, applySkin, type Deformation, jointMatrices, type Morph, type Skin } from '../scene/deform.ts';
import { DEFAULT_POSE, type Moment, momentsOfClip, valueAt } from '../scene/keyframes.ts';
import type { Scene } from '../scene/scene.ts';

/** A sum with random signs bends as much as a typical pose. The most extreme pose bends about this many times more. */
const PEAK_FACTOR = 2;

const signOf = (blend: number, term: number): number => (mixBits(mixBits(mixBits(1, blend), term), 1) < 0 ? -1 : 1);

/** The most that the joints enlarge a mesh by. */
export function largestJointScale({ skin }: Deformation, moment: Moment): number {
  if (!skin) return 1;
  const matrices = jointMatrices(skin.joints, moment);
  const joint = identity();
  let growth = 0;
  for (let at = 0; at < matrices.length; at += 12) {
    for (let k = 0; k < 12; k++) joint[k] = matrices[at + k];
    growth = Math.max(growth, largestScale(joint));
  }
  return growth;
}

/**
 * Six numbers for each position: two sums of its poses through all clips, with random signs. A bend in any pose is
 * likely to be one in a sum. Skinning is linear in the joints' matrices, so a sum costs no more than one pose.
 */
export function poseSignaturesOf({ positions }: Mesh, deformation: Deformation, { clips }: Scene): Float32Array {
  const { skin, morph } = deformation;
  const moments = [DEFAULT_POSE, ...clips.flatMap(({ duration }, clip) => momentsOfClip(clip, duration))];
  const poseSignatures = new Float32Array(positions.length * 2);
  for (const blend of [0, 1]) {
    const sum = skin ? positions.slice() : new Float32Array(positions.length);
    if (skin) applySkin(skin, summedJoints(skin, moments, blend), sum, 1);
    if (morph) addTargets(sum, morph, moments, blend);
    for (let at = 0; at < sum.length; at += 3) {
      for (let k = 0; k < 3; k++) poseSignatures[at * 2 + blend * 3 + k] = sum[at + k];
    }
  }
  return poseSignatures;
}

/** Sums each joint's matrices over the moments. The first joint's is subtracted, as moving the whole mesh bends nothing. */
function summedJoints(skin: Skin, moments: readonly Moment[], blend: number): Float64Array {
  const sums = new Float64Array(12 * skin.joints.length);
  const share = PEAK_FACTOR / Math.sqrt(moments.length);
  moments.forEach((moment, i) => {
    const factor = (signOf(blend, i) * share) / (largestJointScale({ skin }, moment) || 1);
    const matrices = jointMatrices(skin.joints, moment);
    for (let at = 0; at < sums.length; at++) sums[at] += factor * (matrices[at] - matrices[at % 12]);
  });
  return sums;
}

/** Adds each morph target at its largest weight, with a random sign. */
function addTargets(sum: Float32Array, { targets, weights }: Morph, moments: readonly Moment[], blend: number): void {
  const samples = moments.map((moment) => valueAt(weights, moment));
  targets.forEach(({ positions }, i) => {
    const largest = samples.reduce((most, sample) => Math.max(most, Math.abs(sample[i])), 0);
    addScaled(sum, positions, signOf(blend, i) * largest);
  });
}
