import { stripVTControlCharacters } from 'node:util';
import { QUOTE, SPACE } from '../text/ascii.ts';
import { latin1 } from '../text/encoding.ts';
import { openingOf } from './dialect.ts';

const HEAD_BYTES = 16_384;
const QUOTED_LINE = /^".*"[,;\t]*$/m;

/** A table without the colors of a terminal, and without the quotes that a sheet of one column puts around each row. */
export function unwrapped(bytes: Uint8Array): Uint8Array {
  const head = latin1(bytes.subarray(0, HEAD_BYTES));
  const text = head.includes('\x1b[') ? Buffer.from(stripVTControlCharacters(latin1(bytes)), 'latin1') : bytes;
  const hasQuotedRows = QUOTED_LINE.test(head) && !openingOf(text).lines.some(({ isRow }) => isRow);
  return hasQuotedRows ? text.map((byte) => (byte === QUOTE ? SPACE : byte)) : text;
}
