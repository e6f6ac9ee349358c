// A terminal tells of no key going up: a held key is one press, a pause, and then presses at the keyboard's own rate.
// Presses that could be such repeats move the picture by the clock. If they end too soon to have been a held key, each
// gets its whole step after all.
import { mix } from '../../math/scalar.ts';
import type { Choices } from '../../settings/options.ts';
import { change, type ViewerState } from '../state.ts';

/** What a key does that can be held. */
export interface Motion {
  /** The settings that it changes. */
  readonly fields: readonly (keyof Choices)[];
  readonly stepsPerSecond: number;
  /** A press is one step, and a held key takes fractions of one. */
  move(state: ViewerState, steps: number): ViewerState;
}

/** Presses of one key in quick succession. Times are in seconds. */
export interface KeyRun {
  readonly motion: Motion;
  /** The choices before its first press. Each moment is found from these, so that rounding does not add up. */
  readonly from: Choices;
  readonly startedAt: number;
  readonly lastAt: number;
  readonly presses: number;
  /** The presses that came neither first nor in a burst. From the first of them on, the clock moves the picture. */
  readonly repeats: number;
  /** The usual time between repeats. */
  readonly interval: number;
  /** When the next repeat is clearly overdue, and the clock stops moving the picture. */
  readonly stopsAt: number;
  /** Whether one press came before it, as long before as keyboards wait to repeat. */
  readonly followsDelay: boolean;
  readonly isHeld: boolean;
}

/** Keys closer together than this were sent together. */
const BURST_GAP = 0.008;
const REPEAT_DELAY = { shortest: 0.15, longest: 1.1 };
/** No finger taps this fast. After the telltale delay slower repeats count too, such as the 12 a second of macOS. */
const longestGap = ({ followsDelay }: KeyRun): number => (followsDelay ? 0.095 : 0.075);
/** Without that delay, repeats must go on for this long to be a held key and not a script. */
const SURE_AFTER = 0.3;
/** A held key may be silent for this long, as on a link that stutters, and still be the same hold. */
const LONGEST_SILENCE = 0.2;

function movedBy(state: ViewerState, { motion, from }: KeyRun, steps: number): ViewerState {
  return motion.move(change(state, Object.fromEntries(motion.fields.map((field) => [field, from[field]]))), steps);
}

const movedByClock = (state: ViewerState, run: KeyRun): ViewerState =>
  movedBy(state, run, (Math.min(state.now, run.stopsAt) - run.startedAt) * run.motion.stepsPerSecond);

/** Ends the run. A held key stays where it is, and any other run comes to a whole step for each press. */
export function released(state: ViewerState): ViewerState {
  const { run } = state;
  if (!run) return state;
  return { ...(run.repeats > 0 && !run.isHeld ? movedBy(state, run, run.presses) : state), run: undefined };
}

function begun(before: ViewerState, motion: Motion): ViewerState {
  const { run: last, now } = before;
  const delay = last?.motion === motion && last.presses === 1 ? now - last.lastAt : 0;
  const followsDelay = delay >= REPEAT_DELAY.shortest && delay <= REPEAT_DELAY.longest;
  const state = released(before);
  const counts = { presses: 1, repeats: 0, interval: 0, stopsAt: 0 };
  const run = { motion, from: state.choices, startedAt: now, lastAt: now, ...counts, followsDelay, isHeld: false };
  return { ...motion.move(state, 1), run };
}

function continued(run: KeyRun, now: number): KeyRun {
  const gap = now - run.lastAt;
  const pressed = { ...run, lastAt: now, presses: run.presses + 1 };
  if (gap < BURST_GAP) return pressed;
  const repeats = run.repeats + 1;
  const interval = mix(run.interval, Math.min(gap, longestGap(run)), Math.max(1 / repeats, 0.25));
  const seconds = now - run.startedAt;
  const isLongEnough = run.followsDelay ? repeats >= 2 : seconds >= SURE_AFTER;
  const isHeld = run.isHeld || (isLongEnough && seconds / run.presses <= longestGap(run));
  return { ...pressed, repeats, interval, stopsAt: now + 1.5 * interval + 0.02, isHeld };
}

export function pressMotion(state: ViewerState, motion: Motion): ViewerState {
  const { run: last, now } = state;
  if (last?.motion !== motion) return begun(state, motion);
  const endsAt = Math.max(last.stopsAt, last.lastAt + (last.isHeld ? LONGEST_SILENCE : longestGap(last)));
  if (now > endsAt) return begun(state, motion);
  const run = continued(last, now);
  return { ...(run.repeats > 0 ? movedByClock(state, run) : motion.move(state, 1)), run };
}

/** For each tick. `since` is the time of the last one. */
export const keepMoving = (state: ViewerState, since: number): ViewerState =>
  state.run && since < state.run.stopsAt ? movedByClock(state, state.run) : state;

/** Whether the run has ended before it was known for a held key. */
export const isCutShort = ({ run, now }: ViewerState): boolean =>
  run !== undefined && run.repeats > 0 && !run.isHeld && now >= run.stopsAt;
