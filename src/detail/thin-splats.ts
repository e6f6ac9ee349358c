import { cached } from '../base/cached.ts';
import { pickRows, sequence } from '../geometry/arrays.ts';
import { listAttributes, vertexDataAt } from '../geometry/attributes.ts';
import { createMesh, type Mesh } from '../geometry/mesh.ts';
import { SPLAT_COLOR, SPLAT_OPACITY, SPLAT_WIDTH } from '../geometry/splats.ts';

/** More would not keep moving. */
export const MOST_MOVING_SPLATS = 100_000;
/** A splat's area grows at most this much, or a rare one would be a blot. */
const MOST_GROWTH = 2;
const SAMPLE_SIZE = 1000;

/**
 * A sample of a mesh's splats for moving frames, without view-dependent color. Large and opaque ones are the likeliest
 * to stay, and each grows to cover for those left out (Cook et al. 2007, "Stochastic Simplification of Aggregate Detail").
 */
export const thinnedSplats = cached((mesh: Mesh): Mesh => {
  const { points, splats } = mesh;
  if (!splats || points.length <= MOST_MOVING_SPLATS) return mesh;
  const chances = chancesOf(mesh, splats.values);
  const kept: number[] = [];
  const growths: number[] = [];
  for (let i = 0, owed = 0.5; i < points.length; i++) {
    owed += chances[i];
    if (owed < 1) continue;
    owed--;
    kept.push(points[i]);
    growths.push(Math.min(1 / chances[i], MOST_GROWTH));
  }
  const rows = Uint32Array.from(kept);
  const data = vertexDataAt(listAttributes({ ...mesh, harmonics: undefined }), rows);
  const values = data.splats?.values as Float32Array;
  growths.forEach((growth, i) => {
    for (let k = 0; k < SPLAT_COLOR; k++) values[i * SPLAT_WIDTH + k] *= growth;
  });
  const positions = pickRows(mesh.positions, 3, rows);
  return createMesh({ ...data, origin: mesh.origin, positions, points: sequence(rows.length) }, mesh.parts[0].material);
});

const median = (values: Float32Array): number => values.sort()[values.length >> 1];

/** In proportion to opacity times size, but at most 1, and with a sum near the number to keep. */
function chancesOf({ points, positions }: Mesh, splats: Float32Array): Float32Array {
  const sample = sequence(SAMPLE_SIZE).map((i) => points[Math.floor((i * points.length) / SAMPLE_SIZE)]);
  const [x, y, z] = [0, 1, 2].map((k) => median(Float32Array.from(sample, (vertex) => positions[vertex * 3 + k])));
  const distanceOf = (vertex: number): number =>
    Math.sqrt(
      (positions[vertex * 3] - x) ** 2 + (positions[vertex * 3 + 1] - y) ** 2 + (positions[vertex * 3 + 2] - z) ** 2,
    );
  // The background has the largest splats, but it is far away, and would crowd out the subject.
  const radius = median(Float32Array.from(sample, distanceOf)) || 1;
  const chances = new Float32Array(points.length);
  for (let i = 0; i < points.length; i++) {
    const at = points[i] * SPLAT_WIDTH;
    const weight = splats[at + SPLAT_OPACITY] * Math.sqrt(splats[at] + splats[at + 3] + splats[at + 5]);
    chances[i] = weight < Infinity ? weight / Math.max(distanceOf(points[i]) / radius, 1) : 0;
  }
  // What is cut off at 1 goes to the others in the next round.
  for (let round = 0; round < 4; round++) {
    let sum = 0;
    for (let i = 0; i < chances.length; i++) sum += chances[i];
    for (let i = 0; i < chances.length; i++) chances[i] = Math.min((chances[i] * MOST_MOVING_SPLATS) / (sum || 1), 1);
  }
  return chances;
}
