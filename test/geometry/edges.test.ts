import { expect, test } from 'vitest';
import { finish } from '../../src/base/steps.ts';
import { polygonEdges } from '../../src/geometry/edges.ts';
import { NO_VALUE } from '../../src/geometry/mesh.ts';
import { vertexSpacing } from '../../src/geometry/spacing.ts';
import { vectorAt } from '../../src/math/vector.ts';
import { box, dots, grid, polygons, range, square } from '../render/support.ts';

const nameOf = (a, b) => [a.join(), b.join()].sort().join(' to ');
const sheet = grid(4, 3, (x, y) => [x, y, 0]);
const pages = range(3).map((page) => [
  [0, 0, 0],
  [0, 1, 0],
  [1, 0, page],
]);

test.each([
  ['a box', box()],
  ['a sheet', sheet],
  ['a sheet with mixed winding', sheet.map((face, i) => (i % 2 ? face : face.toReversed()))],
  ['a doubled face', [square(), square().reverse()]],
  ['three faces on one edge', pages],
])('the edges of %s are the sides of its polygons, each once, with no diagonals', (_, faces) => {
  const mesh = polygons(faces);
  const { ends } = finish(polygonEdges(mesh));
  const found = range(ends.length / 2).map((i) =>
    nameOf(...range(2).map((k) => vectorAt(mesh.positions, ends[2 * i + k]))),
  );
  const sides = faces.flatMap((face) => face.map((point, i) => nameOf(point, face[(i + 1) % face.length])));
  expect(found.sort()).toEqual([...new Set(sides)].sort());
});

test('creases and borders are told from edges inside a smooth surface, whatever the winding', () => {
  const sharpIn = (faces) => finish(polygonEdges(polygons(faces))).wings.filter((wing) => wing === NO_VALUE).length;
  expect(sharpIn(box())).toBe(12);
  expect(sharpIn(sheet)).toBe(2 * (4 + 3));
  expect(sharpIn(sheet.map((face, i) => (i % 2 ? face : face.toReversed())))).toBe(2 * (4 + 3));
});

test.each([20, 150])('the spacing of a lattice with %d points a side is about its step', (side) => {
  const spacing = vertexSpacing(dots(range(side * side).map((i) => [0.5 * (i % side), 0.5 * Math.floor(i / side), 0])));
  expect(spacing).toBeGreaterThan(0.45);
  expect(spacing).toBeLessThan(0.75);
});

test('a warped polygon keeps its diagonal, marked as one, for the outlines that run along it', () => {
  const warped = square().map((point, i) => (i === 0 ? point.map((value) => value + 0.2) : point));
  const { isDiagonal, wings } = finish(polygonEdges(polygons([warped])));
  expect([...isDiagonal].sort()).toEqual([0, 0, 0, 0, 1]);
  expect(wings[isDiagonal.indexOf(1) * 2 + 1]).not.toBe(NO_VALUE);
});
