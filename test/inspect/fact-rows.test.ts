import { expect, test } from 'vitest';
import { buildScene, describe } from '../../src/index.ts';
import { factRows } from '../../src/picture/fact-rows.ts';

const positions = [0, 0, 0, 1, 0, 0, 0, 1, 0];
const normals = [0, 0, 1, 0, 0, 1, 0, 0, 1];
const triangles = [0, 1, 2];

test.each([
  ['obj', { triangles }, 'vertices 3, normals no, UVs no'],
  ['stl', { triangles }, 'vertices 3'],
  ['stl, obj', { triangles }, 'vertices 3, normals no, UVs no'],
  ['step', { triangles, normals }, 'vertices 3'],
  ['vtp', { triangles, normals }, 'vertices 3, normals yes'],
  ['obj', { lines: [0, 1, 1, 2] }, 'vertices 3'],
  ['ply', {}, 'normals no'],
  ['las', {}, ''],
])('a %s file with %j lists "%s"', (format, mesh, expected) => {
  const facts = describe({ ...buildScene({ scene: [{ mesh: { positions, ...mesh } }] }), format });
  const rows = factRows(facts).filter(([label]) => ['vertices', 'normals', 'UVs'].includes(label));
  expect(rows.map((row) => row.join(' ')).join(', ')).toBe(expected);
  expect(facts).toMatchObject({ vertices: 3, hasNormals: 'normals' in mesh, hasTextureCoordinates: false });
});
