import { inOrder, type Matrix, matrixOfRows, scaling, translation } from '../math/matrix.ts';
import { rotationOfAngles, rotationOfQuaternion } from '../math/rotation.ts';
import { vectorAt } from '../math/vector.ts';
import { type Animated, type Moment, valueAt } from './keyframes.ts';

const MATRIX_OF_STEP = {
  translate: (value) => translation(vectorAt(value)),
  /** Degrees about x, then y, then z. */
  rotate: (value) => rotationOfAngles(vectorAt(value)),
  quaternion: rotationOfQuaternion,
  scale: (value) => scaling(vectorAt(value)),
  /** `xy` is how much of y is added to x. */
  shear: ([xy, xz, yx, yz, zx, zy]) => matrixOfRows([1, xy, xz, 0], [yx, 1, yz, 0], [zx, zy, 1, 0]),
  /** The twelve numbers of a `Matrix`. */
  matrix: (value) => Float64Array.from(value),
} satisfies Record<string, (value: readonly number[]) => Matrix>;

export interface TransformStep extends Animated {
  readonly kind: keyof typeof MATRIX_OF_STEP;
}

/** The steps as one matrix that applies them in the order listed. */
export const matrixOfSteps = (steps: readonly TransformStep[], moment: Moment): Matrix =>
  inOrder(...steps.map((step) => MATRIX_OF_STEP[step.kind](valueAt(step, moment))));
