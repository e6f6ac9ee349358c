import type { Vec3 } from './vector.ts';

/**
 * An affine transform: three rows of four, acting on column vectors. The fourth row is always 0 0 0 1.
 *
 *     m[0] m[1] m[2]  m[3]      x
 *     m[4] m[5] m[6]  m[7]   ×  y
 *     m[8] m[9] m[10] m[11]     z
 *                               1
 */
export type Matrix = Float64Array;

type Row = readonly number[];

export function matrixOfRows(x: Row, y: Row, z: Row): Matrix {
  const m = new Float64Array(12);
  for (let k = 0; k < 4; k++) {
    m[k] = x[k];
    m[k + 4] = y[k];
    m[k + 8] = z[k];
  }
  return m;
}

export const scaling = ([x, y, z]: Vec3): Matrix => matrixOfRows([x, 0, 0, 0], [0, y, 0, 0], [0, 0, z, 0]);

export const translation = ([x, y, z]: Vec3): Matrix => matrixOfRows([1, 0, 0, x], [0, 1, 0, y], [0, 0, 1, z]);

export const identity = (): Matrix => scaling([1, 1, 1]);

/** a × b, which applies b first. `out` may be `a`, but not `b`. */
export function multiply(a: Matrix, b: Matrix, out: Matrix = new Float64Array(12)): Matrix {
  for (let row = 0; row < 12; row += 4) {
    const x = a[row];
    const y = a[row + 1];
    const z = a[row + 2];
    out[row] = x * b[0] + y * b[4] + z * b[8];
    out[row + 1] = x * b[1] + y * b[5] + z * b[9];
    out[row + 2] = x * b[2] + y * b[6] + z * b[10];
    out[row + 3] = x * b[3] + y * b[7] + z * b[11] + a[row + 3];
  }
  return out;
}

/** One matrix that applies all of these, first to last. */
export const inOrder = (...steps: Matrix[]): Matrix =>
  steps.reduceRight((later, step) => multiply(later, step, later), identity());

export const transformDirection = (m: Matrix, [x, y, z]: Vec3): Vec3 => [
  m[0] * x + m[1] * y + m[2] * z,
  m[4] * x + m[5] * y + m[6] * z,
  m[8] * x + m[9] * y + m[10] * z,
];

export function transformPoint(m: Matrix, point: Vec3): Vec3 {
  const [x, y, z] = transformDirection(m, point);
  return [x + m[3], y + m[7], z + m[11]];
}

/** How much the transform stretches the axis that it stretches most. */
export const largestScale = (m: Matrix): number =>
  Math.sqrt(
    Math.max(
      m[0] * m[0] + m[4] * m[4] + m[8] * m[8],
      m[1] * m[1] + m[5] * m[5] + m[9] * m[9],
      m[2] * m[2] + m[6] * m[6] + m[10] * m[10],
    ),
  );

/** The direction that a rotation turns onto the x, y or z axis: 0, 1 or 2. */
export const rowOf = (m: Matrix, row: number): Vec3 => [m[row * 4], m[row * 4 + 1], m[row * 4 + 2]];

/** The inverse of a rotation. */
export const transposed = (m: Matrix): Matrix =>
  matrixOfRows([m[0], m[4], m[8], 0], [m[1], m[5], m[9], 0], [m[2], m[6], m[10], 0]);

/** Negative for a transform that mirrors, and so reverses the winding of faces. */
export const determinant = (m: Matrix): number =>
  m[0] * (m[5] * m[10] - m[6] * m[9]) - m[1] * (m[4] * m[10] - m[6] * m[8]) + m[2] * (m[4] * m[9] - m[5] * m[8]);

/**
 * The transform for normals: the inverse transpose, up to a positive factor. It is built from cofactors, with no
 * division, so it also exists for a transform that flattens a shape.
 */
export function normalMatrix(m: Matrix, out: Matrix = new Float64Array(12)): Matrix {
  const sign = determinant(m) < 0 ? -1 : 1;
  for (let row = 0; row < 3; row++) {
    const a = ((row + 1) % 3) * 4;
    const b = ((row + 2) % 3) * 4;
    out[row * 4] = sign * (m[a + 1] * m[b + 2] - m[a + 2] * m[b + 1]);
    out[row * 4 + 1] = sign * (m[a + 2] * m[b] - m[a] * m[b + 2]);
    out[row * 4 + 2] = sign * (m[a] * m[b + 1] - m[a + 1] * m[b]);
    out[row * 4 + 3] = 0;
  }
  return out;
}
