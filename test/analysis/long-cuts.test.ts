import { expect, test } from 'vitest';
import { fillLoops } from '../../src/analysis/section/caps.ts';
import { chainLoops } from '../../src/analysis/section/loops.ts';
import { finish } from '../../src/base/steps.ts';
import { doubleArea } from '../../src/geometry/sweep.ts';

const TOLERANCE = 1e-5;

const ring = (count, radiusAt) =>
  Array.from({ length: count }, (_, i) =>
    [Math.cos, Math.sin].map((wave) => radiusAt(i) * wave((2 * Math.PI * i) / count)),
  );

/** The segments come in no order. */
function capsOf(...rings) {
  const segments = rings.flatMap((points) =>
    points
      .map((_, i) => (7919 * i) % points.length)
      .map((i) => ({ from: points[i], to: points[(i + 1) % points.length] })),
  );
  const { loops, open } = finish(chainLoops(segments, TOLERANCE));
  expect([loops.length, open]).toEqual([rings.length, []]);
  const [{ vertices, triangles }, ...others] = finish(fillLoops(loops, TOLERANCE));
  const areas = triangles.flatMap((a, at) =>
    at % 3 ? [] : doubleArea(vertices, a, triangles[at + 1], triangles[at + 2]) / 2,
  );
  expect([others, areas.filter((area) => area < -1e-12)]).toEqual([[], []]);
  return { area: areas.reduce((sum, area) => sum + area), count: areas.length };
}

test('the cap of a finely divided tube has its area, in few triangles', () => {
  const { area, count } = capsOf(
    ring(30_000, () => 1),
    ring(30_000, () => 0.5).reverse(),
  );
  expect(area).toBeCloseTo(0.75 * Math.PI, 4);
  expect(count).toBeLessThan(10_000);
});

test.each(['counterclockwise', 'clockwise'])('a long %s loop keeps all of its teeth', (way) => {
  const [count, points] = [24_000, ring(24_000, (i) => (i % 2 ? 1 : 0.999))];
  const { area } = capsOf(way === 'clockwise' ? points.reverse() : points);
  expect(area).toBeCloseTo((count / 2) * 0.999 * Math.sin((2 * Math.PI) / count), 9);
});
