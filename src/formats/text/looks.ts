import { HASH, SPACE } from './ascii.ts';
import { isLineEnd } from './characters.ts';

/** Where the blank lines and `#` comments at the start of a text end. */
export function endOfComments(text: Uint8Array): number {
  let isInComment = false;
  const end = text.findIndex((byte) => {
    isInComment = byte === HASH || (isInComment && !isLineEnd(byte));
    return !isInComment && byte > SPACE;
  });
  return end < 0 ? text.length : end;
}
