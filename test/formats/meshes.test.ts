import { describe, expect, test } from 'vitest';
import { NO_VALUE } from '../../src/geometry/mesh.ts';
import { binaryOff, binaryStl, WRITERS } from '../support/mesh-files.ts';
import { figuresOf, meshOf, read } from '../support/models.ts';

const SQUARE = {
  vertices: [
    [0, 0, 0],
    [2, 0, 0],
    [2, 1, 0],
    [0, 1, 0],
  ],
  faces: [
    [0, 1, 2],
    [0, 2, 3],
  ],
};
const WHOLE = { vertices: 4, triangles: 2, area: 2, min: [0, 0, 0], max: [2, 1, 0] };
const CORNERS = '0 0 0\n2 0 0\n2 1 0\n0 1 0\n';
const [RED, BLUE] = [
  [1, 0, 0],
  [0, 0, 1],
];

/** The color at the first corner of each triangle, or of each point. */
async function colorsOf(...file: Parameters<typeof read>) {
  const { bodyColors, triangles, points } = await meshOf(...file);
  if (!bodyColors) return undefined;
  const places = [...(bodyColors.indices ?? triangles).filter((_, i) => i % 3 === 0), ...points];
  return places.map((at) => (at === NO_VALUE ? undefined : [...bodyColors.values.subarray(at * 3, at * 3 + 3)]));
}

describe('STL', () => {
  const text = WRITERS['text.stl'](SQUARE).toString();

  test.each([
    ['a binary header that starts with solid', binaryStl(SQUARE, 'solid square')],
    ['trailing bytes', Buffer.concat([binaryStl(SQUARE, 'solid'), Buffer.from('\r\n')])],
    ['a count of zero', binaryStl(SQUARE).fill(0, 80, 84)],
    ['upper case', text.toUpperCase()],
    ['one line', text.replaceAll('\n', ' ')],
    ['several solids', text.replace('endfacet', 'endfacet\nendsolid vertex\nsolid vertex 1 2 3')],
    ['UTF-16', Buffer.from(`\ufeff${text}`, 'utf16le')],
  ])('reads %s, with shared vertices', async (_, content) => {
    const model = await read(content, '.stl');
    expect(figuresOf(model)).toMatchObject(WHOLE);
    expect([model.notes, model.scene.view.up]).toEqual([[], 'z']);
  });

  test.each([
    ['VisCAM', '', [0xfc00, 0], [RED, undefined]],
    ['Magics', 'COLOR=\0\0\xff\xff', [0x001f, 0x8000], [RED, BLUE]],
    ['Magics without facet colors', 'COLOR=\0\0\xff\xff', [0, 0], [BLUE, BLUE]],
    ['spaces', '', [0x2020, 0x2020], undefined],
    ['uninitialized memory', '', [0xcccc, 0xcccc], undefined],
  ])('tells colors from padding: %s', async (_, header, words, colors) => {
    expect(await colorsOf(binaryStl(SQUARE, header, words))).toEqual(colors);
  });

  test('many corners that are not numbers cost only their faces', async () => {
    const faces = [...SQUARE.faces, ...Array(50_000).fill([4, 4, 4])];
    expect(figuresOf(await read(binaryStl({ vertices: [...SQUARE.vertices, [NaN, 0, 0]], faces })))).toMatchObject(
      WHOLE,
    );
  });

  test('a cut text shows the whole facets, and a cut binary is refused', async () => {
    const model = await read(text.slice(0, text.lastIndexOf('endloop') - 4));
    expect([figuresOf(model).triangles, model.notes.length]).toEqual([1, 1]);
    await expect(read(binaryStl(SQUARE, 'solid').subarray(0, 150), '.stl')).rejects.toThrow('promises 2 triangles');
  });
});

describe('PLY', () => {
  const XYZ = 'property float x\nproperty float y\nproperty float z\n';
  const ply = (elements, body, encoding = 'ascii') => `ply\nformat ${encoding} 1.0\n${elements}end_header\n${body}`;
  const square = (elements, body) => ply(`element vertex 4\n${XYZ}${elements}`, CORNERS + body);
  const FACE = 'element face 1\nproperty list uchar int vertex_index\n';

  test.each([
    ['a quad', square(FACE, '4 0 1 2 3\n')],
    ['a list over two lines', square(FACE, '4 0 1\n2 3')],
    [
      'extra elements',
      square(`element note 1\nproperty list int float a\n${FACE}property int flags\n`, '2 7 7\n4 0 1 2 3 9\n'),
    ],
    ['strips', square('element tristrips 1\nproperty list int int vertex_indices\n', '7 1 2 0 3 -1 0 1\n')],
    ['a list that the rows leave out', square(`property list uchar int spare\n${FACE}`, '4 0 1 2 3\n')],
    ['faces before vertices', ply(`${FACE}element vertex 4\n${XYZ}`, `4 0 1 2 3\n${CORNERS}`)],
  ])('reads %s', async (_, content) => {
    expect(figuresOf(await read(content))).toMatchObject(WHOLE);
  });

  test('strips keep one winding', async () => {
    const mesh = await meshOf(square('element tristrips 1\nproperty list int int vertex_indices\n', '4 1 2 0 3\n'));
    expect([...mesh.triangles]).toEqual([1, 2, 0, 0, 2, 3]);
  });

  test.each(['\n', '\r', '\r\n'])(
    'reads any types in any order, and data that starts with a line feed, after %j',
    async (end) => {
      const header = ply(
        'element vertex 1\nproperty uchar z\nproperty int skip\nproperty double x\nproperty short y\n',
        '',
        'binary_big_endian',
      );
      const body = Buffer.alloc(15, 10);
      body.writeDoubleBE(4684683.677, 5);
      body.writeInt16BE(-300, 13);
      expect(figuresOf(await read(Buffer.concat([Buffer.from(header.replaceAll('\n', end)), body]))).min).toEqual([
        4684683.677, -300, 10,
      ]);
    },
  );

  test('reads the colors of faces and of splats', async () => {
    const channels = (type, names) => names.map((name) => `property ${type} ${name}\n`).join('');
    expect(await colorsOf(square(FACE + channels('uchar', ['red', 'green', 'blue']), '4 0 1 2 3 255 0 0\n'))).toEqual([
      RED,
      RED,
    ]);
    const [splat] = await colorsOf(
      ply(`element vertex 1\n${XYZ}${channels('float', ['f_dc_0', 'f_dc_1', 'f_dc_2'])}`, '0 0 0 9 0 -9\n'),
    );
    expect(splat).toEqual([1, expect.closeTo(0.214, 3), 0]);
  });

  test('lays a TextureFile on the corners', async () => {
    const content = square(
      `comment TextureFile my map.png\n${FACE}property list uchar float texcoord\n`,
      '3 1 2 3 6 1 0 1 1 0 1\n',
    );
    const { mesh, materials } = (await read(content, '.ply', { 'my map.png': 'x' })).scene.root;
    expect([...mesh.uvs.indices].map((at) => mesh.uvs.values[at * 2 + 1])).toEqual([0, 1, 1]);
    expect(materials[0].bodyMap.texture.name).toBe('my map.png');
  });

  test.each([
    [square(FACE, '3 0 1 4\n'), 'line 14: vertex 4 does not exist'],
    [square(FACE, '3 0 1 2\n').replace('vertex 4', 'vertex 9'), 'promises 9 vertex records'],
    [
      ply(`element vertex 90000000\n${XYZ}`, 'abc', 'binary_little_endian'),
      'the file ends within the 90,000,000 vertex records',
    ],
    [square(FACE, '3 0 1 2\n').replace('2 0 0', '2'), 'line 11: expected 3 values, but found 1'],
    [ply(`element vertex 4000000000\n${XYZ}`, ''), 'too large'],
    [ply('element vertex 1\nproperty real x\n', ''), 'line 4: unknown property type "real"'],
  ])('refuses fault %#', async (content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });
});

describe('OFF', () => {
  test.each([
    'OFF\n4 1 0\n',
    'OFF 4 1 0\n',
    'OFF4 1 0\n',
    '# a square\nOFF\n\n# counts\n4 1\n',
    '4 1 0\n',
    'nOFF\n3\n4 1 0\n',
  ])('reads the header %j', async (header) => {
    expect(figuresOf(await read(`${header}${CORNERS}4 0 1 2 3\n`, '.off'))).toMatchObject(WHOLE);
  });

  test('reads the binary form, with colors by face or by vertex', async () => {
    const byFace = binaryOff('OFF', [4, 2, 0, ...'000200210010', 3, 0, 1, 2, 0, 3, 0, 2, 3, 4, ...'0011']);
    expect(figuresOf(await read(byFace))).toMatchObject(WHOLE);
    expect(await colorsOf(byFace)).toEqual([undefined, BLUE]);
    expect(await colorsOf(binaryOff('COFF', [3, 1, 0, ...'000100120010012101001', 3, 0, 1, 2, 0]))).toEqual([RED]);
    await expect(read(byFace.subarray(0, -36))).rejects.toThrow('cut off');
  });

  test('reads normals and colors', async () => {
    const content = `CNOFF\n4 1 0\n${CORNERS.replaceAll('\n', ' 0 0 1 255 0 0 255\n')}3 0 1 2\n`;
    expect([...(await meshOf(content)).normals.values.subarray(0, 3)]).toEqual([0, 0, 1]);
    expect(await colorsOf(content)).toEqual([RED]);
    expect(await colorsOf(`OFF\n4 2 0\n${CORNERS}3 0 1 2\n3 0 2 3 0 0 1 1\n`)).toEqual([undefined, BLUE]);
  });

  test.each([
    [`OFF\n4 1 0\n${CORNERS}3 0 1 4\n`, 'line 7: vertex 4 does not exist'],
    [`OFF\n90000000 1 0\n${CORNERS}3 0 1 2\n`, 'promises 90,000,000 vertices'],
  ])('refuses fault %#', async (content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });
});

test.each([
  ['', 'the file is empty'],
  ['version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n', 'Git LFS pointer'],
  ['<!DOCTYPE html>\n<html>', 'a web page'],
  [Buffer.from('\x89PNG\r\n', 'latin1'), 'a picture'],
])('says what %j is, whatever its name', async (content, message) => {
  for (const extension of ['.obj', '.stl', '']) await expect(read(content, extension)).rejects.toThrow(message);
});
