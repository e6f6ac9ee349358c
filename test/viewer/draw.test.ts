import { expect, test, vi } from 'vitest';
import { finish } from '../../src/base/steps.ts';
import { createImage } from '../../src/image/image.ts';
import { drawFrame } from '../../src/viewer/draw.ts';
import { boxes, cube, open, sceneOf } from '../inspect/support.ts';

test.each([false, true])('a viewer at rest draws a moving frame only in a hurry: %s', (isHurried) => {
  const opened = open(sceneOf(boxes(cube(1))));
  const state = { ...opened, now: opened.restsAt + 1 };
  const pixelGrid = vi.fn(() => ({ width: 8, height: 4, pixelAspect: 1 }));
  const drawPicture = vi.fn(function* () {
    yield;
    return { image: createImage(8, 4), labels: [] };
  });
  const frame = finish(drawFrame(state, { pixelGrid }, drawPicture, isHurried));
  expect(frame.isMoving).toBe(isHurried);
  expect(pixelGrid.mock.lastCall.at(-1)).toBe(isHurried);
  expect(drawPicture.mock.lastCall.at(-1).isMoving).toBe(isHurried);
});
