import type { Point } from './loops.ts';

/** A run of more points is halved whatever its shape, which keeps the worst case from taking quadratic time. */
const LONGEST_RUN = 1024;

/** The loop without the points that lie within `tolerance` of what is left (Douglas and Peucker, 1973). */
export function thinned(points: readonly Point[], tolerance: number): Point[] {
  const kept: Point[] = [];
  function keepFrom(start: number, end: number): void {
    const split = end - start > LONGEST_RUN ? (start + end) >> 1 : farthestBetween(points, start, end, tolerance);
    if (split < 0) return void kept.push(points[start]);
    keepFrom(start, split);
    keepFrom(split, end);
  }
  keepFrom(0, points.length);
  return kept;
}

/** The point that is farthest from the segment between two others, or −1 if none is over `tolerance` away. */
function farthestBetween(points: readonly Point[], start: number, end: number, tolerance: number): number {
  const [fromX, fromY] = points[start];
  const [toX, toY] = points[end % points.length];
  const [alongX, alongY] = [toX - fromX, toY - fromY];
  const lengthSquared = alongX * alongX + alongY * alongY || 1;
  let [farthest, most] = [-1, tolerance * tolerance];
  for (let i = start + 1; i < end; i++) {
    const x = points[i][0] - fromX;
    const y = points[i][1] - fromY;
    const share = Math.min(Math.max((x * alongX + y * alongY) / lengthSquared, 0), 1);
    const squared = (x - share * alongX) ** 2 + (y - share * alongY) ** 2;
    if (squared <= most) continue;
    farthest = i;
    most = squared;
  }
  return farthest;
}
