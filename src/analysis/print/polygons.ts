import { cross, dot, normalize, pointBetween, subtract, type Vec3, vectorAt } from '../../math/vector.ts';

export const cornersOfEntry = (corners: Float64Array, entry: number): Vec3[] => [
  vectorAt(corners, entry * 3),
  vectorAt(corners, entry * 3 + 1),
  vectorAt(corners, entry * 3 + 2),
];

/** The part of a convex polygon, or of a segment, that lies over or under a triangle grown by `margin`. */
export function clipToPrism(polygon: Vec3[], triangle: readonly Vec3[], normal: Vec3, margin: number): Vec3[] {
  let points = polygon;
  for (let k = 0; k < 3 && points.length > 0; k++) {
    const inward = normalize(cross(normal, subtract(triangle[(k + 1) % 3], triangle[k])));
    const heights = points.map((point) => dot(subtract(point, triangle[k]), inward) + margin);
    const kept: Vec3[] = [];
    for (let i = 0; i < points.length; i++) {
      const next = (i + 1) % points.length;
      if (heights[i] >= 0) kept.push(points[i]);
      if (heights[i] >= 0 !== heights[next] >= 0 && (points.length > 2 || i === 0))
        kept.push(pointBetween(points[i], points[next], heights[i] / (heights[i] - heights[next])));
    }
    points = kept;
  }
  return points;
}
