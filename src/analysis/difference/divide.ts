// The distance to one triangle is convex, so over a patch it is largest at a corner, and the distance to the whole
// model is never more. That bounds a patch from above. Where the bound is too loose, the patch is cut so that each piece
// faces a single triangle: halving alone would have to go down to the tolerance all along that triangle's edges.
import {
  atCorners,
  cutPatch,
  halvePatch,
  highestOf,
  lowestOf,
  type Patch,
  type PatchCorner,
  signChanges,
  sizeOfPatch,
} from './patch.ts';
import type { ComparedShape } from './shape.ts';

/** A cut at a wall must explain this share of the bound's excess. */
const WORTHWHILE = 0.25;
/** How far from straight a ridge may be, and how little it may cut off, as a share of the range over the patch. */
const RIDGE_MARGIN = 0.05;
const LARGEST_PIECE = 0.99;

const walls = new Float64Array(12);
const beyond = (wall: number, { x, y, z }: PatchCorner): number =>
  walls[wall * 4] * x + walls[wall * 4 + 1] * y + walls[wall * 4 + 2] * z - walls[wall * 4 + 3];

export function distancesTo(patch: Patch, other: ComparedShape, primitive: number): number[] {
  return atCorners(patch, (corner) => other.distanceTo(primitive, corner));
}

/**
 * Cuts off what overhangs the triangle nearest to `center`, by the walls that stand upright on its edges. The piece
 * with the center comes first. `excess` is by how much the bound is too high.
 */
export function cutAtWalls(
  patch: Patch,
  center: PatchCorner,
  other: ComparedShape,
  excess: number,
): Patch[] | undefined {
  const pieces = [patch];
  for (let wall = 0, count = other.findWalls(center.nearest, walls); wall < count; wall++) {
    if (beyond(wall, center) > 0) continue;
    let outermost = pieces[0][0];
    for (const corner of pieces[0]) if (beyond(wall, corner) > beyond(wall, outermost)) outermost = corner;
    const overhang = beyond(wall, outermost);
    if (overhang <= WORTHWHILE * excess) continue;
    const distance = other.distanceTo(center.nearest, outermost);
    if (distance - Math.sqrt(Math.max(0, distance ** 2 - overhang ** 2)) <= WORTHWHILE * excess) continue;
    const overhangs = atCorners(pieces[0], (corner) => beyond(wall, corner));
    const [within, outside] = cutPatch(pieces[0], overhangs);
    if (within.length === 0) continue;
    pieces[0] = within;
    pieces.push(outside);
  }
  return pieces.length > 1 ? pieces : undefined;
}

/** Cuts where the primitives nearest to `center` and to `corner` are equally far, if that is a straight line. */
function cutAtRidge(patch: Patch, center: PatchCorner, corner: PatchCorner, other: ComparedShape): Patch[] | undefined {
  const lead = (place: PatchCorner): number =>
    other.distanceTo(center.nearest, place) - other.distanceTo(corner.nearest, place);
  const leads = atCorners(patch, lead);
  const [low, high] = [lowestOf(leads), highestOf(leads)];
  const margin = RIDGE_MARGIN * (high - low);
  if (low >= -margin || high <= margin || signChanges(leads) !== 2) return undefined;
  const pieces = cutPatch(patch, leads);
  const isStraight = pieces[0].every((place) => patch.includes(place) || Math.abs(lead(place)) < margin);
  return isStraight ? pieces : undefined;
}

/** Smaller pieces with tighter bounds. `center` and `worst`, the corner where the bound is loosest, are measured. */
export function dividePatch(
  patch: Patch,
  center: PatchCorner,
  worst: PatchCorner,
  other: ComparedShape,
  excess: number,
): Patch[] {
  // A cut that only shaves the rim would be made again and again.
  const ifDeep = (pieces: Patch[] | undefined): Patch[] | undefined =>
    pieces && Math.max(...pieces.map(sizeOfPatch)) < LARGEST_PIECE * sizeOfPatch(patch) ? pieces : undefined;
  return (
    cutAtWalls(patch, center, other, excess) ??
    ifDeep(cutAtRidge(patch, center, worst, other)) ??
    ifDeep(cutAtWalls(patch, worst, other, excess)) ??
    halvePatch(patch)
  );
}
