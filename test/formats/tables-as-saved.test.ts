import { expect, test } from 'vitest';
import { read } from '../support/models.ts';

const rows = (row: (i: number) => string) => Array.from({ length: 12 }, (_, i) => `${row(i)}\n`).join('');

function pointsOf(model) {
  const { positions, origin } = model.scene.root.mesh;
  return Array.from({ length: positions.length / 3 }, (_, i) => [0, 1, 2].map((k) => origin[k] + positions[i * 3 + k]));
}

test.each([
  ['rows in quotes', rows((i) => `"${i} 2.5 3.5"`)],
  ['rows and a header in quotes', `"z,y,x"\n${rows((i) => `"3.5,2.5,${i}"`)}`],
  ['colored rows', rows((i) => `\x1b[32m${i} 2.5 3.5 ${i} 0 0\x1b[0m`)],
  ['labels that all start with #', `name,x,y,z\n${rows((i) => `#${i},${i},2.5,3.5`)}`],
  ['labels that first start with #', rows((i) => `${i < 3 ? '#' : 'P'}${i},${i},2.5,3.5`)],
  ['an x that counts, before a color', rows((i) => `${i} 2.5 3.5 ${20 * i} 7 9`)],
  ['an x that counts, before a normal', rows((i) => `${i} 2.5 3.5 0.6 0.8 0`)],
])('reads %s', async (_, text) => {
  const model = await read(text, '.txt');
  expect(pointsOf(model)).toEqual(Array.from({ length: 12 }, (_, i) => [i, 2.5, 3.5]));
  expect(model.notes).toEqual([]);
});

test('points sorted by x may have an intensity, but even steps may be times', async () => {
  const sorted = rows((i) => `${i * i + 0.5} 2.5 3.5 ${(i * 37) % 100}`);
  expect(pointsOf(await read(sorted, '.xyz'))[2]).toEqual([4.5, 2.5, 3.5]);
  const timed = rows((i) => `${i + 0.5} 2.5 3.5 ${(i * 37) % 100}`);
  await expect(read(timed, '.xyz')).rejects.toThrow('only rises');
});

test('a row that was made a comment is left out with a note', async () => {
  const model = await read(`name,x,y,z\n#P,9,9,9\n${rows((i) => `P,${i},2,3`)}`, '.csv');
  expect(pointsOf(model)[0]).toEqual([0, 2, 3]);
  expect(model.notes).toEqual(['left out 1 row marked as a comment']);
});

test('a year above the rows is a title, except in PTS', async () => {
  const text = `2024\n${rows((i) => `${i} 2.5 3.5`)}`;
  expect((await read(text, '.txt')).notes).toEqual([expect.stringContaining('took 2024 for a title')]);
  expect((await read(text, '.pts')).notes).toEqual([expect.stringContaining('cut off')]);
});

test('a number behind a bracket is not taken for a label', async () => {
  const tuples = rows((i) => `(${i}.5, 2.5, 3.5, 255, 0, 0)`);
  await expect(read(tuples, '.txt')).rejects.toThrow('brackets');
});

test('an OBJ may end in an unused vertex without a line break', async () => {
  expect((await read('v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nv 5 5 5', '.obj')).notes).toEqual([]);
});

test('whole numbers behind # stay a comment among rows without labels', async () => {
  const model = await read(`#9 9 9 1 2 3\n${rows((i) => `${i % 2} 2 3 40 50 60`)}`, '.xyz');
  expect(pointsOf(model)[0]).toEqual([0, 2, 3]);
});

test('a matrix with a point in each column is not read as three points', async () => {
  const row = (axis) => `${Array.from({ length: 8 }, (_, i) => (3 * Math.sin(i + axis)).toFixed(3)).join(' ')}\n`;
  await expect(read([0, 1, 2].map(row).join(''), '.txt')).rejects.toThrow('three long rows');
});

test.each([' ', ',', ';', '\t'])('a table parted by %j that stops within a number is cut off', async (delimiter) => {
  const whole = rows((i) => [`P${i}`, '0.500', '7.000', '12.250'].join(delimiter));
  const model = await read(whole.slice(0, -'2.250\n'.length), '.csv');
  expect(pointsOf(model)).toEqual(new Array(11).fill([0.5, 7, 12.25]));
  expect(model.notes).toEqual([expect.stringContaining('cut off')]);
});

test('a dash in a column of remarks may end the file', async () => {
  const model = await read(`${rows((i) => `${i}.5 2.5 3.5 kerb`)}12.5 2.5 3.5 -`, '.xyz');
  expect([pointsOf(model).length, model.notes]).toEqual([13, []]);
});

test.each([
  ['dm', 10],
  ['Metres', 1],
  ['feet', 1 / 0.3048],
  ['inches', 1 / 0.0254],
])('a z in meters is converted to an x in %s', async (unit, perMeter) => {
  const [[, , z]] = pointsOf(await read(`x (${unit}),y (${unit}),z (m)\n0,0,2\n1,1,3\n`, '.csv'));
  expect(z).toBeCloseTo(2 * perMeter, 4);
});

test.each([
  ['obj', '.obj', 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n'],
  ['scene', '.yaml', 'version: 1\nscene:\n  - point: [0, 0, 0]\n'],
  ['xyz', '.csv', 'x,y,z\n1,2,3\n4,5,7\n'],
])("a remark that quotes another format's signature leaves a file %s", async (format, extension, text) => {
  for (const remark of ['<robot name="arm">', '<VTKFile>', 'from xlo xhi']) {
    for (const name of [extension, '']) expect((await read(`# ${remark}\n${text}`, name)).format).toBe(format);
  }
});
