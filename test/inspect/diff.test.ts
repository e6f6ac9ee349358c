import { expect, test } from 'vitest';
import { finish } from '../../src/base/steps.ts';
import { changeReportOf } from '../../src/picture/inspect/change-report.ts';
import { inspectingDrawer } from '../../src/picture/inspect/inspector.ts';
import { drawnInputs } from '../../src/viewer/draw.ts';
import { update } from '../../src/viewer/update.ts';
import { cloud, drilled, quad, solid } from '../analysis/difference-solids.ts';
import { cube, turned } from '../support/solids.ts';
import { near, open, press, shown } from './support.ts';

const BLOCK = cube([0, 0, 0], [40, 40, 40]);

const viewing = (first, second, given = {}) =>
  update(press(open(first, given, ['a.obj', 'b.obj']), 'N'), { type: 'file', file: shown(second) });

/** The words of the picture at 80x24, and how many of its pixels lean to blue and to orange. */
function look(first, second, given = {}) {
  const { subjects, shot } = drawnInputs(viewing(first, second, given));
  const grid = { width: 80, height: 48, pixelAspect: 1, cells: { columns: 80, rows: 24, unicode: true } };
  const { image, labels } = finish(inspectingDrawer({})(subjects, shot, grid));
  const pixels = Array.from({ length: 80 * 48 }, (_, i) => image.data.subarray(4 * i, 4 * i + 4));
  const count = (isIt) => pixels.filter((pixel) => pixel[3] > 0 && isIt(pixel)).length;
  return {
    words: labels.map(({ text }) => text.trim()).join(' '),
    blue: count(([red, , blue]) => blue > red + 30),
    orange: count(([red, , blue]) => red > blue + 30),
  };
}

test('two same models say so, and have no color', () => {
  expect(look(solid(BLOCK), solid(turned(BLOCK)))).toEqual({ words: 'the same, within 0.00693', blue: 0, orange: 0 });
});

test.each([
  ['a speck behind the model', cube([20, 20, -0.2], 0.05), 'blue', 'orange', '+ added: 1 region, up to 0.2'],
  ['a bubble inside it', turned(cube([20, 20, 20], 0.05)), 'orange', 'blue', '- removed: 1 region, up to 20'],
])('%s shows, though it is smaller than a pixel', (_, extra, color, other, legend) => {
  const picture = look(solid(BLOCK), solid([...BLOCK, ...extra]));
  expect(picture.words).toContain(legend);
  expect(picture[color]).toBeGreaterThan(0);
  expect(picture[other]).toBe(0);
});

test.each([{}, { views: '4' }, { section: { axis: 'z', position: 2, isPercent: false } }])(
  'a moved hole has both colors with %j',
  (given) => {
    const { words, blue, orange } = look(solid(drilled([20, 20], 3)), solid(drilled([20.5, 20], 3)), given);
    expect(words).toMatch(/added: 1 region, up to 0.5 .*removed: 1 region, up to 0.5/);
    expect(Math.min(blue, orange)).toBeGreaterThan(2);
  },
);

test('a sheet has moved, and shows where it was', () => {
  const sheet = (z) => solid(quad([0, 0, z], [9, 0, z], [9, 9, z], [0, 9, z]));
  expect(look(sheet(0), sheet(2)).words).toMatch(/~ moved: 1 region, up to 2 +where it was/);
});

test('a cloud against a mesh gives the mean, the RMS and the largest distance', () => {
  const { words, blue } = look(
    solid(BLOCK),
    cloud([
      [5, 5, 40],
      [20, 20, 43],
      [35, 35, 40],
    ]),
  );
  expect(words).toMatch(/up to 3 mean 1, RMS 1.73/);
  expect(blue).toBeGreaterThan(0);
});

test('a period flies to each change, the largest first', () => {
  const first = press(
    viewing(solid(BLOCK), solid([...BLOCK, ...cube([4, 4, 41], 2), ...turned(cube([30, 30, 1], 1))])),
    '.',
  );
  expect(first.notice).toBe('1 of 2: 3 added at 5, 5, 42');
  expect(first.choices.center).toEqual(near([5, 5, 42]));
  expect(press(first, '.').notice).toBe('2 of 2: 2 removed at 30.5, 30.5, 1.5');
});

test('the report is in the unit of the first model', () => {
  const first = { name: 'a', scene: solid(cube([0, 0, 0], 25.4)), units: 'millimeter' };
  const second = { name: 'b', scene: solid(cube([0, 0, 0], [1, 1, 1.5])), units: 'inch' };
  const report = finish(changeReportOf(first, second));
  expect(report).toMatchObject({
    units: 'millimeter',
    maxDistance: expect.closeTo(12.7, 2),
    regions: [{ kind: 'added' }],
  });
});

test('facts and checks are about the second model, not the patchwork that is drawn', () => {
  const [first, second] = [solid(cube([0, 0, 0], [40, 40, 9])), solid(drilled([20, 20], 3))];
  expect(look(first, second, { facts: true }).words).toMatch(/size 40 x 40 x 4 .*defects none/);
  expect(look(first, second, { defects: true }).words).toMatch(/removed.*no defects/);
  expect(look(first, second, { box: true }).words).toContain('40 x 40 x 4');
});
