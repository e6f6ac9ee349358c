import { printable } from '../base/printable.ts';
import { onDisk } from './disk.ts';

const escaped = (character: string): string =>
  [...Buffer.from(onDisk(character))].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');

/** A lone surrogate stands for a byte of a file's name. */
const isPlain = (text: string): boolean => printable(text) === text && !/\p{Surrogate}/u.test(text);

/** As one word of a POSIX shell, without any character that would command the terminal that shows it. */
export function shellQuote(word: string): string {
  if (/^[\p{L}\p{N}_@+:,./-]+$/u.test(word)) return word;
  if (isPlain(word)) return `'${word.replaceAll("'", "'\\''")}'`;
  const isSafe = (character: string) => isPlain(character) && !"'\\".includes(character);
  return `$'${[...word].map((character) => (isSafe(character) ? character : escaped(character))).join('')}'`;
}
