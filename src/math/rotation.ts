import { type Matrix, matrixOfRows } from './matrix.ts';
import { toDegrees, toRadians } from './scalar.ts';
import type { Vec3 } from './vector.ts';

export type Axis = 'x' | 'y' | 'z';

/** Exact at quarter turns, so that a face seen edge on has no area at all. */
function cosineAndSine(degrees: number): [number, number] {
  const [c, s] = [Math.cos(toRadians(degrees)), Math.sin(toRadians(degrees))];
  return degrees % 90 === 0 ? [Math.round(c), Math.round(s)] : [c, s];
}

/** A right-handed turn: counterclockwise when the axis points at the viewer. */
export function rotationAbout(axis: Axis, degrees: number): Matrix {
  const [c, s] = cosineAndSine(degrees);
  if (axis === 'x') return matrixOfRows([1, 0, 0, 0], [0, c, -s, 0], [0, s, c, 0]);
  if (axis === 'y') return matrixOfRows([c, 0, s, 0], [0, 1, 0, 0], [-s, 0, c, 0]);
  return matrixOfRows([c, -s, 0, 0], [s, c, 0, 0], [0, 0, 1, 0]);
}

/** Turns about x, then y, then z, in degrees. */
export function rotationOfAngles([x, y, z]: Vec3): Matrix {
  const [cx, sx] = cosineAndSine(x);
  const [cy, sy] = cosineAndSine(y);
  const [cz, sz] = cosineAndSine(z);
  return matrixOfRows(
    [cz * cy, cz * sy * sx - sz * cx, cz * sy * cx + sz * sx, 0],
    [sz * cy, sz * sy * sx + cz * cx, sz * sy * cx - cz * sx, 0],
    [-sy, cy * sx, cy * cx, 0],
  );
}

/** The inverse of `rotationOfAngles`. */
export function anglesOfRotation(m: Matrix): Vec3 {
  const cosineY = Math.hypot(m[0], m[4]);
  const y = toDegrees(Math.atan2(-m[8], cosineY));
  // At y = ±90° the other two axes coincide, and x alone takes their turn.
  if (cosineY < 1e-8) return [toDegrees(Math.atan2(-m[6], m[5])), y, 0];
  return [toDegrees(Math.atan2(m[9], m[10])), y, toDegrees(Math.atan2(m[4], m[0]))];
}

/** The quaternion is x, y, z, w, of any length. */
export function rotationOfQuaternion([x, y, z, w]: readonly number[]): Matrix {
  const k = 2 / (x * x + y * y + z * z + w * w || 1);
  return matrixOfRows(
    [1 - k * (y * y + z * z), k * (x * y - z * w), k * (x * z + y * w), 0],
    [k * (x * y + z * w), 1 - k * (x * x + z * z), k * (y * z - x * w), 0],
    [k * (x * z - y * w), k * (y * z + x * w), 1 - k * (x * x + y * y), 0],
  );
}

/** Of unit length, and with w ≥ 0, which is the shorter way around. */
export function quaternionOfRotation(m: Matrix): number[] {
  // Each row is the quaternion times one of its own components. The largest component loses the least to rounding.
  const rows = [
    [1 + m[0] - m[5] - m[10], m[1] + m[4], m[2] + m[8], m[9] - m[6]],
    [m[1] + m[4], 1 - m[0] + m[5] - m[10], m[6] + m[9], m[2] - m[8]],
    [m[2] + m[8], m[6] + m[9], 1 - m[0] - m[5] + m[10], m[4] - m[1]],
    [m[9] - m[6], m[2] - m[8], m[4] - m[1], 1 + m[0] + m[5] + m[10]],
  ];
  const squares = rows.map((row, i) => row[i]);
  const best = rows[squares.indexOf(Math.max(...squares))];
  return best.map((value) => (best[3] < 0 ? -value : value) / Math.hypot(...best));
}
