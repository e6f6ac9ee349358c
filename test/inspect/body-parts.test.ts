import { expect, test } from 'vitest';
import { factsOf } from '../../src/analysis/facts.ts';
import { finish } from '../../src/base/steps.ts';
import { translation } from '../../src/math/matrix.ts';
import { BODIES_IN_TEXT, factRows } from '../../src/picture/fact-rows.ts';
import { withBodiesAsParts } from '../../src/picture/inspect/body-parts.ts';
import { looksOf } from '../../src/picture/inspect/looks.ts';
import { speckMarkup } from '../../src/picture/inspect/specks.ts';
import { stageOf } from '../../src/picture/inspect/stage.ts';
import { createNode, createScene } from '../../src/scene/scene.ts';
import { sceneBounds } from '../../src/scene/world-points.ts';
import { viewOf } from '../../src/settings/options.ts';
import { cube, meshOf, placed, turned } from '../support/solids.ts';

const factsAbout = (scene) => factsOf({ scene, format: '', notes: [] });
const sceneOf = (...children) => createScene(createNode({ children }));
const [SPECK, HOLLOW, MIDDLE] = [
  cube([50, 0, 0], 0.25),
  [...turned(cube([2, 2, 2])), ...cube([0, 0, 0], 10)],
  cube([20, 0, 0], 4),
];
const BODIES = [
  { name: 'body 1', triangles: 24, size: [10, 10, 10], center: [5, 5, 5] },
  { name: 'body 2', triangles: 12, size: [4, 4, 4], center: [22, 2, 2] },
  { name: 'body 3', triangles: 12, size: [0.25, 0.25, 0.25], center: [50.125, 0.125, 0.125] },
];
const unit = meshOf(cube());
const scaled = (size, x) => placed(unit, Float64Array.of(size, 0, 0, x, 0, size, 0, 0, 0, 0, size, 0));
const all = [...SPECK, ...HOLLOW, ...MIDDLE];

test.each([
  ['one mesh', sceneOf(placed(meshOf(all)))],
  ['one mesh with one name', sceneOf(createNode({ name: 'export', mesh: meshOf(all) }))],
  [
    'meshes that each have half of every body',
    sceneOf(...[0, 1].map((k) => placed(meshOf(all.filter((_, i) => i % 2 === k))))),
  ],
  ['instances', sceneOf(scaled(0.25, 50), placed(meshOf(HOLLOW)), scaled(4, 20))],
])('the bodies of %s are its parts, in the facts and in the picture', (_, scene) => {
  expect(factsAbout(scene).parts).toEqual(BODIES);
  const split = finish(withBodiesAsParts(scene));
  expect(factsAbout(split).parts).toEqual(expect.arrayContaining(BODIES));
  const { visible } = finish(stageOf(split).set(split, viewOf(split, { only: ['body 2'] })));
  expect(sceneBounds(visible)).toEqual({ min: [20, 0, 0], max: [24, 4, 4] });
});

test('the one name of a file stands for all its bodies', () => {
  const split = finish(withBodiesAsParts(sceneOf(createNode({ name: 'export', mesh: meshOf(all) }))));
  expect(looksOf(split, { hide: ['export'] }).looks.map(({ isHidden }) => isHidden)).toEqual([true, true, true]);
});

test('a body with a cavity has no parts, and named parts have the box of all their instances', () => {
  const hollow = sceneOf(placed(meshOf(HOLLOW)));
  expect(factsAbout(hollow).parts).toEqual([]);
  expect(finish(withBodiesAsParts(hollow))).toBe(hollow);
  const bolt = createNode({ name: 'bolt', mesh: unit });
  const scene = sceneOf(
    bolt,
    createNode({ matrix: translation([0, 0, 5]), children: [bolt] }),
    createNode({ name: 'lid', mesh: meshOf(MIDDLE) }),
  );
  expect(factsAbout(scene).parts).toEqual([
    { name: 'bolt', triangles: 24, size: [1, 1, 6], center: [0.5, 0.5, 3] },
    { ...BODIES[1], name: 'lid' },
  ]);
});

test('a speck among hundreds is listed, and marked', () => {
  const many = Array.from({ length: 300 }, (_, i) => cube([(i % 20) * 2, 2 + 2 * Math.floor(i / 20), 0]));
  const scene = sceneOf(placed(meshOf([...SPECK, ...many.flat()])));
  expect(factRows(factsAbout(scene), { hasPartSizes: true }).at(-1)[1]).toBe(
    'body 301  0.25 x 0.25 x 0.25 at (50.125, 0.125, 0.125)',
  );
  const rowsOf = (facts) => factRows(facts, { hasPartSizes: true });
  expect(rowsOf(factsOf({ scene, format: '', notes: [] }, { mostBodies: BODIES_IN_TEXT }))).toEqual(
    rowsOf(factsAbout(scene)),
  );
  const split = finish(withBodiesAsParts(scene));
  const shot = viewOf(split, { parts: true });
  const staged = finish(stageOf(split).set(split, shot));
  const { callouts } = finish(speckMarkup({ ...staged, subject: { scene: split } }, shot));
  expect(callouts).toEqual([{ position: BODIES[2].center, line: [['body 301']] }]);
});
