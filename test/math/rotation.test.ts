import { expect, test } from 'vitest';
import {
  determinant,
  inOrder,
  matrixOfRows,
  normalMatrix,
  scaling,
  transformDirection,
  transformPoint,
  translation,
} from '../../src/math/matrix.ts';
import { anglesOfRotation, rotationAbout, rotationOfAngles, rotationOfQuaternion } from '../../src/math/rotation.ts';
import { cross, dot, normalize } from '../../src/math/vector.ts';
import { largestDifference, range, seeded } from '../render/support.ts';
import { rotate } from '../support/reference-renderer.ts';

const random = seeded(1);
const triple = (limit) => range(3).map(() => random(-limit, limit));

test('angles turn a point by the formulas for x, then y, then z', () => {
  for (const angles of range(100).map(() => triple(400))) {
    const point = triple(1);
    expect(largestDifference(transformPoint(rotationOfAngles(angles), point), rotate(point, angles))).toBeLessThan(
      1e-12,
    );
  }
});

test.each([
  ['x', [0, 1, 0], [0, 0, 1]],
  ['y', [0, 0, 1], [1, 0, 0]],
  ['z', [1, 0, 0], [0, 1, 0]],
])('a quarter turn about %s is right-handed and exact', (axis, from, to) => {
  for (const degrees of [90, -270, 450]) {
    expect(largestDifference(transformPoint(rotationAbout(axis, degrees), from), to)).toBe(0);
  }
});

test('a rotation survives being stored as angles, also where two of their axes coincide', () => {
  for (const y of [...range(50).map(() => random(-180, 180)), 90, -90, 90 - 1e-5, 90 + 1e-7, -90 + 1e-9]) {
    const rotation = rotationOfAngles([random(-180, 180), y, random(-180, 180)]);
    expect(largestDifference(rotationOfAngles(anglesOfRotation(rotation)), rotation)).toBeLessThan(1e-7);
  }
});

test('a quaternion of any length turns by twice its angle', () => {
  const [sine, cosine] = [Math.sin(Math.PI / 9), Math.cos(Math.PI / 9)];
  for (const [k, axis] of ['x', 'y', 'z'].entries()) {
    const quaternion = [...range(3).map((i) => (i === k ? 3 * sine : 0)), 3 * cosine];
    expect(largestDifference(rotationOfQuaternion(quaternion), rotationAbout(axis, 40))).toBeLessThan(1e-12);
  }
});

test('transforms apply in the order listed', () => {
  expect(transformPoint(inOrder(translation([1, 0, 0]), scaling([2, 3, 4])), [1, 1, 1])).toEqual([4, 3, 4]);
});

test('a normal stays perpendicular to its face, and on its side, under any transform', () => {
  for (const m of range(50).map(() => matrixOfRows(...range(3).map(() => [...triple(1), 5])))) {
    const [u, v] = [triple(1), triple(1)];
    const normal = normalize(transformDirection(normalMatrix(m), cross(u, v)));
    const ofMovedFace = normalize(cross(transformDirection(m, u), transformDirection(m, v)));
    expect(dot(normal, ofMovedFace)).toBeCloseTo(Math.sign(determinant(m)), 9);
  }
});
