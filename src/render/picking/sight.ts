// The exact half of picking: where a line of sight meets a triangle, or passes closest to an edge or a point, in float64.
import type { Mesh } from '../../geometry/mesh.ts';
import { type Matrix, matrixOfRows, multiply, transformPoint } from '../../math/matrix.ts';
import { clamp } from '../../math/scalar.ts';
import { add, pointBetween, scale, subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import type { Camera } from '../camera/camera.ts';

/** How many indices make one primitive, in each of a mesh's lists. */
export const CORNER_COUNTS = { triangles: 3, lines: 2, points: 1 };
export type PrimitiveKind = keyof typeof CORNER_COUNTS;

/** A point of the scene, and how far from a line of sight it appears: right and down, in pixel heights. */
export interface Spot {
  readonly position: Vec3;
  readonly right: number;
  readonly down: number;
  readonly distance: number;
}

export class LineOfSight {
  /** Takes a point of the scene to (u, v, w), where it appears u / w to the right of the line and v / w below it. */
  private readonly toSight: Matrix;
  private readonly nearW: number;

  /** Through the point (x, y) of the camera's canvas. */
  constructor({ toView, lens }: Camera, x: number, y: number) {
    const { perspective } = lens;
    const size = -lens.scaleY;
    const [right, down] = [((lens.centerX - x) * size) / lens.scaleX, lens.centerY - y];
    const project = matrixOfRows(
      [size, 0, -right * perspective, right],
      [0, -size, -down * perspective, down],
      [0, 0, -perspective, 1],
    );
    this.toSight = multiply(project, toView);
    this.nearW = lens.nearW;
  }

  /**
   * The primitives of these kinds that may come within `radius` of the line. Each vertex gets a bit for each side of
   * that square that it lies beyond, and a primitive whose corners share a bit is outside (Cohen and Sutherland).
   */
  candidates(mesh: Mesh, toScene: Matrix, kinds: readonly PrimitiveKind[], radius: number): [PrimitiveKind, number][] {
    const present = kinds.filter((kind) => mesh[kind].length > 0);
    if (present.length === 0) return [];
    const codes = outcodesOf(mesh.positions, multiply(this.toSight, toScene), radius);
    return present.flatMap((kind) =>
      notOutside(mesh[kind], CORNER_COUNTS[kind], codes).map((index): [PrimitiveKind, number] => [kind, index]),
    );
  }

  /** How far from the line the closest vertex of a mesh appears. */
  distanceToVertices({ positions }: Mesh, toScene: Matrix): number {
    const m = multiply(this.toSight, toScene);
    let least = Infinity;
    for (let at = 0; at < positions.length; at += 3) {
      const u = rowTimes(m, 0, positions, at);
      const v = rowTimes(m, 4, positions, at);
      const w = rowTimes(m, 8, positions, at);
      if (w >= this.nearW && u * u + v * v < least * w * w) least = (u * u + v * v) / (w * w);
    }
    return Math.sqrt(least);
  }

  /** Each of these three gives one spot, or none if that would be behind the eye. */
  atPoint(position: Vec3): Spot[] {
    const [u, v, w] = transformPoint(this.toSight, position);
    // The end of a clipped edge is on the near plane, give or take rounding.
    if (!(w > 0.999 * this.nearW)) return [];
    return [{ position, right: u / w, down: v / w, distance: Math.sqrt(u * u + v * v) / w }];
  }

  closestOnEdge(from: Vec3, to: Vec3): Spot[] {
    const [fromW, toW] = [from, to].map((end) => transformPoint(this.toSight, end)[2]);
    const clipped = (end: Vec3, w: number): Vec3 =>
      w < this.nearW ? pointBetween(from, to, (this.nearW - fromW) / (toW - fromW)) : end;
    if (Math.max(fromW, toW) < this.nearW) return [];
    const [a, b] = [clipped(from, fromW), clipped(to, toW)];
    const [[au, av, aw], [bu, bv, bw]] = [transformPoint(this.toSight, a), transformPoint(this.toSight, b)];
    const [x, y] = [bu / bw - au / aw, bv / bw - av / aw];
    const onScreen = clamp(-(x * au + y * av) / aw / (x * x + y * y) || 0, 0, 1);
    // Perspective shortens the far half of an edge.
    return this.atPoint(pointBetween(a, b, (onScreen * aw) / (onScreen * aw + (1 - onScreen) * bw)));
  }

  /** There is also none if the line misses the triangle. */
  throughTriangle(corners: readonly Vec3[]): Spot[] {
    const [a, b, c] = corners.map((corner) => transformPoint(this.toSight, corner));
    // The weights of the corners for which u and v are both 0.
    const weights: Vec3 = [b[0] * c[1] - c[0] * b[1], c[0] * a[1] - a[0] * c[1], a[0] * b[1] - b[0] * a[1]];
    const shares = scale(weights, 1 / (weights[0] + weights[1] + weights[2]));
    if (!shares.every((share) => share >= 0)) return [];
    return this.atPoint(
      add(pointBetween(corners[0], corners[1], shares[1]), scale(subtract(corners[2], corners[0]), shares[2])),
    );
  }

  /** Where the line goes through a primitive, if it does, and then the closest spot on each of its edges. */
  spotsOn(corners: readonly Vec3[]): Spot[] {
    if (corners.length === 1) return this.atPoint(corners[0]);
    if (corners.length === 2) return this.closestOnEdge(corners[0], corners[1]);
    const onEdges = corners.flatMap((corner, k) => this.closestOnEdge(corner, corners[(k + 1) % 3]));
    return [...this.throughTriangle(corners), ...onEdges];
  }
}

/** The corners of a primitive, in the scene. */
export function cornersInScene(mesh: Mesh, toScene: Matrix, kind: PrimitiveKind, index: number): Vec3[] {
  const corners: Vec3[] = [];
  for (let at = index * CORNER_COUNTS[kind]; corners.length < CORNER_COUNTS[kind]; at++)
    corners.push(transformPoint(toScene, vectorAt(mesh.positions, mesh[kind][at])));
  return corners;
}

/** The row of `m` that starts at `row`, times the position that starts at `at`. */
const rowTimes = (m: Matrix, row: number, positions: Float32Array, at: number): number =>
  m[row] * positions[at] + m[row + 1] * positions[at + 1] + m[row + 2] * positions[at + 2] + m[row + 3];

function outcodesOf(positions: Float32Array, m: Matrix, radius: number): Uint8Array {
  const codes = new Uint8Array(positions.length / 3);
  for (let vertex = 0, at = 0; vertex < codes.length; vertex++, at += 3) {
    const u = rowTimes(m, 0, positions, at);
    const v = rowTimes(m, 4, positions, at);
    const limit = radius * rowTimes(m, 8, positions, at);
    codes[vertex] = +(u < -limit) | (+(u > limit) << 1) | (+(v < -limit) << 2) | (+(v > limit) << 3);
  }
  return codes;
}

function notOutside(indices: Uint32Array, cornerCount: number, codes: Uint8Array): number[] {
  const found: number[] = [];
  // For a line or a point, a corner is simply read again.
  const [middle, last] = [cornerCount >> 1, cornerCount - 1];
  for (let at = 0; at < indices.length; at += cornerCount) {
    if ((codes[indices[at]] & codes[indices[at + middle]] & codes[indices[at + last]]) === 0)
      found.push(at / cornerCount);
  }
  return found;
}
