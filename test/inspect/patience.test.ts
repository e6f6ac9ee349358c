import { afterEach, expect, test, vi } from 'vitest';
import { cachedSteps, finish } from '../../src/geometry/steps.ts';
import { Details } from '../../src/render/detail/details.ts';
import { optionsOf } from '../../src/viewer/in-effect.ts';
import { inspectingDrawer } from '../../src/viewer/inspect/inspector.ts';
import { boxes, cube, open, press, sceneOf } from './support.ts';

const GRID = { width: 80, height: 46, pixelAspect: 1, cells: { columns: 80, rows: 23, unicode: true } };

afterEach(() => vi.restoreAllMocks());

test('work that is dropped goes on from where it was', () => {
  const done = [];
  const sumOf = cachedSteps(function* (numbers) {
    for (const number of numbers) yield done.push(number);
    return numbers.reduce((sum, number) => sum + number);
  });
  const numbers = [1, 2, 3];
  sumOf(numbers).next();
  expect([finish(sumOf(numbers)), finish(sumOf(numbers))]).toEqual([6, 6]);
  expect(done).toEqual(numbers);
});

test.each(['S', 'D', 'i'])('after %s, moving frames go on without slow work, and then show its result', (key) => {
  const create = () => sceneOf(boxes(cube(1, { without: [1] }), cube(0.5)));
  const scene = create();
  const shot = optionsOf(press(open(create()), key));
  const frameOf = (draw, model) => {
    const { image, labels } = finish(draw([{ name: 'a', scene: model }], shot, GRID, { isMoving: true }));
    return { pixels: image.data.slice(), words: JSON.stringify(labels) };
  };
  // Each step seems to take a second.
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => (now += 1000));

  const draw = inspectingDrawer({ details: new Details() });
  let frame = frameOf(draw, scene);
  expect(frame.words).toContain('working');
  for (let count = 0; count < 100 && frame.words.includes('working'); count++) frame = frameOf(draw, scene);
  expect(frame).toEqual(frameOf(inspectingDrawer({}), create()));
});
