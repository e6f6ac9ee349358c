import { expect, test } from 'vitest';
import { add, length, scale, subtract } from '../../src/math/vector.ts';
import { aimedView, cameraOf } from '../../src/picture/aim.ts';
import { projectPoint } from '../../src/render/camera/camera.ts';
import { turnAboutUp, upDirection } from '../../src/scene/orientation.ts';
import { resolveView, UP_AXES } from '../../src/scene/view.ts';
import { box, node, range, sceneOf, seeded } from './support.ts';

const CANVAS = { width: 80, height: 46, pixelAspect: 1 };
const room = sceneOf(node(box([4, 2, 3], [10, 0, 0])));
const cameraFor = (chosen) => cameraOf(room, aimedView(room, resolveView(room, chosen), CANVAS), CANVAS);
const near = (values) => values.map((value) => expect.closeTo(value, 4));

test.each(UP_AXES)('with %s up, the eye stands at the position and looks level at the center', (up) => {
  const random = seeded(5);
  for (let i = 0; i < 10; i++) {
    const [position, center] = range(2).map(() => range(3).map(() => random(-15, 15)));
    const camera = cameraFor({ up, position, center });
    const back = subtract(position, center);
    const [x, y, z] = projectPoint(camera, center);
    expect([x, y]).toEqual(near([40, 23]));
    expect((1 / camera.lens.perspective - z) * camera.extent.radius).toBeCloseTo(length(back), 4);
    const above = projectPoint(camera, add(center, scale(upDirection(up), 0.01)));
    expect(above[0]).toBeCloseTo(40, 4);
    expect(above[1]).toBeLessThan(23);
  }
});

test('the picture spans 60 degrees, and a turn swings the gaze about the eye', () => {
  const chosen = { position: [9, 0, 0], center: [9, 0, -1] };
  expect(projectPoint(cameraFor(chosen), [9, Math.tan(Math.PI / 6), -1]).slice(0, 2)).toEqual(near([40, 0]));
  const rotate = turnAboutUp(resolveView(room, {}), 90);
  expect(projectPoint(cameraFor({ ...chosen, rotate }), [12, 0, 0]).slice(0, 2)).toEqual(near([40, 23]));
});
