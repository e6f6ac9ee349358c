import { printable } from '../base/printable.ts';
import { type Label, textWidth } from './label.ts';

export type TextStyle = Omit<Label, 'column' | 'row' | 'text'>;

/** A run of text in one style. */
export type Span = readonly [text: string, style?: TextStyle];
export type Line = readonly Span[];

// Only the terminal's own two colors are used, so text is legible in any theme.
export const BOLD: TextStyle = { bold: true };
export const DIM: TextStyle = { dim: true };
export const INVERSE: TextStyle = { inverse: true };

const UNICODE = { corners: '╭╮╰╯', across: '─', down: '│', more: '…', dot: '·', bar: '█░', arrows: '←↓↑→', sun: '☼' };
const ASCII = { corners: '++++', across: '-', down: '|', more: '~', dot: '|', bar: '#-', arrows: '<v^>', sun: '*' };

export type Glyphs = typeof UNICODE;
export const glyphsFor = ({ unicode }: { unicode: boolean }): Glyphs => (unicode ? UNICODE : ASCII);

/** The longest start of `text` that fits in `width` columns. */
export function startOf(text: string, width: number): string {
  let start = '';
  for (const character of text) {
    if (textWidth(start + character) > width) break;
    start += character;
  }
  return start;
}

/** Safe to show, and at most `width` columns wide. */
export function shortened(text: string, width: number, { more }: Glyphs): string {
  const safe = printable(text);
  if (textWidth(safe) <= width) return safe;
  return width > 0 ? startOf(safe, width - 1) + more : '';
}

/** As `shortened`, but it is the end that stays. */
export function shortenedAtStart(text: string, width: number, { more }: Glyphs): string {
  const safe = printable(text);
  if (textWidth(safe) <= width) return safe;
  const characters = [...safe].slice(-2 * width);
  while (characters.length > 0 && textWidth(characters.join('')) >= width) characters.shift();
  return width > 0 ? more + characters.join('') : '';
}

/** As `shortened`, and filled up with blanks to `width` columns. */
export function padded(text: string, width: number, glyphs: Glyphs): string {
  const short = shortened(text, width, glyphs);
  return short + ' '.repeat(Math.max(0, width - textWidth(short)));
}

/** Lines of at most `width` columns, broken between words where there are any. */
export function wrapped(text: string, width: number): string[] {
  const lines: string[] = [];
  for (let rest = printable(text); rest; ) {
    const fits = startOf(rest, width) || [...rest][0];
    const space = fits === rest ? -1 : rest.lastIndexOf(' ', fits.length);
    lines.push(space > 0 ? fits.slice(0, space) : fits);
    rest = rest.slice(space > 0 ? space + 1 : fits.length);
  }
  return lines;
}

export const lineWidth = (line: Line): number => line.reduce((width, [text]) => width + textWidth(text), 0);

/** Exactly `width` columns of labels: what is too long is cut, and blanks hide the picture behind the rest. */
export function placeLine(line: Line, column: number, row: number, width: number): Label[] {
  const labels: Label[] = [];
  let used = 0;
  for (const [whole, style] of line) {
    const text = used + textWidth(whole) > width ? startOf(whole, width - used) : whole;
    if (text) labels.push({ column: column + used, row, text, ...style });
    used += textWidth(text);
  }
  return used < width ? [...labels, { column: column + used, row, text: ' '.repeat(width - used) }] : labels;
}

interface Box {
  readonly column: number;
  readonly row: number;
  /** With the border, and the blank column inside it at each side. */
  readonly width: number;
  readonly title: string;
  readonly footer: string;
  readonly lines: readonly Line[];
}

/** What the border takes from a box's width and height. */
export const BORDER = { columns: 4, rows: 2 };

export function placeBox({ column, row, width, title, footer, lines }: Box, glyphs: Glyphs): Label[] {
  const inside = width - BORDER.columns;
  if (inside < 1) return [];
  const edge = (left: string, right: string, words: string, style: TextStyle): Line => {
    const text = words && inside > 2 ? ` ${shortened(words, inside - 2, glyphs)} ` : '';
    const rest = glyphs.across.repeat(inside + 1 - textWidth(text));
    return [
      [left + glyphs.across, DIM],
      [text, style],
      [rest + right, DIM],
    ];
  };
  const [topLeft, topRight, bottomLeft, bottomRight] = glyphs.corners;
  return [
    ...placeLine(edge(topLeft, topRight, title, BOLD), column, row, width),
    ...lines.flatMap((line, i) => [
      { column, row: row + 1 + i, text: `${glyphs.down} `, ...DIM },
      ...placeLine(line, column + 2, row + 1 + i, inside),
      { column: column + width - 2, row: row + 1 + i, text: ` ${glyphs.down}`, ...DIM },
    ]),
    ...placeLine(edge(bottomLeft, bottomRight, footer, {}), column, row + 1 + lines.length, width),
  ];
}

export const centered = (size: number, within: number): number => Math.max(0, Math.floor((within - size) / 2));

/** A rectangle of cells. */
export interface Area {
  readonly column: number;
  readonly row: number;
  readonly columns: number;
  readonly rows: number;
}
