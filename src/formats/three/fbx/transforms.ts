// A model's transform, as "Computing transformation matrices" in the guide to the FBX SDK gives it.

import { transposed } from '../../../math/matrix.ts';
import { rotationOfAngles } from '../../../math/rotation.ts';
import { vectorAt } from '../../../math/vector.ts';
import type { Animated } from '../../../scene/keyframes.ts';
import type { TransformStep } from '../../../scene/transform.ts';
import { mapAnimated } from '../clips.ts';
import { type FbxNode, propertyOf } from './document.ts';
import type { Takes } from './takes.ts';

const ZEROS = [0, 0, 0];
const ONES = [1, 1, 1];
/** By the value of RotationOrder: the axes, in the order that they turn. */
const ROTATION_ORDERS = ['xyz', 'xzy', 'yzx', 'yxz', 'zxy', 'zyx'];
/** The values of InheritType. With the second, which is usual, matrices simply multiply. */
const [SCALE_IN_OWN_AXES, PLAIN, NO_PARENT_SCALE] = [0, 1, 2];

export interface ModelTransform {
  readonly steps: TransformStep[];
  /** The model's own scale, and then those of its ancestors that it applies along its own axes. */
  readonly scales: readonly Animated[];
}

const isAlways = ({ value, tracks = [] }: Animated, level: number): boolean =>
  [value, ...tracks.map((track) => Array.from(track?.values ?? []))].flat().every((each) => each === level);

/** Scales that have no keys become one, so that a long chain of models does not make long lists. */
function combined(scales: readonly Animated[]): Animated[] {
  const hasKeys = ({ tracks }: Animated): boolean => !!tracks?.some(Boolean);
  const still = scales.filter((scale) => !hasKeys(scale));
  const product = { value: ONES.map((_, i) => still.reduce((total, { value }) => total * value[i], 1)) };
  return [product, ...scales.filter(hasKeys)].filter((scale) => !isAlways(scale, 1));
}

function turnsOf(model: FbxNode, angles: Animated): TransformStep[] {
  const order = ROTATION_ORDERS[propertyOf(model, 'RotationOrder', [0])[0]] ?? 'xyz';
  const about = (axis: string): Animated =>
    mapAnimated(angles, (list) => list.map((angle, i) => ('xyz'[i] === axis ? angle : 0)));
  return (order === 'xyz' ? [angles] : [...order].map(about)).map((turn) => ({ kind: 'rotate', ...turn }));
}

export function modelTransform(model: FbxNode, parent: ModelTransform | undefined, takes: Takes): ModelTransform {
  const vector = (name: string): number[] => propertyOf(model, name, ZEROS);
  const move = (name: string, sign = 1): TransformStep => ({
    kind: 'translate',
    value: vector(name).map((value) => sign * value),
  });
  const scaleBy = (scale: Animated): TransformStep => ({ kind: 'scale', ...scale });
  const inverse = (scale: Animated): Animated => mapAnimated(scale, (list) => list.map((value) => 1 / (value || 1)));
  const [inheritance] = propertyOf(model, 'InheritType', [SCALE_IN_OWN_AXES]);
  const undone = inheritance === PLAIN || !parent ? [] : parent.scales;
  const inherited = combined(undone.slice(inheritance === NO_PARENT_SCALE ? 1 : 0));
  const own = takes.animated(model, 'Lcl Scaling', ONES);
  const after = vector('PostRotation');
  const afterTurn: TransformStep = { kind: 'matrix', value: [...transposed(rotationOfAngles(vectorAt(after)))] };
  const steps: TransformStep[] = [
    move('ScalingPivot', -1),
    scaleBy(own),
    move('ScalingPivot'),
    move('ScalingOffset'),
    move('RotationPivot', -1),
    ...inherited.map(scaleBy),
    ...(after.some(Boolean) ? [afterTurn] : []),
    ...turnsOf(model, takes.animated(model, 'Lcl Rotation', ZEROS)),
    { kind: 'rotate', value: vector('PreRotation') },
    ...undone.map(inverse).map(scaleBy),
    move('RotationPivot'),
    move('RotationOffset'),
    { kind: 'translate', ...takes.animated(model, 'Lcl Translation', ZEROS) },
  ];
  const matters = (step: TransformStep): boolean =>
    step === afterTurn || !isAlways(step, Number(step.kind === 'scale'));
  return { steps: steps.filter(matters), scales: [own, ...inherited] };
}

/** What places a model's geometry, and not its children. The SDK turns it about x, y and z, whatever the model's order. */
export function geometricSteps(model: FbxNode, followsRotationOrder: boolean): TransformStep[] {
  const angles = { value: propertyOf(model, 'GeometricRotation', ZEROS) };
  return [
    { kind: 'scale', value: propertyOf(model, 'GeometricScaling', ONES) },
    ...(followsRotationOrder ? turnsOf(model, angles) : [{ kind: 'rotate' as const, ...angles }]),
    { kind: 'translate', value: propertyOf(model, 'GeometricTranslation', ZEROS) },
  ];
}
