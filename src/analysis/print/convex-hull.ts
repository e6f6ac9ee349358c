import { STEP_LENGTH, type Steps } from '../../base/steps.ts';
import { sequence } from '../../geometry/arrays.ts';

export type Point2 = readonly [x: number, y: number];

/** Moves the points that lie to the right of a line to the front of `among`, and returns them with the farthest first. */
function rightOf(points: Float64Array, among: Uint32Array, from: number, to: number): Uint32Array {
  const [x, y] = [points[from * 2], points[from * 2 + 1]];
  const [alongX, alongY] = [points[to * 2] - x, points[to * 2 + 1] - y];
  let [count, farthest] = [0, 0];
  for (let i = 0; i < among.length; i++) {
    const point = among[i];
    const distance = alongY * (points[point * 2] - x) - alongX * (points[point * 2 + 1] - y);
    if (distance <= 0) continue;
    among[i] = among[count];
    among[count++] = distance > farthest ? among[0] : point;
    if (distance > farthest) among[0] = point;
    farthest = Math.max(farthest, distance);
  }
  return among.subarray(0, count);
}

/** Quickhull, for at least one point of two numbers. The hull runs counterclockwise from its lowest leftmost corner. */
export function* convexHull(points: Float64Array): Steps<Point2[]> {
  const all = sequence(points.length / 2);
  const isBefore = (a: number, b: number): boolean =>
    (points[a * 2] - points[b * 2] || points[a * 2 + 1] - points[b * 2 + 1]) < 0;
  const left = all.reduce((best, point) => (isBefore(point, best) ? point : best));
  const right = all.reduce((best, point) => (isBefore(best, point) ? point : best));
  const hull: Point2[] = [];
  const waiting = [
    { from: right, to: left, among: all },
    { from: left, to: right, among: all.slice() },
  ];
  for (let side = waiting.pop(), work = 0; side; side = waiting.pop()) {
    const { from, to, among } = side;
    const outside = rightOf(points, among, from, to);
    if (outside.length === 0) hull.push([points[from * 2], points[from * 2 + 1]]);
    else waiting.push({ from: outside[0], to, among: outside.slice() }, { from, to: outside[0], among: outside });
    work += among.length;
    if (work < STEP_LENGTH) continue;
    work = 0;
    yield;
  }
  return hull;
}
