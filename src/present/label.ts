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

/** Without the characters that could command a terminal, break a line or reorder what follows. */
export const printable = (text: string): string => text.replace(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, '');

/** The columns that a label's text takes. */
export declare function textWidth(text: string): number;
