import type { Content } from '../content.ts';
import { latin1 } from './encoding.ts';

const TAIL_BYTES = 4096;
/** With fewer decimals than this, the numbers may have been typed, and so vary in length. */
const FEWEST_FIXED_DECIMALS = 3;

/** The end of a text, where it shows if the file was cut off. */
export interface LastLines {
  /** The words of the last line, if neither a line break nor a comment ends it. */
  readonly open: string[];
  /** Where that line starts. */
  readonly start: number;
  /** The words of some lines before it, the nearest first. */
  readonly earlier: string[][];
}

/** Words are split at white space and at `delimiter`. */
export function lastLinesOf(text: Content, delimiter = ' '): LastLines {
  const tail = latin1(text.subarray(Math.max(0, text.length - TAIL_BYTES), text.length));
  const [last, ...earlier] = tail.split(/\r\n?|\n/).reverse();
  const wordsOf = (line: string): string[] =>
    line
      .toLowerCase()
      .replaceAll(delimiter, ' ')
      .match(/[^\s\0]+/g) ?? [];
  const isOpen = earlier.length > 0 && !last.includes('#');
  return { open: isOpen ? wordsOf(last) : [], start: text.length - last.length, earlier: earlier.map(wordsOf) };
}

const looksNumeric = (word: string): boolean => /^[-+\d.,]+$/.test(word);
const decimalsOf = (word: string): number => /[.,](\d*)$/.exec(word)?.[1].length ?? 0;

/** Whether the text ends after a sign or an `e`, or in a number with fewer decimals than all those around it have. */
export function endsWithinNumber({ open, earlier }: LastLines): boolean {
  const last = open.at(-1);
  if (last === undefined) return false;
  const alike = earlier.filter((words) => words.length === open.length).map((words) => words.slice(-3));
  // A dash under a label, or under another dash, stands for no value.
  const above = earlier[0]?.length === open.length ? earlier[0][open.length - 1] : '0';
  if (/^[-+]?([\d.,]+e[-+]?)?$/.test(last)) return /^[-+]?[.,]?\d/.test(above);
  const decimals = new Set([...alike.slice(0, 2).flat(), ...open.slice(-3, -1)].filter(looksNumeric).map(decimalsOf));
  const [fixed] = decimals;
  // A number that ends in 0 shows that the writer pads them all to the same length.
  const isPadded = alike.flat().some((word) => word.endsWith('0') && decimalsOf(word) === fixed);
  const isFixed = decimals.size === 1 && fixed >= FEWEST_FIXED_DECIMALS && isPadded;
  return isFixed && looksNumeric(last) && decimalsOf(last) < fixed;
}

/** The text without a last line that is cut off within a number. A header's counts then tell that it is missing. */
export function withoutCutNumber(text: Uint8Array, delimiter?: string): Uint8Array {
  const lines = lastLinesOf(text, delimiter);
  return endsWithinNumber(lines) ? text.subarray(0, lines.start) : text;
}
