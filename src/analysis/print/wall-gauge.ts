// Whether a passage crosses a wall, and how thick that is.
import { add, dot, scale } from '../../math/vector.ts';
import { cosineOfEntry } from '../spatial/entries.ts';
import { nearestPoint } from '../spatial/nearest.ts';
import { SurfaceHit } from '../spatial/spatial-index.ts';
import { isCrumple, middleOfBlade, middleOfLip, thinsToNothing } from './feather.ts';
import { narrowing, PARALLEL, type Passage, PRISMATIC, passageFrom, slopeOf, TAPERED } from './passage.ts';
import type { PrintSolid } from './solid.ts';

export { type Passage, passageFrom, TAPERED };

/** A taper that grows to about this many times the thickness of its tip is a knife, and the tip is its edge. */
const KNIFE = 30;

const hit = new SurfaceHit();

/** Whether the face goes on to the line where the planes of the two sides meet, or stops only just short of it. */
function endsInEdge(solid: PrintSolid, passage: Passage): boolean {
  const { index, normals, tolerance } = solid;
  const [run, toward] = [passage.depth / slopeOf(passage), narrowing(solid, passage)];
  const apex = add(passage.point, scale(toward, run));
  const isAlike = (entry: number): boolean => cosineOfEntry(normals, entry, passage.normal) > TAPERED;
  nearestPoint(index, apex, hit, run + tolerance, isAlike);
  const missing = Math.min(hit.distance, run);
  if (missing < run / 2 + 2 * tolerance) return true;
  return nearestPoint(index, add(apex, scale(toward, -KNIFE * missing)), hit, (KNIFE * missing) / 6, isAlike);
}

/** The depth of the edge across from a face, if the other side falls away from that edge both ways. */
function depthOfRidge(solid: PrintSolid, passage: Passage): number {
  const toward = narrowing(solid, passage);
  for (const share of [0.25, 0.5]) {
    const step = share * passage.depth;
    const point = add(passage.point, scale(toward, -step));
    if (!nearestPoint(solid.index, point, hit, 4 * solid.tolerance)) break;
    const beyond = passageFrom(solid, point, passage.normal);
    if (!beyond || beyond.cosine < PRISMATIC || dot(narrowing(solid, beyond), toward) > -PARALLEL) continue;
    const [rise, fall] = [slopeOf(passage), slopeOf(beyond)];
    const run = (beyond.depth - passage.depth + step * fall) / (rise + fall);
    if (run >= 0 && run <= step) return passage.depth + run * rise;
  }
  return Number.NaN;
}

export interface WallMeasure {
  readonly passage: Passage;
  readonly value: number;
}

const measured = (passage?: Passage): WallMeasure | undefined => passage && { passage, value: passage.depth };

/** Nothing if the passage crosses no wall, but a corner or a sharp edge. */
export function wallAcross(solid: PrintSolid, passage: Passage): WallMeasure | undefined {
  const { cosine, depth } = passage;
  if (cosine >= PARALLEL) {
    if (!thinsToNothing(solid, passage)) return measured(passage);
    return measured(middleOfBlade(solid, passage) ?? middleOfLip(solid, passage));
  }
  if (cosine < PRISMATIC) return undefined;
  if (cosine >= TAPERED && endsInEdge(solid, passage)) return measured(middleOfLip(solid, passage));
  const value = cosine >= TAPERED ? depth : depthOfRidge(solid, passage);
  return Number.isNaN(value) || isCrumple(solid, passage) ? undefined : { passage, value };
}

/** At this very place, so a blade is no thinner than the passage. NaN where there is no wall. */
export const wallThickness = (solid: PrintSolid, passage: Passage): number =>
  Math.max(wallAcross(solid, passage)?.value ?? Number.NaN, passage.depth);
