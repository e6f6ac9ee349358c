// Real files with known answers. They are not ours to ship, so TTYMESH_CORPUS names their folder.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadModelFile } from '../../src/files/load.ts';
import { Renderer } from '../../src/render/renderer.ts';
import { resolveView } from '../../src/scene/view.ts';
import { figuresOf } from '../support/models.ts';

const folder = process.env.TTYMESH_CORPUS;
const entries = folder ? JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')) : [];

if (!folder) test.skip('the corpus: set TTYMESH_CORPUS to run it', () => {});

async function dominantChannel(model) {
  await model.loadTextures();
  const canvas = { width: 32, height: 32, pixelAspect: 1 };
  const { data } = new Renderer().render(model.scene, resolveView(model.scene, {}), canvas);
  const sums = [0, 1, 2].map((channel) => data.reduce((sum, byte, i) => (i % 4 === channel ? sum + byte : sum), 0));
  // The default material leans to red too, so a channel has to lead by far.
  return ['red', 'green', 'blue'].find((_, channel) =>
    sums.every((sum, i) => i === channel || sums[channel] > 1.5 * sum),
  );
}

test.each(entries)('$file', async ({ file, triangles, points, bounds, area, areaTolerance, color }) => {
  const model = await loadModelFile(join(folder, file));
  const found = figuresOf(model);
  expect(found.triangles).toBe(triangles);
  if (points !== undefined) expect(found.points).toBe(points);
  if (area !== undefined) expect(Math.abs(found.area - area)).toBeLessThanOrEqual(area * areaTolerance + 1e-9);
  for (const end of bounds ? ['min', 'max'] : []) {
    const size = Math.hypot(...bounds.max.map((value, axis) => value - bounds.min[axis]));
    expect(Math.hypot(...bounds[end].map((value, axis) => value - found[end][axis]))).toBeLessThan(size * 1e-5);
  }
  if (color) expect(await dominantChannel(model)).toBe(color);
});
