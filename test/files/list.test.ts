import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { listModels } from '../../src/files/list.ts';
import { loadModelFile } from '../../src/files/load.ts';
import { shellQuote } from '../../src/files/shell-quote.ts';
import { UsedFiles } from '../../src/files/watch.ts';
import { ttymesh } from '../support/command.ts';
import { treeWith } from '../support/tree.ts';

const triangle = (area) => `v 0 0 0\nv 2 0 0\nv 0 ${area} 0\nf 1 2 3\n`;

describe('a folder with formats that cannot be read', () => {
  const files = { 'a.obj': triangle(1), 'cad/b.DWG': '', 'cad/c.dwg': '', 'd.e57': '', 'notes.txt': '' };
  const note = /^ttymesh: note: passed over 3 files that ttymesh cannot read \(E57, DWG\)\n$/;

  test.each([
    ['info .', note],
    ['render . -o a.png', note],
    ['render .', /^$/],
    ['info a.obj', /^$/],
  ])('in %s', (command, stderr) => {
    const run = ttymesh(command.split(' '), { cwd: treeWith(files)() });
    expect(run).toMatchObject({ status: 0, stderr: expect.stringMatching(stderr) });
  });

  test('and no others says so in its one error', () => {
    const { status, stderr } = ttymesh(['info', 'cad'], { cwd: treeWith(files)() });
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^ttymesh: cad: .*passed over 2 files.*DWG.*\n$/)]);
  });
});

test('a link out of a folder is listed only if it leads to a model', () => {
  const at = treeWith({
    'pack/a.obj': { link: '../real.obj' },
    'pack/b.xyz': { link: '../codes.txt' },
    'real.obj': triangle(1),
    'codes.txt': '1 2 3\n4 5 6\n',
  });
  expect(listModels([at('pack')])).toEqual({
    models: [at('pack/a.obj')],
    passedOver: expect.stringContaining('1 file'),
  });
});

describe.skipIf(process.platform !== 'linux')('names in Latin-1', () => {
  function latin1Tree() {
    const at = treeWith({});
    const write = (name, text) => writeFileSync(Buffer.from(at(`d\xe9/${name}`), 'latin1'), text, 'latin1');
    mkdirSync(Buffer.from(at('d\xe9'), 'latin1'));
    write('m\xf6ller.obj', `mtllib gr\xfcn.mtl\nusemtl m\n${triangle(1)}`);
    write('m\xfcller.obj', `mtllib gr\xc3\xbcn.mtl\nusemtl m\n${triangle(2)}`);
    write('gr\xfcn.mtl', 'newmtl m\nKd 0 1 0\n');
    return { at, write };
  }

  test.each(['info --json .', 'info --json */*.obj', 'cd */ && info --json *.obj'])('open with %s', (line) => {
    const script = line.replace('info', '"$0" "$1" info');
    const stdout = execFileSync('sh', ['-c', script, process.execPath, resolve('bin/ttymesh.js')], {
      cwd: latin1Tree().at(),
      encoding: 'utf8',
    });
    expect(
      stdout
        .trim()
        .split('\n')
        .map((row) => JSON.parse(row)),
    ).toMatchObject([
      { area: 1, notes: [] },
      { area: 2, notes: [] },
    ]);
  });

  test('are watched, and quoted for a shell', async () => {
    const { at, write } = latin1Tree();
    const [path] = listModels([at()]).models;
    const files = new UsedFiles();
    await loadModelFile(path, { onFile: files.add });
    expect(files.hasChanged).toBe(false);
    write('gr\xfcn.mtl', 'newmtl m');
    expect(files.hasChanged).toBe(true);
    expect(shellQuote(path)).toBe(`$'${at()}/d\\351/m\\366ller.obj'`);
  });
});
