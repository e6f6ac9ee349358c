// Solids whose holes are known, as lists of triangles.
import { inOrder, transformPoint, translation } from '../../src/math/matrix.ts';
import { rotationOfAngles } from '../../src/math/rotation.ts';
import { createNode, createScene } from '../../src/scene/scene.ts';
import { seededRandom } from './damaged-meshes.ts';
import { meshOf, placed } from './solids.ts';

/** A regular polygon around the z axis. `phase` turns it by that share of a side. */
export const ring = (radius, z, sides, phase = 0) =>
  Array.from({ length: sides }, (_, i) => {
    const angle = (2 * Math.PI * (i + phase)) / sides;
    return [radius * Math.cos(angle), radius * Math.sin(angle), z];
  });

/** Joins each ring to the next and the last to the first. It faces out where the rings go up the outside. */
export const loft = (rings) =>
  rings.flatMap((lower, level) => {
    const upper = rings[(level + 1) % rings.length];
    return lower.flatMap((_, i) => {
      const next = (i + 1) % lower.length;
      return [
        [lower[i], lower[next], upper[i]],
        [lower[next], upper[next], upper[i]],
      ];
    });
  });

/** A washer of diameter 24 around rings that are given from the top down. */
export function around(rings) {
  const outside = (inner) => inner.map(([x, y, z]) => [(12 * x) / Math.hypot(x, y), (12 * y) / Math.hypot(x, y), z]);
  return loft([outside(rings.at(-1)), outside(rings[0]), ...rings]);
}

/** The same, from pairs of radius and height. */
export const drilled = (sides, ...profile) => around(profile.map(([radius, z]) => ring(radius, z, sides)));

/** The same, 4 high, from an outline. */
export const punched = (outline) => around([4, 0].map((z) => outline.map(([x, y]) => [x, y, z])));

export const moved = (triangles, matrix) => triangles.map((each) => each.map((point) => transformPoint(matrix, point)));

export const sceneOfNodes = (...children) => createScene(createNode({ children }));
export const sceneOfTriangles = (triangles) => sceneOfNodes(placed(meshOf(triangles)));

export function poses(count) {
  const random = seededRandom(16);
  const three = (bound) => [0, 1, 2].map(() => random(bound * 100) / 100);
  return Array.from({ length: count }, () => inOrder(rotationOfAngles(three(360)), translation(three(80))));
}
