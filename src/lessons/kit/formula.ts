import type { Rgb } from '../../image/color.ts';
import type { Matrix } from '../../math/matrix.ts';
import type { Vec3 } from '../../math/vector.ts';
import { BOLD, type Line, type Span } from '../../viewer/overlays/layout.ts';
import { fixed, matrixRows } from '../../viewer/overlays/matrix.ts';

type Term = number | Vec3 | string | Span;

/** A blank holds the place of the sign, so that a line keeps still as its numbers change. */
export const signed = (value: number, decimals = 2): string => fixed(value, decimals).replace(/^(?!-)/, ' ');

const isVector = (term: Vec3 | Span): term is Vec3 => typeof term[0] === 'number';

function spanOf(term: Term): Span {
  if (typeof term === 'string') return [term];
  if (typeof term === 'number') return [signed(term), BOLD];
  return isVector(term) ? [`(${term.map((value) => signed(value)).join(',')})`, BOLD] : term;
}

/** A line of a formula. Its numbers and vectors are bold, and a number brings a blank or a minus sign before it. */
export const math = (words: TemplateStringsArray, ...terms: Term[]): Line =>
  words.flatMap((text, i): Line => {
    const term = terms[i];
    if (term === undefined) return [[text]];
    // Adding a negative number is written as subtracting, and the other way around.
    if (typeof term !== 'number' || term >= 0 || !/[+−]$/.test(text)) return [[text], spanOf(term)];
    return [[text.slice(0, -1) + (text.endsWith('+') ? '−' : '+')], spanOf(-term)];
  });

/** In the color of the thing in the picture that it stands for. */
export const tinted = (color: Rgb, term: Term): Span => [spanOf(term)[0], { color, bold: true }];

export const whole = (value: number, width = 0): Span => [fixed(value, 0).padStart(width), BOLD];

export const degrees = (value: number): Span => [`${fixed(value, 0).padStart(3)}°`, BOLD];

export const percent = (share: number): Span => [`${fixed(100 * share, 0).padStart(3)}%`, BOLD];

/** A matrix without its translation, with its name beside the middle row. */
export const matrixLines = (name: string, matrix: Matrix): Line[] =>
  matrixRows(matrix).map((row, i) => [[i === 1 ? `${name} = ` : ' '.repeat(name.length + 3)], [row, BOLD]]);
