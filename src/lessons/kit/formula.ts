// Lines of formulas. A result is worked out from the numbers as they are shown, so a calculator gives the same digits.

import type { Rgb } from '../../image/color.ts';
import { type Vec3, vectorAt } from '../../math/vector.ts';
import { BOLD, type Line, type Span } from '../../present/text-layout.ts';
import { calculate } from './calculator.ts';

/** As by hand: a half goes away from zero, even if binary fractions have left it a hair short. */
export const rounded = (value: number, decimals = 2): number =>
  (Math.sign(value) * Math.round(Math.abs(value) * 10 ** decimals + 1e-7)) / 10 ** decimals + 0;

export const roundedVector = (vector: Vec3, decimals = 2): Vec3 =>
  vectorAt(vector.map((value) => rounded(value, decimals)));

/** A number or a vector, in bold. */
export function digits(value: number | Vec3, decimals = 2): Span {
  const written = (each: number): string => rounded(each, decimals).toFixed(decimals);
  return [typeof value === 'number' ? written(value) : `(${value.map(written).join(', ')})`, BOLD];
}

export const whole = (value: number): Span => digits(value, 0);

/** With no more decimals than it needs. */
export const brief = (value: number, decimals = 2): Span => [`${rounded(value, decimals)}`, BOLD];

export const degrees = (value: number, decimals = 2): Span => [`${rounded(value, decimals)}°`, BOLD];

export const percent = (share: number): Span => [`${rounded(100 * share, 0)}%`, BOLD];

/** Some arithmetic and its result. In a line it reads `1.00 + 2.00 = 3.00`. */
export interface Worked {
  readonly sum: Line;
  readonly result: Span;
  /** As shown, for the next formula to go on from. */
  readonly value: number;
}

type Figure = number | Vec3 | string | Span;
type Term = Figure | Line | Worked;

const isVector = (term: Vec3 | Span): term is Vec3 => typeof term[0] === 'number';
const isLine = (term: Figure | Line): term is Line => Array.isArray(term) && typeof (term[0] ?? []) === 'object';

function spanOf(term: Figure): Span {
  if (typeof term === 'string') return [term];
  return typeof term === 'number' || isVector(term) ? digits(term) : term;
}

/** Some words and the term after them. A negative number is written as by hand: a − b, a + b, a × (-b) and (-b)². */
function joined(before: string, term: Term, after: string): Line {
  if (typeof term === 'object' && 'sum' in term) return [[before], ...term.sum, [' = '], term.result];
  if (isLine(term)) return [[before], ...term];
  const [text, style] = spanOf(term);
  if (!/^-\d/.test(text)) return [[before], [text, style]];
  if (/[×/] $/.test(before) || /^[²⁴^]/.test(after)) return [[`${before}(`], [text, style], [')']];
  const flipped = before.replace(/[+−] $/, (sign) => (sign === '+ ' ? '− ' : '+ '));
  return [[flipped], [flipped === before ? text : text.slice(1), style]];
}

/** A line of a formula. Its numbers and vectors are bold, with two decimals. */
export const math = (words: TemplateStringsArray, ...terms: Term[]): Line =>
  words.flatMap((text, i): Line => (i < terms.length ? joined(text, terms[i], words[i + 1]) : [[text]]));

const plainText = (line: Line): string => line.map(([text]) => text).join('');

/** The same as plain text, for a caption or a hint. */
export const say = (words: TemplateStringsArray, ...terms: Term[]): string => plainText(math(words, ...terms));

/** Like `worked`, with another number of decimals in the result. */
export const workedTo =
  (decimals: number) =>
  (words: TemplateStringsArray, ...terms: Term[]): Worked => {
    const sum = math(words, ...terms);
    const value = rounded(calculate(plainText(sum)), decimals);
    return { sum, value, result: digits(value, decimals) };
  };

/** Writes some arithmetic, and works out what it has written. */
export const worked = workedTo(2);

/** In the color of the thing in the picture that it stands for. */
export const tinted = (color: Rgb, term: Figure): Span => [spanOf(term)[0], { color, bold: true }];

/** The same for the result of some arithmetic. */
export const endingIn = (color: Rgb, work: Worked): Worked => ({ ...work, result: tinted(color, work.result) });

/** Flush right in a column. By default that has room for a minus sign. */
export function aligned(term: Figure, width = 5): Span {
  const [text, style = BOLD] = spanOf(term);
  return [text.padStart(width), style];
}

/** A name, its formula in symbols, the same in numbers, and the result, each under the one before. */
export function derivation(name: string, symbols: string, { sum, result }: Worked): Line[] {
  const indent = ' '.repeat(name.length);
  return [math`${name} = ${symbols}`, math`${indent} = ${sum}`, math`${indent} = ${result}`];
}

/** A long sum, broken before each + and −. */
export function termRows({ sum }: Worked): Line[] {
  const rows: Span[][] = [[]];
  for (const span of sum) {
    if (/^ [+−] $/.test(span[0])) rows.push([[span[0].trimStart()]]);
    else rows[rows.length - 1].push(span);
  }
  return rows;
}
