import { colors, corners, vectors } from './columns.ts';

/** Few enough that a batch stays in the processor's nearest cache from one stage to the next. */
export const BATCH_SIZE = 128;

const numbers = (): Float64Array => new Float64Array(BATCH_SIZE);

/**
 * The batch of fragments being shaded. A fragment is the piece of a triangle that shows in a pixel, and each stage of
 * shading is a loop over the batch that fills in a few more of these arrays. Vectors are in view space.
 *
 * There is only this one batch, as a constant, because the engine then compiles each array's address and length into
 * the loops. It does so only if a function takes what it needs from here before its loop begins.
 */
export const fragments = {
  count: 0,

  // Gathered from the visibility buffer.
  pixel: new Int32Array(BATCH_SIZE),
  id: new Int32Array(BATCH_SIZE),
  /** In samples from the first one. */
  column: numbers(),
  row: numbers(),
  /** That place may be off the triangle. The one this many samples up and to the left is on it. */
  leeway: numbers(),
  /**
   * The share of the pixel, or 4 for the whole of two by two pixels. It is 0 for a fragment behind the one before it,
   * which gets what that lets through.
   */
  coverage: numbers(),
  /** How many pixels to its left were not shaded. They fade from the pixel before them to this one. */
  skipped: new Int32Array(BATCH_SIZE),

  // Located on the triangle.
  facet: new Int32Array(BATCH_SIZE),
  /** How much of each corner is in the visible point: its barycentric coordinates. */
  visibleWeights: corners(numbers),
  /** The sum of the facet's three weight planes there. */
  weightSum: numbers(),

  // Interpolated where light is computed, which is the visible point only in Phong shading.
  weights: corners(numbers),
  position: vectors(BATCH_SIZE),
  normal: vectors(BATCH_SIZE),
  toEye: vectors(BATCH_SIZE),
  bodyColor: colors(BATCH_SIZE),
  surfaceColor: colors(BATCH_SIZE),
  emission: colors(BATCH_SIZE),
  specularity: numbers(),
  roughness: numbers(),
  metallic: numbers(),
  alpha: numbers(),

  /** The share of the main light that arrives. */
  unshadowed: numbers(),
  /** The light that leaves toward the eye. */
  color: colors(BATCH_SIZE),
};
