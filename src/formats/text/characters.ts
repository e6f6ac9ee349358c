import { COMMA, HASH, LINE_FEED, NINE, POINT, QUOTE, RETURN, SEMICOLON, SPACE, TAB, ZERO } from './ascii.ts';

// Past the end of the text a byte reads as undefined. Every test here takes that for the end of a line.
export const isDigit = (byte: number): boolean => byte >= ZERO && byte <= NINE;
export const isLineEnd = (byte: number): boolean => byte === LINE_FEED || byte === RETURN || byte === undefined;
export const isSeparator = (byte: number): boolean =>
  byte === SPACE || byte === TAB || byte === COMMA || byte === SEMICOLON || byte === QUOTE || byte === 0;

export function countLineEnds(bytes: Uint8Array, end = bytes.length): number {
  let count = 0;
  for (let i = 0; i < end; i++) {
    if (bytes[i] === LINE_FEED || (bytes[i] === RETURN && bytes[i + 1] !== LINE_FEED)) count++;
  }
  return count;
}

/**
 * What the commas between digits are, in the line from `start`. They can be decimal marks only if something else parts
 * the values. They are `mixed` if it does, but a value would have two marks, or a comma is followed by a sign.
 */
export function roleOfCommas(bytes: Uint8Array, start: number): 'decimal' | 'separator' | 'mixed' {
  let valueCount = 0;
  let marks = 0;
  let isInValue = false;
  let isMixed = false;
  for (let at = start; !isLineEnd(bytes[at]) && bytes[at] !== HASH; at++) {
    const byte = bytes[at];
    const isTight = byte === COMMA && isInValue && !isSeparator(bytes[at + 1]) && !isLineEnd(bytes[at + 1]);
    if (isTight || byte === POINT) marks++;
    if (marks > 1 || (isTight && !isDigit(bytes[at + 1]))) isMixed = true;
    if (!isTight && isSeparator(byte)) {
      isInValue = false;
      marks = 0;
    } else if (!isInValue) {
      isInValue = true;
      valueCount++;
    }
  }
  return valueCount < 2 ? 'separator' : isMixed ? 'mixed' : 'decimal';
}

/** The first number such as `1,500.25` or `1.500,25`, which could as well be two. */
export const findGroupedNumber = (line: string): string | undefined =>
  /(?<=^|[\s;"])[-+]?\d{1,3}((,\d{3})+\.|(\.\d{3})+,)\d+(?=$|[\s;"])/.exec(line)?.[0];
