import { topologyOf } from '../../src/analysis/topology/topology.ts';
import { createMesh } from '../../src/geometry/mesh.ts';
import { identity } from '../../src/math/matrix.ts';
import { createNode, createScene } from '../../src/scene/scene.ts';

/** The sides of a cube, counterclockwise from outside. A corner's bits are its x, y and z. */
const SIDES = ['0462', '1375', '0154', '2673', '0231', '4576'].map((side) => [...side].map(Number));

const split = ([a, b, c, d]) => [
  [a, b, c],
  [a, c, d],
];
/** Triangles, each a list of three points. */
export const cube = (at = [0, 0, 0], size = 1) =>
  SIDES.flatMap((side) =>
    split(side.map((corner) => at.map((low, axis) => low + (size[axis] ?? size) * ((corner >> axis) & 1)))),
  );
export const turned = (triangles) => triangles.map((triangle) => triangle.toReversed());

export function meshOf(triangles) {
  const positions = Float32Array.from(triangles.flat(2));
  return createMesh({ positions, triangles: new Uint32Array(positions.length / 3).map((_, i) => i) });
}
export const placed = (mesh, matrix = identity()) => createNode({ mesh, matrix });
export const together = (...children) => topologyOf(createScene(createNode({ children })));
export const alone = (triangles) => together(placed(meshOf(triangles)));
export const objOf = (triangles) =>
  triangles.map((t) => `${t.map((p) => `v ${p.join(' ')}\n`).join('')}f -3 -2 -1\n`).join('');
