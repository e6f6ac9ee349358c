import { add, length, scale, subtract, type Vec3 } from './vector.ts';

/** An axis-aligned box. */
export interface Bounds {
  readonly min: Vec3;
  readonly max: Vec3;
}

export const EMPTY_BOUNDS: Bounds = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };

export const centerOf = ({ min, max }: Bounds): Vec3 => scale(add(min, max), 0.5);

export const sizeOf = ({ min, max }: Bounds): Vec3 => subtract(max, min);

export const diagonalOf = (bounds: Bounds): number => length(sizeOf(bounds));

/** The smallest box around `around` and a flat array of points. */
export function boundsOfPoints(points: Float32Array | Float64Array, around: Bounds = EMPTY_BOUNDS): Bounds {
  // biome-ignore format: the signs keep these as bare numbers, which the loop would otherwise box
  let minX = +around.min[0], minY = +around.min[1], minZ = +around.min[2],
    maxX = +around.max[0], maxY = +around.max[1], maxZ = +around.max[2];
  for (let i = 0; i < points.length; i += 3) {
    const x = points[i];
    const y = points[i + 1];
    const z = points[i + 2];
    if (x < minX) minX = x;
    if (x > maxX) maxX = x;
    if (y < minY) minY = y;
    if (y > maxY) maxY = y;
    if (z < minZ) minZ = z;
    if (z > maxZ) maxZ = z;
  }
  return { min: [minX, minY, minZ], max: [maxX, maxY, maxZ] };
}
