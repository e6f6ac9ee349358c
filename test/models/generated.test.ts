import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { generateModels } from '../../models/generator/models.js';
import { DEMOS } from '../../src/files/demos.ts';

const generated = generateModels();

test('the bundled OBJ and MTL files are what `node models/generate.js` writes', () => {
  const committed = readdirSync('models').filter((name) => /\.(obj|mtl)$/.test(name));
  expect(committed.toSorted()).toEqual(Object.keys(generated).toSorted());
  expect(committed.filter((name) => readFileSync(`models/${name}`, 'utf8') !== generated[name])).toEqual([]);
});

test('the bundled models are small, and all their numbers are finite', () => {
  for (const text of Object.values(generated)) {
    expect(text.length).toBeLessThan(200_000);
    expect(text).not.toMatch(/NaN|Infinity/);
  }
});

test('every bundled model and scene is a demo', () => {
  const names = readdirSync('models').flatMap((file) => file.match(/^.*(?=\.(obj|yaml)$)/)?.[0] ?? []);
  expect(DEMOS.map(({ name }) => name).toSorted()).toEqual(names.toSorted());
  expect(DEMOS.filter(({ path }) => !existsSync(path))).toEqual([]);
});
