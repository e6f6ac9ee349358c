import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { drilled, fannedPrism } from '../analysis/difference-solids.ts';
import { COMMAND, folderWith, plainEnvironment, ttymesh } from '../support/command.ts';
import { cube, objOf } from '../support/solids.ts';

function binaryStl(triangles) {
  const bytes = Buffer.alloc(84 + 50 * triangles.length);
  bytes.writeUInt32LE(triangles.length, 80);
  for (const [i, corners] of triangles.entries())
    for (const [k, value] of corners.flat().entries()) bytes.writeFloatLE(value, 96 + 50 * i + 4 * k);
  return bytes;
}

const shifted = (triangles, by) => triangles.map((corners) => corners.map((point) => point.map((value) => value + by)));
const FILES = {
  'old.obj': objOf(drilled([20, 20], 3)),
  'old.stl': binaryStl(drilled([20, 20], 3)),
  'new.obj': objOf(drilled([20.5, 20], 3)),
  'cut.stl': binaryStl(drilled([20, 20], 3)).subarray(0, -20),
  'lost.obj': `${objOf(drilled([20, 20], 3))}v nan 0 0\nf -1 1 2\n`,
  'words.stl': 'no model',
  'far.obj': objOf(shifted(fannedPrism(24, 0), 200_000.1)),
  'far.stl': binaryStl(shifted(fannedPrism(24, 5), 200_000.1)),
  'far-cube.obj': objOf(shifted(cube([0, 0, 0], 10), 200_000)),
  'far-longer.obj': objOf(shifted(cube([0, 0, 0], [10, 10, 10.004]), 200_000)),
};
const diff = (args, options = {}) => ttymesh(['diff', ...args], { cwd: folderWith(FILES), ...options });

test('a moved hole is added on one side and removed on the other', () => {
  const { status, stdout, stderr } = diff(['old.obj', 'new.obj']);
  expect([status, stderr]).toEqual([1, '']);
  expect(stdout).toMatch(/^different: 1 region added, 1 removed\n +largest distance +0.5\n/);
  expect(stdout).toMatch(/added +0.5 +18\.\d+, 20, 2 /);
  expect(stdout).toMatch(/removed +0.5 +21\.\d+, 20, 2 /);
});

test('JSON has the figures and the regions, with one model on standard input', () => {
  const { status, stdout } = diff(['old.stl', '-', '--json'], { input: FILES['new.obj'] });
  const { regions, ...figures } = JSON.parse(stdout);
  expect(status).toBe(1);
  expect(figures).toMatchObject({ same: false, units: null, maxDistance: expect.closeTo(0.5, 3) });
  expect(figures.tolerance).toBeCloseTo(1e-4 * Math.hypot(40, 40, 4), 8);
  expect(regions.map(Object.keys)).toEqual(Array(2).fill(['kind', 'center', 'size', 'maxDistance']));
});

test.each([
  ['old.obj old.stl', 0],
  ['old.obj new.obj --tolerance 0.51', 0],
  ['old.obj new.obj --tolerance 0.49', 1],
  ['far.obj far.stl', 0],
  ['far.obj far.stl --tolerance 0.003', 1],
  ['far-cube.obj far-longer.obj', 1],
])('diff %s has status %i', (line, status) => {
  expect(diff(line.split(' '))).toMatchObject({ status, stderr: '' });
});

test.each(['missing.stl', 'words.stl', 'cut.stl', 'lost.obj', '.'])('%s is trouble, and gets no verdict', (name) => {
  const { status, stdout, stderr } = diff(['old.obj', name]);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(new RegExp(`^ttymesh: ${name}: .+\n$`));
});

const statusOf = (script) =>
  spawnSync(
    'sh',
    ['-c', `run() { "$0" '${COMMAND}' diff "$@"; echo $? >&3; }; exec 3>&1; ${script}`, process.execPath],
    {
      cwd: folderWith(FILES),
      env: plainEnvironment(),
      encoding: 'utf8',
    },
  ).stdout;

test('a closed pipe does not change the verdict', () => {
  expect(statusOf('run old.obj new.obj | true; run old.obj old.stl | true')).toBe('1\n0\n');
});

test.skipIf(!existsSync('/dev/full'))('a full disk is trouble', () => {
  expect(statusOf('run old.obj old.stl > /dev/full')).toBe('2\n');
});
