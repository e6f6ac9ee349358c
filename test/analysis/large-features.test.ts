import { expect, test } from 'vitest';
import { featureAt } from '../../src/analysis/features/feature-at.ts';
import { finish } from '../../src/base/steps.ts';
import { quad, solid } from './difference-solids.ts';

const grid = (across, along, at) =>
  Array.from({ length: across * along }, (_, i) => {
    const [u, v] = [i % across, Math.floor(i / across)];
    return quad(at(u, v), at(u + 1, v), at(u + 1, v + 1), at(u, v + 1));
  }).flat();
const onShaft = (u, v) => [
  100 + 7 * Math.cos(((u % 90) * Math.PI) / 45),
  7 * Math.sin(((u % 90) * Math.PI) / 45),
  v / 2,
];

test('after the first pick, a face and a shaft of many triangles are answered in one step', () => {
  const scene = solid([...grid(90, 80, onShaft), ...grid(80, 80, (u, v) => [u / 2, v / 2, 0])]);
  expect(finish(featureAt(scene, [0, 0, 0]))).toMatchObject({ kind: 'corner' });
  expect(featureAt(scene, [20.1, 20.2, 0]).next().value).toMatchObject({ kind: 'face', area: expect.closeTo(1600, 6) });
  expect(featureAt(scene, onShaft(10, 40)).next().value).toMatchObject({
    kind: 'shaft',
    diameter: expect.closeTo(14, 4),
    depth: expect.closeTo(40, 4),
  });
});
