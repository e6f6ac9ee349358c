// Tells a shallow crease from a step of a curve, by the profile of a cut straight across the edge.
import { mix, toRadians } from '../math/scalar.ts';
import { cross, dot, length, normalize, subtract, type Vec3, vectorAt } from '../math/vector.ts';
import { nextCorner, previousCorner } from './corners.ts';
import { CREASE_DEGREES, triangleCross } from './face-normals.ts';
import type { Neighbors } from './neighbors.ts';

/** The step of a circle of seven sides. Six make the seat of a nut. */
export const COARSEST_STEP = toRadians(52);
/** Steeper steps than those of nine sides make a curve only in a regular hole. */
const COARSEST_FREE_STEP = toRadians(CREASE_DEGREES + 1);
/** Steeper steps make a curve only if they are even. Others are a row of chamfers. */
const COARSEST_UNEVEN_STEP = toRadians(27);
/** Neighboring steps of a curve differ by less than these factors, in angle and in width. */
const TURN_RATIO = 3;
const WIDTH_RATIO = 4;
const EVEN_RATIO = 1.25;
const REGULAR_RATIO = 1.05;
const MOST_TRIANGLES_CROSSED = 32;

/** One side of a profile, going away from the edge: a straight stretch, a turn, and another stretch. */
interface Flank {
  readonly direction: Vec3;
  readonly width: number;
  readonly turn: number;
  readonly nextWidth: number;
}

const turnAbout = (axis: Vec3, from: Vec3, to: Vec3): number => Math.atan2(dot(axis, cross(from, to)), dot(from, to));

const cornerAt = ({ mesh }: Neighbors, corner: number): Vec3 => vectorAt(mesh.positions, mesh.triangles[corner]);

const between = (a: Vec3, b: Vec3, t: number): Vec3 => [mix(a[0], b[0], t), mix(a[1], b[1], t), mix(a[2], b[2], t)];

/** Walks from `start` on the edge `first`, in the plane across `axis`. Turns under `least` count as straight. */
function flankOf(neighbors: Neighbors, first: number, start: Vec3, axis: Vec3, least: number): Flank {
  const heightOf = (corner: number): number => dot(subtract(cornerAt(neighbors, corner), start), axis);
  const widths = [0, 0];
  let [here, turn] = [start, 0];
  let direction: Vec3 | undefined;
  let heading: Vec3 | undefined;
  for (let edge = first, crossed = 0; edge >= 0 && crossed < MOST_TRIANGLES_CROSSED; crossed++) {
    const exit = heightOf(previousCorner(edge)) > 0 === heightOf(edge) > 0 ? nextCorner(edge) : previousCorner(edge);
    const t = heightOf(exit) / (heightOf(exit) - heightOf(nextCorner(exit)));
    const there = between(cornerAt(neighbors, exit), cornerAt(neighbors, nextCorner(exit)), t);
    const step = subtract(there, here);
    [here, edge] = [there, neighbors.twins[exit]];
    // A cut through a vertex crosses some triangles in no distance.
    if (!(length(step) > 1e-6 * widths[0])) continue;
    const bend = heading ? turnAbout(axis, heading, step) : 0;
    if (Math.abs(bend) >= least) {
      if (turn !== 0) break;
      turn = bend;
    }
    direction ??= step;
    heading = step;
    widths[turn === 0 ? 0 : 1] += length(step);
  }
  return { direction: direction ?? axis, width: widths[0], turn, nextWidth: widths[1] };
}

const isNear = (a: number, b: number, ratio: number): boolean => a < b * ratio && b < a * ratio;

const normal = new Float64Array(3);

/** Whether the bend of `angle` radians at an edge is one of a row of like bends, as on a cylinder or a fillet. */
export function isStepOfCurve(neighbors: Neighbors, edge: number, angle: number): boolean {
  const [from, to] = [cornerAt(neighbors, edge), cornerAt(neighbors, nextCorner(edge))];
  const axis = normalize(subtract(to, from));
  // Off the middle, where regular meshes have their vertices.
  const start = between(from, to, 0.47);
  const [one, other] = [edge, neighbors.twins[edge]].map((side) =>
    flankOf(neighbors, side, start, axis, angle / TURN_RATIO),
  );
  const sense = -Math.sign(turnAbout(axis, other.direction, one.direction));
  const turns = [sense * one.turn, -sense * other.turn];

  if (angle > COARSEST_FREE_STEP) {
    triangleCross(neighbors.mesh, Math.floor(edge / 3), normal);
    const isHollow = dot(vectorAt(normal), other.direction) > 0;
    const widths = [other.width, one.nextWidth, other.nextWidth];
    return (
      isHollow &&
      turns.every((turn) => isNear(turn, angle, REGULAR_RATIO)) &&
      widths.every((width) => isNear(width, one.width, REGULAR_RATIO))
    );
  }
  if (angle > COARSEST_UNEVEN_STEP) {
    const isEven = ({ width, nextWidth }: Flank, turn: number, across: Flank): boolean =>
      isNear(turn, angle, EVEN_RATIO) && [across.width, nextWidth].some((each) => isNear(width, each, EVEN_RATIO));
    return isEven(one, turns[0], other) || isEven(other, turns[1], one);
  }
  // A wide face is no step, and nor is a lone strip between two wide faces: that is a chamfer.
  const goesOn = ({ width, nextWidth }: Flank, turn: number, across: Flank): boolean =>
    isNear(turn, angle, TURN_RATIO) &&
    turn < COARSEST_STEP &&
    width < WIDTH_RATIO * across.width &&
    Math.min(across.width, nextWidth) < WIDTH_RATIO * width;
  return goesOn(one, turns[0], other) || goesOn(other, turns[1], one);
}
