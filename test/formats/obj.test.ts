import { describe, expect, test } from 'vitest';
import { NO_VALUE } from '../../src/geometry/mesh.ts';
import { srgbToLinear, WHITE } from '../../src/image/color.ts';
import { encodePng } from '../../src/image/png.ts';
import { DEFAULT_MATERIAL } from '../../src/scene/material.ts';
import { figuresOf, meshOf, read } from '../support/models.ts';

const SQUARE = 'v 0 0 0\nv 1.5 0 0\nv 1.5 2 0\nv 0 2 0\n';
const CLEAN = `${SQUARE}f 1 2 3 4\n`;

test.each(
  Object.entries({
    'indices written as floats': `${SQUARE}f +1 2.0 3. 4.000000\n`,
    CRLF: CLEAN.replaceAll('\n', '\r\n'),
    'bare CR': CLEAN.replaceAll('\n', '\r'),
    'tabs and indents': CLEAN.replaceAll(' ', '\t').replaceAll('\n', ' \n  '),
    'no last newline': CLEAN.trim(),
    'a BOM': `\ufeff${CLEAN}`,
    'UTF-16': Buffer.from(`\ufeff${CLEAN}`, 'utf16le'),
    'UTF-16 big-endian': Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16(),
    'decimal commas': CLEAN.replaceAll('.', ','),
    'commas between values': CLEAN.replace(/(?<=\d) /g, ','),
    'negative indices': `${SQUARE}f -4 -3 -2 -1\n`,
    'empty slots': `${SQUARE}f 1// 2// 3/ 4//\n`,
    'faces first': `f 1 2 3 4\n${SQUARE}`,
    'a joined line': `${SQUARE}# not joined \\\nf 1 2 \\\n3 4\n`,
    weights: `${SQUARE.replaceAll('\n', ' 0.5\n')}f 1 2 3 4 # a square\n`,
    'unknown keywords': `vp 1 2\ncstype bspline\n${CLEAN}`,
    'an unused vertex': `v 9 9 nan\n${SQUARE}f 2 3 4 5\n`,
  }),
)('reads %s as the clean file', async (_, content) => {
  const model = await read(content);
  expect(figuresOf(model)).toMatchObject({ vertices: 4, triangles: 2, area: 3, min: [0, 0, 0], max: [1.5, 2, 0] });
  expect(model.notes).toEqual([]);
});

test.each([
  [`${SQUARE}f 1 2 5\n`, 'line 5: vertex 5 does not exist: the file has 4 vertices'],
  [`${SQUARE}\nf 0 1 2\n`, 'line 6: vertex 0 does not exist'],
  [`${SQUARE}f -5/1 1 2\n`, 'line 5: vertex -5 does not exist'],
  [`${SQUARE}l 1 4294967297\n`, 'line 5: vertex 4294967297 does not exist'],
  [`${SQUARE}f 1 2.05 3\n`, 'line 5: expected the number of a vertex'],
  [`${SQUARE}f 1 two 3\n`, 'line 5: expected the number of a vertex'],
  ['# nothing\n', 'no geometry'],
  ['v nan 0 0\n', 'no geometry: left out 1 point'],
])('refuses %j', async (content, message) => {
  await expect(read(content, '.obj')).rejects.toThrow(message);
});

test('plain triangles, which have a shortcut, read as they do with a space at the end', async () => {
  const faces = [
    'f 1 2 3',
    'f 1 3 4',
    'f 1 2 3 4',
    'g a',
    'f 4 3 2',
    'f 1 2 5',
    'f 1 2',
    'f -1 2 3',
    'f 1  2 3',
    'f 1 2 3/1',
    'f 2 3 4',
  ];
  const withEnds = (end) =>
    meshOf(`${SQUARE}vt 0 0\n${`${faces.join(end)}${end}`.repeat(2)}${`f 1 2 4${end}`.repeat(300)}v 1 1 1\n`);
  const expected = await withEnds(' \n');
  expect(expected.triangles.length).toBe(3 * 320);
  for (const end of ['\n', '\r\n', '\r']) expect(await withEnds(end)).toEqual(expected);
});

test('reads keywords in upper case', async () => {
  expect(figuresOf(await read(CLEAN.toUpperCase(), '.obj'))).toMatchObject({ triangles: 2, area: 3 });
});

test('keeps the triangles of a file that have no area', async () => {
  expect(figuresOf(await read(`${SQUARE}f 1 1 1\nf 1 2 1\nf 1 2 2 3 4 1\n`))).toMatchObject({ triangles: 6, area: 3 });
});

test('refuses a huge face that crosses itself', async () => {
  await expect(read(`${SQUARE}f${' 1 3 2 4'.repeat(6000)}\n`)).rejects.toThrow('a face of over 20,000 corners crosses');
});

test.each(['f 1 2', 'f 1 2 -', 'v 1 2'])('shows what came before a last line of %j', async (tail) => {
  const model = await read(CLEAN + tail);
  expect([figuresOf(model).triangles, model.notes]).toEqual([2, [expect.stringContaining('cut off')]]);
});

test('only the faces on a bad position go', async () => {
  const model = await read(`v -1.#IND00 0 0\n${SQUARE}f 1 2 3\nf 2 3 4\n`);
  expect(figuresOf(model)).toMatchObject({ vertices: 3, triangles: 1, area: 1.5 });
  expect(model.notes).toEqual(['left out 1 face with a coordinate that is not a number']);
});

test('a bad optional index loses only that attribute, and a broken normal keeps its slot', async () => {
  const { scene, notes } = await read(`${SQUARE}vn nan 0 0\nvn 0 0 1\nf 1 2 3\nf 1/1/2 3//9 4//-2\n`);
  expect(scene.root.mesh.uvs).toBeUndefined();
  expect([...scene.root.mesh.normals.indices]).toEqual([NO_VALUE, NO_VALUE, NO_VALUE, 1, NO_VALUE, 0]);
  expect(notes).toHaveLength(3);
});

test('a small model at survey coordinates keeps its shape', async () => {
  const found = figuresOf(
    await read('v 512345.125 4684683.677 0\nv 512345.225 4684683.677 0\nv 512345.125 4684683.697 0\nf 1 2 3'),
  );
  expect(found.area).toBeCloseTo(0.001, 8);
  expect(found.min[1]).toBeCloseTo(4684683.677, 7);
});

test('a concave polygon is tiled, and its added edge is marked', async () => {
  const model = await read('v 4 0 0\nv 1 1 0\nv 0 4 0\nv 0 0 0\nf 1 2 3 4');
  expect(figuresOf(model).area).toBe(4);
  expect([...model.scene.root.mesh.diagonals].every((bits) => [1, 2, 4].includes(bits))).toBe(true);
});

test('primitives are grouped by part and material, with their smoothing groups', async () => {
  const mesh = await meshOf(`${SQUARE}g a\nf 1 2 3\ns 2\ng b\nf 1 3 4\nl 1 2 3\ng a\ns off\nf 2 3 4\nusemtl m\np 4\n`);
  expect([...mesh.triangles]).toEqual([0, 1, 2, 1, 2, 3, 0, 2, 3]);
  expect([...mesh.smoothingGroups]).toEqual([NO_VALUE, 0, 2]);
  expect([[...mesh.lines], [...mesh.points]]).toEqual([[0, 1, 1, 2], [3]]);
  expect(mesh.parts.map(({ name, material, triangles }) => [name, material, triangles.end])).toEqual([
    ['a', 0, 2],
    ['b', 0, 3],
    ['a', 1, 3],
  ]);
});

test.each([['1 0.2 0'], ['255 51 0']])('vertices alone are points, in the color %s', async (color) => {
  const mesh = await meshOf(`v 0 0 0 ${color}\nv 1 0 0 0 0 0\n`);
  expect([...mesh.points]).toEqual([0, 1]);
  expect([...mesh.bodyColors.values.subarray(0, 3)]).toEqual(
    [1, Math.fround(srgbToLinear(0.2)), 0].map((value) => expect.closeTo(value, 6)),
  );
});

describe('MTL', () => {
  const modelWith = (statements, more = '') =>
    read(`mtllib a.mtl\n${SQUARE}vt 0 0\nusemtl m\nf 1/1 2/1 3/1\n${more}`, '.obj', {
      'a.mtl': `newmtl m\n${statements}`,
    });
  const materialWith = async (statements) =>
    (await modelWith(statements, 'usemtl other\nf 1 3 4')).scene.root.materials[1];

  test.each([
    [
      'Kd 1 0 0\nKs 0.5 0.5 0\nNs 6',
      { bodyColor: [1, 0, 0], surfaceColor: [1, 1, 0], specularity: 0.1, roughness: 0.5 },
    ],
    ['Ks 1 1 1\nNs 0', { specularity: 0 }],
    ['Pm 1\nPr 0.5', { metallic: 1, specularity: 1, roughness: 0.25 }],
    ['d 1\nTr 1', { opacity: 1, alphaMode: 'opaque' }],
    ['Tr 0.25', { opacity: 0.75, alphaMode: 'blend' }],
    ['d 0,5\r\nNs 6,0', { opacity: 0.5, roughness: 0.5 }],
    ['Kd 1', { bodyColor: WHITE }],
    [
      'Kd 0 0 0\nmap_Kd a.png',
      { bodyColor: WHITE, bodyMap: { texture: { levels: [{ data: Uint8Array.of(217, 199, 173, 255) }] } } },
    ],
    [
      'map_Kd -o 0.5 0.25 -s 2 3 1 my map 2.png -clamp on',
      { bodyMap: { texture: { name: 'my map 2.png' }, wrapU: 'clamp', uvTransform: [2, 0, 0.5, 0, -3, 0.75] } },
    ],
    ['map_Kd a.png\nmap_d a.png', { alphaMode: 'mask' }],
    ['map_Bump -bm 1.0 wall_normal.png', { normalMap: { texture: { name: 'wall_normal.png' } } }],
    ['bump height.png', { normalMap: undefined }],
  ])('%j', async (statements, expected) => {
    expect(await materialWith(statements)).toMatchObject(expected);
  });

  test.each([
    ['map_Kd red.png\nmap_d gray.png', [255, 0, 0, 0, 255, 0, 0, 200], 'blend'],
    ['map_Kd red.png\nmap_d clear.png', [255, 0, 0, 255, 255, 0, 0, 10]],
    ['map_d gray.png', [255, 255, 255, 0, 255, 255, 255, 200], 'blend'],
    ['map_Kd red.png\nmap_d missing.png', [255, 0, 0, 255]],
  ])('takes opacity from a picture of its own: %j', async (statements, expected, mode = 'mask') => {
    const row = (...bytes) => encodePng({ width: bytes.length / 4, height: 1, data: Uint8Array.from(bytes) });
    const model = await read(`mtllib a.mtl\n${SQUARE}vt 0 0\nusemtl m\nf 1/1 2/1 3/1\n`, '.obj', {
      'a.mtl': `newmtl m\n${statements}`,
      'red.png': row(255, 0, 0, 255),
      'gray.png': row(0, 0, 0, 255, 200, 200, 200, 255),
      'clear.png': row(0, 0, 0, 255, 255, 255, 255, 10),
    });
    await model.loadTextures();
    const { alphaMode, bodyMap } = model.scene.root.materials[1];
    expect([alphaMode, [...bodyMap.texture.levels[0].data]]).toEqual([mode, expected]);
  });

  test('a model that opacity would hide is drawn opaque', async () => {
    expect((await modelWith('d 0')).scene.root.materials[1]).toMatchObject({ opacity: 1, alphaMode: 'opaque' });
    expect((await materialWith('d 0')).opacity).toBe(0);
  });

  test('a missing library or texture is a note', async () => {
    const model = await read(`mtllib box.mtl\nusemtl m\n${CLEAN}`);
    expect(model.notes).toEqual(['box.mtl not found: using the default material']);
    expect(model.scene.root.materials[1]).toBe(DEFAULT_MATERIAL);
    const textured = await modelWith('map_Kd a.png');
    await textured.loadTextures();
    expect(textured.notes).toEqual([expect.stringMatching(/missing: a.png/)]);
  });

  test('names may hold spaces, and bytes of any encoding', async () => {
    const obj = Buffer.from(`mtllib x.mtl a b.mtl # two\nusemtl caf\xe9 1\n${CLEAN}`, 'latin1');
    const mtl = Buffer.from('newmtl caf\xe9 1\nKd 1 0 0\nnewmtl caf\xe8 1\nKd 0 1 0\n', 'latin1');
    expect((await read(obj, '.obj', { 'a b.mtl': mtl })).scene.root.materials[1].bodyColor).toEqual([1, 0, 0]);
  });

  test('names lose their control characters', async () => {
    const { notes, scene } = await read(`mtllib a\x1b[2Jb\u009b.mtl\ng c\x07d\n${CLEAN}`);
    expect([notes[0].split(' ')[0], scene.root.mesh.parts[0].name]).toEqual(['a[2Jb.mtl', 'cd']);
  });
});
