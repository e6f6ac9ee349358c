import { expect, test } from 'vitest';
import { createRenderer, loadModel, render } from '../../src/index.ts';

const [gear, figure] = await Promise.all(['gear.obj', 'figure.yaml'].map((name) => loadModel(`models/${name}`)));

test('a kept renderer draws what the function does, whatever it drew before, and leaves earlier pictures alone', () => {
  const frames = [
    [gear, { size: [40, 30], turn: 10 }],
    [gear, { size: [40, 30], turn: 80 }],
    [figure, { size: [40, 30], time: 0.4 }],
    [gear, { size: [30, 10], display: 'half', box: true }],
    [gear, { size: [30, 10], display: 'half', section: 'z=0' }],
    [gear, { size: [40, 30], turn: 80, style: 'wire' }],
  ];
  const renderer = createRenderer();
  const pictures = frames.map(([scene, options]) => {
    renderer.render(scene, { ...options, moving: true });
    return renderer.render(scene, options);
  });
  expect(pictures).toEqual(frames.map(([scene, options]) => render(scene, options)));
});

test('a moving frame is near the still', () => {
  const options = { size: [60, 40], turn: 30, background: 'black' };
  const [still, moving] = [render(gear, options), createRenderer().render(gear, { ...options, moving: true })];
  const meanError = still.data.reduce((sum, byte, i) => sum + Math.abs(byte - moving.data[i]), 0) / still.data.length;
  expect(meanError).toBeGreaterThan(0);
  expect(meanError).toBeLessThan(4);
  expect(() => createRenderer().render(gear, { moving: 1 })).toThrow('moving takes true or false');
});
