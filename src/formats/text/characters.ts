import { COMMA, HASH, LINE_FEED, NINE, POINT, QUOTE, RETURN, SEMICOLON, SPACE, TAB, ZERO } from './ascii.ts';

// Past the end of the text a byte reads as undefined. Every test here takes that for the end of a line.
export const isDigit = (byte: number): boolean => byte >= ZERO && byte <= NINE;
export const isLineEnd = (byte: number): boolean => byte === LINE_FEED || byte === RETURN || byte === undefined;
export const isSeparator = (byte: number): boolean =>
  byte === SPACE || byte === TAB || byte === COMMA || byte === SEMICOLON || byte === QUOTE || byte === 0;

/** Text that was copied from a web page has these, in UTF-8, for its spaces. */
export const isNoBreakSpace = (bytes: Uint8Array, at: number): boolean => bytes[at] === 0xc2 && bytes[at + 1] === 0xa0;

/** Whether the no-break space at `at` may be a thousands separator: three digits follow, and the line has other gaps. */
export function mayGroupThousands(bytes: Uint8Array, at: number): boolean {
  if (![2, 3, 4].every((k) => isDigit(bytes[at + k])) || isDigit(bytes[at + 5])) return false;
  for (const step of [-1, 1]) {
    for (let k = at; !isLineEnd(bytes[k]) && Math.abs(k - at) < 64; k += step) {
      if (isSeparator(bytes[k]) && isDigit(bytes[k - 1]) && bytes[k + 1] > SPACE) return true;
    }
  }
  return false;
}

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

/** Where the blank lines and `#` comments at the start of a text end. */
export function endOfComments(text: Uint8Array): number {
  let isInComment = false;
  const end = text.findIndex((byte) => {
    isInComment = byte === HASH || (isInComment && !isLineEnd(byte));
    return !isInComment && byte > SPACE;
  });
  return end < 0 ? text.length : end;
}
