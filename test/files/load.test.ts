import { execFileSync, spawnSync } from 'node:child_process';
import { fstatSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { listModels } from '../../src/files/list.ts';
import { loadModelFile } from '../../src/files/load.ts';
import { ttymesh } from '../support/command.ts';
import { figuresOf } from '../support/models.ts';
import { treeWith } from '../support/tree.ts';

const TRIANGLE = 'v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3\n';
const RED = 'newmtl m\nKd 1 0 0\n';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

test('an error is one line that starts with the path', async () => {
  const at = treeWith({
    'bad.obj': `${TRIANGLE}f 1 2 9\n`,
    'notes.txt': 'hello',
    'cut.gz': gzipSync(TRIANGLE).subarray(0, 20),
  });
  await expect(loadModelFile(at('bad.obj'))).rejects.toThrow(`${at('bad.obj')}: line 5: vertex 9`);
  await expect(loadModelFile(at('no\x1b\nne'))).rejects.toThrow(`${at('no ne')}: no such file or folder`);
  await expect(loadModelFile(at())).rejects.toThrow('is a folder');
  await expect(loadModelFile(at('notes.txt'))).rejects.toThrow('not a 3D model');
  await expect(loadModelFile(at('cut.gz'))).rejects.toThrow('damaged gzip data');
  await expect(loadModelFile('/dev/zero')).rejects.toThrow('is a device');
});

test.each([
  ['LF', (text) => text],
  ['CR', (text) => text.replaceAll('\n', '\r')],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
])('a long license at the top hides no format, with %s', async (_, saved) => {
  const license = '# All rights reserved.\n\n'.repeat(2000);
  const at = treeWith({
    obj: saved(license + TRIANGLE),
    off: saved(`${license}OFF\n3 1 0\n0 0 0\n2 0 0\n0 1 0\n3 0 1 2\n`),
  });
  for (const name of ['obj', 'off']) expect(figuresOf(await loadModelFile(at(name))).area).toBe(1);
});

test('reads gzip under any name, and from a pipe', async () => {
  const at = treeWith({ '模型 1.STL': gzipSync(TRIANGLE) });
  expect(figuresOf(await loadModelFile(at('模型 1.STL'))).area).toBe(1);
  execFileSync('mkfifo', [at('pipe')]);
  const [model] = await Promise.all([loadModelFile(at('pipe')), writeFile(at('pipe'), gzipSync(TRIANGLE))]);
  expect(figuresOf(model).area).toBe(1);
});

test('reads standard input', () => {
  const { stdout } = ttymesh(['info', '--json', '-'], { input: gzipSync(TRIANGLE) });
  expect(JSON.parse(stdout)).toMatchObject({ format: 'obj', area: 1 });
  expect(ttymesh(['info', '-'], { input: '' })).toMatchObject({
    status: 1,
    stderr: 'ttymesh: standard input: the file is empty\n',
  });
});

test('refuses a gzip bomb', async () => {
  const at = treeWith({ 'bomb.obj.gz': Buffer.concat(Array(3000).fill(gzipSync(Buffer.alloc(1 << 20)))) });
  await expect(loadModelFile(at('bomb.obj.gz'))).rejects.toThrow('unpacks to over 200 times its size');
});

test('a slow load reports progress, lets other events in, and can be stopped', async () => {
  const at = treeWith({ 'big.obj': TRIANGLE.repeat(40_000) });
  let now = 0;
  vi.spyOn(Date, 'now').mockImplementation(() => (now += 20));
  const fractions = [];
  await loadModelFile(at('big.obj'), { onProgress: (fraction) => fractions.push(fraction) });
  expect(fractions.length).toBeGreaterThan(3);
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(fractions.at(-1)).toBeCloseTo(1);

  const stopper = new AbortController();
  setImmediate(() => stopper.abort(new Error('stopped')));
  await expect(loadModelFile(at('big.obj'), { signal: stopper.signal })).rejects.toThrow(/^stopped$/);
});

describe.skipIf(process.platform === 'win32')('no file stays open', () => {
  /** How many of this process's descriptors lead to the file. */
  function timesOpen(path) {
    const { dev, ino } = statSync(path);
    return readdirSync('/dev/fd').filter((descriptor) => {
      try {
        const stats = fstatSync(Number(descriptor));
        return stats.dev === dev && stats.ino === ino;
      } catch {
        // The listing's own descriptor is closed by now.
        return false;
      }
    }).length;
  }

  test.each([
    ['succeeds', '', false, /^loaded$/],
    ['fails', 'f 1 2 9\n', false, /vertex 9/],
    ['is stopped', '', true, /^stopped$/],
  ])('after a load that %s', async (_, ending, stops, outcome) => {
    const at = treeWith({ 'a.obj': `mtllib a.mtl\nusemtl m\n${TRIANGLE}${ending}`, 'a.mtl': RED });
    let now = 0;
    vi.spyOn(Date, 'now').mockImplementation(() => (now += 20));
    const [stopper, meanwhile] = [new AbortController(), []];
    function onProgress() {
      meanwhile.push(timesOpen(at('a.obj')));
      if (stops) stopper.abort(new Error('stopped'));
    }
    const loading = loadModelFile(at('a.obj'), { onProgress, signal: stopper.signal });
    expect(await loading.then(() => 'loaded').catch(({ message }) => message)).toMatch(outcome);
    expect(meanwhile).toContain(1);
    expect([timesOpen(at('a.obj')), timesOpen(at('a.mtl'))]).toEqual([0, 0]);
  });
});

describe('side files', () => {
  async function found(name, files, prepare = (_at) => {}) {
    const at = treeWith(files);
    mkdirSync(at('project/models'), { recursive: true });
    writeFileSync(at('project/models/a.obj'), `mtllib ${name.replace('ROOT', at())}\nusemtl m\n${TRIANGLE}`, 'latin1');
    prepare(at);
    return (await loadModelFile(at('project/models/a.obj'))).sources
      .slice(1)
      .map((path) => path.slice(at().length + 1));
  }

  test.each([
    ['.\\Paint\\MY COLORS.mtl', 'project/models/paint/my colors.mtl'],
    ['E:\\Art\\paint\\a.mtl', 'project/models/paint/a.mtl'],
    ['/home/someone/a.mtl', 'project/models/a.mtl'],
    ['"a b.mtl"', 'project/models/a b.mtl'],
    ['../shared/a.mtl', 'project/shared/a.mtl'],
    ['../../../elsewhere/a.mtl', 'project/models/a.mtl'],
    ['caf\xe9.mtl', 'project/models/caf\xe9.mtl'],
  ])('%s is found', async (name, path) => {
    expect(await found(name, { [path]: RED })).toEqual([path]);
  });

  test.each(['../../a.mtl', 'ROOT/a.mtl', 'file://ROOT/a.mtl', 'link.mtl', 'door/a.mtl', 'pipe.mtl'])(
    '%s is not read',
    async (name) => {
      const prepare = (at) => {
        symlinkSync(at('a.mtl'), at('project/models/link.mtl'));
        symlinkSync(at(), at('project/models/door'));
        execFileSync('mkfifo', [at('project/models/pipe.mtl')]);
      };
      expect(await found(name, { 'a.mtl': RED }, prepare)).toEqual([]);
    },
  );

  test('a texture is found beside its library, and counts as a source', async () => {
    const at = treeWith({
      'a.obj': 'mtllib m/a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1',
      'm/a.mtl': `${RED}map_Kd a.png`,
      'm/a.png': 'x',
    });
    const model = await loadModelFile(at('a.obj'));
    await model.loadTextures();
    expect(model.sources).toEqual(['a.obj', 'm/a.mtl', 'm/a.png'].map(at));
  });
});

test('folders expand to their models in natural order', () => {
  const names = ['b10.STL', 'B9.obj.gz', 'a.mtl', '.hidden.obj', 'package.json', 'sub/c.ply', 'empty/notes.txt'];
  const at = treeWith({ ...Object.fromEntries(names.map((name) => [name, '{}'])), 'a.yaml': 'scene: []' });
  expect(listModels([at(), '-', at('empty'), at('a.mtl')]).models).toEqual([
    ...['a.yaml', 'B9.obj.gz', 'b10.STL', 'sub/c.ply'].map(at),
    '-',
    ...['empty', 'a.mtl'].map(at),
  ]);
});

describe('the long tail', () => {
  const EXPORTERS = { x: 'x' };
  const hasAssimp = spawnSync('assimp', ['version']).status === 0;

  test.skipIf(!hasAssimp).each(Object.keys(EXPORTERS))(
    '%s is read through assimp, which leaves nothing behind',
    async (format) => {
      const at = treeWith({ 'a.obj': TRIANGLE, 'temp/kept': '' });
      execFileSync('assimp', ['export', at('a.obj'), at(`a.${format}`), `-f${EXPORTERS[format]}`]);
      writeFileSync(at('-$(odd) name'), readFileSync(at(`a.${format}`)));
      vi.stubEnv('TMPDIR', at('temp'));
      const model = await loadModelFile(at('-$(odd) name'));
      expect([model.format, figuresOf(model).triangles, figuresOf(model).area]).toEqual([
        format,
        1,
        expect.closeTo(1, 5),
      ]);
      expect(readdirSync(at('temp'))).toEqual(['kept']);
    },
  );

  test.skipIf(!hasAssimp)('a format that includes other files does not get in under another name', async () => {
    const at = treeWith({ 'other.obj': TRIANGLE });
    writeFileSync(at('a.fbx'), `LWSC\n3\n\nLoadObjectLayer 1 ${at('other.obj')}\n`);
    writeFileSync(at('a.x3d'), `<X3D><Scene><Inline url='"${at('other.obj')}"'/></Scene></X3D>`);
    await expect(loadModelFile(at('a.fbx'))).rejects.toThrow('not an FBX file');
    await expect(loadModelFile(at('a.x3d'))).rejects.toThrow('include other files');
  });

  test('without assimp, the error says what the file is and what to install', async () => {
    const at = treeWith({ model: 'BLENDER-v279' });
    vi.stubEnv('PATH', at());
    await expect(loadModelFile(at('model'))).rejects.toThrow(/BLEND file needs the assimp program.*assimp-utils/);
  });
});
