import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { COMMAND, folderWith, ttymesh } from '../support/command.ts';
import { GltfBuilder } from '../support/gltf.ts';
import { runScript } from '../support/script.ts';

const SOLID =
  'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvt 0 0\nf 1/1 3/1 2/1\nf 1/1 2/1 4/1\nf 1/1 4/1 3/1\nf 2/1 3/1 4/1\n';
const FILES = {
  'a.obj': SOLID,
  'lost.obj': `mtllib a.mtl\nusemtl lost\n${SOLID}`,
  'glass.obj': `mtllib a.mtl\nusemtl glass\n${SOLID}`,
  'a.mtl': 'newmtl lost\nmap_Kd oak.png\nnewmtl glass\nmap_d clear.png\n',
  'clear.png': PNG.sync.write({ width: 1, height: 1, data: Buffer.alloc(4) }),
  'pulse.yaml':
    'version: 1\nscene:\n  - model: a.obj\n    transform:\n      - scale: { keyframes: { 0: [0, 0, 0], 1: [1, 1, 1] } }\n',
  'back.gltf': new GltfBuilder().show().gltf(),
  // A double-sided speck that is out of sight keeps culling on.
  'backs.yaml': 'version: 1\nscene:\n  - model: back.gltf\n  - triangle: [[0, 0, 0], [0.0001, 0, 0], [0, 0, 0.0001]]\n',
  'sheet.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n',
  'sliver.obj': 'v 0 0 0\nv 1 1 1\nv 2 2 2\nf 1 2 3\n',
  'apart.obj': 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 9 9 0\nv 8 9 0\nv 9 8 0\nf 1 2 3\nf 4 5 6\n',
};
const render = (words) => ttymesh(['render', '--size', '64x40', ...words.split(' ')], { cwd: folderWith(FILES) });

test.each([
  'lost.obj -o out.png',
  'lost.obj -o out.txt',
  'lost.obj --format png',
  'lost.obj -o out.gif --frames 2',
  'lost.obj -o out/ --format apng --frames 2',
  'lost.obj lost.obj -o out.png',
  'a.obj lost.obj -o out/',
  'a.obj lost.obj --compare -o out.png',
])('`%s` prints a note once, with the name of its file', (words) => {
  expect(render(words)).toMatchObject({
    status: 0,
    stderr: 'ttymesh: lost.obj: note: 1 texture is missing: oak.png\n',
  });
});

test.each(['lost.obj', 'a.obj lost.obj', 'lost.obj -o /dev/stdout --format txt'])(
  '`%s` is quiet on a pipe',
  (words) => {
    expect(render(words)).toMatchObject({ status: 0, stderr: '', stdout: expect.stringMatching(/^(.*\n){40}$/) });
  },
);

test.each([
  ['a.obj --hide 1', '--hide'],
  ['a.obj --hide 1 --axes --box --ground --pan 0.1,0', '--hide'],
  ['a.obj --section +z=-1', '--section'],
  ['a.obj --pan 9,0 --background white', 'pan'],
  ['a.obj --pan 9,0 --size 2000x1000', 'pan'],
  ['a.obj --pan 9,0 --format gif --frames 3', 'pan'],
  ['a.obj --center 50,0,0', '--center'],
  ['a.obj --zoom 0.001', 'too small'],
  ['apart.obj --zoom 20', 'zoom is on a place'],
  ['sheet.obj --view top --ortho', 'edge-on'],
  ['pulse.yaml', '--time'],
  ['backs.yaml --view back', '--no-cull'],
  ['glass.obj', 'transparent'],
  ['glass.obj --ground', 'transparent'],
  ['a.obj --plain --illumination lambert --body-color black --background black', 'color of the background'],
])('`%s` says why it is empty', (words, cause) => {
  const { status, stderr } = render(`${words} -o out.png`);
  expect([status, stderr]).toEqual([0, expect.stringMatching(/^ttymesh: \S+: note: the picture is empty: .*\n$/)]);
  expect(stderr).toContain(cause);
});

test.each([
  'sheet.obj --view front --zoom 50 --center 0.2,0.2,0 --plain',
  'sheet.obj --view right --ortho --format gif --frames 4',
  'pulse.yaml --format apng --frames 3',
  'a.obj --section z --ground --facts --views 4',
])('`%s` is not called empty', (words) => {
  expect(render(`${words} -o out.png`)).toMatchObject({ status: 0, stderr: '' });
});

test('text is empty also if its pixels are too faint to be kept', () => {
  const { stdout } = render('a.obj --zoom 0.008 --colors truecolor');
  expect(stdout.trim()).toBe('the picture is empty: the zoom makes the model too small to see');
});

test('faces without area are not said to be edge-on', () => {
  expect(render('sliver.obj -o out.png').stderr).toContain('the picture is empty: the faces have no area');
});

test('empty text on a pipe holds the reason itself', () => {
  const { stdout, stderr } = render('a.obj --hide 1 --colors none');
  expect([stdout.trim(), stdout.split('\n').length, stderr]).toEqual([
    'the picture is empty: --hide leaves nothing to see',
    41,
    '',
  ]);
});

test.each([
  ['leaves room for a note', [], true],
  ['of a given size is not pushed off the screen by a note', ['--size', '80x23'], false],
])('a picture on a terminal %s', async (_, words, isNoteInSight) => {
  const session = await runScript(
    '"$0" "$@"',
    [process.execPath, COMMAND, 'render', 'lost.obj', '--views', '4', ...words],
    { cwd: folderWith(FILES) },
  );
  expect(session.output.match(/oak.png/g)).toHaveLength(1);
  // The title of the first view is in the picture's top row.
  expect([session.text().startsWith('top'), session.text().includes('oak.png')]).toEqual([true, isNoteInSight]);
});
