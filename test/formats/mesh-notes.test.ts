import { describe, expect, test } from 'vitest';
import { readModel } from '../../src/formats/read-model.ts';
import { RefusalError } from '../../src/formats/reader.ts';
import { NO_VALUE } from '../../src/geometry/mesh.ts';
import { encodePng } from '../../src/image/png.ts';
import { figuresOf, meshOf, read } from '../support/models.ts';

const PNG = encodePng({ width: 1, height: 1, data: Uint8Array.of(255, 0, 0, 255) });
const ROWS = ['0 0 0', '1 0 0', '0 1 0'];
const rows = (suffix = '', prefix = '') => ROWS.map((row) => `${prefix}${row} ${suffix}\n`).join('');
const VERTICES = rows('', 'v ');
const obj = (libraries = 'a.mtl') => `mtllib ${libraries}\n${VERTICES}vt 0 0\nusemtl m\nf 1/1 2/1 3/1\n`;
const properties = (type, names) =>
  names
    .split(' ')
    .map((name) => `property ${type} ${name}\n`)
    .join('');
const ply = (header, body) =>
  `ply\nformat ascii 1.0\nelement vertex 3\n${properties('float', 'x y z')}${header}end_header\n${body}`;
const FACE = 'element face 1\nproperty list uchar int vertex_indices\n';

/** A file whose content is null is refused. */
async function open(text, files, mentioned = new Set()) {
  const model = await readModel(Buffer.from(text), '', {
    async readSideFile(name) {
      // As the loader does.
      mentioned.add(name);
      if (files[name] === null) throw new RefusalError(`${name}: against the rule`);
      return files[name] === undefined ? undefined : Buffer.from(files[name]);
    },
    mention: (name) => mentioned.add(name),
    readModel: () => Promise.reject(new Error('unexpected')),
    progress: async () => {},
  });
  await model.loadTextures();
  return { notes: model.notes, materials: model.scene.root.materials };
}

describe('MTL', () => {
  test.each([
    ['Ka 1 1 1\nKd 1 0 0\nNi 1.45\nd 1\nTr 0\nTf 1 1 1\nillum 2\nPs 0\nPc 0\nPcr 0.03\naniso 0', []],
    ['map_Ka a.png\nmap_Kd -mm 0 1 -blendu on a.png\nmap_bump -bm 1.0 a_n.png\nbump a_n.png\nmap_aat on', []],
    ['Kd 1 0 0\nnewmtl unused\nmap_Ks a.png\nTr 1', []],
    ['map_Ks a.png\nbump a.png\nmap_bump a.png\ndisp a.png', ['ignored 3 maps: map_Ks, bump, disp']],
    ['refl -type sphere a.png\nmap_Pr a.png\nmap_Ka a.png', ['ignored 3 maps: refl, map_Pr, map_Ka']],
    ['map_Kd -mm 0.2 1 a.png\nnorm -bm 3 a.png', ['ignored 2 map options: -mm, -bm']],
    ['map_Kd a.png\nmap_d -s 2 2 a.png', ['ignored 1 map option: -o and -s of map_d']],
    ['Kd spectral a.rfl\nPc 1\nTf 0.5 0.5 0.5', ['ignored 3 material settings: Kd, Pc, Tf']],
    ['newmtl other', []],
  ])('%j', async (statements, notes) => {
    const files = { 'a.mtl': `newmtl m\n${statements}`, 'a.png': PNG, 'a_n.png': PNG };
    expect((await open(obj(), files)).notes).toEqual(notes);
  });

  test.each([
    ['Tr 1', 1, 'drew 1 material opaque that Tr 1 would hide'],
    ['d 0', 0, 'an opacity of 0 hides 1 material'],
  ])('%s beside a material that shows', async (statement, opacity, note) => {
    const { notes, materials } = await open(`${obj()}usemtl n\nf 3 2 1\n`, {
      'a.mtl': `newmtl m\n${statement}\nnewmtl n\nTr 0.5`,
    });
    expect([materials[1].opacity, materials[2].opacity, notes]).toEqual([opacity, 0.5, [note]]);
  });

  test('only an undefined material that has faces is noted', async () => {
    const text = `usemtl idle\n${obj()}usemtl (null)\nf 1 2 3\n`;
    expect((await open(text, { 'a.mtl': '# No materials' })).notes).toEqual([
      '1 material not defined: using the default material',
    ]);
  });

  test('a texture without coordinates is noted', async () => {
    const { notes } = await open(obj().replaceAll('/1', ''), { 'a.mtl': 'newmtl m\nmap_Kd a.png' });
    expect(notes).toEqual(['left out 1 texture: the model has no texture coordinates']);
  });

  test.each(['a.mtl b.mtl', 'a.mtl\nmtllib b.mtl', 'c.mtl a.mtl b.mtl'])(
    'the first of %j with the name wins',
    async (line) => {
      const files = { 'a.mtl': 'newmtl m\nKd 1 0 0', 'b.mtl': 'newmtl m\nKd 0 0 1', 'c.mtl': 'newmtl other' };
      expect((await open(obj(line), files)).materials[1].bodyColor).toEqual([1, 0, 0]);
    },
  );
});

describe('side files', () => {
  test('a refused library is a note with the rule, and hides no other', async () => {
    const { notes, materials } = await open(obj('a.mtl b.mtl'), {
      'a.mtl b.mtl': null,
      'a.mtl': null,
      'b.mtl': 'newmtl m\nKd 0 1 0',
    });
    expect([notes, materials[1].bodyColor]).toEqual([['a.mtl: against the rule'], [0, 1, 0]]);
  });

  test('a refused place of a map does not hide the next', async () => {
    const { notes } = await open(obj('lib/a.mtl'), {
      'lib/a.mtl': 'newmtl m\nmap_Kd a.png',
      'lib/a.png': null,
      'a.png': PNG,
    });
    expect(notes).toEqual([]);
  });

  test('a refused PLY texture is a note with the rule', async () => {
    const text = ply(`${properties('float', 's t')}comment TextureFile a.png\n${FACE}`, `${rows('0 0')}3 0 1 2\n`);
    expect((await open(text, { 'a.png': null })).notes).toEqual(['a.png: against the rule']);
  });

  test('nothing comes from a file that is no library', async () => {
    const { notes } = await open(obj('notes.txt'), { 'notes.txt': 'key 1,500.25 7\nmap_Kd secret' });
    expect(notes).toEqual(['no material library in notes.txt: using the default material']);
  });

  test.each(['', 'f 1 2 9\n', 'f 1 two 3\n'])('every named file is mentioned, after %j', async (fault) => {
    const library =
      'newmtl m\nmap_Ks -s 2 2 a.png\nnewmtl m\nrefl b.png\nrefl c.png\nnewmtl idle\ndisp d.png\ndecal e.png';
    const mentioned = new Set();
    await open(`${VERTICES}${fault}mtllib lib/a.mtl\n`, { 'lib/a.mtl': library }, mentioned).catch(() => {});
    expect(mentioned).toEqual(
      new Set(['lib/a.mtl', ...[...'abcde'].flatMap((name) => [`${name}.png`, `lib/${name}.png`])]),
    );
  });

  test('a faulty PLY mentions its texture', async () => {
    const mentioned = new Set();
    await expect(open(ply('comment TextureFile a.png\nproperty odd w\n', ''), {}, mentioned)).rejects.toThrow('odd');
    expect([...mentioned]).toEqual(['a.png']);
  });
});

describe('polypaint', () => {
  const [RED, BLUE] = ['ffff0000', '000000FF'];

  test.each([
    `${VERTICES}#MRGB ${RED}${BLUE}${RED}\n`,
    `${VERTICES}#MRGB ${RED}\r\n#MRGB ${BLUE}${RED}\r\n`,
    `#MRGB ${RED}${BLUE}${RED}\n${VERTICES}`,
  ])('colors the vertices in order (%#)', async (text) => {
    const { bodyColors } = await meshOf(`# The following MRGB block contains paint\n${text}f 1 2 3\n`);
    expect([...bodyColors.values]).toEqual([1, 0, 0, 0, 0, 1, 1, 0, 0]);
  });

  test('belongs to the vertices just before it', async () => {
    const { bodyColors } = await meshOf(`${VERTICES}f 1 2 3\n${VERTICES}#MRGB ${BLUE.repeat(3)}\nf 4 5 6\n`);
    expect([...bodyColors.indices]).toEqual([NO_VALUE, NO_VALUE, NO_VALUE, 3, 4, 5]);
    expect([...bodyColors.values.subarray(9, 12)]).toEqual([0, 0, 1]);
  });

  test('gives way to a texture', async () => {
    const mesh = await meshOf(`${obj()}#MRGB ${RED.repeat(3)}\n`, '', { 'a.mtl': 'newmtl m\nmap_Kd a.png' });
    expect(mesh.bodyColors).toBeUndefined();
  });
});

test.each(['comment the faces', 'COMMENT 1 2 3', 'obj_info x', '# 1 2 3', '{ start of list }', '// faces'])(
  'a PLY body may hold %j',
  async (comment) => {
    const body = (face) => `${comment}\n${rows('{ a vertex }')}  ${comment}\n${face}\n${comment}`;
    const model = await read(ply(FACE, body('3 0 1 2')));
    expect([figuresOf(model).area, model.notes]).toEqual([0.5, []]);
    await expect(read(ply(FACE, body('3 0 1 7')))).rejects.toThrow('line 15: vertex 7');
  },
);

const RGB = properties('uchar', 'red green blue');
const RGBA = properties('uchar', 'red green blue alpha');
const ALPHA_NOTE = 'ignored the alpha of 3 colors: drawn opaque';

test.each([
  [ply(RGBA, rows('9 9 9 255')), []],
  [ply(RGBA, rows('9 9 9 0')), []],
  [ply(RGBA, rows('9 9 9 128')), []],
  [ply(`element camera 1\n${properties('float', 'view_px focal')}`, `${rows()}0 1\n`), []],
  [
    ply('element range_grid 1\nproperty list uchar int vertex_indices\n', `${rows()}1 0\n`),
    ['left out 1 range_grid record'],
  ],
  [
    ply(`element edge 1\n${properties('int', 'vertex1 vertex2')}${RGB}`, `${rows()}0 1 9 9 9\n`),
    ['ignored the color of 1 edge record'],
  ],
  [
    ply(properties('float', 'f_dc_0 f_dc_1 f_dc_2 opacity'), rows('1 1 1 1')),
    ['showing 3 Gaussian splats as plain points'],
  ],
  [ply('comment TextureFile a.png\n', rows()), ['left out 1 texture: the model has no texture coordinates']],
  [`COFF\n3 1 0\n${rows('9 9 9 255')}3 0 1 2\n`, []],
  [`COFF\n3 1 0\n${rows('1 0 0 0.5')}3 0 1 2\n`, []],
  [
    `OFF\n3 2 0\n${rows()}3 0 1 2 7\n2 0 1 1 0 0\n`,
    ['ignored the color map index of 1 face', 'ignored the color of 1 line'],
  ],
  [rows('1 0 0 1', 'v '), []],
  [rows('1 0 0 0.5', 'v '), [ALPHA_NOTE]],
  [`${VERTICES}f 1 2 3\ncurv 0 1 1 2\nsurf 0 1 0 1 1 2\n`, ['left out 2 free-form curves and surfaces']],
])('what is skipped is noted, if it would show (%#)', async (text, notes) => {
  expect((await read(text)).notes).toEqual(notes);
});

test.each([
  ['.obj', `${rows('', '  v ')}f 1 2 3\n`],
  ['.ply', ply(FACE, `${rows()}3 0 1 2\n`)],
  ['.off', `OFF\n3 1 0\n${rows()}3 0 1 2\n`],
  ['.stl', `solid a\n facet normal 0 0 1\n outer loop\n${rows('', ' vertex ')}endloop\nendfacet\nendsolid a\n`],
])('%s text from a web page may have no-break spaces', async (extension, text) => {
  const model = await read(text.replace('1 0 0', '1.0 0 0').replaceAll(' ', '\u00a0'), extension);
  expect([figuresOf(model).area, model.notes]).toEqual([0.5, []]);
});

test('a no-break space that groups thousands parts no numbers', async () => {
  const { notes } = await read('v 0 0 0\nv 1\u00a0500 2 3\n');
  expect(notes).toEqual(['left out 1 point with a coordinate that is not a number']);
});

test('a damaged property is not passed over', async () => {
  await expect(read(ply('*property uchar red\n', rows('9')))).rejects.toThrow('line 7: expected "element" or');
});
