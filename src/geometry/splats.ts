// The layout of a Gaussian splat's numbers in a mesh's `splats` and `harmonics`.
import type { Mesh } from './mesh.ts';

/** The covariance as xx, xy, xz, yy, yz and zz, then the color as it is stored, in sRGB, and the opacity. */
export const SPLAT_WIDTH = 10;
export const SPLAT_COLOR = 6;
export const SPLAT_OPACITY = 9;

/** The spherical harmonic of degree 0, 1 / (2√π), which scales a splat's base color. */
export const HARMONIC_0 = 0.28209479177387814;
/** Degrees 1 to 3 have this many coefficients. Those of higher degrees are not drawn. */
export const HARMONIC_COUNT = 15;

/** Red, green and blue for each coefficient from degree 1 on, as far as the file has them. */
export interface Harmonics {
  readonly values: Float32Array | Int8Array;
  /** How many of them a splat has. */
  readonly width: number;
  /** What a 1 among them stands for. A file's bytes stay bytes, as harmonics are most of a splat's memory. */
  readonly unit: number;
}

export interface SplatArrays {
  readonly positions: Float32Array;
  readonly splats: Float32Array;
  readonly harmonics: Harmonics | undefined;
}

export const splatArraysOf = ({ positions, splats, harmonics }: Mesh): SplatArrays => ({
  positions,
  splats: splats?.values as Float32Array,
  harmonics,
});

/** The sum of a splat's three variances. */
export const spreadOf = (splats: Float32Array, row: number): number =>
  splats[row * SPLAT_WIDTH] + splats[row * SPLAT_WIDTH + 3] + splats[row * SPLAT_WIDTH + 5];
