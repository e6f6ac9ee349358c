import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { CellScreen } from '../../src/present/cell-screen.ts';
import { loadDisplay, pixelGrid } from '../../src/present/displays.ts';
import { imageToText } from '../../src/present/text.ts';
import { ball, imageOf, psnr } from '../support/pictures.ts';
import { Screen } from '../support/screen.ts';
import { cellAt, screenOf } from './decode.ts';

async function connect(name, columns, rows) {
  const display = await loadDisplay(name);
  const [ours, terminal] = [new CellScreen(display, columns, rows), new Screen(columns, rows)];
  const frameOf = (changes) => ({ display: name, colors: 'truecolor', columns, rows, labels: [], ...changes });
  async function send(bytes) {
    await terminal.write(Buffer.from(bytes));
    return bytes.length;
  }
  const show = (changes, budget = Infinity) => send(ours.draw(frameOf(changes), undefined, budget));
  return { ours, terminal, send, show, glyphs: display.glyphs };
}

/** What each cell looks like, whichever of the equal ways it was written in. */
function appearance(screen, { characters, areBlocks }) {
  const { cols, rows } = screen.terminal;
  return Array.from({ length: cols * rows }, (_, i) => {
    const cell = cellAt(screen, i % cols, Math.floor(i / cols));
    const [character, ink, paper] = [cell.getChars() || ' ', `f${cell.getFgColor()}`, `b${cell.getBgColor()}`];
    const style = `${cell.isBold()} ${cell.isInverse()}`;
    const mask = character === ' ' ? 0 : areBlocks ? characters.indexOf(character) : -1;
    if (mask < 0) return `${character} ${ink} ${paper} ${style}`;
    const parts = Array.from({ length: Math.ceil(Math.log2(characters.length)) }, (_, bit) =>
      (mask >> bit) & 1 ? ink : paper,
    );
    return `${parts.join().replace(/[fb](?=\d)/g, '')} ${style}`;
  }).join('\n');
}

const FEW_COLORS = [undefined, undefined, [255, 0, 0, 255], [9, 9, 9, 255], [0, 200, 90, 255], [250, 250, 250, 140]];
const label = fc.record({
  column: fc.integer({ min: -3, max: 12 }),
  row: fc.integer({ min: -1, max: 5 }),
  text: fc.constantFrom('abc', '日本語', 'e\u0301x', 'a b', ''),
  color: fc.constantFrom(undefined, [1, 0, 0]),
  bold: fc.boolean(),
  inverse: fc.boolean(),
});
const step = fc.record({
  palette: fc.array(fc.constantFrom(...FEW_COLORS), { minLength: 1, maxLength: 11 }),
  labels: fc.array(label, { maxLength: 4 }),
  colors: fc.constantFrom('truecolor', 'truecolor', '256', '16', 'none'),
  rows: fc.integer({ min: 4, max: 5 }),
  budget: fc.constantFrom(Infinity, 40, 300),
});

test.each(['half', 'quadrant', 'octant', 'ascii', 'braille'])(
  '%s updates leave the screen of a full redraw',
  async (name) => {
    const property = fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 5 }), async (steps) => {
      const [updated, redrawn] = [await connect(name, 12, 5), await connect(name, 12, 5)];
      const frames = steps.map(({ palette, ...rest }) => ({
        ...rest,
        image: imageOf(pixelGrid(name, 12, rest.rows), (x, y) => palette[((x >> 1) + y * y) % palette.length]),
      }));
      for (const frame of frames) await updated.show(frame, frame.budget);
      while (!updated.ours.isExact) await updated.send(updated.ours.refine(100));
      await redrawn.show(frames.at(-1));
      expect(appearance(updated.terminal, updated.glyphs)).toBe(appearance(redrawn.terminal, updated.glyphs));
    });
    await fc.assert(property, { seed: 4, numRuns: 25 });
  },
);

test.each([
  [1, 1],
  [500, 3],
  [2, 150],
])('a %ix%i screen shows what the text form does', async (columns, rows) => {
  const { terminal, show } = await connect('half', columns, rows);
  const image = imageOf(pixelGrid('half', columns, rows), (x, y) =>
    x % 300 < 2 ? [x & 255, y & 255, 7, 255] : undefined,
  );
  await show({ image });
  const text = await imageToText(image, { display: 'half', colors: 'truecolor', columns, rows });
  expect(terminal.pixels()).toEqual((await screenOf(text, columns, rows)).pixels(rows));
});

test('only what changed is sent', async () => {
  const { ours, show } = await connect('half', 20, 5);
  const frame = { colors: 'truecolor', columns: 20, rows: 5, labels: [{ column: 0, row: 4, text: 'status' }] };
  const image = ball({ width: 20, height: 10 });
  await show({ ...frame, image });
  image.data.set([1, 2, 3, 255], 4 * 19);
  const codes = Buffer.from(ours.draw({ ...frame, image }, undefined, Infinity)).toString();
  expect(codes).toBe('\x1b[?2026h\x1b[1;20H\x1b[38;2;1;2;3m▀\x1b[0m\x1b[?2026l\x1b[5n');
});

test('a label that stays takes on each new depth of color', async () => {
  const { terminal, show } = await connect('half', 4, 1);
  const image = imageOf({ width: 4, height: 2 }, () => undefined);
  const labels = [{ column: 0, row: 0, text: 'red', color: [1, 0, 0] }];
  const inks = [];
  for (const colors of ['truecolor', '256', 'none', 'truecolor']) {
    await show({ image, labels, colors });
    inks.push(cellAt(terminal, 0, 0).getFgColor());
  }
  // Pure red is 16 + 5 × 36 in xterm's cube of colors, and −1 is the terminal's own ink.
  expect(inks).toEqual([0xff0000, 196, -1, 0xff0000]);
});

test('erasing a cell also erases the blank ones beside it, where its glyph may have overhung', async () => {
  const { ours, show } = await connect('half', 9, 1);
  const frame = { colors: 'truecolor', columns: 9, rows: 1, labels: [] };
  await show({ image: imageOf({ width: 9, height: 2 }, (x, y) => (x === 4 && y === 0 ? [9, 9, 9, 255] : undefined)) });
  const codes = ours.draw({ ...frame, image: imageOf({ width: 9, height: 2 }, () => undefined) }, undefined, Infinity);
  expect(Buffer.from(codes).toString()).toContain('\x1b[1;4H   \x1b');
});

describe('on a slow link', () => {
  const grid = pixelGrid('half', 100, 30);
  // The screen gives a color of the palette as its index. The ball has no color that small.
  const withGrays = (color) => (color >= 232 && color < 256 ? 0x010101 * (8 + 10 * (color - 232)) : color);

  test('frames keep to the budget, stay close, and leave no trail', async () => {
    const [rough, exact] = [await connect('half', 100, 30), await connect('half', 100, 30)];
    for (let i = 0; i < 12; i++) {
      const image = ball(grid, i * 0.04);
      const [roughBytes, exactBytes] = [await rough.show({ image }, 6000), await exact.show({ image })];
      expect(exactBytes).toBeGreaterThan(30_000);
      expect(roughBytes).toBeLessThan(6000 * 1.2);
      // It throws on any pixel of the background that is not exact.
      expect(psnr(rough.terminal.pixels().map(withGrays), exact.terminal.pixels())).toBeGreaterThan(30);
    }
  });

  test('frames turn exact again once they fit', async () => {
    const { ours, show } = await connect('half', 100, 30);
    await show({ image: ball(grid) }, 3000);
    expect(ours.isExact).toBe(false);
    for (let i = 1; i < 10; i++) await show({ image: ball(grid, i) }, 80_000);
    expect(ours.isExact).toBe(true);
  });
});
