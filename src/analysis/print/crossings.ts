import { cachedSteps, type Steps } from '../../base/steps.ts';
import { length, pointBetween, subtract } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import { forEachClosePair } from '../spatial/pairs.ts';
import { meetOnlyAtHub } from './fans.ts';
import { type FaultySpot, type Finding, findingOfSpots, groupSpots } from './findings.ts';
import { overlapDepth } from './overlap-depth.ts';
import { printSolidOf } from './solid.ts';
import { type CrossingLine, crossingOf } from './triangle-crossing.ts';

/** The size is the length of the crossing lines, and the value that of the longest segment. */
export interface CrossingFinding extends Finding {
  /** How thick the material is that lies in two solids. Null if the surface is open, or no such material is found. */
  readonly depth: number | null;
}

interface CrossingSpot extends FaultySpot {
  readonly partner: number;
  readonly segment: CrossingLine;
}

/** In tolerances: solids that were meshed one by one may overlap this much where they were drawn to touch. */
const GRAZING = 4;

export interface Crossings {
  readonly crossingTriangles: number;
  /** Deepest first, and then the longest. */
  readonly findings: readonly CrossingFinding[];
  /** For each entry of the scene's index, 1 if it crosses another. */
  readonly isCrossing: Uint8Array;
  /** Six numbers for each pair that crosses: the ends of the segment that the two have in common. */
  readonly segments: Float64Array;
  /** The two entries of each segment, which lead to their instances and parts. */
  readonly pairs: Uint32Array;
}

/** Where surfaces pass through each other. A body that lies inside another and does not touch it crosses nothing. */
export const crossingTrianglesOf = cachedSteps(function* (scene: Scene): Steps<Crossings> {
  const solid = yield* printSolidOf(scene);
  const { index, count, tolerance } = solid;
  const spots: CrossingSpot[] = [];
  function visit(entry: number, partner: number): void {
    const segment = crossingOf(solid, entry, partner);
    if (!segment) return;
    const [from, to] = segment;
    const size = length(subtract(to, from));
    spots.push({ entry, partner, segment, position: pointBetween(from, to, 0.5), value: size, size });
  }
  const skips = (node: number, other: number): boolean => meetOnlyAtHub(index, node, other, tolerance);
  if (count > 0) yield* forEachClosePair(index, { margin: tolerance, visit, skips });

  const isCrossing = new Uint8Array(count);
  const [segments, pairs, findings]: [number[], number[], CrossingFinding[]] = [[], [], []];
  for (const group of yield* groupSpots(index, spots)) {
    const depth = overlapDepth(solid, group);
    yield;
    if (depth !== null && depth < GRAZING * tolerance) continue;
    findings.push({ ...findingOfSpots(group, (spot, other) => spot.value > other.value), depth });
    for (const { entry, partner, segment } of group) {
      isCrossing[entry] = isCrossing[partner] = 1;
      segments.push(...segment[0], ...segment[1]);
      pairs.push(entry, partner);
    }
  }
  return {
    crossingTriangles: new Set(pairs).size,
    findings: findings.sort((a, b) => (b.depth ?? 0) - (a.depth ?? 0) || b.size - a.size),
    isCrossing,
    segments: Float64Array.from(segments),
    pairs: Uint32Array.from(pairs),
  };
});
