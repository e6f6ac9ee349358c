import type { Range } from '../geometry/mesh.ts';
import type { Image } from '../image/image.ts';
import { occlusionReach, PATTERN_PERIOD } from './effects/occlusion.ts';
import { outlineReach } from './effects/outlines.ts';
import { type Frame, onGrid } from './frame.ts';
import { penWidth } from './ink/pen.ts';

/** A large picture as strips from the top down. They can be drawn in any order, and together equal the whole. */
export interface Bands {
  readonly count: number;
  /** Into a new image. */
  run(index: number): Image;
}

export const SAMPLES_PER_BAND = 1_000_000;
/** Each band goes through all the triangles, so it needs many more samples than that to be worth it. */
const SAMPLES_PER_PRIMITIVE = 4;

/** What a picture holds, as far as it matters to its bands. */
export interface Workload {
  readonly primitives: number;
  readonly hasRelief: boolean;
  readonly hasPen: boolean;
  readonly hasPoints: boolean;
}

/** In pixels: how far the effects look from the one that they shade, or the pen from the one that it inks. */
function marginOf(frame: Frame, { hasRelief, hasPen }: Workload): number {
  if (hasRelief) return Math.ceil(Math.max(occlusionReach(frame), outlineReach(frame))) + 4;
  return hasPen ? Math.ceil(penWidth(frame)) + 3 : 0;
}

/**
 * The rows of each band. The margins above and below one are drawn for their depth, and are together at most 2/3 as high
 * as it is. Points cost as much in a margin as anywhere, so a picture with any stays whole.
 */
export function cutIntoBands(frame: Frame, load: Workload, fewestSamples: number): Range[] {
  const { width, height } = frame.wholeLens;
  const samples = Math.max(fewestSamples, SAMPLES_PER_PRIMITIVE * load.primitives);
  const fewestRows = Math.max(samples / (width * frame.samplesPerSide ** 2), 3 * marginOf(frame, load));
  const count = load.hasPoints ? 1 : Math.max(Math.floor(height / fewestRows), 1);
  // With equal heights, the bands reuse the same buffers.
  const rows = Math.ceil(height / count / PATTERN_PERIOD) * PATTERN_PERIOD;
  const bandAt = (index: number): Range => ({ start: index * rows, end: Math.min((index + 1) * rows, height) });
  return Array.from({ length: Math.ceil(height / rows) }, (_, index) => bandAt(index));
}

/** The frame that shows these rows of a whole one, between margins. */
export function bandOf(frame: Frame, load: Workload, { start, end }: Range): Frame {
  const { wholeLens } = frame;
  const margin = marginOf(frame, load);
  const top = Math.max(Math.floor((start - margin) / PATTERN_PERIOD) * PATTERN_PERIOD, 0);
  const bottom = Math.min(end + margin, wholeLens.height);
  const lens = { ...wholeLens, height: bottom - top, centerY: wholeLens.centerY - top };
  return onGrid(frame, { lens, shownRows: { start: start - top, end: end - top } });
}
