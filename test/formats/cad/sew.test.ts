import { expect, test } from 'vitest';
import { sewn } from '../../../src/formats/cad/sew.ts';
import { cross, dot, vectorAt } from '../../../src/math/vector.ts';

/** The three faces of a cylinder, each with a count of sides of its own. Both caps face up. */
function looseCylinder(radius, low, high) {
  const at = (i, sides, z) => [
    radius * Math.cos((2 * Math.PI * i) / sides),
    radius * Math.sin((2 * Math.PI * i) / sides),
    z,
  ];
  const around = (sides, make) =>
    Array.from({ length: sides }, (_, i) => make((step, z) => at(i + step, sides, z))).flat();
  const cap = (sides, z) => around(sides, (on) => [[[0, 0, z], on(0, z), on(1, z)]]);
  const wall = around(64, (on) => [
    [on(0, low), on(1, low), on(1, high)],
    [on(0, low), on(1, high), on(0, high)],
  ]);
  return [cap(50, low), wall, cap(71, high)];
}

function bodyOf(faces) {
  const array = faces.flat(3);
  const startOf = (face) => faces.slice(0, face).flat().length;
  return {
    name: '',
    brep_faces: faces.map((_, face) => ({ first: startOf(face), last: startOf(face + 1) - 1, color: null })),
    attributes: { position: { array }, normal: { array } },
    index: { array: Array.from({ length: array.length / 3 }, (_, i) => i) },
  };
}

test('faces that divide their curves differently become a solid that faces out', () => {
  const { index, attributes } = sewn(bodyOf(looseCylinder(1, 5, 8)));
  const triangles = Array.from({ length: index.array.length / 3 }, (_, i) =>
    vectorAt(index.array, i).map((vertex) => vectorAt(attributes.position.array, vertex)),
  );
  const sides = triangles.flatMap((points) => points.map((point, k) => [point, points[(k + 1) % 3]]));
  expect(sides.map(([a, b]) => `${a} ${b}`).sort()).toEqual(sides.map(([a, b]) => `${b} ${a}`).sort());
  expect(triangles.reduce((sum, [a, b, c]) => sum + dot(a, cross(b, c)) / 6, 0)).toBeCloseTo(3 * Math.PI, 1);
});

test.each([
  ['a face is missing', looseCylinder(1, 0, 3).slice(1)],
  ['a face lies apart', [looseCylinder(1, -0.02, 3)[0], ...looseCylinder(1, 0, 3).slice(1)]],
  ['one shell is inside another', [...looseCylinder(1, 0, 3), ...looseCylinder(0.5, 1, 2)]],
])('nothing is sewn if %s', (_, faces) => {
  const body = bodyOf(faces);
  expect(sewn(body)).toBe(body);
});
