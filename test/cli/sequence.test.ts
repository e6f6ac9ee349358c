import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { inFrameOrder } from '../../src/files/frame-order.ts';
import { listModels } from '../../src/files/list.ts';
import { createMesh } from '../../src/geometry/mesh.ts';
import { sampleOfFrames } from '../../src/picture/survey.ts';
import { extentOf } from '../../src/render/camera/extent.ts';
import { hullOf, hullScene, joinHulls } from '../../src/render/camera/hull.ts';
import { createNode, createScene } from '../../src/scene/scene.ts';
import { DEFAULT_VIEW } from '../../src/scene/view.ts';
import { COMMAND, folderWith, plainEnvironment, ttymesh } from '../support/command.ts';
import { decodeImage } from '../support/decode-image.ts';
import { openViewer } from '../support/pty.ts';

/** A square about the origin, whose heat runs from 1 to `heat`. */
const square = (half, heat) =>
  `ply\nformat ascii 1.0\nelement vertex 4\n${['x', 'y', 'z', 'heat'].map((name) => `property float ${name}\n`).join('')}` +
  'element face 1\nproperty list uchar int vertex_indices\nend_header\n' +
  `${-half} ${-half} 0 1\n${half} ${-half} 0 1\n${half} ${half} 0 ${heat}\n${-half} ${half} 0 ${heat}\n4 0 1 2 3\n`;

/** The largest and hottest frame is at neither end. */
const STEPS = { 'run/step_1.ply': square(1, 2), 'run/step_2.ply': square(4, 90), 'run/step_10.ply': square(2, 30) };
const FRONT = ['--view', 'front', '--up', 'y', '--ortho', '--plain'];

test.each([
  ['step_2', 'step_10', 'step_100'],
  ['t0.ply', 't0.05.ply', 't0.25.ply', 't0.5.ply', 't1.ply', 't1.5.ply', 't10.ply'],
  ['run2.1.vtk', 'run2.9.vtk', 'run2.10.vtk', 'run2.11.vtk'],
  ['a_1.9/t0.5.ply', 'a_1.10/t0.25.ply', 'a_1.10/t0.5.ply'],
  ['out_v1.2.0.ply', 'out_v1.9.0.ply', 'out_v1.10.0.ply', 'out_v1.10.1.ply'],
  ['5e-05/a.vtk', '0.0001/a.vtk', '0.00015/a.vtk'],
  ['iteration_7000/cloud.ply', 'iteration_30000/cloud.ply'],
])('frames go by their numbers: %s, %s', (...paths) => {
  expect(inFrameOrder(paths.toReversed())).toEqual(paths);
  expect(inFrameOrder(paths.toSorted())).toEqual(paths);
});

test('the pieces of a parallel VTK file are not frames', () => {
  expect(inFrameOrder(['t2.pvtu', 't2_0.vtu', 't1_0.vtu', 't1_1.vtu', 't1.pvtu'])).toEqual(['t1.pvtu', 't2.pvtu']);
});

test('a long sequence is sampled evenly, with both ends', () => {
  const sample = sampleOfFrames(Array.from({ length: 5000 }, (_, i) => ({ path: `missing/${i}` })));
  expect(sample.length).toBeLessThanOrEqual(513);
  expect([0, 1, 2, -1].map((i) => sample.at(i).path)).toEqual([0, 16, 32, 4999].map((i) => `missing/${i}`));
});

test('two hulls join to the bounds of both, also far from the origin', () => {
  const hullAt = (x) => {
    const mesh = createMesh({ origin: [x, 0, 0], positions: Float32Array.of(0, 0, 0, 1, 2, 0, 0, 1, 3) });
    return hullOf(extentOf(createScene(createNode({ mesh })), DEFAULT_VIEW));
  };
  const { bounds } = extentOf(hullScene(joinHulls(hullAt(1e8), hullAt(1e8 + 5))), DEFAULT_VIEW);
  expect(bounds).toEqual({ min: [1e8, 0, 0], max: [1e8 + 6, 2, 3] });
});

test('stills share the camera of the largest frame', async () => {
  const cwd = folderWith(STEPS);
  const options = [...FRONT, '--color-by', 'none', '--size', '100x100'];
  expect(ttymesh(['render', '--sequence', 'run', '-o', 'out/', ...options], { cwd }).status).toBe(0);
  for (const [step, side] of [
    [1, 24],
    [2, 96],
    [10, 48],
  ]) {
    const { data } = await decodeImage(readFileSync(join(cwd, `out/step_${step}.png`)));
    expect(data.filter((alpha, i) => i % 4 === 3 && alpha > 0).length).toBe(side * side);
  }
});

test('every frame has the range of the hottest, unless one is given', () => {
  const cwd = folderWith(STEPS);
  const legend = (...args) =>
    stripVTControlCharacters(ttymesh(['render', '--sequence', 'run', ...args], { cwd }).stdout).split('\n')[0];
  expect(legend('--frame', '1')).toMatch(/^heat: 1 .* 90\b/);
  expect(legend('--range', '0,20')).toMatch(/^heat: 0 .* >=20\b/);
});

test('a frame that is the same everywhere has its color on the scale', () => {
  const cwd = folderWith({ ...STEPS, 'run/step_0.ply': square(1, 1) });
  const args = ['render', '--sequence', 'run', '--frame', '1', '--colors', 'truecolor', ...FRONT];
  const [legend, ...rows] = ttymesh(args, { cwd }).stdout.split('\n');
  expect(stripVTControlCharacters(legend)).toMatch(/^heat: 1 .* 90\b/);
  // The dark end of viridis.
  expect(new Set(rows.join().match(/(?<=8;2;)\d+;\d+;\d+/g))).toEqual(new Set(['68;1;84']));
});

test('a frame may lack the field, but not all of them', () => {
  const cwd = folderWith({ ...STEPS, 'run/step_0.ply': square(1, 1).replace('heat', 'other') });
  const colorBy = (field) => ttymesh(['render', '--sequence', 'run', '--frame', '1', '--color-by', field], { cwd });
  expect(stripVTControlCharacters(colorBy('heat').stdout)).toMatch(/^heat: 1 .* 90\b.*\n.*no value/);
  expect(colorBy('haet').stderr).toMatch(/no field 'haet'/);
});

test('a label has one color in all frames', async () => {
  const labeled = (label) => square(1, label).replace('heat', 'label');
  const cwd = folderWith({ '1.ply': labeled(5), '2.ply': labeled(5).replaceAll(' 0 1\n', ' 0 7\n') });
  ttymesh(['render', '--sequence', '.', '-o', 'out/', '--size', '200x200', ...FRONT], { cwd });
  const images = await Promise.all(['1', '2'].map((name) => decodeImage(readFileSync(join(cwd, `out/${name}.png`)))));
  const colorsInRow = (y) =>
    new Set(
      images.map(({ data }) =>
        data
          .subarray((y * 200 + 100) * 4)
          .subarray(0, 4)
          .join(),
      ),
    );
  expect([colorsInRow(70).size, colorsInRow(180).size]).toEqual([1, 2]);
});

test('an animation has the frames in order, and names a bad one once', async () => {
  const cwd = folderWith({ ...STEPS, 'run/step_5.ply': 'ply\nformat' });
  const run = (...args) => ttymesh(['render', '--sequence', 'run', ...FRONT, '--size', '60x60', ...args], { cwd });
  const { bytes, stderr, status } = run('--format', 'apng', '--rate', '4');
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^ttymesh: run.step_5\.ply: [^\n]+\n$/)]);
  expect(bytes.readUInt32BE(bytes.indexOf('acTL') + 4)).toBe(3);
  expect(bytes.readUInt16BE(bytes.indexOf('fcTL') + 26)).toBe(4);
  const [first, still] = await Promise.all([bytes, run('--format', 'png', '--frame', '1').bytes].map(decodeImage));
  expect(Buffer.compare(first.data, still.data)).toBe(0);
});

test('a part that stays the same is as bright in every frame', async () => {
  const materials = 'newmtl dark\nKd 0.1 0.1 0.1\nnewmtl light\nKd 0.9 0.9 0.9\n';
  const halves = (second) =>
    `mtllib m.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nusemtl dark\nf 1 2 3\nusemtl ${second}\nf 1 3 4\n`;
  const cwd = folderWith({ 'm.mtl': materials, '1.obj': halves('dark'), '2.obj': halves('light') });
  ttymesh(['render', '--sequence', '.', '-o', 'out/', '--size', '40x40', '--view', 'front', '--up', 'y'], { cwd });
  const images = await Promise.all(['1', '2'].map((name) => decodeImage(readFileSync(join(cwd, `out/${name}.png`)))));
  const [first, second] = images.map(({ data }) => [...data.subarray((30 * 40 + 30) * 4).subarray(0, 4)]);
  expect([first, first[3]]).toEqual([second, 255]);
});

test('a note says when all frames are empty but for their legend, and not when only some are', () => {
  const cwd = folderWith(STEPS);
  const notesOf = (...args) =>
    ttymesh(['render', '--sequence', 'run', '--size', '200x200', ...FRONT, ...args], { cwd }).stderr;
  for (const file of ['a.gif', 'a.png'])
    expect(notesOf('--pan', '50,0', '-o', file)).toMatch(/^[^\n]*is empty: the pan[^\n]*\n$/);
  // Only the largest frame reaches this far.
  expect(notesOf('--center', '3.5,3.5,0', '--zoom', '10', '-o', 'a.gif')).toBe('');
});

test('the output does not replace another frame, and wrong usage is told', () => {
  const cwd = folderWith(STEPS);
  const errorOf = (...args) => ttymesh(['render', 'run', ...args], { cwd }).stderr;
  expect(errorOf('--sequence', '--format', 'png', '-o', 'run/step_1.ply')).toMatch(/is an input/);
  expect(errorOf('--sequence', '--frame', '4')).toMatch(/no frame 4: the last is 3/);
  expect(errorOf('--sequence', '--rate', '4')).toMatch(/--rate is for the viewer, a gif or an apng/);
  expect(errorOf('--frame', '1')).toMatch(/--frame is for a --sequence/);
});

test('the viewer steps, gives the command, and follows a folder past a half-written file', async () => {
  const cwd = folderWith(STEPS);
  const viewer = openViewer(['--sequence', 'run', '--frame', '2', '--watch', '--rate', '8'], { cwd });
  const shows = (pattern) => viewer.until(() => expect(viewer.text()).toMatch(pattern));
  await shows(/2\/3 step_2\.ply \(paused/);
  viewer.type('n');
  await shows(/heat: 1 .* 90.*3\/3 step_10\.ply/s);
  writeFileSync(join(cwd, 'run/step_20.ply'), square(8, 500).slice(0, 40));
  await shows(/step_20\.ply: /);
  writeFileSync(join(cwd, 'run/step_20.ply'), square(8, 500));
  await shows(/4\/4 step_20\.ply/);
  viewer.type(' ');
  await shows(/heat: 1 .* 500.*1\/4 step_1\.ply/s);
  viewer.type('c');
  await shows(/ttymesh render run .*--sequence --frame \d/);
  expect(viewer.text()).not.toContain('--rate');
  viewer.type('q');
  expect((await viewer.exited).exitCode).toBe(0);
});

test('a watch on a folder draws only what is new, or has changed with its side files', async () => {
  const triangle = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';
  const files = { 'in/a.obj': triangle, 'in/b.obj': triangle, 'in/c.obj': `mtllib c.mtl\nusemtl m\n${triangle}` };
  const cwd = folderWith({ ...files, 'in/c.mtl': 'newmtl m\nKd 1 0 0\n' });
  const args = [COMMAND, 'render', '--watch', 'in', '-o', 'out/', '--size', '8x8'];
  const child = spawn(process.execPath, args, { cwd, env: plainEnvironment(), stdio: 'ignore' });
  onTestFinished(() => child.kill());
  const stamps = () =>
    readdirSync(join(cwd, 'out'))
      .filter((name) => name.endsWith('.png'))
      .map((name) => `${name} ${statSync(join(cwd, 'out', name)).mtimeMs}`);
  const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 20 });
  await until(() => expect(existsSync(join(cwd, 'out/c.png'))).toBe(true));
  // The last picture in the folder's order changes each time, so any that would be drawn before it has been.
  for (const [file, text, picture] of [
    ['in/c.mtl', 'newmtl m\nKd 0 1 0\n', 'c.png'],
    ['in/c.obj', `${triangle}\n`, 'c.png'],
    ['in/d.obj', triangle, 'd.png'],
  ]) {
    const before = stamps();
    writeFileSync(join(cwd, file), text);
    const redrawn = () => stamps().flatMap((stamp) => (before.includes(stamp) ? [] : stamp.split(' ')[0]));
    await until(() => expect(redrawn()).toEqual([picture]));
  }
});

test("a folder lists COLMAP's points, and not its cameras", () => {
  const folder = folderWith({ '0/points3D.bin': '', '0/cameras.bin': '', '1/points3D.txt': '', '1/images.txt': '' });
  expect(listModels([folder]).models).toEqual([join(folder, '0/points3D.bin'), join(folder, '1/points3D.txt')]);
});
