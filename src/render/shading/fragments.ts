/** Few enough that a batch stays in the processor's nearest cache from one stage to the next. */
export const BATCH_SIZE = 128;

const numbers = (each: number): Float64Array => new Float64Array(BATCH_SIZE * each);

/**
 * The batch of fragments being shaded. A fragment is the piece of a triangle that shows in a pixel, and each stage of
 * shading is a loop over the batch that fills in a few more of these arrays. Vectors are in view space, and take three
 * numbers each, as colors do.
 *
 * There is only this one batch, as a constant, because the engine then compiles each array's address and length into
 * the loops.
 */
export const fragments = {
  count: 0,

  // Gathered from the visibility buffer.
  pixel: new Int32Array(BATCH_SIZE),
  id: new Int32Array(BATCH_SIZE),
  /** x and y of where the line of sight crosses the plane z = 0. */
  sight: numbers(2),
  /**
   * The share of the pixel, or 4 for the whole of two by two pixels. It is 0 for a fragment behind the one before it,
   * which gets what that lets through.
   */
  coverage: numbers(1),

  // Located on the triangle.
  facet: new Int32Array(BATCH_SIZE),
  /** How much of each corner is in the visible point: its barycentric coordinates. */
  weights: numbers(3),

  // Interpolated where light is computed, which is the visible point only in Phong shading.
  position: numbers(3),
  normal: numbers(3),
  toEye: numbers(3),
  bodyColor: numbers(3),
  surfaceColor: numbers(3),
  emission: numbers(3),
  specularity: numbers(1),
  roughness: numbers(1),
  metallic: numbers(1),
  alpha: numbers(1),

  /** The share of the main light that arrives. */
  unshadowed: numbers(1),
  /** The light that leaves toward the eye. */
  color: numbers(3),
};
