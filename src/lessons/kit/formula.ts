import type { Rgb } from '../../image/color.ts';
import type { Matrix } from '../../math/matrix.ts';
import type { Vec3 } from '../../math/vector.ts';
import { BOLD, type Line, type Span } from '../../present/text-layout.ts';
import { fixed, matrixRows } from '../../viewer/overlays/matrix.ts';

type Term = number | Vec3 | string | Span;

const isVector = (term: Vec3 | Span): term is Vec3 => typeof term[0] === 'number';

function spanOf(term: Term): Span {
  if (typeof term === 'string') return [term];
  if (typeof term === 'number') return [fixed(term), BOLD];
  return isVector(term) ? [`(${term.map((value) => fixed(value)).join(', ')})`, BOLD] : term;
}

/** Some words and the term after them. A negative number is written as by hand: a − b, a + b and a × (-b). */
function joined(text: string, term: Term): Line {
  if (typeof term !== 'number' || !fixed(term).startsWith('-')) return [[text], spanOf(term)];
  if (text.endsWith('+ ')) return [[`${text.slice(0, -2)}− `], spanOf(-term)];
  if (text.endsWith('− ')) return [[`${text.slice(0, -2)}+ `], spanOf(-term)];
  return text.endsWith('× ') ? [[`${text}(`], spanOf(term), [')']] : [[text], spanOf(term)];
}

/** A line of a formula. Its numbers and vectors are bold, with two decimals. */
export const math = (words: TemplateStringsArray, ...terms: Term[]): Line =>
  words.flatMap((text, i): Line => (i < terms.length ? joined(text, terms[i]) : [[text]]));

/** In the color of the thing in the picture that it stands for. */
export const tinted = (color: Rgb, term: Term): Span => [spanOf(term)[0], { color, bold: true }];

/** Flush right in a column. By default that has room for a minus sign. */
export const aligned = (term: Term, width = 5): Span => [spanOf(term)[0].padStart(width), BOLD];

export const whole = (value: number): Span => [fixed(value, 0), BOLD];

export const degrees = (value: number, decimals = 0): Span => [`${fixed(value, decimals)}°`, BOLD];

export const percent = (share: number): Span => [`${fixed(100 * share, 0)}%`, BOLD];

/** A matrix without its translation, with its name beside the middle row. */
export const matrixLines = (name: string, matrix: Matrix): Line[] =>
  matrixRows(matrix).map((row, i) => [[i === 1 ? `${name} = ` : ' '.repeat(name.length + 3)], [row, BOLD]]);
