import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { UsageError } from '../../src/base/errors.ts';
import { run } from '../../src/cli/program.ts';
import { shellQuote } from '../../src/files/shell-quote.ts';
import { COMMAND, folderWith, ttymesh } from '../support/command.ts';

const OBLONG = 'v 1 0 0\nv 4 0 0\nv 4 2 0\nv 1 2 0\nf 1 2 3 4\n';
const inFolder = () => ({ cwd: folderWith({ 'oblong.obj': OBLONG, 'bad.obj': 'v 0 0 0\nf 1 2 3\n' }) });

test('on a pipe the viewer acts as render: 24 lines of glyphs and colors, and nothing else', () => {
  const { status, stdout, stderr } = ttymesh(['-'], { input: OBLONG });
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout.replace(/\x1b\[[\d;]*m/g, '')).toMatch(/^([ ▀▄█]{0,80}\n){24}$/);
  expect(stdout).toBe(ttymesh(['render', '-'], { input: OBLONG }).stdout);
  expect(stripVTControlCharacters(stdout).trim()).not.toBe(stdout.trim());
});

test('options reach the picture, with negative numbers and CSS colors', () => {
  const options =
    '--size 9x7 --view front --plain --illumination lambert --body-color lime --background hsl(240,100%,50%)';
  const args = ['render', 'oblong.obj', ...options.split(' '), '--light', '-3,0,4:yellow', '--format', 'png'];
  const { width, height, data } = PNG.sync.read(ttymesh(args, inFolder()).bytes);
  expect([width, height, ...data.subarray(0, 4)]).toEqual([9, 7, 0, 0, 255, 255]);
  // N·L is 4/5, which is 231 in sRGB, and lime reflects only the green of yellow.
  expect([...data.subarray(31 * 4, 32 * 4)]).toEqual([0, 231, 0, 255]);
});

test.skipIf(spawnSync('ffmpeg', ['-version']).error)('an animation is one whole turn, a step at a time', () => {
  const folder = inFolder();
  const common = ['render', 'oblong.obj', '--size', '24x16', '--view', 'front', '--plain'];
  ttymesh([...common, '--frames', '3', '-o', 'spin.apng'], folder);
  const frames = spawnSync('ffmpeg', '-i spin.apng -f rawvideo -pix_fmt rgba -'.split(' '), folder).stdout;
  const last = PNG.sync.read(
    ttymesh([...common, '--fit', 'turn', '--rotate', '0,-120,0', '--format', 'png'], folder).bytes,
  );
  expect(frames.length).toBe(3 * last.data.length);
  expect(frames.subarray(2 * last.data.length)).toEqual(last.data);
});

test('info measures each file, and names a bad one without stopping', () => {
  const { status, stdout, stderr } = ttymesh(['info', 'bad.obj', 'oblong.obj', '--json'], inFolder());
  expect(status).toBe(1);
  expect(stderr).toMatch(/^ttymesh: bad.obj: line 2: [^\n]+\n$/);
  expect(JSON.parse(stdout)).toMatchObject({
    file: 'oblong.obj',
    format: 'obj',
    vertices: 4,
    triangles: 2,
    bounds: { min: [1, 0, 0], max: [4, 2, 0] },
    size: [3, 2, 0],
    area: 6,
    hasNormals: false,
    notes: [],
  });
});

test('info as text keeps the digits of a small model far away, and no escape code of its name', () => {
  const far = 'v 5000000.25 0 0\nv 5000000.75 0 0\nv 5000000.25 1 0\nf 1 2 3\n';
  const { stdout } = ttymesh(['info', '.'], { cwd: folderWith({ 'far\x1b[2J.obj': far }) });
  expect(stdout).toMatch(/bounds +\(5000000.25, 0, 0\) to \(5000000.75, 1, 0\)\n +area +0.25\n/);
  expect(stdout).not.toContain('\x1b');
});

test('an input is never overwritten, and a failure leaves no file', () => {
  const folder = inFolder();
  expect(ttymesh(['render', 'oblong.obj', '-o', 'oblong.obj', '--format', 'png'], folder).status).toBe(1);
  expect(ttymesh(['render', 'oblong.obj', '--clip', '2', '-o', 'out.gif'], folder).stderr).toContain('no clip 2');
  expect(readFileSync(join(folder.cwd, 'oblong.obj'), 'utf8')).toBe(OBLONG);
  expect(readdirSync(folder.cwd)).toEqual(['bad.obj', 'oblong.obj']);
});

test('a closed pipe ends the run quietly', async () => {
  const child = spawn(process.execPath, [COMMAND, 'render', '--demo', 'box']);
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([child.stderr.toArray(), once(child, 'exit')]);
  expect([status, stderr]).toEqual([0, []]);
});

test('wrong usage is one line, with status 2', () => {
  expect(ttymesh(['--zom', '2'])).toMatchObject({
    status: 2,
    stdout: '',
    stderr: "ttymesh: unknown option '--zom'; did you mean --zoom?\n",
  });
});

test.each([
  ['--zoom 0', '--zoom takes a number from'],
  ['--zoom 1,5', "not '1,5'"],
  ['--rotate 1,,3', '3 numbers'],
  ['--rotate 1e999,0,0', '3 numbers'],
  ['--size 0x10', 'a width and a height'],
  ['--size 16385x1', 'from 1 to 16384'],
  ['--size 9000x9000', 'pixels a side'],
  ['--style wires', 'solid, edges, wire'],
  ['--light 0,0,0', 'a direction'],
  ['--light 0,0,1:bleu', 'a direction and perhaps a color'],
  ['--body-color #12', 'CSS color'],
  ['--demo teacup', 'gear'],
  ['--demo gear', 'not both'],
  ['-o out.jpg', 'names no format'],
  ['-o out.png --frames 3', 'gif or apng'],
  ['b.obj -o out.gif', 'one model'],
  ['-o out.png --display braille', '--display is for text'],
  ['-o out.gif --colors 16', '--colors is for text'],
  ['-o out.gif --background transparent', 'opaque'],
  ['- -', 'holds one model'],
  ['- --watch', 'needs a file'],
])('render a.obj %s is refused', async (args, words) => {
  await expect(run(['render', 'a.obj', ...args.split(' ')])).rejects.toSatisfy(
    (error) => error instanceof UsageError && error.message.includes(words),
  );
});

test('a quoted word reaches a command unchanged, and holds no control character', () => {
  const words = ['a.obj', '', "it's", '$(id) `x` *', '~', '#f00', 'a\\b', '模型', "\x1b[2J'\\\n\u202e1", 'a=b'];
  const quoted = words.map(shellQuote).join(' ');
  expect(quoted).not.toMatch(/[\p{Cc}\u202e]/u);
  expect(String(spawnSync('bash', ['-c', `printf '%s\\0' ${quoted}`]).stdout).split('\0')).toEqual([...words, '']);
});
