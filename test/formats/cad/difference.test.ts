import { expect, test } from 'vitest';
import { isSameShape } from '../../../src/analysis/difference/difference.ts';
import { finish } from '../../../src/base/steps.ts';
import { loadModelFile } from '../../../src/files/load.ts';
import { loft, ring, sceneOfTriangles } from '../../support/turned-parts.ts';
import { stepCylinder } from './writers.ts';

const exact = async (radius) => (await loadModelFile(Buffer.from(stepCylinder({ radius, height: 3 })))).scene;
const fine = (radius) =>
  sceneOfTriangles(loft([ring(0, 0, 200), ring(radius, 0, 200), ring(radius, 3, 200), ring(0, 3, 200)]).slice(0, 1200));

test("a CAD file's own facets are no difference from a fine mesh of it", async () => {
  expect(finish(isSameShape(await exact(1), fine(1)))).toBe(true);
  expect(finish(isSameShape(await exact(1), fine(1.005)))).toBe(false);
});

test('two CAD files keep the usual tolerance', async () => {
  expect(finish(isSameShape(await exact(1), await exact(1.001)))).toBe(false);
});
