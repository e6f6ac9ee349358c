// One line of typed text. The caret is always at its end.
import { printable } from '../../base/printable.ts';
import { textWidth } from '../../present/label.ts';
import { BOLD, DIM, type Glyphs, INVERSE, type Line, shortenedAtStart } from '../../present/text-layout.ts';

const LONGEST_LINE = 200;

const ERASED: ReadonlyMap<string, RegExp> = new Map([
  ['BACKSPACE', /.$/u],
  ['CTRL_W', /\S*\s*$/],
  ['CTRL_U', /.*/],
]);

export const extendLine = (text: string, more: string): string =>
  [...(text + printable(more))].slice(0, LONGEST_LINE).join('');

/** The text after a key, or undefined if it is no key for typing. */
export function editLine(text: string, key: string): string | undefined {
  const erased = ERASED.get(key);
  if (erased) return text.replace(erased, '');
  return [...key].length > 1 ? undefined : extendLine(text, key);
}

/** With the end of the text in sight, and `advice` while there is none. */
export function typedLine(prompt: string, text: string, width: number, glyphs: Glyphs, advice = ''): Line {
  const end = shortenedAtStart(text, width - textWidth(prompt) - 1, glyphs);
  return [[prompt, BOLD], [end], [' ', INVERSE], [text ? '' : advice, DIM]];
}
