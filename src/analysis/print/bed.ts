// Whether a model fits a printer, by rotating calipers around the convex hull of its shadow on the bed.
import type { Steps } from '../../base/steps.ts';
import { Growable } from '../../geometry/growable.ts';
import { toDegrees } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vector.ts';
import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import { uprightRotation } from '../../scene/orientation.ts';
import type { Scene } from '../../scene/scene.ts';
import type { View } from '../../scene/view.ts';
import { forEachPointBatch } from '../../scene/world-points.ts';
import { convexHull, type Point2 } from './convex-hull.ts';

export interface BedFit {
  readonly fitsBed: boolean;
  /** Counterclockwise from above: 0 or 90 if that fits, and else the turn that leaves most room, or lacks least. */
  readonly turnDegrees: number;
  /** Width, depth and height after that turn. */
  readonly size: Vec3;
}

/** A part of exactly the bed's size fits, although float32 may have made it larger by this share. */
const SLACK = 1e-6;
const QUARTER = Math.PI / 2;

/** Gives the line between the hull's two outermost corners in the direction at an angle. */
function calipersOf(hull: readonly Point2[]): { normals: number[]; spanAt(angle: number): Point2 } {
  // The hull starts at its leftmost corner, so the angles of the edges' normals rise from -π to π.
  const normals = hull.map(([x, y], i) => {
    const [nextX, nextY] = hull[(i + 1) % hull.length];
    return Math.atan2(x - nextX, nextY - y);
  });
  function outermost(angle: number): Point2 {
    const wrapped = Math.atan2(Math.sin(angle), Math.cos(angle));
    let [low, high] = [0, hull.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (normals[middle] < wrapped) low = middle + 1;
      else high = middle;
    }
    return hull[low % hull.length];
  }
  function spanAt(angle: number): Point2 {
    const [front, back] = [outermost(angle), outermost(angle + Math.PI)];
    return [front[0] - back[0], front[1] - back[1]];
  }
  return { normals, spanAt };
}

/** `bed` is the width, depth and height. The width runs from left to right in the front view. */
export function* bedFitOf(scene: Scene, up: View['up'], bed: Vec3): Steps<BedFit> {
  const shadow = new Growable(Float64Array);
  let [bottom, top] = [Infinity, -Infinity];
  forEachPointBatch(scene, [DEFAULT_POSE], uprightRotation(up), (points) => {
    for (let at = 0; at < points.length; at += 3) {
      shadow.push(points[at]);
      shadow.push(-points[at + 2]);
      bottom = Math.min(bottom, points[at + 1]);
      top = Math.max(top, points[at + 1]);
    }
  });
  if (shadow.length === 0) return { fitsBed: true, turnDegrees: 0, size: [0, 0, 0] };
  const { normals, spanAt } = calipersOf(yield* convexHull(shadow.view()));

  // Turning the model by an angle is measuring it in the direction at minus that angle.
  function sizeAt(turn: number): Vec3 {
    const [[x, y], [u, v]] = [spanAt(-turn), spanAt(QUARTER - turn)];
    return [x * Math.cos(turn) - y * Math.sin(turn), u * Math.sin(turn) + v * Math.cos(turn), top - bottom];
  }
  function fillAt(turn: number): number {
    const [width, depth] = sizeAt(turn);
    return Math.max(width / bed[0], depth / bed[1]);
  }
  // Between two turns that lay an edge along a side of the bed, the width and the depth are arches of sines. So the
  // fuller of the two is least at such a turn, or where both are equally full.
  function* candidates(): Generator<number> {
    const flush = normals.map((angle) => (2 * Math.PI - angle) % QUARTER).sort((a, b) => a - b);
    const turns = [0, ...flush, QUARTER, ...flush.map((turn) => turn + QUARTER), Math.PI];
    for (let i = 1; i < turns.length; i++) {
      const middle = (turns[i - 1] + turns[i]) / 2;
      const [[x, y], [u, v]] = [spanAt(-middle), spanAt(QUARTER - middle)];
      yield turns[i];
      yield Math.atan2(x / bed[0] - v / bed[1], y / bed[0] + u / bed[1]);
    }
  }
  let turn = [0, QUARTER].find((square) => fillAt(square) <= 1 + SLACK);
  if (turn === undefined) {
    let [least, tried] = [Infinity, 0];
    for (const candidate of candidates()) {
      const fill = fillAt(candidate);
      if (fill < least) [least, turn] = [fill, (candidate + Math.PI) % Math.PI];
      if (++tried % 1024 === 0) yield;
    }
  }
  const size = sizeAt(turn ?? 0);
  const fitsBed = size.every((side, axis) => side <= bed[axis] * (1 + SLACK));
  return { fitsBed, turnDegrees: toDegrees(turn ?? 0), size };
}
