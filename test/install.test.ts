// Installs the package as users do. That needs the npm registry, so it runs only with TTYMESH_TEST_INSTALL set.
import { execFile } from 'node:child_process';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import { PNG } from 'pngjs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { DEMOS } from '../src/files/demos.ts';
import { stepCylinder } from './formats/cad/writers.ts';
import { zipOf } from './support/3mf.ts';
import { compressedSquare, encoded } from './support/codecs.ts';
import { folderWith } from './support/command.ts';
import { solidBlock, uastc } from './support/ktx2.ts';
import { Session } from './support/pty.ts';
import { untilChanged, untilDrawn } from './terminal/support.ts';

const run = async (file, args, options) => (await promisify(execFile)(file, args, options)).stdout;
const npm = (cwd, ...args) => run('npm', [...args, '--no-audit', '--no-fund', '--loglevel=error'], { cwd });

/** Each installs into an empty folder, and gives the command and the folder that holds `node_modules`. */
const ROUTES = {
  async 'a tarball, globally'(folder) {
    await npm('.', 'pack', '--pack-destination', folder);
    await npm(folder, 'install', '--global', '--prefix', folder, `./${readdirSync(folder)[0]}`);
    expect(readdirSync(join(folder, 'share/man/man1'))).toEqual(['ttymesh.1']);
    return { command: join(folder, 'bin/ttymesh'), project: join(folder, 'lib') };
  },
  async 'a git URL, into a project'(folder) {
    writeFileSync(join(folder, 'package.json'), '{}');
    await npm(folder, 'install', `git+${pathToFileURL('.')}`);
    return { command: join(folder, 'node_modules/.bin/ttymesh'), project: folder };
  },
};

/** Without its worker, a job is done in the process, and only this spy can tell. */
const SPY = `process.on('worker', (worker) => worker.once('message', () => require('node:fs').writeFileSync('answered', '')));`;
const SPYING = { NODE_OPTIONS: '--require ./spy.cjs' };

const TEXTURED = 'mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0.5 0.5\nf 1/1 2/1 3/1 4/1\n';

/** Looks at the middle of a picture of 9 by 9 pixels. */
function expectGreen(path) {
  const [r, g, b] = PNG.sync.read(readFileSync(path)).data.subarray(4 * (4 * 9 + 4));
  expect(g).toBeGreaterThan(1.5 * Math.max(r, b));
}

function hills(side) {
  const each = (line) => Array.from({ length: side * side }, (_, i) => line(i % side, Math.floor(i / side), i + 1));
  const vertices = each((x, y) => `v ${x} ${y} ${(9 * Math.sin(x / 9)).toFixed(2)}\n`);
  const faces = each((x, y, n) => (x > 0 && y > 0 ? `f ${n - side - 1} ${n - side} ${n} ${n - 1}\n` : ''));
  return [...vertices, ...faces].join('');
}

describe.skipIf(!process.env.TTYMESH_TEST_INSTALL).each(Object.keys(ROUTES))('installed from %s', (route) => {
  let [folder, command, project] = ['', '', ''];
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), 'ttymesh-'));
    ({ command, project } = await ROUTES[route](folder));
  }, 600_000);
  afterAll(() => rmSync(folder, { recursive: true }));

  test('the package has the command, its manual and licenses, and no sources', () => {
    const root = join(project, 'node_modules/ttymesh');
    for (const name of ['src', 'test', 'scripts', 'models/generator'])
      expect(readdirSync(root, { recursive: true })).not.toContain(name);
    expect(readFileSync(join(root, 'dist/ttymesh.1'), 'utf8')).toContain('.TH');
    expect(readFileSync(join(root, 'dist/LICENSES.txt'), 'utf8')).toMatch(/= commander =.*Permission is hereby/s);
  });

  test('with its dependencies, it takes under 35 MB', () => {
    const root = join(project, 'node_modules');
    const sizes = readdirSync(root, { recursive: true }).map((name) => lstatSync(join(root, name)).size);
    expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(35e6);
  });

  test('a STEP file opens', async () => {
    const cwd = folderWith({ 'pin.step': stepCylinder({ radius: 1, height: 3 }) });
    const facts = JSON.parse(await run(command, ['info', '--json', 'pin.step'], { cwd }));
    expect(facts).toMatchObject({ format: 'step', units: 'millimeter', watertight: true });
    expect(facts.volume).toBeCloseTo(3 * Math.PI, 1);
  });

  test('a USDZ file opens', async () => {
    const cwd = folderWith({
      'cube.usdz': zipOf({ 'cube.usda': '#usda 1.0\ndef Cube "box" {\n double size = 3\n}\n' }),
    });
    expect(await run(command, ['info', 'cube.usdz'], { cwd })).toMatch(/volume\W+27\b/i);
  });

  test('a KTX2 texture is decoded', async () => {
    const picture = uastc(4, 4, [solidBlock([0, 255, 0, 255])]);
    const cwd = folderWith({ 'a.obj': TEXTURED, 'a.mtl': 'newmtl a\nmap_Kd picture\n', picture });
    await run(command, ['render', 'a.obj', '--view', 'front', '--size', '9x9', '-o', 'a.png'], { cwd });
    expectGreen(join(cwd, 'a.png'));
  });

  test('every bundled model draws', async () => {
    for (const { name } of DEMOS) {
      expect(await run(command, ['render', '--demo', name, '--size', '20x8'], { cwd: folder })).toMatch(/\S/);
    }
  }, 120_000);

  test('a lesson opens, and takes keys', async () => {
    const session = new Session(command, ['lesson', 'rotation'], { cwd: folder });
    await session.until(() => expect(session.text()).toMatch(/[▀▄]/));
    session.type('q');
    expect((await session.exited).exitCode).toBe(0);
  });

  test('a large model spins, while a worker builds its levels of detail', async () => {
    const cwd = folderWith({ 'hills.obj': hills(330), 'spy.cjs': SPY });
    const session = new Session(command, ['hills.obj'], { cwd, env: SPYING });
    await untilDrawn(session);
    await untilChanged(session);
    await session.until(() => expect(readdirSync(cwd)).toContain('answered'));
  });

  test.each([
    ['jpeg', 'mozjpeg_enc'],
    ['webp', 'webp_enc_simd'],
  ])('a worker decodes a large %s texture', async (codec, encoder) => {
    const green = { width: 600, height: 600, data: Buffer.alloc(600 * 600 * 4, Buffer.of(0, 255, 0, 255)) };
    const picture = await encoded(codec, encoder, green);
    const cwd = folderWith({ 'a.obj': TEXTURED, 'a.mtl': 'newmtl a\nmap_Kd picture\n', picture, 'spy.cjs': SPY });
    const args = ['render', 'a.obj', '--view', 'front', '--size', '9x9', '-o', 'a.png'];
    await run(command, args, { cwd, env: { ...process.env, ...SPYING } });
    expectGreen(join(cwd, 'a.png'));
    expect(existsSync(join(cwd, 'answered'))).toBe(true);
  });

  test.each([KHRDracoMeshCompression, EXTMeshoptCompression])('$EXTENSION_NAME is decoded', async (extension) => {
    const cwd = folderWith({ 'square.glb': await compressedSquare(extension) });
    expect(await run(command, ['info', 'square.glb'], { cwd })).toMatch(/area\W+4\b/i);
  });

  test('the library imports, with types', async () => {
    const cwd = join(project, 'script');
    const compilerOptions = { strict: true, module: 'nodenext', target: 'es2022', types: [] };
    const code = `
      import { buildScene, render } from 'ttymesh';
      const { width } = render(buildScene({ scene: [{ point: [0, 0, 0] }] }), { size: [4, 3] });
      // @ts-expect-error
      const text: string = width;
      console.log(String(text));`;
    mkdirSync(cwd);
    writeFileSync(join(cwd, 'main.mts'), code);
    writeFileSync(join(cwd, 'tsconfig.json'), JSON.stringify({ compilerOptions }));
    expect(await run(process.execPath, [resolve('node_modules/typescript/bin/tsc')], { cwd })).toBe('');
    expect(await run(process.execPath, ['main.mjs'], { cwd })).toBe('4\n');
  });
});
