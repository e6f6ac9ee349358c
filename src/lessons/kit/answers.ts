import { choice } from '../dials.ts';
import type { Check, Dial } from '../lesson.ts';
import { brief, rounded, say } from './formula.ts';

/** The dial of an exercise that asks for a number. Name it `answer`. */
export const ANSWER: Dial = { range: [-999, 999], step: 0.1, start: Number.NaN, isAnswer: true };

/** The same, where the answer is one of some names. */
export const answerAmong = (names: readonly string[]): Dial => ({
  ...choice('a', names),
  start: Number.NaN,
  isAnswer: true,
});

/** Rounding on the way to an answer may cost a unit of the last digit. */
const isNear = (one: number, other: number): boolean => Math.abs(one - other) < 0.0101;

/** A usual mistake: the number that it leads to, and what to say about it. */
type Slip = readonly [value: number, remark: string];

/** Checks a predicted number. A wrong one is told which slip leads to it, or else which way it is off, and then `advice`. */
export function predicted(answer: number, truth: number, advice: string, ...slips: Slip[]): Check {
  const [, remark = answer > truth ? 'is too high' : 'is too low'] = slips.find(([at]) => isNear(answer, at)) ?? [];
  const hint = say`${brief(answer)} ${remark}. ${advice}`;
  return { isRight: isNear(answer, truth), hint, solution: { answer: rounded(truth) } };
}
