import { expect, test } from 'vitest';
import { factsOf } from '../../src/analysis/facts.ts';
import { loadModelFile } from '../../src/files/load.ts';
import { faultsOf } from '../../src/picture/verdict.ts';
import { CUBE, link, robot, triangleStl, visual } from '../support/robots.ts';
import { treeWith } from '../support/tree.ts';

const manifest = (name) => `<package><name>${name}</name></package>`;

/** The right mesh is 5 wide, and any other 3. */
async function factsWith(filename, model, files, allow = []) {
  const text = robot(link('a', CUBE, visual(`<mesh filename="${filename}"/>`)));
  const path = treeWith({ [model]: text, ...files });
  return factsOf(await loadModelFile(path(model), { allow: allow.map((folder) => path(folder)) }));
}

const [RIGHT, WRONG] = [triangleStl(5), triangleStl(3)];
const NAME = 'package://arm/meshes/t.stl';

test.each([
  ['by its name', NAME, 'arm/urdf/r.urdf', { 'arm/meshes/t.stl': RIGHT, 'arm/urdf/t.stl': WRONG }],
  ['by its manifest', NAME, 'x/urdf/r.urdf', { 'x/package.xml': manifest('arm'), 'x/meshes/t.stl': RIGHT }],
  ['in a download without one', NAME, 'arm-main/urdf/r.urdf', { 'arm-main/meshes/t.stl': RIGHT }],
  ['far above', 'package://arm/a/b/t.stl', 'arm/a/b/urdf/r.urdf', { 'arm/a/b/t.stl': RIGHT }],
  [
    'beside',
    NAME,
    'cell/r.urdf',
    { 'x/package.xml': manifest('arm'), 'x/meshes/t.stl': RIGHT, 'cell/meshes/t.stl': WRONG },
  ],
  ['in the wrong case', 'package://arm/Meshes/T.STL', 'arm/urdf/r.urdf', { 'arm/meshes/t.stl': RIGHT }],
  [
    "in its author's path",
    'file:///home/ann/arm/my%20meshes/t.stl',
    'arm/urdf/r.urdf',
    { 'arm/my meshes/t.stl': RIGHT },
  ],
  ['in a Windows path', 'C:\\ws\\arm\\meshes\\t.stl', 'arm/urdf/r.urdf', { 'arm/meshes/t.stl': RIGHT }],
])('finds a package %s', async (_, ...words) => {
  const { bounds, notes } = await factsWith(...words);
  expect([bounds.max[0], notes]).toEqual([5, []]);
});

test('a package outside the boundary takes --allow', async () => {
  const words = [NAME, 'cell/urdf/r.urdf', { 'arm/meshes/t.stl': RIGHT, 'cell/meshes/t.stl': WRONG }];
  expect(await factsWith(...words)).toMatchObject({
    triangles: 12,
    notes: [expect.stringMatching(/refused.*--allow/)],
  });
  for (const folder of ['arm/meshes', 'arm', '']) expect((await factsWith(...words, [folder])).bounds.max[0]).toBe(5);
});

test("another package's file of the same name does not stand in, and the loss fails a check", async () => {
  const facts = await factsWith(NAME, 'cell/urdf/r.urdf', {
    'cell/package.xml': manifest('cell'),
    'cell/meshes/t.stl': WRONG,
  });
  expect(facts).toMatchObject({ triangles: 12, notes: [expect.stringMatching(/not found.*--allow/)] });
  expect(faultsOf(facts)).toEqual(['missing meshes']);
});
