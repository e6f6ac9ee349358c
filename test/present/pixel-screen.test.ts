import { describe, expect, test } from 'vitest';
import { paste } from '../../src/image/compose.ts';
import { createImage } from '../../src/image/image.ts';
import { loadDisplay } from '../../src/present/displays.ts';
import { coarsen, PixelScreen } from '../../src/present/pixel-screen.ts';
import { imageToText } from '../../src/present/text.ts';
import { ball, colorsOf, imageOf, psnr } from '../support/pictures.ts';
import { Screen } from '../support/screen.ts';
import { decodeIterm, decodeKitty, decodeSixel } from './decode.ts';

const cellSize = { width: 8, height: 16 };
const gridOf = (columns, rows) => ({ width: 8 * columns, height: 16 * rows });

async function open(display, columns, rows, target = {}) {
  const screen = new PixelScreen(await loadDisplay(display, target), columns, rows + 1, { cellSize, ...target });
  const frame = { display, colors: 'truecolor', columns, rows, labels: [], isMoving: true };
  return (image, changes = {}) =>
    Buffer.from(screen.draw({ ...frame, image, ...changes }, [0, 0, 0], Infinity)).toString();
}

/** Each image in the codes, with the cell where the cursor was put for it. */
const placedImages = (codes) =>
  [...codes.matchAll(/\x1b\[(\d+);(\d+)H(\x1b[P\]_](?:[^\x1b]|\x1b[^[])*)/g)].map(([, row, column, image]) => ({
    row: row - 1,
    column: column - 1,
    image,
  }));

const hashed = (x, y) =>
  (Math.imul(Math.imul(x, 0x9e3779b1) ^ (Math.imul(x + y, 0x85ebca6b) >>> 9), 0xc2b2ae35) >>> 8) & 0xffffff;
const opaque = (color) => [color >> 16, (color >> 8) & 255, color & 255, 255];

test.each([1, 2, 3, 5])('kitty gets only the part that is drawn, and in its place, at scale %i', async (scale) => {
  const show = await open('kitty', 41, 19);
  const grid = coarsen(gridOf(41, 19), scale);
  for (const [left, top] of [
    [-5, -5],
    [23, 17],
    [grid.width - 14, grid.height - 14],
    [999, 0],
  ]) {
    const image = createImage(grid.width, grid.height);
    paste(image, ball({ width: 20, height: 20 }), left, top);
    const [{ row, column, image: codes }] = placedImages(show(image));
    const part = decodeKitty(codes);
    const whole = createImage(grid.width, grid.height);
    paste(whole, part, (column * 8) / scale, (row * 16) / scale);
    expect(Buffer.compare(whole.data, image.data)).toBe(0);
    expect(part.data.length).toBeLessThan(image.data.length / 2);
    expect(Math.abs(part.commands[0].c * 8 - part.width * scale)).toBeLessThan(scale);
    expect(Math.abs(part.commands[0].r * 16 - part.height * scale)).toBeLessThan(scale);
    expect(part.commands[0].z).toBeUndefined();
  }
});

test('kitty gets the pixels in a file where it can, and in line when the file cannot be written', async () => {
  const written = [];
  const putInFile = (bytes) => (written.push(bytes.slice()) === 1 ? '/place' : undefined);
  const show = await open('kitty', 2, 1, { putInFile });
  const [first, second] = [1, 2].map((gray) => imageOf(gridOf(2, 1), () => [gray, gray, gray, 255]));
  expect(show(first)).toMatch(new RegExp(`s=16,v=16,[^;]*f=32,t=t[^;]*;${btoa('/place')}`));
  expect(written[0]).toEqual(first.data);
  expect(colorsOf(decodeKitty(show(second)))).toEqual(colorsOf(second));
});

test('a kitty still leaves the cursor right below itself', async () => {
  const options = { display: 'kitty', colors: 'truecolor', columns: 10, rows: 4 };
  expect(await imageToText(ball(gridOf(10, 4)), options)).toMatch(/^\x1b_G[^;]*C=1[^\n]*\n{4}$/);
});

describe('kitty in tmux', () => {
  const PASSTHROUGH = /\x1bPtmux;((?:[^\x1b]|\x1b\x1b)*)\x1b\\/g;
  const outside = (codes) =>
    [...codes.matchAll(PASSTHROUGH)].map(([, inner]) => inner.replaceAll('\x1b\x1b', '\x1b')).join('');
  const inside = (codes) => codes.replace(PASSTHROUGH, '');
  const image = ball(gridOf(4, 2));

  test('shows through placeholders that name the image, the row and the column', async () => {
    const options = { display: 'kitty', colors: 'truecolor', columns: 4, rows: 2, route: { isInTmux: true } };
    const codes = await imageToText(image, options);
    const sent = decodeKitty(outside(codes));
    expect(colorsOf(sent)).toEqual(colorsOf(image));
    expect(sent.commands[0]).toMatchObject({ U: '1', c: '4', r: '2', q: '2' });
    // In the protocol's document, U+0305 is 0 and U+030D is 1.
    const line = (row) =>
      `\x1b\\[38;5;${sent.commands[0].i & 255}m\u{10eeee}${row}\u0305\\p{Mn}\u{10eeee}{3}\x1b\\[0m\n`;
    expect(inside(codes)).toMatch(new RegExp(`^${line('\u0305')}${line('\u030d')}$`, 'u'));
  });

  test('writes them once, and again where a label has been', async () => {
    const show = await open('kitty', 4, 2, { isInTmux: true });
    const screen = new Screen(4, 3);
    const after = async (codes) => {
      await screen.write(inside(codes));
      return screen.lines().map((line) => line.replace(/\u{10eeee}\p{Mn}*/gu, '#'));
    };
    expect(await after(show(image))).toEqual(['####', '####', '']);
    expect(inside(show(ball(gridOf(4, 2), 1)))).not.toContain('\u{10eeee}');
    const labels = [1, 2].map((row) => ({ column: 1, row, text: 'hi' }));
    const labeled = show(image, { labels });
    expect(labeled).toContain('\u{10eeee}\u030d\u0310');
    expect(await after(labeled)).toEqual(['####', '#hi#', ' hi']);
    expect(await after(show(image))).toEqual(['####', '####', '']);
  });
});

describe('an image of over 1 MiB goes in strips', () => {
  async function expectWhole(display, image, [columns, rows], decode, target) {
    const strips = placedImages((await open(display, columns, rows, target))(image, { isMoving: false }));
    expect(strips.length).toBeGreaterThan(1);
    const whole = createImage(image.width, image.height);
    for (const strip of strips) {
      expect(strip.image.length).toBeLessThan(2 ** 20);
      paste(whole, decode(strip.image), 0, 16 * strip.row);
    }
    // In tmux the last band is left out unless it is whole.
    const kept = image.data.length - (target ? 5 * 4 * image.width : 0);
    expect(Buffer.compare(whole.data.subarray(0, kept), image.data.subarray(0, kept))).toBe(0);
  }

  test('for iTerm2', () =>
    expectWhole(
      'iterm',
      imageOf(gridOf(80, 30), (x, y) => opaque(hashed(x, y))),
      [80, 30],
      decodeIterm,
    ));

  test('for sixel in tmux', () => {
    // Multiples of 51 are whole percents.
    const colorAt = (x, y) => [
      ...opaque(hashed(x, y))
        .slice(0, 3)
        .map((byte) => 51 * (byte % 6)),
      255,
    ];
    return expectWhole('sixel', imageOf(gridOf(70, 30), colorAt), [70, 30], decodeSixel, { isInTmux: true });
  });
});

test('in tmux, no text is written on the rows of a sixel image after it', async () => {
  const show = await open('sixel', 8, 4, { isInTmux: true });
  const labeled = (text) => ({ labels: [{ column: 0, row: 1, text }] });
  const image = ball(gridOf(8, 4));
  // tmux would count 64 pixels as 66, which is a fifth row.
  expect(show(image, labeled('one'))).toMatch(/one.*\x1bP0;1q"1;1;64;60#/);
  expect(show(image, labeled('one'))).toBe('\x1b[5n');
  expect(show(image, labeled('two'))).toMatch(/two.*\x1bP/);
});

test('moving sixel frames keep their colors only while they fit', async () => {
  const show = await open('sixel', 16, 8);
  const paletteOf = (codes) => codes.match(/#\d+;2;\d+;\d+;\d+/g).join();
  const image = ball(gridOf(16, 8));
  const moved = createImage(image.width, image.height);
  paste(moved, image, 1, 0);
  expect(paletteOf(show(image))).toBe(paletteOf(show(moved)));
  const recolored = { ...moved, data: moved.data.map((byte, i) => (i % 4 === 1 && byte ? 256 - byte : byte)) };
  const onBlack = (picture) => colorsOf(picture).map((color) => Math.max(color, 0));
  expect(psnr(onBlack(decodeSixel(show(recolored))), onBlack(recolored))).toBeGreaterThan(35);
});
