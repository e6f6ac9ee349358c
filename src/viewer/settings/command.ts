import { printable } from '../../image/printable.ts';
import type { Source } from '../source.ts';
import type { Options } from './options.ts';
import { PICTURE_GROUPS, SETTINGS } from './table.ts';

const escaped = (character: string): string =>
  [...new TextEncoder().encode(character)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('');

/** As one word of a POSIX shell, without any character that would command the terminal that shows it. */
export function shellQuote(word: string): string {
  if (/^[\p{L}\p{N}_@+:,./-]+$/u.test(word)) return word;
  if (printable(word) === word) return `'${word.replaceAll("'", "'\\''")}'`;
  const isSafe = (character: string) => printable(character) === character && !"'\\".includes(character);
  return `$'${[...word].map((character) => (isSafe(character) ? character : escaped(character))).join('')}'`;
}

function sourceWords({ path, demo }: Source): string[] {
  if (demo) return ['--demo', demo];
  return [path.startsWith('-') && path !== '-' ? `./${path}` : path];
}

/** The command that draws `options`, where it would draw `base` by itself. A line may break between the phrases. */
export function renderCommand(sources: readonly Source[], options: Options, base: Options): string[] {
  const settings = PICTURE_GROUPS.flatMap((group) => SETTINGS[group]);
  const words = [
    ...(sources.length > 1 ? sources.flatMap(({ path }) => sourceWords({ path })) : sourceWords(sources[0])),
    ...settings.flatMap((setting) => setting.words(options, base)),
  ];
  const phrases = ['ttymesh render'];
  for (const word of words) {
    const isValue = !word.startsWith('--') && phrases.length > 1;
    phrases.push(isValue ? `${phrases.pop()} ${shellQuote(word)}` : shellQuote(word));
  }
  return phrases;
}
