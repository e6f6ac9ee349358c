import { createMesh } from '../../src/geometry/mesh.ts';
import { identity, inOrder, transformPoint, translation } from '../../src/math/matrix.ts';
import { rotationOfAngles } from '../../src/math/rotation.ts';
import { createNode, createScene } from '../../src/scene/scene.ts';
import { cube, meshOf, turned } from '../support/solids.ts';

const SURVEY = [512_345.678, 5_412_345.678, 321];

/** Each puts triangles or points somewhere, and rounds them to float32 there. */
export const PLACEMENTS = [
  { name: 'upright', matrix: identity(), origin: [0, 0, 0] },
  { name: 'turned', matrix: inOrder(rotationOfAngles([23, -61, 140]), translation([3, -7, 2])), origin: [0, 0, 0] },
  { name: 'at survey coordinates', matrix: rotationOfAngles([-77, 12, 31]), origin: SURVEY },
].map(({ name, matrix, origin }) => ({
  name,
  scene: (triangles) =>
    sceneOf({ ...meshOf(triangles.map((corners) => corners.map((point) => transformPoint(matrix, point)))), origin }),
  point: (point) => transformPoint(matrix, point).map((value, axis) => value + origin[axis]),
}));

export const sceneOf = (mesh) => createScene(createNode({ mesh }));
export const solid = (triangles) => sceneOf(meshOf(triangles));
const numbered = (points) => Uint32Array.from(points, (_, i) => i);
export const cloud = (points) =>
  sceneOf(createMesh({ positions: Float32Array.from(points.flat()), points: numbered(points) }));
export const wires = (ends) =>
  sceneOf(createMesh({ positions: Float32Array.from(ends.flat()), lines: numbered(ends) }));

export const quad = (a, b, c, d) => [
  [a, b, c],
  [a, c, d],
];

/** Splits each triangle in three at a random point of it, `rounds` times over. */
export function shattered(triangles, random, rounds) {
  if (rounds === 0) return triangles;
  const pieces = triangles.flatMap(([a, b, c]) => {
    const weights = [0, 1, 2].map(() => 0.2 + random());
    const total = weights[0] + weights[1] + weights[2];
    const middle = a.map((_, k) => (a[k] * weights[0] + b[k] * weights[1] + c[k] * weights[2]) / total);
    return [
      [a, b, middle],
      [b, c, middle],
      [c, a, middle],
    ];
  });
  return shattered(pieces, random, rounds - 1);
}

/** A plate of 40 by 40 by 4 with a hole of 64 sides. Without a `depth` it goes through. */
export function drilled([x, y], radius, depth = 4) {
  const sides = 64;
  const rim = (i, z) => {
    const angle = (2 * Math.PI * (i % sides)) / sides;
    return [x + radius * Math.cos(angle), y + radius * Math.sin(angle), z];
  };
  const corner = (k, z) => [
    ...[
      [40, 40],
      [0, 40],
      [0, 0],
      [40, 0],
    ][k % 4],
    z,
  ];
  const each = (make) => Array.from({ length: sides }, (_, i) => make(i)).flat();
  const face = (z) =>
    each((i) => {
      const k = Math.floor(i / 16);
      const fan = [rim(i, z), corner(k, z), rim(i + 1, z)];
      return i % 16 === 15 ? [fan, [rim(i + 1, z), corner(k, z), corner(k + 1, z)]] : [fan];
    });
  const floor = 4 - depth;
  const box = cube([0, 0, 0], [40, 40, 4]);
  return [
    ...box.slice(0, 8),
    ...face(4),
    ...each((i) => quad(rim(i, floor), rim(i, 4), rim(i + 1, 4), rim(i + 1, floor))),
    ...(floor === 0
      ? turned(face(0))
      : [...box.slice(8, 10), ...each((i) => [[[x, y, floor], rim(i, floor), rim(i + 1, floor)]])]),
  ];
}

/** A prism whose caps are fans from corner `first`. */
export function fannedPrism(sides, first) {
  const rim = (i, z) => {
    const angle = (2 * Math.PI * (i % sides)) / sides;
    return [10 * Math.cos(angle), 10 * Math.sin(angle), z];
  };
  const cap = (z) => Array.from({ length: sides - 2 }, (_, i) => [0, i + 1, i + 2].map((k) => rim(first + k, z)));
  const wall = Array.from({ length: sides }, (_, i) => quad(rim(i, 0), rim(i + 1, 0), rim(i + 1, 5), rim(i, 5)));
  return [...cap(5), ...turned(cap(0)), ...wall.flat()];
}
