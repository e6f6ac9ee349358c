import { COMMA, HASH, LINE_FEED, NINE, POINT, QUOTE, RETURN, SEMICOLON, SPACE, TAB, ZERO } from './ascii.ts';

// Past the end of the text a byte reads as undefined. Every test here takes that for the end of a line.
export const isDigit = (byte: number): boolean => byte >= ZERO && byte <= NINE;
export const isLineEnd = (byte: number): boolean => byte === LINE_FEED || byte === RETURN || byte === undefined;
export const isSeparator = (byte: number): boolean =>
  byte === SPACE || byte === TAB || byte === COMMA || byte === SEMICOLON || byte === QUOTE || byte === 0;

/**
 * Whether the commas between digits, in the line from `start`, are decimal marks. They are if something else parts
 * the values, no bare comma does, and no value would have two marks.
 */
export function usesDecimalCommas(bytes: Uint8Array, start: number): boolean {
  let valueCount = 0;
  let marks = 0;
  let isInValue = false;
  for (let at = start; !isLineEnd(bytes[at]) && bytes[at] !== HASH; at++) {
    const byte = bytes[at];
    const isTight = byte === COMMA && isInValue && !isSeparator(bytes[at + 1]) && !isLineEnd(bytes[at + 1]);
    if (isTight && !isDigit(bytes[at + 1])) return false;
    if (isTight || byte === POINT) marks++;
    if (marks > 1) return false;
    if (!isTight && isSeparator(byte)) {
      isInValue = false;
      marks = 0;
    } else if (!isInValue) {
      isInValue = true;
      valueCount++;
    }
  }
  return valueCount > 1;
}
