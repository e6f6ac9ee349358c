import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { fittedNames } from '../../src/export/sheet/fitted-names.ts';
import { fittedLayout, growingLayout, PIXEL_MEASURES, TEXT_MEASURES } from '../../src/export/sheet/layout.ts';
import { encodePng } from '../../src/image/png.ts';
import { textWidth } from '../../src/present/label.ts';
import { folderWith, ttymesh } from '../support/command.ts';

const OPEN = 'v 0 0 0\nv 6 0 0\nv 0 1 0\nv 0 0 2\nf 1 3 2\nf 1 2 4\nf 1 4 3\n';
const CLOSED = `${OPEN}f 2 3 4\n`;
const MAPPED = `vt 0 0\n${OPEN.replace(/(?<=^f.*)\d/gm, '$&/1')}`;
const BAD = 'v 0 0 0\nf 1 2 3\n';
const colored = (rgb) => CLOSED.replace(/^v .*/gm, `$& ${rgb}`);
const three = () => ({ cwd: folderWith({ 'm10.obj': OPEN, 'm2.obj': CLOSED, 'm3.obj': BAD }) });
const NAMES_THE_BAD_ONE = { status: 1, stderr: expect.stringMatching(/^ttymesh: m3.obj: line 2[^\n]+\n$/) };

test('info on several files is a table, in natural order', () => {
  const run = ttymesh(['info', '.'], three());
  expect(run).toMatchObject(NAMES_THE_BAD_ONE);
  expect(run.stdout.split('\n')).toEqual([
    'file     triangles  size       volume  bodies  watertight  defects',
    'm2.obj           4  6 x 1 x 2       2       1  yes         none',
    'm10.obj          3  6 x 1 x 2       -       1  no          1 hole (3 open edges)',
    '',
  ]);
});

test('a check fails on a defect or on no surface, and says why', () => {
  const check = (input) => ttymesh(['info', '--check', '-'], { input });
  expect(check(CLOSED)).toMatchObject({ status: 0, stderr: '' });
  expect(check(OPEN)).toMatchObject({ status: 1, stderr: expect.stringContaining('1 hole') });
  expect(check('v 0 0 0\nv 1 1 1\np 1 2\n')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('no surface'),
  });
});

test('info lists parts, materials and textures', () => {
  const obj = `mtllib a.mtl\nusemtl wood\no cup\n${MAPPED}o lid\nf 2 3 4\n`;
  const cwd = folderWith({
    'a.obj': obj,
    'a.mtl': 'newmtl wood\nmap_Kd oak.png\nnewmtl unused\n',
    'oak.png': PNG.sync.write(new PNG({ width: 1, height: 1 })),
  });
  expect(JSON.parse(ttymesh(['info', '--json', 'a.obj'], { cwd }).stdout)).toMatchObject({
    volume: 2,
    parts: [
      { name: 'cup', triangles: 3 },
      { name: 'lid', triangles: 1 },
    ],
    materials: ['wood'],
    textures: ['oak.png'],
    notes: [],
  });
  rmSync(join(cwd, 'oak.png'));
  expect(ttymesh(['info', 'a.obj'], { cwd }).stdout).toMatch(/note +.*oak.png/);
});

test('a text sheet has its size, and a tile for each file, good or bad', () => {
  const run = ttymesh(['render', '.', '--size', '62x11', '--colors', 'none'], three());
  expect(run).toMatchObject(NAMES_THE_BAD_ONE);
  expect(run.stdout).toMatch(/^([ -~]{0,62}\n){11}$/);
  expect(run.stdout).toMatch(/m2.obj +m3.obj +m10.obj\n +watertight +failed +3 triangles\n$/);
});

test('a sheet that is too small says how many models it leaves out', () => {
  const cwd = folderWith(Object.fromEntries([...'abcde'].map((name) => [`${name}.obj`, CLOSED])));
  expect(ttymesh(['render', '.', '--size', '24x4', '--colors', 'none'], { cwd }).stdout).toMatch(
    /^(.*\n){3} *a.obj +b.obj +\+3\n$/,
  );
});

test('a PNG sheet has each model in its place, over its caption', () => {
  const cwd = folderWith({ 'a.obj': colored('1 0 0'), 'b.obj': colored('0 1 0') });
  ttymesh(['render', '.', '--size', '200x80', '--background', 'blue', '-o', 'sheet.png'], { cwd });
  const { width, height, data } = PNG.sync.read(readFileSync(join(cwd, 'sheet.png')));
  const where = (isWanted) =>
    Array.from({ length: width * height }, (_, i) => i)
      .filter((i) => isWanted(...data.subarray(i * 4, i * 4 + 4)))
      .map((i) => `${i % width < 100 ? 'left' : 'right'} ${i / width < 64 ? 'picture' : 'caption'}`);
  expect([width, height]).toEqual([200, 80]);
  expect(new Set(where((r, g) => r > g + 80))).toEqual(new Set(['left picture']));
  expect(new Set(where((r, g) => g > r + 80))).toEqual(new Set(['right picture']));
  expect(new Set(where((r, g, b) => r === 237 && g === r && b === r))).toEqual(
    new Set(['left caption', 'right caption']),
  );
  expect(where((_r, _g, _b, alpha) => alpha < 255)).toEqual([]);
});

test('a folder gets a file for each model, whatever their names', () => {
  const cwd = folderWith({
    'a.obj': CLOSED,
    'A.off': 'OFF\n3 1 0\n0 0 0\n1 0 0\n0 1 0\n3 0 1 2\n',
    'b.obj': OPEN,
    'm3.obj': BAD,
  });
  for (const folder of ['x', 'y']) {
    mkdirSync(join(cwd, folder));
    writeFileSync(join(cwd, folder, 'mesh.obj'), CLOSED);
  }
  expect(ttymesh(['render', '.', 'b.obj', '--size', '8x8', '-o', 'out/new/'], { cwd })).toMatchObject(
    NAMES_THE_BAD_ONE,
  );
  expect(readdirSync(join(cwd, 'out/new')).sort().join(' ')).toBe(
    'A.off.png a.obj.png b-1.png b-2.png x-mesh.png y-mesh.png',
  );
});

test("no picture replaces a texture, even a later model's, but an old picture is replaced", () => {
  const texture = PNG.sync.write(new PNG({ width: 1, height: 1 }));
  const cwd = folderWith({
    'a.obj': CLOSED,
    'a.png': texture,
    'b.obj': `mtllib b.mtl\nusemtl m\n${MAPPED}`,
    'b.mtl': 'newmtl m\nmap_Kd a.png\n',
    'b.png': encodePng({ width: 1, height: 1, data: new Uint8Array(4) }),
  });
  expect(ttymesh(['render', '.', '--size', '8x8', '-o', '.'], { cwd }).status).toBe(0);
  expect(ttymesh(['render', '.', '--size', '80x40', '-o', 'a.png'], { cwd }).stderr).toContain('is an input');
  expect(readdirSync(cwd).sort().join(' ')).toBe('a.obj a.obj.png a.png b.mtl b.obj b.png');
  expect(['a.png', 'a.obj.png', 'b.png'].map((name) => PNG.sync.read(readFileSync(join(cwd, name))).width)).toEqual([
    1, 8, 8,
  ]);
});

test('tiles fit their sheet, and all models have one if the smallest would do', () => {
  for (let count = 2; count < 400; count += 7) {
    const { across, down, tile } = fittedLayout(count, [120, 41], TEXT_MEASURES);
    expect(across * tile[0] <= 120 && down * tile[1] <= 41).toBe(true);
    expect(across * down).toBeGreaterThanOrEqual(Math.min(count, 15 * 10));
  }
  const { size, across, down, tile } = growingLayout(20_000);
  expect(Math.max(...size) <= 16_384 && across * down >= 20_000 && tile[0] >= PIXEL_MEASURES.smallest[0]).toBe(true);
});

test('shortened names keep what tells them apart', () => {
  const names = ['100', '200', '1300'].map((step) => `experiment_step_${step}_smoothed.obj`);
  expect(fittedNames(names, 10, '…')).toEqual(['…_step_100', '…_step_200', '…step_1300']);
  expect(fittedNames(['a.obj', 'abcdefghijklmnop.stl'], 9, '…')).toEqual(['a.obj', 'abc…lmnop']);
  for (const name of fittedNames(['模型模型模型模型.obj', 'b\x1b[2J.stl'], 6, '…'))
    expect(textWidth(name)).toBeLessThanOrEqual(6);
});

test("text for a previewer returns to the terminal's colors only by a reset, as lf needs", () => {
  const { stdout } = ttymesh(['render', '--demo', 'knot', '--size', '40x16']);
  const codes = stdout.replace(/[34]8;2(;\d+){3}/g, 'color').match(/(?<=\x1b\[)[^m]*/g);
  expect(new Set(codes)).toEqual(new Set(['0', 'color']));
});
