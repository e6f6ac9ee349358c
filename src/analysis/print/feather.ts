// Places that undercut any limit. Blades and lips are walls, but other feather edges and crumples are not.
import { diagonalOf } from '../../math/bounds.ts';
import { toRadians } from '../../math/scalar.ts';
import { add, cross, length, pointBetween, scale, subtract, vectorAt } from '../../math/vector.ts';
import { cosineOfEntry } from '../spatial/entries.ts';
import { nearestPoint } from '../spatial/nearest.ts';
import { SurfaceHit } from '../spatial/spatial-index.ts';
import { narrowing, PARALLEL, type Passage, PRISMATIC, passageFrom, slopeOf, TAPERED } from './passage.ts';
import { centerOfEntry, type PrintSolid } from './solid.ts';

/** As a share of the diagonal: a blade or a fold that is shorter than this is a burr. */
const BURR = 0.02;
/** In tolerances: sides that come this near have met. */
const MET = 6;
/** Cosines: a lip's edge is finer than the first, and it opens with no corner that takes it past the second. */
const [LIP_EDGE, LIP_END] = [Math.cos(toRadians(18)), Math.cos(toRadians(46))];
const MOST_STRIDES = 40;
/** As a share of the diagonal: nothing thicker is taken for a crumple. */
const CRUMPLE_DEPTH = 1e-3;
/** How far toward its triangle's center a point is moved, so that its ray does not run along a side. */
const NUDGE = 1e-3;

const hit = new SurfaceHit();

/** The passage a way along the face, which may curve. By default a positive `stride` goes to where it is thinner. */
function passageBeside(solid: PrintSolid, from: Passage, stride: number, toward = narrowing(solid, from)) {
  const { index, normals, tolerance } = solid;
  const target = add(from.point, scale(toward, stride));
  const isAlike = (entry: number): boolean => cosineOfEntry(normals, entry, from.normal) > TAPERED;
  if (!nearestPoint(index, target, hit, Math.abs(stride) / 4 + tolerance, isAlike)) return undefined;
  const [point, center] = [vectorAt(hit.point), centerOfEntry(index.corners, hit.entry)];
  const share = Math.min(1, (NUDGE * Math.abs(stride)) / length(subtract(center, point)));
  return passageFrom(solid, pointBetween(point, center, share), vectorAt(normals, hit.entry));
}

/** How far off the planes of the two sides meet. */
const runOf = (passage: Passage): number => passage.depth / slopeOf(passage);

/** Whether the wall really thins to nothing. The sides of a tube are not quite parallel either, but never meet. */
export function thinsToNothing(solid: PrintSolid, start: Passage): boolean {
  for (let passage = start; runOf(passage) < diagonalOf(solid.index.bounds); ) {
    if (passage.depth < MET * solid.tolerance) return true;
    const next = passageBeside(solid, passage, runOf(passage) / 2);
    if (!next || next.cosine < TAPERED || next.depth > 0.8 * passage.depth) return false;
    passage = next;
  }
  return false;
}

/** Walks away from a feather's edge while the cosine of its sides is over `least`. `beyond` is the blunter shape after that. */
function rootOf(solid: PrintSolid, start: Passage, least: number): { root: Passage; beyond?: Passage } {
  const steepest = 1.5 * slopeOf({ cosine: least });
  let [root, stride] = [start, runOf(start)];
  let beyond: Passage | undefined;
  for (let i = 0; i < MOST_STRIDES && stride > runOf(root) / 200; i++) {
    const next = passageBeside(solid, root, -stride);
    const isJoined = next !== undefined && next.depth > root.depth && next.depth < root.depth + stride;
    if (isJoined && next.cosine < least && next.cosine >= PRISMATIC) beyond = next;
    if (isJoined && next.cosine >= least && next.depth < root.depth + steepest * stride)
      [root, stride] = [next, beyond ? stride / 2 : Math.min(2 * stride, runOf(next))];
    else stride /= 2;
  }
  return { root, beyond };
}

/** A feather that stays as fine to its end is a blade, which is measured halfway. */
export function middleOfBlade(solid: PrintSolid, start: Passage): Passage | undefined {
  const { root, beyond } = rootOf(solid, start, PARALLEL);
  const reach = root.depth / slopeOf(start);
  return !beyond && reach > BURR * diagonalOf(solid.index.bounds)
    ? (passageBeside(solid, root, reach / 2) ?? root)
    : undefined;
}

/** A feather that curves open is a lip, as where a bore just breaks through a side. It is measured halfway too. */
export function middleOfLip(solid: PrintSolid, start: Passage): Passage | undefined {
  if (start.cosine < LIP_EDGE) return undefined;
  const { root, beyond } = rootOf(solid, start, TAPERED);
  if (!beyond || beyond.cosine < LIP_END || slopeOf(root) < 1.25 * slopeOf(start)) return undefined;
  const middle = passageBeside(solid, root, (length(subtract(root.point, start.point)) + runOf(start)) / 2);
  return middle && !isCrumple(solid, middle) ? middle : undefined;
}

/** For sides that are not parallel: whether they are a tiny fold, which goes on neither as a taper nor as a pin. */
export function isCrumple(solid: PrintSolid, passage: Passage): boolean {
  if (passage.depth > CRUMPLE_DEPTH * diagonalOf(solid.index.bounds)) return false;
  const reach = BURR * diagonalOf(solid.index.bounds);
  const wider = passageBeside(solid, passage, -reach);
  if (wider && wider.cosine >= TAPERED && wider.depth < passage.depth + reach / 2) return false;
  const axis = cross(passage.normal, narrowing(solid, passage));
  return [reach, -reach].every((stride) => {
    const along = passageBeside(solid, passage, stride, axis);
    return !along || along.depth > 2 * passage.depth;
  });
}
