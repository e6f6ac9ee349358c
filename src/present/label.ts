import stringWidth from 'fast-string-width';
import { printable } from '../base/printable.ts';
import type { Rgb } from '../image/color.ts';

/** One line of text over the picture. Without colors it has the terminal's own, which suit its theme. */
export interface Label {
  /** From 0 at the top left. What falls off the screen is clipped. */
  readonly column: number;
  readonly row: number;
  readonly text: string;
  readonly color?: Rgb;
  readonly background?: Rgb;
  readonly bold?: boolean;
  readonly dim?: boolean;
  readonly inverse?: boolean;
}

/** Latin letters, punctuation, arrows and box drawing: one column each, with no look-up. */
const ALL_NARROW = /^[ -~\xa0-\xac\xae-\u02ff\u2010-\u2027\u2190-\u21ff\u2500-\u25fc]*$/;

/** What each column of a text holds: a character with its marks, or '' under the right half of a wide one. */
export function toColumns(text: string): string[] {
  if (ALL_NARROW.test(text)) return text.split('');
  // Terminals disagree on the width of joined or restyled emoji, so each part stands alone.
  const plain = printable(text).replace(/[\p{Cf}\p{Variation_Selector}\p{Emoji_Modifier}]/gu, '');
  const characters = plain.normalize().match(/\P{M}[\p{Mn}\p{Me}]*|\p{Mc}/gu) ?? [];
  return characters.flatMap((character) => (stringWidth(character) > 1 ? [character, ''] : [character]));
}

/** The columns that a label's text takes. */
export const textWidth = (text: string): number => toColumns(text).length;
