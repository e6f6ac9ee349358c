// How two models differ, in figures and in words, for `diff`, the library and the picture alike.
import { type ShapeDifference, shapeDifferenceOf } from '../../analysis/difference/difference.ts';
import type { ChangedRegion } from '../../analysis/difference/regions.ts';
import { topologyOf } from '../../analysis/topology/topology.ts';
import { InputError } from '../../base/errors.ts';
import type { Steps } from '../../base/steps.ts';
import { counted, grouped } from '../../base/words.ts';
import { figure, unitSuffix } from '../fact-rows.ts';
import type { Subject } from '../picture.ts';
import { findingsOf } from '../verdict.ts';
import { inUnitOf } from './framing.ts';
import { lengthText } from './rulers.ts';

export type ReportedRegion = Omit<ChangedRegion, 'peak'>;

/** What `diff --json` prints. Lengths are in `units`, those of the first model. */
export interface ChangeReport extends Omit<ShapeDifference, 'regions'> {
  readonly units: string | null;
  readonly regions: readonly ReportedRegion[];
}

/** What a file has lost might be the same or not, so there is no verdict on it. */
export function lossOf({ scene, notes = [] }: Subject): string | undefined {
  if (notes.length === 0) return undefined;
  const { cutOff, lostFaces, lostMeshes } = findingsOf({ ...topologyOf(scene), notes });
  return cutOff ? 'is cut off' : lostMeshes ? 'has missing meshes' : lostFaces && 'has unreadable faces';
}

/** @throws InputError if a model is empty, or part of its file is lost */
export function* changeReportOf(first: Subject, second: Subject, tolerance?: number): Steps<ChangeReport> {
  for (const model of [first, second]) {
    if (lossOf(model)) throw new InputError(`${model.name}: the file ${lossOf(model)}, so it cannot be compared`);
  }
  const { regions, ...figures } = yield* shapeDifferenceOf(first.scene, inUnitOf(first, second).scene, tolerance);
  return { ...figures, units: first.units ?? null, regions: regions.map(({ peak: _, ...region }) => region) };
}

type Units = Parameters<typeof unitSuffix>[0];

/** Largest distances are good to about this many digits. */
const DIGITS = 3;

export const distanceText = (distance: number, units: Units = {}): string =>
  figure(distance, DIGITS) + unitSuffix(units);

/** Such as `2 regions added, 1 removed`. */
export function regionCounts(regions: readonly ReportedRegion[]): string {
  const counts = (['added', 'removed', 'moved'] as const)
    .map((kind) => ({ kind, count: regions.filter((region) => region.kind === kind && !region.scattered).length }))
    .filter(({ count }) => count > 0)
    .map(({ kind, count }, i) => `${i === 0 ? counted(count, 'region') : grouped(count)} ${kind}`);
  const scattered = regions.reduce((sum, region) => sum + (region.scattered ?? 0), 0);
  return [...counts, ...(scattered > 0 ? [`${grouped(scattered)} scattered changes`] : [])].join(', ');
}

/** A region's center and size, to the decimal place of the tolerance or the one after. */
export function placeTexts({ center, size }: ReportedRegion, tolerance: number): [center: string, size: string] {
  const text = (value: number): string => lengthText(value, 1000 * tolerance || Math.max(...size));
  return [center.map(text).join(', '), size.map(text).join(' x ')];
}
