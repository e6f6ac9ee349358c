import type { Bounds } from './bounds.ts';
import { dot, scale, subtract, type Vec3 } from './vector.ts';

// Boundaries count as inside. For a target that moves, give each end of a segment relative to where it was then.

export interface Sphere {
  readonly center: Vec3;
  readonly radius: number;
}

export const pointInBox = (point: Vec3, { min, max }: Bounds): boolean =>
  point.every((value, axis) => min[axis] <= value && value <= max[axis]);

export function pointInSphere(point: Vec3, { center, radius }: Sphere): boolean {
  const offset = subtract(point, center);
  return dot(offset, offset) <= radius * radius;
}

/**
 * Where a segment first touches a box: 0 at `from`, 1 at `to`, and undefined if it misses.
 * A box is three slabs, and the segment is inside from the last slab that it enters to the first that it leaves.
 */
export function segmentEntersBox(from: Vec3, to: Vec3, { min, max }: Bounds): number | undefined {
  let [enter, leave] = [0, 1];
  for (let axis = 0; axis < 3; axis++) {
    const step = to[axis] - from[axis];
    if (step === 0) {
      if (from[axis] < min[axis] || from[axis] > max[axis]) return undefined;
      continue;
    }
    const [near, far] = step > 0 ? [min, max] : [max, min];
    enter = Math.max(enter, (near[axis] - from[axis]) / step);
    leave = Math.min(leave, (far[axis] - from[axis]) / step);
  }
  return enter <= leave ? enter : undefined;
}

/** Where a segment first touches a sphere: 0 at `from`, 1 at `to`, and undefined if it misses. */
export function segmentEntersSphere(from: Vec3, to: Vec3, sphere: Sphere): number | undefined {
  if (pointInSphere(from, sphere)) return 0;
  const step = subtract(to, from);
  const toCenter = subtract(sphere.center, from);
  const stepSquared = dot(step, step);
  const nearest = dot(toCenter, step) / stepSquared;
  // Pythagoras from the line's nearest point. The quadratic formula would lose digits to cancellation.
  const miss = subtract(toCenter, scale(step, nearest));
  const enter = nearest - Math.sqrt((sphere.radius ** 2 - dot(miss, miss)) / stepSquared);
  if (nearest > 0 && enter <= 1) return Math.max(enter, 0);
  // Rounding may lose a segment that ends exactly on the surface.
  return pointInSphere(to, sphere) ? 1 : undefined;
}
