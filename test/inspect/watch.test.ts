import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ModelCache } from '../../src/viewer/files/model-cache.ts';
import { folderWith, ttymesh } from '../support/command.ts';
import { openViewer } from '../support/pty.ts';
import { Screen } from '../support/screen.ts';

const triangles = (count) => `v 0 0 0\nv 1 0 0\nv 0 1 0\n${'f 1 2 3\n'.repeat(count)}`;
const shows = (session, text) => session.until(() => expect(session.text()).toMatch(text));

test('a watched file is followed through a rename, a bad save, its loss, and a side file that comes late', async () => {
  const cwd = folderWith({ 'a.obj': triangles(1) });
  const save = (name, text) => writeFileSync(join(cwd, name), text);
  const session = openViewer(['a.obj', '--watch', '--spin', '0'], { cwd, columns: 100 });
  await shows(session, '1 triangle');
  session.type('+');
  await shows(session, 'zoom: 1.15');
  save('draft', triangles(2));
  renameSync(join(cwd, 'draft'), join(cwd, 'a.obj'));
  await shows(session, '2 triangles');

  save('a.obj', 'v 0 0 0\nf 1 2 9\n');
  await shows(session, /a.obj: line 2.*last good model\s+a.obj.*2 triangles/);
  rmSync(join(cwd, 'a.obj'));
  await shows(session, /a.obj: no such/i);
  save('a.obj', `mtllib a.mtl\nusemtl red\n${triangles(3)}`);
  await shows(session, '3 triangles · a.mtl not found');
  expect(session.text()).not.toContain('last good');
  save('a.mtl', 'newmtl red\nKd 1 0 0\n');
  await shows(session, /3 triangles {3}/);
  session.type('cq');
  expect((await session.exited).exitCode).toBe(0);
  expect(session.text()).toContain('--zoom 1.15');
});

test('a watched folder may start empty, and follows each save', async () => {
  const cwd = folderWith();
  const session = openViewer(['.', '--watch', '--spin', '0'], { cwd });
  await shows(session, 'waiting for a change');
  writeFileSync(join(cwd, 'b.obj'), triangles(1));
  await shows(session, /b.obj.*1 triangle/);
  mkdirSync(join(cwd, 'run'));
  writeFileSync(join(cwd, 'run', 'c.obj'), triangles(2));
  await shows(session, /2\/2 c.obj.*2 triangles/);
  writeFileSync(join(cwd, 'b.obj'), triangles(3));
  await shows(session, /1\/2 b.obj.*3 triangles/);
  session.type('q');
  expect((await session.exited).exitCode).toBe(0);
});

test('render --watch writes again after a save, and keeps its output through a bad one', async () => {
  const cwd = folderWith({ 'a.obj': triangles(1) });
  const session = openViewer(['render', 'a.obj', '--watch', '--facts', '-o', 'out.txt'], { cwd });
  const output = () => readFileSync(join(cwd, 'out.txt'), 'utf8');
  await shows(session, 'wrote out.txt');
  const first = output();
  writeFileSync(join(cwd, 'a.obj'), 'v 0 0 0\nf 1 2 9\n');
  await shows(session, 'ttymesh: a.obj: line 2');
  expect(output()).toBe(first);
  writeFileSync(join(cwd, 'a.obj'), triangles(1234));
  await session.until(() => expect(output()).toContain('1,234'));
});

test('a file that was loaded ahead is used, unless it has changed since', async () => {
  const path = join(folderWith({ 'a.obj': triangles(1) }), 'a.obj');
  const shelf = new ModelCache();
  shelf.loadAhead([path]);
  const first = await shelf.take(path).model;
  expect(await shelf.take(path).model).toBe(first);
  writeFileSync(path, triangles(2));
  expect((await shelf.take(path).model).scene.root.mesh.triangles).toHaveLength(6);
});

test('with everything on, the viewer at rest shows what its command draws', async () => {
  const cwd = folderWith({ 'a.obj': readFileSync('models/gear.obj'), 'b.obj': triangles(1) });
  const session = openViewer(['a.obj', 'b.obj', '--spin', '0', '--no-hud'], { cwd });
  await session.until(() => expect(session.frameCount).toBeGreaterThan(0));
  session.type('DRAS]C');
  const options = '--compare --defects --box --scale-bar --axes --section x=52% --fit turn --size 80x24';
  const screen = new Screen(80, 25);
  await screen.write(
    ttymesh(['render', 'a.obj', 'b.obj', ...options.split(' ')], { cwd }).stdout.replaceAll('\n', '\r\n'),
  );
  expect(screen.text()).toContain('3 open edges');
  await session.until(() => expect(session.pixels().join() === screen.pixels(24).join()).toBe(true));
});
