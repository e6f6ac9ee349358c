import { HASH, SPACE } from './ascii.ts';
import { isLineEnd } from './characters.ts';

const MOST_HEADER_LINES = 30;

/** Three numbers, perhaps after a label. */
const POINT_ROW = /^[\s"]*([a-z]\w*[\s,;"]+)?([-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?([\s,;"]+|$)){3}/i;

/** Whether the start of a text is, after a short header, mostly rows of points. */
export function looksLikePoints(head: string): boolean {
  const lines = head.split(/[\r\n]+/).filter((line) => /\w/.test(line));
  const isPoint = lines.map((line) => POINT_ROW.test(line.slice(0, 100)));
  const first = isPoint.indexOf(true);
  const count = isPoint.filter(Boolean).length;
  return (
    first <= MOST_HEADER_LINES &&
    count >= Math.max(first > 0 ? 2 : 1, 0.75 * (lines.length - first)) &&
    !head.includes('\0')
  );
}

/** Where the blank lines and `#` comments at the start of a text end. */
export function endOfComments(text: Uint8Array): number {
  let isInComment = false;
  const end = text.findIndex((byte) => {
    isInComment = byte === HASH || (isInComment && !isLineEnd(byte));
    return !isInComment && byte > SPACE;
  });
  return end < 0 ? text.length : end;
}
