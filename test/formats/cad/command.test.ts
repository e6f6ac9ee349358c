import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { stepCylinder } from './writers.ts';

const info = (input) =>
  spawnSync(process.execPath, ['bin/ttymesh.js', 'info', '--json', '-'], { input, encoding: 'utf8' });

test('the command meshes a STEP file in its worker, and ends', () => {
  const { stdout, stderr, status } = info(stepCylinder());
  expect([status, stderr]).toEqual([0, '']);
  expect(JSON.parse(stdout)).toMatchObject({ watertight: true, volume: expect.closeTo(3 * Math.PI, 1) });
});

test("the kernel's own complaints never reach the terminal", () => {
  const { stdout, stderr, status } = info('ISO-10303-21;\nHEADER;\n((;\nENDSEC;\nEND-ISO-10303-21;\n');
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(/^ttymesh: standard input: .*damaged.*\n$/);
});
