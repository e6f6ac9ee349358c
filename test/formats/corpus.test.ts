// Real files with known answers. They are not ours to ship, so TTYMESH_CORPUS and TTYMESH_SAMPLES name their folders.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { factsOf } from '../../src/analysis/facts.ts';
import { loadModelFile } from '../../src/files/load.ts';
import { Renderer } from '../../src/render/renderer.ts';
import { resolveView } from '../../src/scene/view.ts';
import { instancesOf } from '../scene-file/support.ts';
import { figuresOf } from '../support/models.ts';

const { TTYMESH_CORPUS: corpus, TTYMESH_SAMPLES: samples } = process.env;

if (!corpus) test.skip('the corpus: set TTYMESH_CORPUS to run it', () => {});
if (!samples) test.skip('the CAD, scene and data samples: set TTYMESH_SAMPLES to run them', () => {});

const entriesIn = (folder) =>
  JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8')).map((entry) => ({ folder, ...entry }));

const entries = [
  ...(corpus ? entriesIn(corpus) : []),
  ...(samples ? ['cad', 'scenes', 'data'].flatMap((name) => entriesIn(join(samples, name))) : []),
];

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

test.each(entries)('$file', async (entry) => {
  const { folder, file, triangles, points, bounds, area, areaTolerance, volume, units, parts, color, fields } = entry;
  // An entry without a count has round shapes, which our facets cut across.
  const boundsTolerance = (triangles ?? points) === undefined ? 1e-3 : 1e-5;
  const model = await loadModelFile(join(folder, file));
  const found = figuresOf(model);
  if (triangles === undefined) expect(points ?? found.triangles).toBeGreaterThan(0);
  else expect(found.triangles).toBe(triangles);
  if (units) expect(model.units).toBe(units);
  if (parts) expect(instancesOf(model.scene)).toHaveLength(parts);
  if (volume) expect(Math.abs(factsOf(model).volume / volume - 1)).toBeLessThanOrEqual(areaTolerance);
  if (points !== undefined) expect(found.points).toBe(points);
  if (area !== undefined) expect(Math.abs(found.area - area)).toBeLessThanOrEqual(area * areaTolerance + 1e-9);
  for (const end of bounds ? ['min', 'max'] : []) {
    const size = Math.hypot(...bounds.max.map((value, axis) => value - bounds.min[axis]));
    expect(Math.hypot(...bounds[end].map((value, axis) => value - found[end][axis]))).toBeLessThan(
      size * boundsTolerance,
    );
  }
  for (const [name, range] of Object.entries(fields ?? {})) {
    const { min, max } = factsOf(model).fields.find((field) => field.name === name);
    expect([min, max].map(Math.fround)).toEqual(range.map(Math.fround));
  }
  if (color) expect(await dominantChannel(model)).toBe(color);
});
