import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { PNG } from 'pngjs';
import { afterAll, expect, test } from 'vitest';

// A project of someone else's, with the built package installed.
const project = mkdtempSync(join(tmpdir(), 'ttymesh-'));
mkdirSync(join(project, 'node_modules'));
symlinkSync(resolve('.'), join(project, 'node_modules/ttymesh'), 'junction');
afterAll(() => rmSync(project, { recursive: true }));

const examples = [...readFileSync('docs/library.md', 'utf8').matchAll(/```js\n(.*?)```/gs)].map(([, code]) => code);

function node(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: project, encoding: 'utf8' });
  expect({ status, stderr, stdout: status === 0 ? '' : stdout }).toEqual({ status: 0, stderr: '', stdout: '' });
  return stdout;
}

function run(code) {
  writeFileSync(join(project, 'example.mjs'), code);
  return node('example.mjs');
}

test('each example has a test', () => expect(examples).toHaveLength(4));

test('the first example writes what the command does', () => {
  const text = run(examples[0]);
  const command = [resolve('bin/ttymesh.js'), 'render', resolve('models/gear.obj')];
  expect(text).toBe(node(...command, '--size', '60x20', '--display', 'half', '--colors', 'truecolor'));
  node(...command, '--size', '400x300', '--style', 'edges', '-o', 'command.png');
  const [ours, commands] = ['gear.png', 'command.png'].map((name) => readFileSync(join(project, name)));
  expect(ours.equals(commands)).toBe(true);
  expect(PNG.sync.read(ours)).toMatchObject({ width: 400, height: 300 });
});

test('the second example prints two frames that differ', () => {
  const lines = run(examples[1]).split('\n').slice(0, -1);
  expect(lines).toHaveLength(48);
  expect(lines.slice(0, 24)).not.toEqual(lines.slice(24));
});

test('the third example prints what its comments say', () => {
  const promised = [...examples[2].matchAll(/\/\/ (.*)/g)].map(([, value]) => `${value}\n`);
  expect(run(examples[2]).replace(/\x1b\[\d+m/g, '')).toBe(promised.join(''));
});

test('the spinning logo gives Ink frames of one size that differ', () => {
  const standIns = {
    react: 'export const createElement = (type, props, text) => text;',
    ink: `export const Text = 'text', frames = [];
      export const render = () => ({ rerender(text) {
        if (frames.push(text) === 3) process.stdout.write(JSON.stringify(frames), () => process.exit());
      } });`,
  };
  for (const [name, code] of Object.entries(standIns)) {
    mkdirSync(join(project, 'node_modules', name));
    writeFileSync(join(project, 'node_modules', name, 'package.json'), '{ "type": "module", "exports": "./a.js" }');
    writeFileSync(join(project, 'node_modules', name, 'a.js'), code);
  }
  expect(examples[3].split('\n').filter(Boolean).length).toBeLessThanOrEqual(10);
  const frames = JSON.parse(run(examples[3]));
  expect(new Set(frames).size).toBe(3);
  for (const frame of frames) expect(frame.replace(/\x1b\[[\d;]*m/g, '')).toMatch(/^(.{40}\n){14}$/);
});

test.skipIf(spawnSync('python3', ['--version']).error)('the Python example gets the facts and a picture', () => {
  const [, code] = /```python\n(.*?)```/s.exec(readFileSync('docs/library.md', 'utf8'));
  const cwd = join(project, 'python');
  mkdirSync(cwd);
  symlinkSync(resolve('bin/ttymesh.js'), join(cwd, 'ttymesh'));
  for (const name of ['gear.obj', 'gear.mtl']) copyFileSync(join('models', name), join(cwd, name));
  const env = { ...process.env, PATH: `${cwd}:${process.env.PATH}` };
  const { stdout, stderr } = spawnSync('python3', ['-c', code], { cwd, env, encoding: 'utf8' });
  expect({ stdout, stderr }).toEqual({ stdout: expect.stringMatching(/^\d+ True\n$/), stderr: '' });
  expect(PNG.sync.read(readFileSync(join(cwd, 'gear.png')))).toMatchObject({ width: 400, height: 300 });
});

test('a model that is given as bytes has side files only from allowed folders', () => {
  writeFileSync(join(project, 'red.mtl'), 'newmtl m\nKd 1 0 0\n');
  const code = `
    import { loadModel, render } from 'ttymesh';
    const bytes = new TextEncoder().encode('mtllib red.mtl\\nusemtl m\\nv -1 -1 0\\nv 1 -1 0\\nv 0 1 0\\nf 1 2 3\\n');
    const options = { size: [1, 1], view: 'front', zoom: 4, plain: true, illumination: 'lambert', light: [0, 0, 1] };
    const [alone, allowed] = [await loadModel(bytes), await loadModel(bytes, { allow: ['.'] })];
    console.log(JSON.stringify([alone.notes, allowed.notes, [...render(allowed, options).data]]));`;
  expect(JSON.parse(run(code))).toEqual([[expect.stringMatching(/refused.*allow/)], [], [255, 0, 0, 255]]);
});

test('importing the library leaves the process as it was', () => {
  const code = `
    // Newer versions of Node open stderr themselves when this is imported.
    await import('node:util');
    const state = () => JSON.stringify([process.eventNames().map(String), Object.keys(globalThis), process.exitCode]);
    for (const stream of ['stdin', 'stdout', 'stderr']) {
      Object.defineProperty(process, stream, { get: () => process.reallyExit(3) });
    }
    const before = state();
    await import('ttymesh');
    if (state() !== before) process.reallyExit(4);`;
  expect(run(code)).toBe('');
});

test('the type declarations check strictly, with no others installed', () => {
  const code = `
    import { buildScene, loadModel, type NodeDescription, render, toPng, toText } from 'ttymesh';
    const spun: NodeDescription = { model: await loadModel('a.obj'), transform: [{ scale: { keyframes: { 0: 1, 0.5: 2 } } }] };
    const image = render(buildScene({ scene: [spun] }), { size: [4, 3], light: [[0, 0, 1], '1,0,0:red'], bodyColor: 'red' });
    export const results: [Uint8Array, string] = [toPng(image), await toText(image, { colors: '256' })];
    // @ts-expect-error
    render(buildScene({ scene: [] }), { style: 'shiny' });
    // @ts-expect-error
    buildScene({ scene: [{ point: [0, 0] }] });`;
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2022', types: [], noEmit: true };
  writeFileSync(join(project, 'consumer.mts'), code);
  writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['consumer.mts'] }));
  expect(node(resolve('node_modules/typescript/bin/tsc'))).toBe('');
});
