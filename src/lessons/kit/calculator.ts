// Works out arithmetic as it is written in a lesson, or typed by the learner. Angles are in degrees.

import { toDegrees, toRadians } from '../../math/scalar.ts';

const FUNCTIONS = new Map<string, (...values: number[]) => number>([
  ['cos', (angle) => Math.cos(toRadians(angle))],
  ['sin', (angle) => Math.sin(toRadians(angle))],
  ['tan', (angle) => Math.tan(toRadians(angle))],
  ['acos', (cosine) => toDegrees(Math.acos(cosine))],
  ['√', Math.sqrt],
  ['sqrt', Math.sqrt],
  ['exp', Math.exp],
  ['ln', Math.log],
  ['floor', Math.floor],
  ['max', Math.max],
  ['min', Math.min],
]);

/** NaN if the text is not arithmetic. Each function below reads the signs that bind tighter than the last one's. */
export function calculate(text: string): number {
  const tokens = text.replaceAll('−', '-').match(/\d+\.?\d*|\.\d+|[a-z]+|[^\s°]/g) ?? [];
  let at = 0;
  const take = (...signs: string[]): boolean => signs.includes(tokens[at]) && ++at > 0;

  function sum(): number {
    for (let value = product(); ; ) {
      if (take('+')) value += product();
      else if (take('-')) value -= product();
      else return value;
    }
  }

  function product(): number {
    for (let value = signed(); ; ) {
      if (take('×', '*')) value *= signed();
      else if (take('/')) value /= signed();
      else return value;
    }
  }

  function signed(): number {
    if (take('-')) return -signed();
    const base = atom();
    return take('^') ? base ** signed() : take('²') ? base ** 2 : take('⁴') ? base ** 4 : base;
  }

  function atom(): number {
    if (take('π', 'pi')) return Math.PI;
    const apply = FUNCTIONS.get(tokens[at]);
    if (apply) at++;
    if (!take('(')) return apply ? apply(signed()) : Number(tokens[at++]);
    const values = [sum()];
    while (apply && take(',')) values.push(sum());
    return !take(')') ? Number.NaN : apply ? apply(...values) : values[0];
  }

  const value = sum();
  return at === tokens.length ? value : Number.NaN;
}
