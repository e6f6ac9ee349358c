import { expect, test } from 'vitest';
import { folderWith, ttymesh } from '../support/command.ts';
import { cube, objOf } from '../support/solids.ts';

const FILES = {
  'cube.obj': objOf(cube([0, 0, 0], 10)),
  'sheet.obj': objOf(cube([0, 0, 0], [30, 20, 0.2])),
  'shelf.obj': objOf([...cube([0, 0, 0], 10), ...cube([20, 0, 5], [4, 5, 5])]),
  'overlap.obj': objOf([...cube([0, 0, 0], 10), ...cube([9.5, 2, 2], 5)]),
  'open.obj': objOf(cube([0, 0, 0], 10).slice(1)),
  'cloud.xyz': '0 0 0\n1 2 3\n4 1 0\n',
};
const ALL = '--up z --bores --crossings --min-wall 0.8 --max-overhang 45 --bed 25x40x20';
const info = (args) => ttymesh(['info', ...args.split(' ')], { cwd: folderWith(FILES) });

test.each([
  [`cube.obj ${ALL}`, 0, /crossings +none\n +walls +none under 0.8: the thinnest is 10 at/],
  ['sheet.obj --min-wall 0.8', 1, /1 place under 0.8\n +0.2 at \(.*, 0.1\)/],
  ['sheet.obj --min-wall 0.2', 0, /none under 0.2/],
  ['shelf.obj --max-overhang 45 --up z', 1, /area 20 in 1 place.*\n +area 20, 90 degrees at \(.*, 5\)/],
  ['shelf.obj --max-overhang 45', 0, /none over 45 degrees, with y up/],
  ['overlap.obj --crossings', 1, /\n +0.5 deep at/],
  ['sheet.obj --bed 20x30x1 --up z', 0, /turned by 90 degrees, it takes 20 x 30 x 0.2/],
  ['sheet.obj --bed 20x30x1', 1, /does not fit/],
  ['open.obj --min-wall 1', 1, /walls +unknown, as the surface is not closed/],
])('%s is checked with status %d', (args, status, words) => {
  expect(info(`${args} --check`)).toMatchObject({ status, stdout: expect.stringMatching(words) });
});

test('each question adds its field, which is null where it cannot be told', () => {
  const [cube, open, cloud] = info(`cube.obj open.obj cloud.xyz --json ${ALL}`)
    .stdout.trim()
    .split('\n')
    .map(JSON.parse);
  expect(cube).toMatchObject({ bores: [], crossingTriangles: 0, thinnestWall: expect.closeTo(10), overhangArea: 0 });
  expect(open).toMatchObject({ crossingTriangles: 0, thinnestWall: null, fitsBed: true });
  expect(cloud).toMatchObject({ bores: null, crossingTriangles: null, thinnestWall: null, overhangArea: null });
  expect(JSON.parse(info('cube.obj --json').stdout)).not.toHaveProperty('thinnestWall');
});

test('a table has a column for each question, and fails only if it is a check', () => {
  const { status, stdout } = info(`sheet.obj cloud.xyz ${ALL}`);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /bores +crossings +walls +overhang +bed +defects\n.* 0 +0 +0.2 +0 +fits turned +none\n.*( +unknown){4} +fits/,
  );
});
