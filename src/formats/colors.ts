import { inRuns, type Steps } from '../base/steps.ts';
import { counted } from '../base/words.ts';
import type { Attribute } from '../geometry/mesh.ts';
import { LINEAR_OF_BYTE, srgbToLinear } from '../image/color.ts';
import { clamp } from '../math/scalar.ts';
import { DEFAULT_MATERIAL } from '../scene/material.ts';

/** sRGB triples, as a file has them. */
export interface FileColors extends Attribute {
  /** What stands for full brightness, if the file says. */
  readonly range?: number;
}

/** For a `Tally`. */
export const FACE_COLORS_NOTE = 'ignored the color of {face}: showing vertex colors';

const NEARLY_OPAQUE = 0.99;

/** What stands for full brightness among colors whose file does not say: 1, 255 or 65,535. */
function colorRangeOf(channels: Float32Array): number {
  let largest = 0;
  for (let i = 0; i < channels.length; i++) if (channels[i] > largest) largest = channels[i];
  // Exporters overshoot 1. No picture in bytes is as dark as that, or has fractions.
  const isOvershoot = largest < 2 || (largest < 16 && channels.some((value) => value % 1 > 0));
  return isOvershoot ? 1 : largest <= 256 ? 255 : 65_535;
}

/** Whether a file's alphas would show. Programs without alpha write it as full, or all as 0. */
function alphasShow(alphas: Float32Array, range: number): boolean {
  for (let i = 0; i < alphas.length; i++)
    if (alphas[i] < NEARLY_OPAQUE * range) return alphas.some((alpha) => alpha > 0);
  return false;
}

/** A file's alphas scaled in place to run from 0 to 1, or undefined if they would not show. NaN is opaque. */
export function normalizeAlphas(alphas: Attribute | undefined): Attribute | undefined {
  if (!alphas) return undefined;
  const { values } = alphas;
  const range = colorRangeOf(values);
  if (!alphasShow(values, range)) return undefined;
  for (let i = 0; i < values.length; i++) values[i] = values[i] < range ? Math.max(values[i] / range, 0) : 1;
  return alphas;
}

/** The note of a reader that leaves alphas out, if they would show. */
export function alphaNotes(values: Float32Array): string[] {
  const count = normalizeAlphas({ values })?.values.filter((alpha) => alpha < NEARLY_OPAQUE).length;
  return count ? [`ignored the alpha of ${counted(count, 'color')}: drawn opaque`] : [];
}

export const varies = (colors: Float32Array): boolean => colors.some((channel, i) => channel !== colors[i % 3]);

/** Turns sRGB triples into linear ones, in place. A channel that is NaN takes the default material's. */
export function* linearizeColors({ values, range = colorRangeOf(values) }: FileColors): Steps {
  yield* inRuns(values.length, (from, to) => {
    for (let i = from; i < to; i++) {
      const value = values[i];
      if (range === 255 && (value & 255) === value) values[i] = LINEAR_OF_BYTE[value & 255];
      else if (Number.isNaN(value)) values[i] = DEFAULT_MATERIAL.bodyColor[i % 3];
      else values[i] = srgbToLinear(clamp(value / range, 0, 1));
    }
  });
}
