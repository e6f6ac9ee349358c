// Small pictures that pin the whole look. CONTRIBUTING.md says how to renew them.
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { buildScene, loadModel, render, toPng } from '../../src/index.ts';
import { sceneBounds } from '../../src/scene/world-points.ts';
import { decodeImage } from '../support/decode-image.ts';

/** Rounding may move a channel by this much, and may put this many pixels on the other side of an edge. */
const CHANNEL_TOLERANCE = 2;
const PIXELS_ALLOWED = 8;

const demo = (name) => () => loadModel(`models/${name}.obj`);

/** Two tinted panes that cross each other and the knot, so that no one order of drawing is right. */
async function knotThroughGlass() {
  const knot = await loadModel('models/knot.obj');
  const { min, max } = sceneBounds(knot);
  // biome-ignore format: the corners
  const polygon = [[min[0], min[1], 0], [max[0], min[1], 0], [max[0], max[1], 0], [min[0], max[1], 0]];
  const pane = (bodyColor, turn) => ({
    polygon,
    material: { bodyColor, opacity: 0.4 },
    transform: [{ rotate: [0, turn, 0] }],
  });
  return buildScene({ scene: [{ model: knot }, pane('gold', 0), pane('skyblue', 90)] });
}

const PICTURES = {
  default: [demo('locomotive'), {}],
  ground: [demo('knot'), { ground: true }],
  plain: [demo('knot'), { plain: true }],
  'hidden-line': [demo('gear'), { style: 'hidden-line' }],
  drawing: [demo('gear'), { style: 'drawing' }],
  section: [demo('gear'), { section: 'x' }],
  'see-through': [knotThroughGlass, {}],
};

function countDifferentPixels(one, other) {
  let count = 0;
  for (let at = 0; at < one.length; at += 4) {
    if ([0, 1, 2, 3].some((k) => Math.abs(one[at + k] - other[at + k]) > CHANNEL_TOLERANCE)) count++;
  }
  return count;
}

test.each(Object.keys(PICTURES))('the %s picture looks as it did', async (name) => {
  const [load, options] = PICTURES[name];
  const picture = render(await load(), { size: [160, 120], background: '#202428', ...options });
  const path = `test/golden/${name}.png`;
  if (process.env.TTYMESH_RENEW_GOLDEN) writeFileSync(path, toPng(picture));
  const golden = await decodeImage(readFileSync(path));
  expect([golden.width, golden.height]).toEqual([picture.width, picture.height]);
  expect(countDifferentPixels(picture.data, golden.data)).toBeLessThanOrEqual(PIXELS_ALLOWED);
});
