import { bedFitOf } from '../../analysis/print/bed.ts';
import { cached } from '../../base/cached.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { boundsOfPoints, centerOf, EMPTY_BOUNDS } from '../../math/bounds.ts';
import { inOrder, transformPoint, transposed } from '../../math/matrix.ts';
import { rotationAbout } from '../../math/rotation.ts';
import type { Vec3 } from '../../math/vector.ts';
import { DEFAULT_POSE } from '../../scene/keyframes.ts';
import { uprightRotation } from '../../scene/orientation.ts';
import type { Scene } from '../../scene/scene.ts';
import type { View } from '../../scene/view.ts';
import { forEachPointBatch } from '../../scene/world-points.ts';
import { withMeshBeside } from './framing.ts';
import { highlightMesh } from './markup.ts';
import { keptForScene } from './shape-fields.ts';

// biome-ignore format: around a square
const SQUARE = [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]];

/** The bed, centered under the model and turned as it has to be. If the model is too tall, the printer's top shows too. */
export const bedUnder = keptForScene(function* (scene, up: View['up'], width: number, depth: number, height: number) {
  const fit = yield* bedFitOf(scene, up, [width, depth, height]);
  const toBed = inOrder(uprightRotation(up), rotationAbout('y', fit.turnDegrees));
  let bounds = EMPTY_BOUNDS;
  forEachPointBatch(scene, [DEFAULT_POSE], toBed, (points) => {
    bounds = boundsOfPoints(points, bounds);
  });
  const [x, , z] = centerOf(bounds);
  const cornerAt = (k: number, above: number): Vec3 =>
    transformPoint(transposed(toBed), [
      x + width * SQUARE[k % 4][0],
      bounds.min[1] + above,
      z + depth * SQUARE[k % 4][1],
    ]);
  const isTooTall = !fit.fitsBed && fit.size[2] > height;
  const ends = SQUARE.flatMap((_, k) => [
    cornerAt(k, 0),
    cornerAt(k + 1, 0),
    ...(isTooTall ? [cornerAt(k, 0), cornerAt(k, height), cornerAt(k, height), cornerAt(k + 1, height)] : []),
  ]);
  const outline: Mesh = highlightMesh(Number.isFinite(x) ? ends.flat() : [], 'lines');
  return { fit, outline, around: cached((framed: Scene) => withMeshBeside(framed, outline)) };
});
