import type { Range } from '../geometry/mesh.ts';
import type { Image } from '../image/image.ts';
import { refineLens } from './camera/camera.ts';
import { occlusionReach, PATTERN_PERIOD } from './effects/occlusion.ts';
import { outlineReach } from './effects/outlines.ts';
import type { Frame } from './frame.ts';
import { WIDEST_DOT } from './ink/dots.ts';

/** A large picture as strips from the top down. They can be drawn in any order, and together equal the whole. */
export interface Bands {
  readonly count: number;
  /** Into a new image. */
  run(index: number): Image;
}

export const SAMPLES_PER_BAND = 4_000_000;
/** Each band goes through all the triangles, so it needs many more samples than that to be worth it. */
const SAMPLES_PER_PRIMITIVE = 4;

/** In pixels: how far the effects look from the one that they shade. */
function marginOf(frame: Frame): number {
  if (frame.view.plain) return 0;
  return Math.ceil(Math.max(occlusionReach(frame), outlineReach(frame), WIDEST_DOT * frame.wholeLens.height)) + 4;
}

/** The rows of each band. The margins above and below one are drawn for their depth, and are at most as high as it is. */
export function cutIntoBands(frame: Frame, primitives: number, fewestSamples: number): Range[] {
  const { width, height } = frame.wholeLens;
  const samples = Math.max(fewestSamples, SAMPLES_PER_PRIMITIVE * primitives);
  const fewestRows = Math.max(samples / (width * frame.samplesPerSide ** 2), 2 * marginOf(frame));
  const length = Math.max(Math.floor(height / fewestRows), 1);
  const edge = (index: number): number => Math.round((index * height) / length);
  return Array.from({ length }, (_, index) => ({ start: edge(index), end: edge(index + 1) }));
}

/** The frame that shows these rows of a whole one, between margins. */
export function bandOf(frame: Frame, { start, end }: Range): Frame {
  const { camera, wholeLens, samplesPerSide } = frame;
  const margin = marginOf(frame);
  const top = Math.max(Math.floor((start - margin) / PATTERN_PERIOD) * PATTERN_PERIOD, 0);
  const bottom = Math.min(end + margin, wholeLens.height);
  const lens = { ...wholeLens, height: bottom - top, centerY: wholeLens.centerY - top };
  return {
    ...frame,
    camera: { ...camera, lens },
    sampleLens: refineLens(lens, samplesPerSide),
    shownRows: { start: start - top, end: end - top },
  };
}
