import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadTogether } from '../../src/files/together.ts';
import { chosenParts } from '../../src/picture/inspect/looks.ts';
import { shortNamesOf } from '../../src/scene/assembly.ts';
import { partsOf } from '../../src/scene/parts.ts';
import { modelXml, packageOf, squareXml } from '../support/3mf.ts';
import { ttymesh } from '../support/command.ts';
import { openViewer } from '../support/pty.ts';
import { cube, objOf } from '../support/solids.ts';
import { treeWith } from '../support/tree.ts';

const [NEAR, FAR] = [objOf(cube()), objOf(cube([3, 0, 0], 2))];
const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';
const squareIn = (unit) => packageOf(modelXml(squareXml(), undefined, `unit="${unit}"`));
const factsOf = (at, ...paths) => JSON.parse(ttymesh(['info', '--json', '--together', ...paths], { cwd: at() }).stdout);

test('each file keeps its coordinates, counts once, and names its parts', () => {
  const at = treeWith({ 'a/x.obj': NEAR, 'b/x.obj': FAR, 'b/y.obj': `o top\n${TRIANGLE}o side\nf 3 2 1\n` });
  const { parts, size, triangles } = factsOf(at, 'a', 'b', './a/x.obj');
  expect(parts.map(({ name }) => name)).toEqual(['a/x.obj', 'b/x.obj', 'y.obj: top', 'y.obj: side']);
  expect([size, triangles]).toEqual([[5, 2, 2], 26]);
  expect(shortNamesOf('y.obj: top')).toEqual(['y.obj', 'y', 'top']);
});

test('declared units are converted to the first, and a file without one is named', () => {
  const at = treeWith({ 'mm.3mf': squareIn('millimeter'), 'in.3mf': squareIn('inch'), 'a.obj': NEAR });
  const { units, size, notes } = factsOf(at, 'mm.3mf', 'in.3mf', 'a.obj');
  expect(units).toBe('millimeter');
  expect(size[0]).toBeCloseTo(25.4);
  expect(notes).toEqual(['not converted to millimeter, as no unit is declared: a.obj']);
  expect(factsOf(at, 'a.obj', 'in.3mf')).toMatchObject({ units: null, size: [1, 1, 1] });
});

test('only files without colors get one, and the first declared up axis holds', async () => {
  const at = treeWith({
    'a.obj': NEAR,
    'b.3mf': squareIn('meter'),
    'c.obj': `mtllib c.mtl\nusemtl red\n${TRIANGLE}`,
    'c.mtl': 'newmtl red\nKd 1 0 0\n',
  });
  const { scene } = await loadTogether([at()]);
  const [a, b, c] = partsOf(scene).map(({ material }) => material.bodyColor);
  expect(a).not.toEqual(b);
  expect([c, scene.view.up]).toEqual([[1, 0, 0], 'z']);
});

test('a file does not share the side files of another', () => {
  const user = `mtllib ../../c/d/m.mtl\nusemtl red\n${TRIANGLE}`;
  const at = treeWith({ 'a/b/x.obj': user, 'c/d/y.obj': NEAR, 'c/d/m.mtl': 'newmtl red\nKd 1 0 0\n' });
  expect(factsOf(at, 'c/d/y.obj', 'a/b/x.obj').notes.join()).toMatch(/^x\.obj: .*refused/);
});

test('render makes one picture, spares every input, and names a file that fails', () => {
  const at = treeWith({ 'a.obj': NEAR, 'b.obj': FAR });
  const render = (...args) => ttymesh(['render', '--together', 'a.obj', 'b.obj', ...args], { cwd: at() });
  expect(render('-o', 'out/', '--size', '20x20').status).toBe(0);
  expect(readdirSync(at('out'))).toEqual(['together.png']);
  expect(render('-o', 'b.obj', '--format', 'png').stderr).toContain('is an input');
  expect(readFileSync(at('b.obj'), 'utf8')).toBe(FAR);
  expect(render('c.obj')).toMatchObject({ status: 1, stdout: '', stderr: 'ttymesh: c.obj: no such file or folder\n' });
  for (const pairing of ['--compare', '--diff'])
    expect(render(pairing)).toMatchObject({ status: 2, stderr: expect.stringContaining(`${pairing} needs two`) });
});

test('the viewer follows a folder, and prints the command', async () => {
  const at = treeWith({ 'parts/a.obj': NEAR, 'b.obj': FAR });
  const viewer = openViewer(['--together', '--watch', '--spin', '0', 'parts', 'b.obj'], { cwd: at() });
  await viewer.until(() => expect(viewer.text()).toMatch(/parts \+ b.obj.*24 triangles/));
  writeFileSync(at('parts/c.obj'), TRIANGLE);
  await viewer.until(() => expect(viewer.text()).toContain('25 triangles'));
  viewer.type('cq');
  await viewer.exited;
  expect(viewer.output).toMatch(/ttymesh render parts b.obj .*--together/);
});

test("a part is chosen by its file's name or by its own", async () => {
  const at = treeWith({ 'a.obj': NEAR, 'b.obj': `o top\n${TRIANGLE}o side\nf 3 2 1\n` });
  const parts = partsOf((await loadTogether([at()])).scene);
  const chosen = ['a', 'B.obj', 'side', 'b.obj: top', 'a,top'].map((choice) => chosenParts(parts, choice));
  expect(chosen).toEqual([[0], [1, 2], [2], [1], [0, 1]]);
});
