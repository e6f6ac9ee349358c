import { expect, test } from 'vitest';
import { draw, FLAT_ON, NO_EFFECTS, node, range, sceneOf, square } from './support.ts';

test.each([false, true])('the outline of a slanted step has no gaps, with isMoving %s', (isMoving) => {
  const scene = sceneOf(node([square(1, -0.2), square(0.6, 0.2)]));
  const [outlined, bare] = [true, false].map((outlines) =>
    draw(scene, { ...FLAT_ON, ...NO_EFFECTS, outlines, rotate: [0, 0, 7] }, { width: 96, isMoving }),
  );
  const darkening = (y) => range(48).reduce((sum, x) => sum + bare.at(x, y)[1] - outlined.at(x, y)[1], 0);
  const rows = range(36).map((i) => darkening(30 + i));
  expect(Math.min(...rows)).toBeGreaterThan(Math.max(...rows) / 2);
});
