// Places that undercut any limit and yet are no walls: feather edges, as where a bore grazes a side, and crumples.
import { sizeOf } from '../../math/bounds.ts';
import { add, cross, length, scale, subtract, vectorAt } from '../../math/vector.ts';
import { cosineOfEntry } from '../spatial/entries.ts';
import { nearestPoint } from '../spatial/nearest.ts';
import { SurfaceHit } from '../spatial/spatial-index.ts';
import { narrowing, PARALLEL, type Passage, PRISMATIC, passageFrom, slopeOf, TAPERED } from './passage.ts';
import { pointBetween } from './polygons.ts';
import { centerOfEntry, type PrintSolid } from './solid.ts';

/** As a share of the diagonal: a blade or a fold that is shorter than this is a burr. */
const BURR = 0.02;
/** In tolerances: sides that come this near have met. */
const MET = 6;
const MOST_STRIDES = 40;
/** As a share of the diagonal: nothing thicker is taken for a crumple. */
const CRUMPLE_DEPTH = 1e-3;
/** How far toward its triangle's center a point is moved, so that its ray does not run along a side. */
const NUDGE = 1e-3;

const hit = new SurfaceHit();

const diagonalOf = ({ index }: PrintSolid): number => length(sizeOf(index.bounds));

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
  for (let passage = start; runOf(passage) < diagonalOf(solid); ) {
    if (passage.depth < MET * solid.tolerance) return true;
    const next = passageBeside(solid, passage, runOf(passage) / 2);
    if (!next || next.cosine < TAPERED || next.depth > 0.8 * passage.depth) return false;
    passage = next;
  }
  return false;
}

/**
 * A feather that opens out into a blunter shape is only an edge. One that stays as fine to its end is a blade, which
 * is measured halfway.
 */
export function middleOfBlade(solid: PrintSolid, start: Passage): Passage | undefined {
  let [root, stride] = [start, runOf(start)];
  for (let i = 0; i < MOST_STRIDES && stride > runOf(root) / 200; i++) {
    const next = passageBeside(solid, root, -stride);
    const isJoined = next !== undefined && next.depth > root.depth && next.depth < root.depth + stride;
    if (isJoined && next.cosine < PARALLEL && next.cosine >= PRISMATIC) return undefined;
    if (isJoined && next.cosine >= PARALLEL && next.depth < root.depth + stride / 4)
      [root, stride] = [next, Math.min(2 * stride, runOf(next))];
    else stride /= 2;
  }
  const reach = root.depth / slopeOf(start);
  return reach > BURR * diagonalOf(solid) ? (passageBeside(solid, root, reach / 2) ?? root) : undefined;
}

/** For sides that are not parallel: whether they are a tiny fold, which goes on neither as a taper nor as a pin. */
export function isCrumple(solid: PrintSolid, passage: Passage): boolean {
  if (passage.depth > CRUMPLE_DEPTH * diagonalOf(solid)) return false;
  const reach = BURR * diagonalOf(solid);
  const wider = passageBeside(solid, passage, -reach);
  if (wider && wider.cosine >= TAPERED && wider.depth < passage.depth + reach / 2) return false;
  const axis = cross(passage.normal, narrowing(solid, passage));
  return [reach, -reach].every((stride) => {
    const along = passageBeside(solid, passage, stride, axis);
    return !along || along.depth > 2 * passage.depth;
  });
}
