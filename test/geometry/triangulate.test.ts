import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sequence } from '../../src/geometry/draft.ts';
import { diagonalsOf, triangulate } from '../../src/geometry/triangulate.ts';
import { transformDirection } from '../../src/math/matrix.ts';
import { rotationOfAngles } from '../../src/math/rotation.ts';
import { add, cross, dot, subtract } from '../../src/math/vector.ts';

test('a star in any plane is tiled with its winding kept, and only its sides are not diagonals', () => {
  const radii = fc.array(fc.integer({ min: 100, max: 1000 }), { minLength: 4, maxLength: 30 });
  const angle = fc.integer({ min: 0, max: 359 });
  const property = fc.property(radii, fc.tuple(angle, angle, angle), (radii, angles) => {
    const size = radii.length;
    const [turn, step] = [rotationOfAngles(angles), (2 * Math.PI) / size];
    const corners = radii.map((radius, i) =>
      add(transformDirection(turn, [radius * Math.cos(i * step), radius * Math.sin(i * step), 0]), [5e6, 0, 0]),
    );
    const out = new Uint32Array((size - 2) * 3);
    const end = triangulate(Float64Array.from(corners.flat()), sequence(size), 0, size, out, 0);

    let [area, sides] = [0, 0];
    for (let at = 0; at < end; at += 3) {
      const [a, b, c] = [0, 1, 2].map((k) => corners[out[at + k]]);
      const signed = dot(cross(subtract(b, a), subtract(c, a)), transformDirection(turn, [0, 0, 1])) / 2;
      expect(signed).toBeGreaterThan(-1e-3);
      area += Math.abs(signed);
      sides += [1, 2, 4].filter((bit) => !(diagonalsOf(out, at, size) & bit)).length;
    }
    expect(area).toBeCloseTo(
      radii.reduce((sum, r, i) => sum + (r * radii[(i + 1) % size] * Math.sin(step)) / 2, 0),
      2,
    );
    expect(sides).toBe(size);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
