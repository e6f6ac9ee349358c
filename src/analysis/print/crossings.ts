import { cachedSteps, type Steps } from '../../base/steps.ts';
import { length, subtract } from '../../math/vector.ts';
import type { Scene } from '../../scene/scene.ts';
import { forEachClosePair } from '../spatial/pairs.ts';
import { meetOnlyAtHub } from './fans.ts';
import { type FaultySpot, type Finding, gatherFindings } from './findings.ts';
import { pointBetween } from './polygons.ts';
import { printSolidOf } from './solid.ts';
import { crossingOf } from './triangle-crossing.ts';

export interface Crossings {
  readonly crossingTriangles: number;
  /** Longest first. The size is the length of the crossing lines, and the value that of the longest segment. */
  readonly findings: readonly Finding[];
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
  const isCrossing = new Uint8Array(count);
  const [segments, pairs, spots]: [number[], number[], FaultySpot[]] = [[], [], []];
  function visit(entry: number, partner: number): void {
    const segment = crossingOf(solid, entry, partner);
    if (!segment) return;
    const [from, to] = segment;
    const size = length(subtract(to, from));
    isCrossing[entry] = isCrossing[partner] = 1;
    segments.push(...from, ...to);
    pairs.push(entry, partner);
    spots.push({ entry, partner, position: pointBetween(from, to, 0.5), value: size, size });
  }
  const skips = (node: number, other: number): boolean => meetOnlyAtHub(index, node, other, tolerance);
  if (count > 0) yield* forEachClosePair(index, { margin: tolerance, visit, skips });
  const findings = yield* gatherFindings(index, spots, (spot, other) => spot.value > other.value);
  return {
    crossingTriangles: new Set(pairs).size,
    findings: findings.sort((a, b) => b.size - a.size),
    isCrossing,
    segments: Float64Array.from(segments),
    pairs: Uint32Array.from(pairs),
  };
});
