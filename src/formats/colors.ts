import type { Attribute } from '../geometry/mesh.ts';
import { inRuns, type Steps } from '../geometry/steps.ts';
import { LINEAR_OF_BYTE, srgbToLinear } from '../image/color.ts';
import { clamp } from '../math/scalar.ts';
import { DEFAULT_MATERIAL } from '../scene/material.ts';

/** sRGB triples, as a file has them. */
export interface FileColors extends Attribute {
  /** What stands for full brightness, if the file says. */
  readonly range?: number;
}

/** What stands for full brightness among colors whose file does not say: 1, 255 or 65,535. */
function colorRangeOf(channels: Float32Array): number {
  let largest = 0;
  for (let i = 0; i < channels.length; i++) if (channels[i] > largest) largest = channels[i];
  // Exporters overshoot 1 a little, and no picture in bytes is as dark as that.
  return largest < 2 ? 1 : largest <= 256 ? 255 : 65_535;
}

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
