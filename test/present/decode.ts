// Readers of what the displays write, made from the protocols' documents.
import { PNG } from 'pngjs';
import { createImage } from '../../src/image/image.ts';
import { Screen } from '../support/screen.ts';

export async function screenOf(text, columns, rows) {
  const screen = new Screen(columns, rows + 1);
  await screen.write(text.replaceAll('\n', '\r\n'));
  return screen;
}

export const cellAt = (screen, column, row) => screen.terminal.buffer.active.getLine(row).getCell(column);

/** `maskOf` tells which pixels a character fills, as bits in reading order. */
export function cellsToColors(screen, { width, height }, [across, down], maskOf) {
  return Array.from({ length: width * height }, (_, i) => {
    const [x, y] = [i % width, Math.floor(i / width)];
    const cell = cellAt(screen, Math.floor(x / across), Math.floor(y / down));
    const isFilled = (maskOf(cell.getChars() || ' ') >> ((y % down) * across + (x % across))) & 1;
    return isFilled ? cell.getFgColor() : cell.getBgColor();
  });
}

/** Pixels that the codes give no color keep what `image` had. */
export function decodeSixel(codes, image = undefined) {
  const [, width, height, body] = /\x1bP0;1q"1;1;(\d+);(\d+)([^\x1b]*)\x1b\\/.exec(codes);
  const canvas = image ?? createImage(Number(width), Number(height));
  const registers = [];
  let [x, top, color] = [0, 0, undefined];
  for (const [token, register, rgb, count = 1, sixel] of body.matchAll(
    /#(\d+)(?:;2;(\d+;\d+;\d+))?|(?:!(\d+))?([?-~])|[$-]/g,
  )) {
    if (rgb) registers[register] = [...rgb.split(';').map((percent) => Math.round(percent * 2.55)), 255];
    if (register) color = registers[register];
    if (token === '-') top += 6;
    if (token === '-' || token === '$') x = 0;
    for (let i = 0; sixel && i < count; i++, x++) {
      for (let bit = 0; bit < 6; bit++) {
        if (((sixel.charCodeAt(0) - 63) >> bit) & 1) canvas.data.set(color, ((top + bit) * canvas.width + x) * 4);
      }
    }
  }
  return canvas;
}

export function decodeKitty(codes) {
  const commands = [...codes.matchAll(/\x1b_G([^;]*);([^\x1b]*)\x1b\\/g)].map(([, keys, payload]) => ({
    ...Object.fromEntries(keys.split(',').map((pair) => pair.split('='))),
    payload,
  }));
  return { ...PNG.sync.read(Buffer.from(commands.map(({ payload }) => payload).join(''), 'base64')), commands };
}

export function decodeIterm(codes) {
  const [, keys, payload] = /\x1b\]1337;File=([^:]*):([^\x07]*)\x07/.exec(codes);
  return { ...PNG.sync.read(Buffer.from(payload, 'base64')), keys: keys.split(';') };
}
