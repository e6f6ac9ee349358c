import { describe, expect, test } from 'vitest';
import { chooseDisplay, sharperDisplay } from '../../src/present/capabilities.ts';
import { DISPLAY_NAMES, loadDisplay, pixelGrid } from '../../src/present/displays.ts';
import { PixelScreen } from '../../src/present/pixel-screen.ts';
import { imageToText } from '../../src/present/text.ts';
import { ball, colorAt, colorsOf, imageOf, psnr } from '../support/pictures.ts';
import { cellsToColors, decodeIterm, decodeKitty, decodeSixel, screenOf } from './decode.ts';

const [COLUMNS, ROWS] = [24, 8];
const WHITE = [255, 255, 255, 255];
const draw = (display, image, options = {}) =>
  imageToText(image, { display, colors: 'truecolor', columns: COLUMNS, rows: ROWS, ...options });

/** The one character that a cell with these pixels lit becomes. Unicode's names number them from 1. */
async function characterFor(display, lit) {
  const image = imageOf(pixelGrid(display, 1, 1), (x, y) => (lit.includes(2 * y + x + 1) ? WHITE : undefined));
  return (await draw(display, image, { colors: 'none', columns: 1, rows: 1 })).trim();
}

test.each(DISPLAY_NAMES)('%s pixels tile the screen without distortion', (display) => {
  const { width, height, pixelAspect } = pixelGrid(display, 30, 10, { width: 9, height: 21 });
  expect((width * pixelAspect) / height).toBeCloseTo((30 * 9) / (10 * 21), 10);
});

describe.each([
  ['half', [1, 2]],
  ['quadrant', [2, 2]],
  ['sextant', [2, 3]],
  ['octant', [2, 4]],
])('%s', (display, perCell) => {
  const grid = pixelGrid(display, COLUMNS, ROWS);
  async function roundTrip(image) {
    const { characters } = (await loadDisplay(display)).glyphs;
    const screen = await screenOf(await draw(display, image), COLUMNS, ROWS);
    return cellsToColors(screen, grid, perCell, (character) => characters.indexOf(character));
  }

  test('shows any pattern of two colors exactly', async () => {
    const image = imageOf(grid, (x, y) => (Math.sin(x * x + 7 * y * y) > 0 ? [200, 40, 9, 255] : [20, 60, 220, 255]));
    expect(await roundTrip(image)).toEqual(colorsOf(image));
  });

  test('keeps the outline of a shaded ball, and comes close to its colors', async () => {
    expect(psnr(await roundTrip(ball(grid)), colorsOf(ball(grid)))).toBeGreaterThan(30);
  });
});

test.each([
  ['quadrant', [1, 4], 0x259a], // QUADRANT UPPER LEFT AND LOWER RIGHT
  ['quadrant', [2, 3, 4], 0x259f], // QUADRANT UPPER RIGHT AND LOWER LEFT AND LOWER RIGHT
  ['sextant', [1], 0x1fb00], // BLOCK SEXTANT-1
  ['sextant', [2, 3, 5], 0x1fb14], // BLOCK SEXTANT-235
  ['sextant', [2, 3, 4, 5, 6], 0x1fb3b], // BLOCK SEXTANT-23456
  ['octant', [3], 0x1cd00], // BLOCK OCTANT-3
  ['octant', [2, 3, 4, 5, 6, 7, 8], 0x1cde5], // BLOCK OCTANT-2345678
  ['octant', [1], 0x1fb00], // BLOCK SEXTANT-1 stands in
  ['octant', [8], 0x1fb1e], // BLOCK SEXTANT-6 stands in
  ['octant', [1, 3, 6, 8], 0x259a],
  ['braille', [1, 3, 5], 0x2807], // BRAILLE PATTERN DOTS-123
  ['braille', [2, 7, 8], 0x28c8], // BRAILLE PATTERN DOTS-478
])('%s with pixels %j is the character that Unicode names so', async (display, lit, codePoint) => {
  expect(await characterFor(display, lit)).toBe(String.fromCodePoint(codePoint));
});

test('braille keeps every dot of a line', async () => {
  const grid = pixelGrid('braille', COLUMNS, ROWS);
  const image = imageOf(grid, (x, y) => (y === Math.floor(x * 0.6) ? [30, 255, 40, 255] : undefined));
  const bitOfPixel = [0, 3, 1, 4, 2, 5, 6, 7];
  const maskOf = (character) =>
    character === ' '
      ? 0
      : bitOfPixel.reduce((mask, bit, i) => mask | (((character.charCodeAt(0) >> bit) & 1) << i), 0);
  const screen = await screenOf(await draw('braille', image), COLUMNS, ROWS);
  expect(cellsToColors(screen, grid, [2, 4], maskOf)).toEqual(colorsOf(image));
});

describe('ascii', () => {
  test.each([
    [[2, 4, 5, 7], '/'],
    [[1, 3, 6, 8], '\\'],
    [[1, 3, 5, 7], '|'],
    [[3, 4], '-'],
    [[7, 8], '_'],
    [[1, 2], '"'],
  ])('draws pixels %j as %s', async (lit, character) => {
    expect(await characterFor('ascii', lit)).toBe(character);
  });

  test('gives more ink to what stands out more from the background', async () => {
    const image = imageOf(pixelGrid('ascii', 2, 1), (x) => (x < 2 ? [5, 5, 5, 255] : WHITE));
    const options = { colors: 'none', columns: 2, rows: 1 };
    expect(await draw('ascii', image, options)).toBe('.@\n');
    expect(await draw('ascii', image, { ...options, terminalBackground: [1, 1, 1] })).toBe('@.\n');
  });
});

describe('real pixels', () => {
  const grid = pixelGrid('kitty', COLUMNS, ROWS);
  const image = ball(grid);
  const frame = { colors: 'truecolor', columns: COLUMNS, rows: ROWS, labels: [], isMoving: true };
  async function live(display) {
    const screen = new PixelScreen(await loadDisplay(display), COLUMNS, ROWS + 1, {
      cellSize: { width: 8, height: 16 },
    });
    const show = (changes, background, budget = Infinity) =>
      Buffer.from(screen.draw({ ...frame, display, image, ...changes }, background, budget)).toString();
    return { screen, show };
  }

  test('kitty carries the image whole, in chunks of at most 4096', async () => {
    const grainy = imageOf(grid, (x, y) => [(x * y) % 251, x, y, 255]);
    const decoded = decodeKitty(await draw('kitty', grainy));
    expect(colorsOf(decoded)).toEqual(colorsOf(grainy));
    expect(decoded.commands[0]).toMatchObject({ a: 'T', f: '100', C: '1', c: '24', r: '8' });
    expect(decoded.commands.map(({ m }) => m).join('')).toMatch(/^1+0$/);
    expect(Math.max(...decoded.commands.map(({ payload }) => payload.length))).toBe(4096);
  });

  test('each kitty frame frees the one before it', async () => {
    const { show } = await live('kitty');
    const [first, second] = [show({}), show({ image: ball(grid, 1) })].map((codes) => decodeKitty(codes).commands);
    expect(second.at(-1)).toMatchObject({ a: 'd', d: 'I', i: first[0].i });
    expect(second[0].i).not.toBe(first[0].i);
  });

  test('iterm carries the image whole', async () => {
    const decoded = decodeIterm(await draw('iterm', image));
    expect(colorsOf(decoded)).toEqual(colorsOf(image));
    expect(decoded.keys).toEqual(expect.arrayContaining(['inline=1', 'width=24', 'height=8']));
  });

  test('sixel keeps the outline and comes close to the colors', async () => {
    expect(psnr(colorsOf(decodeSixel(await draw('sixel', image))), colorsOf(image))).toBeGreaterThan(35);
  });

  test('a coarse sixel frame is as large as a fine one, and leaves no trail', async () => {
    const { show } = await live('sixel');
    const coarse = (phase) => ball({ width: grid.width / 2, height: grid.height / 2 }, phase);
    const canvas = decodeSixel(show({ image: coarse(-1) }, [0, 0, 0]));
    const codes = show({ image: coarse(1) }, [0, 0, 0]);
    expect(codes).not.toContain('\x1b[2J');
    const last = coarse(1);
    const expected = colorsOf(canvas).map((_, i) => colorAt(last, (i % grid.width) >> 1, (i / grid.width) >> 1));
    const onBlack = (colors) => colors.map((color) => Math.max(color, 0));
    expect([canvas.width, canvas.height]).toEqual([grid.width, grid.height]);
    expect(psnr(onBlack(colorsOf(decodeSixel(codes, canvas))), onBlack(expected))).toBeGreaterThan(35);
  });

  test('a label is written over a hole in the image, and wiped when it goes', async () => {
    const { show } = await live('kitty');
    const codes = show({ labels: [{ column: 11, row: 4, text: 'hi' }] });
    expect(codes).toContain('\x1b[5;12Hhi');
    const shown = decodeKitty(codes);
    const [top, left] = /(\d+);(\d+)H\x1b_G/
      .exec(codes)
      .slice(1)
      .map((place) => place - 1);
    expect([87, 88, 103, 104].map((x) => colorAt(shown, x - 8 * left, 70 - 16 * top) >= 0)).toEqual([
      true,
      false,
      false,
      true,
    ]);
    expect(show({})).toContain('\x1b[5;12H  ');
  });

  test('a change of labels alone sends no image', async () => {
    const { show } = await live('sixel');
    show({ labels: [{ column: 0, row: 8, text: 'one' }] });
    expect(show({ labels: [{ column: 0, row: 8, text: 'two' }] })).toBe('\x1b[?2026h\x1b[9;1Htwo\x1b[?2026l\x1b[5n');
  });

  test('a slow link gets fewer pixels', async () => {
    const { screen, show } = await live('iterm');
    show({}, undefined, 500);
    expect(screen.linkScale).toBeGreaterThan(1);
  });
});

test.each([
  [undefined, true, 'truecolor', 'half'],
  [undefined, true, 'none', 'ascii'],
  [undefined, false, '256', 'ascii'],
  ['braille', true, 'none', 'braille'],
  ['auto', true, 'truecolor', 'sixel'],
])('asking for %s with unicode %s and colors %s gives %s', (requested, unicode, colors, expected) => {
  expect(chooseDisplay(requested, { unicode, displays: ['ascii', 'half', 'sixel'] }, colors)).toBe(expected);
});

test.each([
  [['half', 'sixel', 'kitty'], 'half', 'truecolor', 'kitty'],
  [['half', 'octant'], 'half', 'truecolor', undefined],
  [['half', 'sixel', 'kitty'], 'sixel', 'truecolor', undefined],
  [['ascii', 'sixel'], 'ascii', 'none', undefined],
])('of %j, with %s in use and colors %s, the sharper one on offer is %s', (displays, inUse, colors, expected) => {
  expect(sharperDisplay({ displays }, inUse, colors)).toBe(expected);
});
