import { expect, test } from 'vitest';
import { valueAt } from '../../src/scene/keyframes.ts';

const at = (value, track, time) => valueAt({ value, tracks: [track] }, { clip: 0, time });

test('a cubic track with the values and slopes of t³ is t³', () => {
  const track = { times: [1, 3], values: [99, 1, 3, 27, 27, 99], interpolation: 'cubic' };
  for (const time of [1, 1.5, 2.25, 3]) expect(at([0], track, time)[0]).toBeCloseTo(time ** 3, 10);
  expect([at([0], track, 0), at([0], track, 9)]).toEqual([[1], [27]]);
});

test.each([1, -1, 3])('a spherical track turns evenly the short way, with its end scaled by %i', (scale) => {
  const turn = (radians) => [Math.sin(radians / 2), 0, 0, Math.cos(radians / 2)];
  const track = { times: [0, 1], values: [...turn(0), ...turn(2).map((v) => scale * v)], interpolation: 'spherical' };
  expect(at(turn(0), track, 0.2)).toEqual(turn(0.4).map((v) => expect.closeTo(v, 10)));
});
