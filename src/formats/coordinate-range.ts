import { getOrCreate } from '../base/cached.ts';
import { InputError } from '../base/errors.ts';
import { identity, type Matrix } from '../math/matrix.ts';
import { DEFAULT_POSE, type Moment } from '../scene/keyframes.ts';
import type { Scene, SceneNode } from '../scene/scene.ts';
import { matrixOfSteps } from '../scene/transform.ts';
import { forEachPointBatch } from '../scene/world-points.ts';

/** Areas and volumes of a model this large still fit a float64. */
const FARTHEST = 1e70;
/** Stored positions stay below 1e39, so transforms that enlarge them by less than this need no closer look. */
const SAFE_GAIN = 1e30;
const MOMENTS_PER_CLIP = 16;

function gainOf(m: Matrix): number {
  let gain = 1;
  for (let at = 0; at < 12; at += 4) {
    gain = Math.max(gain, Math.abs(m[at]) + Math.abs(m[at + 1]) + Math.abs(m[at + 2]) + Math.abs(m[at + 3]));
  }
  return gain;
}

/** Refuses transforms that multiply up to more than numbers can hold. The scene must be free of cycles. */
export function checkCoordinateRange(scene: Scene): void {
  const duration = scene.clips[0]?.duration ?? 0;
  const moments: Moment[] = [DEFAULT_POSE];
  for (let i = 1; duration > 0 && i <= MOMENTS_PER_CLIP; i++)
    moments.push({ clip: 0, time: (duration * i) / MOMENTS_PER_CLIP });

  const gains = new Map<SceneNode, number>();
  function gainFrom(node: SceneNode): number {
    const { matrix, motion, children } = node;
    const own = (): number =>
      motion ? Math.max(...moments.map((moment) => gainOf(matrixOfSteps(motion, moment)))) : gainOf(matrix);
    if (children.length === 0) return own();
    return getOrCreate(gains, node, () => own() * children.reduce((most, child) => Math.max(most, gainFrom(child)), 1));
  }
  if (gainFrom(scene.root) < SAFE_GAIN) return;

  let isInReach = true;
  forEachPointBatch(scene, moments, identity(), (points) => {
    isInReach &&= points.every((value) => Math.abs(value) < FARTHEST);
  });
  if (!isInReach) throw new InputError('too large: its transforms put coordinates past 1e70');
}
