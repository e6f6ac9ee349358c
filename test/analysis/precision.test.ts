import { expect, test } from 'vitest';
import { precisionOf } from '../../src/analysis/features/precision.ts';
import { createMesh } from '../../src/geometry/mesh.ts';

const helixAt = (y: number) =>
  createMesh({
    positions: Float32Array.from({ length: 900 }, (_, i) => [20 * Math.cos(i), y + 20 * Math.sin(i), i / 23][i % 3]),
  });

test("allows for float32's rounding, until that is a visible share of the model", () => {
  const stepAt = (y: number) => 2 ** (Math.floor(Math.log2(y)) - 23);
  expect(precisionOf(helixAt(1000))).toBeGreaterThan(stepAt(1000));
  expect(precisionOf(helixAt(4_512_345))).toBeLessThan(stepAt(4_512_345) / 100);
});
