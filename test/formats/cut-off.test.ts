import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/base/errors.ts';
import { CUT_OFF_NOTE } from '../../src/formats/single-mesh.ts';
import { figuresOf, read } from '../support/models.ts';

const POINTS = ['0.000000 0.500000 -1.250000', '12.000000 0.000000 -3.500000', '0.000000 2.000000 -10.750000'];
const lines = (prefix = '', suffix = '') => POINTS.map((point) => `${prefix}${point}${suffix}\n`).join('');
const FACET = `facet normal 0 0 1\nouter loop\n${lines('vertex ')}endloop\nendfacet\n`;
const PLY = 'ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\n';
const PLY_MESH = `${PLY}element face 2\nproperty list uchar int vertex_indices\nend_header\n`;

/** The last lines of the cuts that open with no note of it. */
async function silentCuts(text, extension, from = 1) {
  const silent = [];
  for (let length = from; length < text.length - 1; length++) {
    const cut = text.slice(0, length);
    const model = await read(cut, extension).catch((error) => void expect(error).toBeInstanceOf(InputError));
    if (model && !model.notes.includes(CUT_OFF_NOTE)) silent.push(cut.split('\n').at(-1));
  }
  return silent;
}

describe('a cut at any byte is noted, unless what is left could be a whole file', () => {
  test('STL', async () => {
    const silent = await silentCuts(`solid a\n${FACET}endsolid\nsolid b\n${FACET}endsolid\n`, '.stl');
    expect(silent).toEqual(['endsolid', '']);
  });

  test.each([
    ['.ply', `${PLY_MESH}${lines()}3 0 1 2\n3 2 1 0\n`],
    ['.ply', `${PLY}end_header\n${lines()}`],
    ['.off', `OFF\n3 2 0\n${lines()}3 0 1 2\n3 2 1 0\n`],
    ['.off', `OFF\n3 0 0\n${lines()}`],
  ])('%s', async (extension, text) => expect(await silentCuts(text, extension)).toEqual([]));

  test('OFF with face colors', async () => {
    const silent = await silentCuts(`OFF\n3 2 0\n${lines()}3 0 1 2 9 9 9\n3 2 1 0 9 9 9\n`, '.off');
    expect(silent).toEqual(['3 2 1 0', '3 2 1 0 ']);
  });

  test('OBJ', async () => {
    const object = (n) => `${lines('v ')}vt 0.5000 0.5000\nvn 0 0 1\nf ${n}/1/1 ${n + 1}/1/1 ${n + 2}/1/1\n`;
    const silent = await silentCuts(object(1) + object(4), '.obj', lines('v ').indexOf('\nv 0'));
    expect(silent.filter(Boolean)).toEqual([
      `v ${POINTS[1]}`,
      `v ${POINTS[2]}`,
      'f 1/1/1 2/1/1 3/1/1',
      `v ${POINTS[0]}`,
      `v ${POINTS[1]}`,
    ]);
  });

  test('OBJ, between two lines of texture coordinates', async () => {
    expect((await read(`${lines('v ')}vt 0 0\nvt 1 0\n`)).notes).toEqual([CUT_OFF_NOTE]);
  });

  test('OBJ with vertex colors', async () => {
    const first = lines('v ', ' 1 0 1');
    expect(await silentCuts(`${first}v 1 2 3 0 1 1\n`, '.obj', first.length + 1)).toEqual([]);
  });
});

test.each([
  ...['end solid a', 'END SOLID', 'endsolid', 'end_solid a', 'endsolidpart', `endsolid ${'a'.repeat(900)}`].map(
    (end) => ['.stl', `solid a\n${FACET}${end}`],
  ),
  ...['\0'.repeat(3000), '\n'.repeat(3000), '\x1a', 'Saved by version 2'].map((tail) => [
    '.stl',
    `solid\n${FACET}endsolid\n${tail}`,
  ]),
  ['.stl', `solid a ${FACET}endsolid a`.replaceAll('\n', ' ')],
  ['.obj', `${lines('v ')}f 1 2 3`],
  ['.obj', `${lines('v ')}f 1 2 3\n# end`],
  ['.obj', `${lines('v ')}f 1 2 3\ng`],
  ['.obj', `f 1 2 3\n${lines('v ').trim()}`],
  ['.obj', `${lines('v ')}f 1 2 3\nv 9 9 9\n`],
  ['.obj', 'f 1 2 3\nv 0.1234 0.5678 0.4321\nv 1.1234 0.5678 0.4321\nv 0.1234 1.5678 0.432'],
  ['.obj', 'f 1 2 3\nv 0.5 0.5 0.5\nv 1.5 0.5 0.5\nv 0.5 1.5 1'],
  ['.ply', `${PLY_MESH.replace('face 2', 'face 1')}${lines()}3 0 1 2`],
  ['.off', `OFF\n3 1 0\n${lines()}3 0 1 2`],
])('a whole %s file has no note (%#)', async (extension, text) => {
  const model = await read(text, extension);
  expect([figuresOf(model).triangles, model.notes]).toEqual([1, []]);
});

test('a PLY whose rows are all short is whole without its last line break', async () => {
  const model = await read(`${PLY}property float quality\nend_header\n${lines().trim()}`);
  expect([figuresOf(model).points, model.notes]).toEqual([3, []]);
});
