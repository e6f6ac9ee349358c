// Cylinders through points, by least squares.
import { add, cross, dot, length, meanOfPoints, normalize, scale, subtract, type Vec3 } from '../../math/vector.ts';

export interface Cylinder {
  /** Any point on the axis. */
  readonly center: Vec3;
  readonly axis: Vec3;
  readonly radius: number;
}

/** The part of a vector that is square to a unit one. */
export const squareTo = (v: Vec3, unit: Vec3): Vec3 => subtract(v, scale(unit, dot(v, unit)));

/** From the axis straight out to a point. */
export const radialOf = ({ center, axis }: Cylinder, point: Vec3): Vec3 => squareTo(subtract(point, center), axis);

export const distanceFromAxis = ({ center, axis }: Omit<Cylinder, 'radius'>, point: Vec3): number =>
  length(squareTo(subtract(point, center), axis));

export const heightAlong = ({ center, axis }: Cylinder, point: Vec3): number => dot(subtract(point, center), axis);

/** How far a point is outside. */
export function offsetFrom({ center, axis, radius }: Cylinder, point: Vec3): number {
  const x = point[0] - center[0];
  const y = point[1] - center[1];
  const z = point[2] - center[2];
  const height = x * axis[0] + y * axis[1] + z * axis[2];
  return Math.sqrt(Math.max(0, x * x + y * y + z * z - height * height)) - radius;
}

export const rmsOffset = (cylinder: Cylinder, points: readonly Vec3[]): number =>
  Math.sqrt(points.reduce((sum, point) => sum + offsetFrom(cylinder, point) ** 2, 0) / points.length);

/** Two unit vectors that are square to an axis and to each other. */
export function axesAround(axis: Vec3): [Vec3, Vec3] {
  const u = normalize(cross(axis, Math.abs(axis[0]) < 0.6 ? [1, 0, 0] : [0, 1, 0]));
  return [u, cross(axis, u)];
}

/** Each row has the factors of the unknowns, and then what they should add up to. */
function leastSquares(rows: readonly (readonly number[])[]): number[] {
  const width = rows[0].length;
  const count = width - 1;
  const sums = new Float64Array(count * width);
  for (let i = 0; i < count; i++) {
    for (let j = i; j < width; j++) {
      let sum = 0;
      for (let row = 0; row < rows.length; row++) sum += rows[row][i] * rows[row][j];
      sums[i * width + j] = sum;
      if (j < count) sums[j * width + i] = sum;
    }
  }
  // The normal equations are positive definite, so elimination needs no pivoting.
  for (let i = 0; i < count; i++) {
    for (let other = 0; other < count; other++) {
      const factor = other === i ? 0 : sums[other * width + i] / sums[i * width + i];
      for (let j = i; j < width; j++) sums[other * width + j] -= factor * sums[i * width + j];
    }
  }
  const solution: number[] = [];
  for (let i = 0; i < count; i++) solution.push(sums[i * width + count] / sums[i * width + i]);
  return solution;
}

/** The points in a frame whose z is the axis. */
function seenAlong(points: readonly Vec3[], center: Vec3, axis: Vec3) {
  const [u, v] = axesAround(axis);
  const local = points.map((point): Vec3 => {
    const offset = subtract(point, center);
    return [dot(offset, u), dot(offset, v), dot(offset, axis)];
  });
  return { local, across: (x: number, y: number): Vec3 => add(scale(u, x), scale(v, y)) };
}

/** Kåsa's fit of a circle to the points as they are seen along an axis. Points in a line give no finite radius. */
export function cylinderAlong(axis: Vec3, points: readonly Vec3[]): Cylinder {
  const middle = meanOfPoints(points);
  const { local, across } = seenAlong(points, middle, axis);
  const [x, y, rest] = leastSquares(local.map(([x, y]) => [2 * x, 2 * y, 1, x * x + y * y]));
  return { center: add(middle, across(x, y)), axis, radius: Math.sqrt(rest + x * x + y * y) };
}

const MOST_ITERATIONS = 5;
/** The error that a step leaves is about its square. */
const SETTLED = 3e-4;

/** Gauss-Newton steps from a cylinder that is nearly right, with the axis free to tilt. */
export function fitCylinder(guess: Cylinder, points: readonly Vec3[]): Cylinder {
  let { center, axis, radius } = guess;
  for (let i = 0; i < MOST_ITERATIONS; i++) {
    const { local, across } = seenAlong(points, center, axis);
    const change = leastSquares(
      local.map(([x, y, z]) => {
        const r = Math.sqrt(x * x + y * y);
        return [x / r, y / r, (x * z) / r, (y * z) / r, 1, r - radius];
      }),
    );
    if (!change.every(Number.isFinite)) break;
    const [shift, tilt] = [across(change[0], change[1]), across(change[2], change[3])];
    [center, axis, radius] = [add(center, shift), normalize(add(axis, tilt)), radius + change[4]];
    if (length(shift) / radius + length(tilt) < SETTLED) break;
  }
  return { center, axis, radius };
}

/** Of a direction and its opposite, the one whose largest component is positive. Among near equals the first counts. */
export function steadyDirection(direction: Vec3): Vec3 {
  const largest = Math.max(...direction.map(Math.abs));
  const leading = direction.find((value) => Math.abs(value) > 0.999 * largest) ?? 1;
  // Adding zero leaves no negative zero.
  return add(scale(direction, Math.sign(leading)), [0, 0, 0]);
}
