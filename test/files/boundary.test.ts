import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loadModelFile } from '../../src/files/load.ts';
import { createImage } from '../../src/image/image.ts';
import { encodePng } from '../../src/image/png.ts';
import { renderCommand } from '../../src/settings/command.ts';
import { DEFAULT_OPTIONS } from '../../src/settings/options.ts';
import { ttymesh } from '../support/command.ts';
import { figuresOf } from '../support/models.ts';
import { treeWith } from '../support/tree.ts';

const TRIANGLE = 'v 0 0 0\nv 2 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n';
const CORNERS = Buffer.from(Float32Array.of(0, 0, 0, 2, 0, 0, 0, 1, 0).buffer);
const PNG = encodePng(createImage(1, 1));
const HASH = '0123456789abcdef'.repeat(4);

const gltf = (uri) =>
  JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ bufferView: 0, componentType: 5126, count: 3, type: 'VEC3' }],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri, byteLength: 36 }],
  });
const scene = (model) => `version: 1\nscene:\n  - model: ${model}\n`;
const textured = (folder, image) => ({
  [`${folder}/a.obj`]: `mtllib a.mtl\nusemtl m\n${TRIANGLE}`,
  [`${folder}/a.mtl`]: `newmtl m\nmap_Kd ${image}\n`,
});
const areaOf = async (source, allow = []) => figuresOf(await loadModelFile(source, { allow })).area;

async function withTextures(path, allow = []) {
  const model = await loadModelFile(path, { allow });
  await model.loadTextures();
  return model;
}

describe('a buffer', () => {
  test.each([
    ['../.keys/key', 'hidden files', 'home/.keys/key'],
    ['.hidden.bin', 'hidden files', 'home/models/.hidden.bin'],
    ['../data.bin', "its model's folder or below", 'home/data.bin'],
    ['../../data.bin', 'the folder above', 'data.bin'],
    ['diary.txt', 'must end in .bin', 'home/models/diary.txt'],
    ['link.bin', 'must end in .bin', 'home/models/diary.txt'],
    ['door/data.bin', "its model's folder or below", 'home/data.bin'],
  ])('at %s is refused, until what the message names is allowed', async (uri, rule, path) => {
    const at = treeWith({
      'home/models/a.gltf': gltf(uri),
      'home/models/link.bin': { link: 'diary.txt' },
      'home/models/door': { link: '..' },
      // This one must not stand in for the one that was refused.
      'home/models/data.bin': Buffer.alloc(36),
      [path]: CORNERS,
    });
    const info = (...more) => ttymesh(['info', '--json', 'home/models/a.gltf', ...more], { cwd: at() });
    let run = info();
    expect(run).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining(rule) });
    const allowed = [];
    while (run.status !== 0 && allowed.length < 4) {
      allowed.push('--allow', /--allow (\S+)\)/.exec(run.stderr)[1]);
      run = info(...allowed);
    }
    expect(JSON.parse(run.stdout).area).toBe(1);
  });

  test.each(['a.bin', 'parts/A.GLBIN', 'a.glbuf'])('at %s is read, in a hidden folder too', async (uri) => {
    const at = treeWith({ '.cache/a.gltf': gltf(uri), [`.cache/${uri}`]: CORNERS });
    expect(await areaOf(at('.cache/a.gltf'))).toBe(1);
  });

  test('of an allowed folder is still no hidden file, and has its extension', async () => {
    const at = treeWith({
      'm/a.gltf': gltf('../.k/a.bin'),
      'm/b.gltf': gltf('../key'),
      '.k/a.bin': CORNERS,
      key: CORNERS,
    });
    await expect(areaOf(at('m/a.gltf'), [at()])).rejects.toThrow('hidden');
    await expect(areaOf(at('m/b.gltf'), [at()])).rejects.toThrow('must end in');
  });

  test('is found in a cache of links to hashes', async () => {
    const at = treeWith({
      [`.hub/blobs/${HASH}`]: gltf('a.bin'),
      [`.hub/blobs/1${HASH}`]: CORNERS,
      '.hub/snapshots/main/a.gltf': { link: `../../blobs/${HASH}` },
      '.hub/snapshots/main/a.bin': { link: `../../blobs/1${HASH}` },
    });
    const { stdout } = ttymesh(['info', '--json', at('.hub/snapshots/main')]);
    expect(JSON.parse(stdout).area).toBe(1);
  });

  test('of an annexed model needs the one hidden folder allowed', () => {
    const at = treeWith({
      '.git/annex/objects/a/key.gltf/key.gltf': gltf('a.bin'),
      '.git/annex/objects/b/key.bin/key.bin': CORNERS,
      'a.gltf': { link: '.git/annex/objects/a/key.gltf/key.gltf' },
      'a.bin': { link: '.git/annex/objects/b/key.bin/key.bin' },
    });
    expect(ttymesh(['info', 'a.gltf'], { cwd: at() }).stderr).toContain('--allow .git)');
    expect(ttymesh(['info', 'a.gltf', '--allow', '.git'], { cwd: at() }).status).toBe(0);
  });

  test('of a piped model comes from the current folder, and of bytes from an allowed one', async () => {
    const at = treeWith({ 'here/a.bin': CORNERS, 'b.bin': CORNERS });
    const piped = (uri) => ttymesh(['info', '--json', '-'], { cwd: at('here'), input: gltf(uri) });
    expect(JSON.parse(piped('a.bin').stdout).area).toBe(1);
    expect(piped('../b.bin').stderr).toMatch(/current folder.*--allow \.\.\)/);
    await expect(areaOf(Buffer.from(gltf('a.bin')))).rejects.toThrow(/refused.*allow/);
    expect(await areaOf(Buffer.from(gltf('a.bin')), [at('here')])).toBe(1);
    await expect(areaOf(Buffer.from(TRIANGLE), [at('absent')])).rejects.toThrow('absent: no such file');
  });
});

describe('a texture', () => {
  test.each([
    ['../textures/a.png', 'p/textures/a.png'],
    ['../../outside/a.png', 'p/m/a.png'],
  ])('named %s is read from %s', async (name, path) => {
    const at = treeWith({ ...textured('p/m', name), 'outside/a.png': PNG, [path]: PNG });
    const { notes, sources } = await withTextures(at('p/m/a.obj'));
    expect([notes, sources.at(-1)]).toEqual([[], at(path)]);
  });

  test.each([
    ['../../art/a.png', 'art', 'the folder above'],
    ['../.art/a.png', 'p/.art', 'hidden'],
    ['../.ART/A.png', 'p/.art', 'hidden'],
    ['ROOT/art/a.png', 'art', 'absolute path'],
    ['file://ROOT/art/a.png', 'art', 'absolute path'],
  ])('named %s is refused with its rule, counts as named, and can be allowed', async (name, folder, rule) => {
    const at = treeWith({ ...textured('p/m', ''), [`${folder}/a.png`]: PNG });
    writeFileSync(at('p/m/a.mtl'), `newmtl m\nmap_Kd ${name.replace('ROOT', at())}`);
    const { notes, sources, named } = await withTextures(at('p/m/a.obj'));
    expect(notes).toEqual([expect.stringMatching(`refused.*${rule}.*--allow`)]);
    expect(sources).not.toContain(at(`${folder}/a.png`));
    expect(named).toContain(at(`${folder}/a.png`));
    const allowed = await withTextures(at('p/m/a.obj'), [at(folder)]);
    expect([allowed.notes, allowed.sources.at(-1)]).toEqual([[], at(`${folder}/a.png`)]);
  });

  test("never has its folder's name suggested as a command", async () => {
    const at = treeWith({ ...textured('p', '.$(x)/a.png'), 'p/.$(x)/a.png': PNG });
    expect(ttymesh(['info', 'a.obj'], { cwd: at('p') }).stdout).toContain("--allow '.$(x)'");
  });
});

test('a material library must be one', async () => {
  const at = treeWith({ 'a.obj': `mtllib diary\nmtllib paint\n${TRIANGLE}`, diary: 'Dear diary', paint: 'newmtl m' });
  const { notes, sources } = await loadModelFile(at('a.obj'));
  expect(sources).toEqual(['a.obj', 'paint'].map(at));
  expect(notes.join()).toMatch(/material library must.*--allow/);
});

describe('a scene', () => {
  test('cannot climb by including another', async () => {
    const at = treeWith({ 'a/b/c/s.yaml': scene('../s.yaml'), 'a/b/s.yaml': scene('../m.obj'), 'a/m.obj': TRIANGLE });
    await expect(areaOf(at('a/b/c/s.yaml'))).rejects.toThrow(/m\.obj: refused.*folder above.*--allow/);
    expect(await areaOf(at('a/b/c/s.yaml'), [at('a')])).toBe(1);
    expect(await areaOf(at('a/b/s.yaml'))).toBe(1);
  });

  test.each([
    ['settings.yaml', 'version: 1\nswordfish: 4711\n'],
    ['lights.yaml', 'scene:\n  - swordfish: 4711\n'],
    ['wallet.json', '{"asset": swordfish}'],
    ['notes.txt', 'v 1 2 3\nf 4711 swordfish 1\n'],
    ['codes.txt', '4711 4711 4711\n1 2 3\n4 5 6\n'],
    ['pay.csv', 'swordfish,net,tax\n4711,4711,4711\n1,2,3\n'],
  ])('shows nothing of %s', (name, text) => {
    const at = treeWith({ 'p/s.yaml': scene(`../${name}`), [name]: text });
    const { status, stdout, stderr } = ttymesh(['info', 'p/s.yaml'], { cwd: at() });
    expect([status, stderr]).toEqual([1, expect.stringMatching(/refused.*--allow/)]);
    expect(stdout + stderr).not.toMatch(/swordfish|4,?711/);
  });

  test.each([
    ['../scan.xyz', ''],
    ['../scan.csv', 'x y z\n'],
    ['scan.txt', ''],
  ])('includes the points of %s', async (name, header) => {
    const at = treeWith({ 'p/s.yaml': scene(name), [`p/${name}`]: `${header}0 0 0\n1 2 3\n4 5 6\n` });
    expect(JSON.parse(ttymesh(['info', '--json', at('p/s.yaml')]).stdout).points).toBe(3);
  });
});

test('the files that a model names are told even if it fails', async () => {
  const at = treeWith({ 'p/a.gltf': gltf('../A.bin'), 'a.bin': CORNERS });
  const named = [];
  await expect(loadModelFile(at('p/a.gltf'), { onNamed: (path) => named.push(path) })).rejects.toThrow('refused');
  expect(named).toEqual(['p/a.gltf', 'a.bin'].map(at));
});

describe('--allow', () => {
  const files = { 'p/m/a.gltf': gltf('../../data/a.bin'), 'data/a.bin': CORNERS };

  test.each([
    'p/m/a.gltf --allow data --allow p',
    '--allow data render --allow p p/m/a.gltf',
    'render p/m/a.gltf p/m/a.gltf --allow data',
    'render p --allow data -o out/',
    'lesson shading p/m/a.gltf --allow data',
  ])('works in %s', (command) => {
    expect(ttymesh(command.split(' '), { cwd: treeWith(files)() })).toMatchObject({ status: 0, stderr: '' });
  });

  test('must name something', () => {
    expect(ttymesh(['info', '--demo', 'box', '--allow', 'absent'])).toMatchObject({ status: 2 });
  });

  test("stays in the viewer's command", () => {
    const phrases = renderCommand([{ path: 'a.obj', allow: ['my art', '..'] }], DEFAULT_OPTIONS, DEFAULT_OPTIONS);
    expect(phrases.join(' ')).toBe("ttymesh render a.obj --allow 'my art' --allow ..");
  });
});

describe('a side file at a network address', () => {
  const SITE = 'https://files.invalid/models';

  test.each([
    ['a.gltf', gltf(`${SITE}/data.bin`)],
    ['a.yaml', scene(`${SITE}/b.obj`)],
  ])('is refused for %s', async (name, text) => {
    await expect(loadModelFile(treeWith({ [name]: text })(name))).rejects.toThrow('the network is never used');
  });

  test.each([
    ['texture', textured('m', `${SITE}/skin.png`)],
    ['material library', { 'm/a.obj': `mtllib ${SITE}/a.mtl\n${TRIANGLE}` }],
  ])('gets a note if it is a %s', async (_, files) => {
    const { notes } = await withTextures(treeWith(files)('m/a.obj'));
    expect(notes).toEqual([expect.stringContaining('the network is never used')]);
  });

  test.each(['my data.bin', 'my%20data.bin'])('is found beside the model as %s', async (name) => {
    const at = treeWith({ 'a.gltf': gltf(`${SITE}/my%20data.bin`), [name]: CORNERS });
    expect(await areaOf(at('a.gltf'))).toBe(1);
  });
});
