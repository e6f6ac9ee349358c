import { primitiveCount } from '../detail/simplify/pieces.ts';
import type { Range } from '../geometry/mesh.ts';
import type { Image } from '../image/image.ts';
import type { Canvas } from './camera/camera.ts';
import { cloudReach } from './effects/cloud-shading.ts';
import { occlusionReach, PATTERN_PERIOD } from './effects/occlusion.ts';
import { outlineReach } from './effects/outlines.ts';
import { type Frame, onGrid } from './frame.ts';
import { penWidth } from './ink/pen.ts';
import { pointWidth } from './ink/points.ts';
import type { Plan } from './pipeline.ts';

/** A large picture as strips from the top down. They can be drawn in any order, and together equal the whole, splats to rounding. */
export interface Bands {
  readonly count: number;
  /** Into a new image. */
  run(index: number): Image;
}

export const SAMPLES_PER_BAND = 1_000_000;
/** Each band goes through all the triangles, so it needs many more samples than that to be worth it. */
const SAMPLES_PER_PRIMITIVE = 4;

/** A picture larger than a 4K screen is drawn in bands even if it is wanted whole, as its buffers would take gigabytes. */
export const needsBands = ({ width, height }: Canvas): boolean => width * height > 3840 * 2160;

/** In pixels: how far the effects look from the one that they shade, or a pen or a point reaches from its place. */
export function marginOf({ frame, style, instances, hasRelief }: Plan): number {
  let margin = hasRelief ? Math.ceil(Math.max(occlusionReach(frame), outlineReach(frame))) + 4 : 0;
  const pens = [
    style.marks === 'features' ? penWidth(frame) : 0,
    ...(frame.options.annotations ?? []).map(({ width }) => width),
  ];
  for (const width of pens) if (width > 0) margin = Math.max(margin, Math.ceil(width) + 3);
  for (let i = 0; i < instances.count; i++) {
    const mesh = instances.meshes[i];
    if (mesh.splats || (mesh.points.length === 0 && style.marks !== 'vertices')) continue;
    const width = pointWidth(frame, mesh, instances.matrixOf(i, frame.camera.toView), mesh.points.length === 0);
    margin = Math.max(margin, cloudReach(frame, width) + 1);
  }
  return margin;
}

/** The rows of each band. Its margins are drawn for their depth, and are together at most 2/3 as high as it is. */
export function cutIntoBands({ frame, instances: { meshes } }: Plan, margin: number, fewestSamples: number): Range[] {
  const { width, height } = frame.wholeLens;
  const primitives = meshes.reduce((sum, mesh) => sum + primitiveCount(mesh), 0);
  const samples = Math.max(fewestSamples, SAMPLES_PER_PRIMITIVE * primitives);
  const fewestRows = Math.max(samples / (width * frame.samplesPerSide ** 2), 3 * margin);
  const count = Math.max(Math.floor(height / fewestRows), 1);
  // With equal heights, the bands reuse the same buffers.
  const rows = Math.ceil(height / count / PATTERN_PERIOD) * PATTERN_PERIOD;
  const bandAt = (index: number): Range => ({ start: index * rows, end: Math.min((index + 1) * rows, height) });
  return Array.from({ length: Math.ceil(height / rows) }, (_, index) => bandAt(index));
}

/** The frame that shows these rows of a whole one, between margins. */
export function bandOf(frame: Frame, margin: number, { start, end }: Range): Frame {
  const { wholeLens } = frame;
  const top = Math.max(Math.floor((start - margin) / PATTERN_PERIOD) * PATTERN_PERIOD, 0);
  const bottom = Math.min(end + margin, wholeLens.height);
  const lens = { ...wholeLens, height: bottom - top, centerY: wholeLens.centerY - top };
  return onGrid(frame, { lens, shownRows: { start: start - top, end: end - top } });
}
