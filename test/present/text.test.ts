import { describe, expect, test } from 'vitest';
import { printable } from '../../src/base/printable.ts';
import { pixelGrid } from '../../src/present/displays.ts';
import { textWidth } from '../../src/present/label.ts';
import { imageToText } from '../../src/present/text.ts';
import { ball, channels, imageOf } from '../support/pictures.ts';
import { cellAt, screenOf } from './decode.ts';

const draw = (image, options = {}) =>
  imageToText(image, {
    display: 'half',
    colors: 'truecolor',
    columns: image.width,
    rows: image.height / 2,
    ...options,
  });

async function shownPixels(image, options) {
  return (await screenOf(await draw(image, options), image.width, image.height / 2)).pixels(image.height / 2);
}

describe.each(['half', 'ascii', 'braille', 'sextant'])('%s text', (display) => {
  test.each([
    ['truecolor', /^(|0|[34]9|[34]8;2;\d+;\d+;\d+)$/],
    ['256', /^(|0|[34]9|[34]8;5;(1[6-9]|[2-9]\d|\d{3}))$/],
    ['16', /^(|0|[34]9|(3|4|9|10)[0-7])$/],
    ['none', /^$/],
  ])('in %s is whole lines of glyphs and such color codes', async (colors, allowed) => {
    const text = await draw(ball(pixelGrid(display, 14, 8)), { display, colors, columns: 14, rows: 8 });
    const lines = text.split('\n');
    expect(lines.pop()).toBe('');
    expect(lines).toHaveLength(8);
    for (const line of lines) {
      const codes = [...line.matchAll(/\x1b\[([\d;]*)m/g)].map(([, parameters]) => parameters);
      for (const code of codes.flatMap((all) => all.match(/[34]8;2(;\d+){3}|[34]8;5;\d+|\d+/g)))
        expect(code).toMatch(allowed);
      expect(codes.at(-1) ?? '0').toBe('0');
      expect(line.replace(/\x1b\[[\d;]*m/g, '')).toMatch(/^\P{Cc}{0,14}$/u);
    }
    expect(lines[4].trim()).not.toBe('');
  });
});

describe('an edge', () => {
  const edge = imageOf({ width: 4, height: 2 }, (x) => [255, 255, 255, [255, 128, 100, 0][x]]);

  test('blends into a known background in linear light', async () => {
    // 128/255 and 100/255 of full light are 188 and 168 in sRGB.
    const onBlack = await shownPixels(edge, { terminalBackground: [0, 0, 0] });
    expect(onBlack).toEqual([0xffffff, 0xbcbcbc, 0xa8a8a8, -1].flatMap((color) => [color, color]));
  });

  test('is cut out, with no fringe, on an unknown one', async () => {
    expect(await shownPixels(edge)).toEqual([0xffffff, 0xffffff, -1, -1].flatMap((color) => [color, color]));
  });

  test('does not take a faint wire with it, but a faint shadow goes', async () => {
    const faint = imageOf({ width: 3, height: 2 }, (x) => [[200, 0, 0, 90], undefined, [0, 0, 0, 90]][x]);
    expect(await shownPixels(faint)).toEqual([0xc80000, 0xc80000, -1, -1, -1, -1]);
  });
});

describe('256 colors', () => {
  const levels = [0, 95, 135, 175, 215, 255];
  const rgbOf = (index) =>
    index >= 232
      ? Array(3).fill(8 + 10 * (index - 232))
      : [36, 6, 1].map((stride) => levels[Math.floor((index - 16) / stride) % 6]);
  const flat = (color) => imageOf({ width: 8, height: 8 }, () => [...channels(color), 255]);

  test('show a color of the palette with no dither', async () => {
    expect(new Set(await shownPixels(flat(0x5f87d7), { colors: '256' }))).toEqual(new Set([68]));
  });

  test('mix two entries for a color between them', async () => {
    const shown = (await shownPixels(flat(0xc35f00), { colors: '256' })).map(rgbOf);
    const mean = [0, 1, 2].map((channel) => shown.reduce((sum, rgb) => sum + rgb[channel], 0) / shown.length);
    for (const [channel, value] of channels(0xc35f00).entries())
      expect(Math.abs(mean[channel] - value)).toBeLessThan(6);
  });

  test('keep grays gray', async () => {
    const ramp = imageOf({ width: 256, height: 4 }, (x) => [x, x, x, 255]);
    expect((await shownPixels(ramp, { colors: '256' })).map(rgbOf).filter(([r, g, b]) => r !== g || g !== b)).toEqual(
      [],
    );
  });

  test('dither a pixel the same whatever else changes', async () => {
    const [before, after] = [flat(0x907050), flat(0x907050)];
    after.data.fill(255, 0, 8 * 2 * 4);
    const [a, b] = [await shownPixels(before, { colors: '256' }), await shownPixels(after, { colors: '256' })];
    expect(b.slice(16)).toEqual(a.slice(16));
  });
});

describe('labels', () => {
  const blank = imageOf({ width: 6, height: 2 }, () => undefined);
  const at = (column, text, style = {}) => ({ column, row: 0, text, ...style });

  test.each([
    ['are clipped at both sides', [at(-2, 'abcdefghij')], 'cdefgh'],
    ['leave a space for half a wide character', [at(-1, '日本語文')], ' 本語 '],
    ['lie over earlier ones', [at(0, '日本語'), at(3, 'xy')], '日 xy '],
    ['keep marks with their letter', [at(4, 'q\u0301x\u0323z')], '    q\u0301x\u0323'],
    ['carry no commands', [at(0, 'a\x1b[2J\x9b\n\u202eb')], 'a[2Jb'],
    ['may be off the screen', [at(9, 'a'), { ...at(0, 'b'), row: 1 }, at(Number.NaN, 'c')], ''],
  ])('%s', async (_, labels, line) => {
    expect(await draw(blank, { labels })).toBe(`${line}\n`);
  });

  test("have the terminal's own colors over the picture, unless given others", async () => {
    const red = imageOf(blank, () => [255, 0, 0, 255]);
    const labels = [at(1, 'a'), at(2, 'b', { color: [0, 1, 0], background: [0, 0, 1], bold: true })];
    const screen = await screenOf(await draw(red, { labels }), 6, 1);
    const styles = [1, 2, 3]
      .map((x) => cellAt(screen, x, 0))
      .map((cell) => [cell.getFgColor(), cell.getBgColor(), !!cell.isBold()]);
    expect(styles).toEqual([
      [-1, -1, false],
      [0x00ff00, 0x0000ff, true],
      [-1, 0xff0000, false],
    ]);
  });

  test('are measured in columns', () => {
    expect(['abc', '日本', 'e\u0301', '🐰', '45° · ↑', 'a\x07'].map(textWidth)).toEqual([3, 4, 1, 2, 7, 1]);
  });

  test('share their sanitizer with messages', () => {
    expect(printable('bunny\x1b]0;x\x07\r\n\u2066é.obj')).toBe('bunny]0;xé.obj');
  });
});

test('without color, a bold or inverse label is plain text', async () => {
  const labels = [{ column: 0, row: 0, text: 'name', bold: true, inverse: true }];
  const text = await draw(ball(pixelGrid('half', 14, 4)), { colors: 'none', labels });
  expect(text).toMatch(/^name[^\x1b]*$/);
});
