import { expect, test } from 'vitest';
import { loadModel, render, toText } from '../../src/index.ts';

const gear = await loadModel('models/gear.obj');
const CODE = /\x1b\[[\d;]*m/g;
const linesOf = (text) => text.replace(CODE, '').split('\n').slice(0, -1);

test.each(['half', 'quadrant', 'braille', 'ascii'])('padded lines of %s have the full width', async (display) => {
  const picture = render(gear, { display, size: [50, 12], box: true });
  const padded = linesOf(await toText(picture, { pad: true }));
  expect(padded.map((line) => [...line].length)).toEqual(Array(12).fill(50));
  const ragged = linesOf(await toText(picture));
  expect(padded.map((line) => line.trimEnd())).toEqual(ragged.map((line) => line.trimEnd()));
  expect(ragged).not.toEqual(padded);
});

test.each(['truecolor', '256', '16'])('each code of %s text does one thing, as Ink 5 expects', async (colors) => {
  const label = { column: 0, row: 0, text: 'gear', color: [1, 0, 0], background: [0, 0, 1], bold: true };
  const text = await toText({ ...render(gear, { display: 'half', size: [40, 12] }), labels: [label] }, { colors });
  expect(text.match(CODE).length).toBeGreaterThan(20);
  for (const code of text.match(CODE)) expect(code).toMatch(/^.\[(\d+|[34]8;5;\d+|[34]8;2;\d+;\d+;\d+)m$/);
});

test('pad is true or false', async () => {
  await expect(toText(render(gear, { size: [4, 4] }), { pad: 'yes' })).rejects.toThrow('pad takes true or false');
});
