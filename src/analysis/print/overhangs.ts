import { inRuns, RUN_LENGTH, type Steps } from '../../base/steps.ts';
import { diagonalOf } from '../../math/bounds.ts';
import { clamp, toDegrees, toRadians } from '../../math/scalar.ts';
import { length, meanOfPoints, pointBetween, subtract, type Vec3, vectorAt } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import { cosineOfEntry } from '../spatial/entries.ts';
import { longestEdgeLength } from '../spatial/slabs.ts';
import { type FaultySpot, type Finding, gatherFindings } from './findings.ts';
import { cornersOfEntry } from './polygons.ts';
import { isBuried, type PrintSolid, printSolidOf } from './solid.ts';

export interface Overhangs {
  readonly overhangArea: number;
  /** Largest first. The value is the greatest lean in degrees, and the size is the area. */
  readonly findings: readonly Finding[];
  /** For each entry of the scene's index, in degrees: 90 for a ceiling, 0 if it is upright, looks up or is supported. */
  readonly leans: Float32Array;
  /** For each entry, 1 if it counts. */
  readonly isOverhang: Uint8Array;
}

/** As a share of the diagonal: what is this near to the lowest point lies on the bed. */
const ON_BED = 1e-4;
/** In radians: the most that coordinates written with few digits are taken to have tilted a face. */
const WRITTEN_TILT = 2e-3;
/** Where bodies may cover each other, the overhangs are cut into about this many pieces, and each is tested. */
const PIECES = 30_000;

/** How far rounding may have tilted a face. */
function tiltOf({ index, areas, tolerance }: PrintSolid, entry: number): number {
  const width = (2 * areas[entry]) / longestEdgeLength(index.corners, entry);
  return (2 * index.rounding) / width + Math.min(tolerance / width, WRITTEN_TILT);
}

/** Halves a triangle across its longest edge `halvings` times, and adds the centers of the pieces that are in the open. */
function findExposed(solid: PrintSolid, triangle: Vec3[], normal: Vec3, halvings: number, found: Vec3[]): void {
  if (halvings === 0) {
    const center = meanOfPoints(triangle);
    if (solid.bodyCount === 1 || !isBuried(solid, center, normal)) found.push(center);
    return;
  }
  const lengths = triangle.map((corner, k) => length(subtract(triangle[(k + 1) % 3], corner)));
  const k = lengths.indexOf(Math.max(...lengths));
  const middle = pointBetween(triangle[k], triangle[(k + 1) % 3], 0.5);
  for (const end of [k, (k + 1) % 3])
    findExposed(solid, [triangle[end], middle, triangle[(k + 2) % 3]], normal, halvings - 1, found);
}

/** The faces that lean out more than `maxDegrees` from upright, and rest neither on the bed nor on another body. */
export function* overhangsOf(scene: Scene, up: Vec3, maxDegrees: number): Steps<Overhangs> {
  const solid = yield* printSolidOf(scene);
  const { index, count, normals, areas } = solid;
  const heightOf = (corner: number): number => cosineOfEntry(index.corners, corner, up);
  let bed = Infinity;
  yield* inRuns(count * 3, (first, last) => {
    for (let corner = first; corner < last; corner++) bed = Math.min(bed, heightOf(corner));
  });
  bed += Math.max(solid.tolerance, ON_BED * diagonalOf(index.bounds));

  const [leans, isOverhang] = [new Float32Array(count), new Uint8Array(count)];
  const steep: number[] = [];
  yield* inRuns(count, (first, last) => {
    for (let entry = first; entry < last; entry++) {
      if (Math.max(heightOf(entry * 3), heightOf(entry * 3 + 1), heightOf(entry * 3 + 2)) <= bed) continue;
      const lean = Math.asin(clamp(-cosineOfEntry(normals, entry, up), 0, 1));
      leans[entry] = toDegrees(lean);
      if (lean > toRadians(maxDegrees) && lean - tiltOf(solid, entry) > toRadians(maxDegrees)) steep.push(entry);
    }
  });

  const pieceArea = solid.bodyCount > 1 ? steep.reduce((sum, entry) => sum + areas[entry], 0) / PIECES : Infinity;
  const spots: FaultySpot[] = [];
  for (const [i, entry] of steep.entries()) {
    const halvings = Math.max(0, Math.ceil(Math.log2(areas[entry] / pieceArea)));
    const exposed: Vec3[] = [];
    findExposed(solid, cornersOfEntry(index.corners, entry), vectorAt(normals, entry), halvings, exposed);
    const size = (areas[entry] * exposed.length) / 2 ** halvings;
    if (size > 0) spots.push({ entry, position: exposed[exposed.length >> 1], value: leans[entry], size });
    if (size > 0) isOverhang[entry] = 1;
    else leans[entry] = 0;
    if (halvings > 4 || i % RUN_LENGTH === 0) yield;
  }
  const isWorse = (spot: Finding, other: Finding): boolean => (spot.value - other.value || spot.size - other.size) > 0;
  const findings = (yield* gatherFindings(index, spots, isWorse)).sort((a, b) => b.size - a.size);
  return { overhangArea: findings.reduce((sum, { size }) => sum + size, 0), findings, leans, isOverhang };
}
