import type { Draw } from '../draws.ts';

/** Few enough that a batch stays in the processor's nearest cache from one stage to the next. */
export const BATCH_SIZE = 128;

const numbers = (each: number): Float64Array => new Float64Array(BATCH_SIZE * each);

/**
 * A batch of fragments: the pieces of triangles that show in a pixel. Each stage of shading is a loop over the batch
 * that fills in a few more of these arrays. Vectors are in view space, and take three numbers each, as colors do.
 */
export class Fragments {
  count = 0;

  // Gathered from the visibility buffer.
  readonly pixel = new Int32Array(BATCH_SIZE);
  readonly draw: Draw[] = [];
  readonly triangle = new Int32Array(BATCH_SIZE);
  /** x and y of where the line of sight crosses the plane z = 0. */
  readonly sight = numbers(2);
  /** The share of the pixel. It is 0 for a fragment behind the one before it, which gets what that lets through. */
  readonly coverage = numbers(1);

  // Located on the triangle.
  readonly corners = numbers(9);
  /** How much of each corner is in the visible point: its barycentric coordinates. */
  readonly weights = numbers(3);
  readonly point = numbers(3);
  /** Of unit length, on the side of the eye. */
  readonly faceNormal = numbers(3);

  // Interpolated where light is computed, which is the visible point only in Phong shading.
  readonly position = numbers(3);
  readonly normal = numbers(3);
  readonly bodyColor = numbers(3);
  readonly surfaceColor = numbers(3);
  readonly specularity = numbers(1);
  readonly roughness = numbers(1);
  readonly alpha = numbers(1);

  // From effects: the share of the main light, and of the ambient light, that arrives.
  readonly unshadowed = numbers(1);
  readonly unoccluded = numbers(1);

  /** The light that leaves toward the eye. */
  readonly color = numbers(3);
}
