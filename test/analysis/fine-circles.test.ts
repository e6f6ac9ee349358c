import { expect, test } from 'vitest';
import { sectionCircles } from '../../src/analysis/features/circles.ts';
import { finish } from '../../src/base/steps.ts';
import { createScene } from '../../src/scene/scene.ts';
import { meshOf, placed, turned } from '../support/solids.ts';

const SIDES = 1500;

function wall(radius) {
  const at = (side, z) =>
    [Math.cos, Math.sin].map((wave) => 3 + radius * wave((2 * Math.PI * (side % SIDES)) / SIDES)).concat(z);
  return Array.from({ length: SIDES }, (_, i) => [
    [at(i, 0), at(i + 1, 0), at(i + 1, 1)],
    [at(i, 0), at(i + 1, 1), at(i, 1)],
  ]).flat();
}

test.each([false, true])('a finely divided tube has a hole and an outside (inside out: %s)', (isInsideOut) => {
  const tube = [...wall(2), ...turned(wall(0.5))];
  const scene = createScene(placed(meshOf(isInsideOut ? turned(tube) : tube)));
  const circles = finish(sectionCircles(scene, { axis: 2, sign: 1, position: 0.4 }));
  const center = [3, 3, 0.4].map((value) => expect.closeTo(value, 4));
  expect(circles).toEqual([
    { center, diameter: expect.closeTo(1, 4), isHole: true },
    { center, diameter: expect.closeTo(4, 4), isHole: false },
  ]);
});
