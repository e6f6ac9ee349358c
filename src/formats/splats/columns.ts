import { sharedArray } from '../../base/shared-memory.ts';
import { inRuns, type Steps } from '../../base/steps.ts';
import { HARMONIC_COUNT, SPLAT_COLOR, SPLAT_OPACITY, SPLAT_WIDTH } from '../../geometry/splats.ts';
import { clamp } from '../../math/scalar.ts';
import type { View } from '../../scene/view.ts';
import type { FileDraft } from '../single-mesh.ts';

/** Splats are trained in COLMAP's axes, roughly those of a camera whose y points down and which looks along z. */
export const TRAINED_VIEW: Pick<View, 'up' | 'isoAngles'> = { up: '-y', isoAngles: [-145, 20] };

/** What every format of Gaussian splats is unpacked to. */
export interface SplatColumns {
  readonly positions: Float32Array | Float64Array;
  /** Standard deviations along a splat's own axes. */
  readonly scales: Float32Array;
  /** Quaternions of any length, w first. */
  readonly rotations: Float32Array;
  /** In sRGB, from about 0 to 1. */
  readonly colors: Float32Array;
  readonly opacities: Float32Array;
  /** Equally many coefficients for red, then green, then blue. */
  readonly harmonics?: Float32Array;
}

export const blankSplats = (count: number): SplatColumns => ({
  positions: sharedArray(Float32Array, count * 3),
  scales: new Float32Array(count * 3),
  rotations: new Float32Array(count * 4),
  colors: sharedArray(Float32Array, count * 3),
  opacities: new Float32Array(count),
});

/** Unpacks a unit quaternion from the place of its largest component, in two bits, and ten bits for each other one. */
export function unpackSmallestThree(word: number, componentOf: (bits: number) => number, out: Float32Array): void {
  const largest = word >>> 30;
  let rest = 1;
  for (let k = 0, shift = 20; k < 4; k++) {
    if (k === largest) continue;
    out[k] = componentOf((word >>> shift) & 1023);
    rest -= out[k] * out[k];
    shift -= 10;
  }
  out[largest] = Math.sqrt(Math.max(rest, 0));
}

/** A cloud of the centers in their base colors, with the splats as its attributes. */
export function* draftOfSplats(columns: SplatColumns): Steps<FileDraft> {
  const { positions, colors, opacities, harmonics } = columns;
  const count = positions.length / 3;
  const splats = sharedArray(Float32Array, count * SPLAT_WIDTH);
  yield* inRuns(count, (from, to) => {
    for (let i = from; i < to; i++) {
      writeCovariance(columns, i, splats);
      for (let k = 0; k < 3; k++) {
        const color = colors[i * 3 + k] || 0;
        splats[i * SPLAT_WIDTH + SPLAT_COLOR + k] = color;
        // Whole bytes are made linear from a table.
        colors[i * 3 + k] = color < 0 ? 0 : color < 1 ? (color * 255 + 0.5) | 0 : 255;
      }
      splats[i * SPLAT_WIDTH + SPLAT_OPACITY] = clamp(opacities[i] || 0, 0, 1);
    }
  });
  return {
    positions,
    bodyColors: { values: colors, range: 255 },
    splats: { values: splats },
    harmonics: harmonics?.length ? { values: yield* withThreeDegrees(harmonics, count) } : undefined,
  };
}

/** R S Sᵀ Rᵀ, as the sum over the splat's three axes a, b and c. */
function writeCovariance({ scales, rotations }: SplatColumns, i: number, out: Float32Array): void {
  // biome-ignore format: one quaternion, and three scales
  const w = rotations[i * 4], x = rotations[i * 4 + 1], y = rotations[i * 4 + 2], z = rotations[i * 4 + 3],
    a = scales[i * 3], b = scales[i * 3 + 1], c = scales[i * 3 + 2];
  const s = 2 / (w * w + x * x + y * y + z * z || 1);
  // biome-ignore format: the axes, one to a row
  const ax = a * (1 - s * (y * y + z * z)), ay = a * s * (x * y + w * z), az = a * s * (x * z - w * y),
    bx = b * s * (x * y - w * z), by = b * (1 - s * (x * x + z * z)), bz = b * s * (y * z + w * x),
    cx = c * s * (x * z + w * y), cy = c * s * (y * z - w * x), cz = c * (1 - s * (x * x + y * y));
  const at = i * SPLAT_WIDTH;
  out[at] = ax * ax + bx * bx + cx * cx;
  out[at + 1] = ax * ay + bx * by + cx * cy;
  out[at + 2] = ax * az + bx * bz + cx * cz;
  out[at + 3] = ay * ay + by * by + cy * cy;
  out[at + 4] = ay * az + by * bz + cy * cz;
  out[at + 5] = az * az + bz * bz + cz * cz;
}

function* withThreeDegrees(given: Float32Array, count: number): Steps<Float32Array> {
  const width = given.length / (count * 3);
  if (width === HARMONIC_COUNT) return given;
  const all = sharedArray(Float32Array, count * 3 * HARMONIC_COUNT);
  const kept = Math.min(width, HARMONIC_COUNT);
  yield* inRuns(count * 3, (from, to) => {
    for (let i = from; i < to; i++) for (let k = 0; k < kept; k++) all[i * HARMONIC_COUNT + k] = given[i * width + k];
  });
  return all;
}
