// No run of `render` loses a file.
import { spawn, spawnSync } from 'node:child_process';
import { linkSync, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { isOwnImage } from '../../src/export/gallery.ts';
import { chunk, encodePng } from '../../src/image/png.ts';
import { COMMAND, folderWith, plainEnvironment, ttymesh } from '../support/command.ts';

const PLAIN = 'v 0 0 0\nv 6 0 0\nv 0 1 0\nv 0 0 2\nvt 0 0\nf 1/1 3/1 2/1\nf 1/1 2/1 4/1\nf 1/1 4/1 3/1\n';
const RED = { width: 1, height: 1, data: Buffer.of(255, 0, 0, 255) };
const [FOREIGN, OWN] = [PNG.sync.write(RED), Buffer.from(encodePng(RED))];
const using = (texture) => ({
  'z.obj': `mtllib z.mtl\nusemtl m\n${PLAIN}`,
  'z.mtl': `newmtl m\nmap_Kd ${texture}\n`,
});

function setUp(files) {
  const cwd = folderWith(files);
  return {
    cwd,
    at: (name) => join(cwd, name),
    read: (name) => readFileSync(join(cwd, name)),
    run: (words) => ttymesh(['render', '--size', '16x12', ...words.split(' ')], { cwd }),
    list: (ending = '') =>
      readdirSync(cwd)
        .filter((name) => name.endsWith(ending))
        .sort(),
  };
}

test.each([
  'render a.obj --size 8x8 -o out.png',
  'render a.obj --size 2000x1000 --plain -o out.png',
  'render a.obj a.obj --size 80x40 -o out.png',
  'render a.obj --size 8x8 --frames 2 -o out.apng',
  'render a.obj --size 8x8 --frames 2 -o out.gif',
  'lesson diffuse --size 80x60 -o out.png',
])('`%s` marks its image, and any change takes the mark away', async (command) => {
  const { cwd, at, read } = setUp({ 'a.obj': PLAIN });
  const name = command.split(' ').at(-1);
  ttymesh(command.split(' '), { cwd });
  expect(await isOwnImage(at(name))).toBe(true);
  const bytes = read(name);
  bytes[bytes.length >> 1] ^= 1;
  writeFileSync(at(name), bytes);
  expect(await isOwnImage(at(name))).toBe(false);
});

test('a folder gives way to what ttymesh did not make, says so once, and does the same again', () => {
  // An editor has changed the pixels, and kept the comment.
  const edited = Buffer.concat([FOREIGN.subarray(0, -chunk('IEND').length), OWN.subarray(OWN.indexOf('tEXt') - 4)]);
  const others = { 'a.png': FOREIGN, 'b.png': edited, 'b.obj.png': Buffer.of(), 'mine.png': OWN };
  const { at, read, run, list } = setUp({
    ...others,
    ...Object.fromEntries([...'abcde'].map((n) => [`${n}.obj`, PLAIN])),
  });
  symlinkSync('mine.png', at('c.png'));
  mkdirSync(at('d.png'));
  linkSync(at('mine.png'), at('e.png'));
  const expected = [...list(), 'a.obj.png', 'b-1.png', 'c.obj.png', 'd.obj.png'].sort();
  for (let round = 0; round < 2; round++) {
    expect(run('. -o .')).toMatchObject({
      status: 0,
      stderr:
        'ttymesh: a.png: note: ttymesh did not make this file, so the picture is a.obj.png; 3 other pictures gave way too\n',
    });
    expect(list()).toEqual(expected);
  }
  for (const [name, bytes] of Object.entries(others)) expect(read(name)).toEqual(bytes);
  expect([readlinkSync(at('c.png')), PNG.sync.read(read('e.png')).width]).toEqual(['mine.png', 16]);
});

test.each([
  ['a later model', using('a.png')],
  ['a later model, in another case', using('A.PNG')],
  ['a model that cannot be drawn', using('a.png'), ' --hide 1 --only lid'],
])('a picture of our own is kept if it is the texture of %s', (_, files, more = '') => {
  const { read, run, list } = setUp({ 'a.obj': `o lid\n${PLAIN}`, 'a.png': OWN, ...files });
  for (let round = 0; round < 2; round++) run(`. -o .${more}`);
  expect(read('a.png')).toEqual(OWN);
  expect(list('.png').filter((name) => name.startsWith('a'))).toEqual(['a.obj.png', 'a.png']);
});

test.each([
  ['a.png', 'png', ['a.obj.png', 'z.png']],
  ['z.png', 'png', ['a.png', 'z.obj.png']],
  ['C:\\maps\\Z.png', 'png', ['a.png', 'z.obj.png']],
  ['a.gif', 'gif --frames 2', ['a.obj.gif', 'z.gif']],
])('no picture takes the place of the missing texture %s', (texture, format, pictures) => {
  const { run, list } = setUp({ 'a.obj': PLAIN, ...using(texture) });
  for (let round = 0; round < 2; round++) {
    expect(run(`. -o . --format ${format}`).stderr).toContain('z.obj: note: 1 texture is missing');
    expect(list()).toEqual(['a.obj', 'z.mtl', 'z.obj', ...pictures].sort());
  }
});

test('text replaces text, but not a table that is an input', () => {
  const table = '0 0 0\n1 0 0\n0 1 1\n';
  const { read, run, list } = setUp({ 'a.obj': PLAIN, 'a.txt': 'old', 'points.txt': table });
  expect(run('a.obj points.txt -o . --format txt').status).toBe(0);
  expect(list('.txt')).toEqual(['a.txt', 'points.txt', 'points.txt.txt']);
  expect([String(read('points.txt')), String(read('a.txt')).split('\n').length]).toEqual([table, 13]);
});

test.each([
  ['z.obj', 'one picture'],
  ['z.obj --format apng --frames 2', 'a loop'],
  ['a.obj z.obj --compare', 'a comparison'],
  ['a.obj a.obj z.obj --size 64x36', 'a sheet that leaves the model off'],
  ['a.obj z.obj --size 64x36 --only lid', 'a sheet on which the model fails'],
  ['. --watch', 'a watch on a folder'],
])('`%s` never replaces a texture: %s', (words) => {
  const { read, run } = setUp({ ...using('wall.png'), 'a.obj': `o lid\n${PLAIN}`, 'wall.png': FOREIGN });
  expect(run(`${words} -o wall.png`)).toMatchObject({ status: 1, stderr: expect.stringContaining('is an input') });
  expect(read('wall.png')).toEqual(FOREIGN);
});

test('a watch says a note once, and redraws under the same names', async () => {
  const { cwd, at, read, list } = setUp({ 'a.obj': PLAIN, ...using('a.png') });
  const child = spawn(process.execPath, [COMMAND, ...'render . -o . --size 16x12 --watch'.split(' ')], { cwd });
  onTestFinished(() => child.kill());
  let said = '';
  child.stderr.on('data', (text) => (said += text));
  await vi.waitUntil(() => said.includes('a.obj.png'), 20_000);
  const before = read('z.png');
  writeFileSync(at('z.mtl'), 'newmtl m\nKd 0 0 1\nmap_Kd a.png\n');
  await vi.waitUntil(() => !read('z.png').equals(before), 20_000);
  writeFileSync(at('z.obj'), using('a.png')['z.obj'].replace(/^v .*/gm, 'v 0 0 0'));
  await vi.waitUntil(() => said.includes('empty:'), 20_000);
  expect(said.match(/missing|a.obj.png|empty:/g)).toEqual(['missing', 'a.obj.png', 'empty:']);
  expect(list('.png')).toEqual(['a.obj.png', 'z.png']);
});

test.skipIf(process.platform !== 'linux').each([
  ['/dev/stdout', ''],
  ['/dev/stderr', '2>&1'],
  ['/dev/fd/3', '3>&1'],
  ['/proc/self/fd/1', ''],
  ['link', ''],
])('-o %s writes where the shell has got to', (path, redirection) => {
  const { cwd, at, read, run } = setUp({ 'a.obj': PLAIN, log: 'old\n' });
  symlinkSync('/dev/stdout', at('link'));
  const command = `"$0" "$1" render a.obj --size 16x12 --format txt -o ${path} ${redirection}`;
  const script = `${command} | cat >piped; { ${command}; } >>log; { echo one; ${command}; echo two; } >fresh`;
  spawnSync('sh', ['-c', script, process.execPath, COMMAND], { cwd, env: plainEnvironment() });
  const picture = run('a.obj').stdout;
  expect(['piped', 'log', 'fresh'].map(read).map(String)).toEqual([picture, `old\n${picture}`, `one\n${picture}two\n`]);
});

test.skipIf(process.platform !== 'linux')('names in Latin-1 are kept apart and kept safe', () => {
  const { cwd, run } = setUp({});
  const at = (name) => Buffer.from(join(cwd, name), 'latin1');
  for (const name of ['caf\xe9.obj', 'caf\xe8.obj']) writeFileSync(at(name), PLAIN);
  writeFileSync(at('caf\xe9.png'), FOREIGN);
  for (let round = 0; round < 2; round++) expect(run('. -o .').status).toBe(0);
  const pictures = readdirSync(cwd, 'latin1').filter((name) => name.endsWith('.png'));
  expect(pictures.sort()).toEqual(['caf\xe8.png', 'caf\xe9.obj.png', 'caf\xe9.png']);
  expect(readFileSync(at('caf\xe9.png'))).toEqual(FOREIGN);
});

test.each([
  ['a map that is not drawn', 'z.obj', { 'z.mtl': 'newmtl m\nmap_Ks wall.png\n' }],
  ['a damaged model on a sheet', 'a.obj z.obj', { 'z.obj': `mtllib z.mtl\n${PLAIN}f 1 2 99\n${PLAIN}` }],
])('a named output spares the file of %s', (_, paths, files) => {
  const { read, run } = setUp({ ...using('wall.png'), 'a.obj': PLAIN, 'wall.png': FOREIGN, ...files });
  expect(run(`${paths} --size 64x36 -o wall.png`).stderr).toContain('is an input');
  expect(read('wall.png')).toEqual(FOREIGN);
});

test.each([
  ['fails on a sheet', 'a.obj - --size 64x36 -o a.png', `${PLAIN}f 1 2 99\n${PLAIN}`],
  ['is left off a sheet', 'a.obj a.obj - --size 64x36 -o a.png', PLAIN],
  ['fails in a folder', 'a.obj - --size 16x12 -o .', `${PLAIN}f 1 2 99\n${PLAIN}`],
])('a model from a pipe that %s keeps its texture', (_, words, body) => {
  const { cwd, read } = setUp({ ...using('a.png'), 'a.obj': PLAIN, 'a.png': OWN });
  const { stderr } = ttymesh(['render', ...words.split(' ')], { cwd, input: `mtllib z.mtl\nusemtl m\n${body}` });
  expect(stderr).toMatch(/a\.png: .*input/);
  expect(read('a.png')).toEqual(OWN);
});

test('a watch on a folder spares a texture that comes later, whichever model is the newest', async () => {
  const { cwd, at, read, list } = setUp({ 'a.obj': PLAIN });
  const child = spawn(process.execPath, [COMMAND, ...'render . -o out.png --size 16x12 --watch'.split(' ')], { cwd });
  onTestFinished(() => child.kill());
  let said = '';
  child.stderr.on('data', (text) => (said += text));
  await vi.waitUntil(() => list().includes('out.png'), 20_000);
  for (const [name, content] of Object.entries(using('out.png')).reverse()) writeFileSync(at(name), content);
  await vi.waitUntil(() => said.includes('is an input'), 20_000);
  writeFileSync(at('out.png'), FOREIGN);
  said = '';
  writeFileSync(at('b.obj'), PLAIN);
  await vi.waitUntil(() => said.includes('is an input'), 20_000);
  expect(read('out.png')).toEqual(FOREIGN);
});

test("a lesson's slide spares its model's files, and prints the notes", () => {
  const { cwd, read } = setUp({ ...using('gone.png\nmap_Ks wall.png'), 'wall.png': FOREIGN });
  const save = (name) => ttymesh(['lesson', 'shading', 'z.obj', '--size', '80x60', '-o', name], { cwd });
  expect(save('wall.png')).toMatchObject({ status: 1, stderr: expect.stringContaining('is an input') });
  expect(read('wall.png')).toEqual(FOREIGN);
  expect(save('out.png')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('z.obj: note: 1 texture is missing'),
  });
});

test('a model from a pipe is drawn though a picture would take the name of its missing texture', () => {
  const { cwd, list } = setUp({ 'z.mtl': using('a.png')['z.mtl'], 'a.obj': PLAIN });
  const run = ttymesh('render a.obj - --size 16x12 -o .'.split(' '), { cwd, input: using('a.png')['z.obj'] });
  expect(run).toMatchObject({ status: 0, stderr: expect.stringContaining('1 texture is missing') });
  expect(list('.png')).toEqual(['a.obj.png', 'standard input.png']);
});

test.each([
  ['a missing model', '- model: gone.obj\n  - model: z.obj'],
  ['an unknown key', '- { modle: a.obj }\n  - { model: "z.obj" }'],
  ['broken YAML', "- [\n  - model: 'z.obj' # last"],
])('a scene that fails on %s keeps the textures of its later models', (_, nodes) => {
  const scene = `version: 1\nscene:\n  ${nodes}\n`;
  const { run, read } = setUp({ ...using('wall.png'), 'wall.png': FOREIGN, 'a.obj': PLAIN, 's.yaml': scene });
  expect(run('a.obj s.yaml -o wall.png').stderr).toContain('is an input');
  expect(read('wall.png')).toEqual(FOREIGN);
});
