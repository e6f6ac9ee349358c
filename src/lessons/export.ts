// A step of a lesson as text, a slide or a loop.

import { encodeLoop, encoderFor, FRAMES_PER_SECOND, LOOP_SIZE, type LoopFormat } from '../export/animation.ts';
import { mediumFor } from '../export/medium.ts';
import { isAnimation, type Output } from '../export/output.ts';
import type { Animation, LoopEncoder } from '../image/animation.ts';
import type { Choices } from '../settings/options.ts';
import { guessCapabilities } from '../terminal/environment.ts';
import type { TerminalState } from '../terminal/frame-loop.ts';
import type { Progress } from '../terminal/progress.ts';
import { PERIOD } from './lesson.ts';
import { displayOf, PagePainter } from './page.ts';
import { type Course, canPlay, type LessonState, openStep, stepOf } from './state.ts';
import { LESSONS } from './table.ts';

type Opener = (screen: TerminalState) => LessonState;

/** A step of a lesson, as plain data. Both are counted from 0. */
interface StepPosition extends Omit<Course, 'lessons'> {
  readonly lesson: number;
  readonly step: number;
}

const openerOf =
  ({ given, model, lesson, step }: StepPosition): Opener =>
  (screen) =>
    openStep({ lessons: LESSONS, given, model }, lesson, step, screen);

async function* paintText(open: Opener, output: Output, given: Choices): AsyncIterable<Uint8Array> {
  const capabilities = guessCapabilities();
  const display = displayOf(open({ columns: 1, rows: 1, capabilities }));
  const { size, backdrop, gridOf, encode } = await mediumFor(output, { ...given, display });
  const state = open({ columns: size[0], rows: size[1], capabilities: { ...capabilities, background: backdrop } });
  yield encode(new PagePainter().paint(state, gridOf(size), { isMoving: false, hasKeys: false }), size);
}

async function* paintStill(open: Opener, output: Output, given: Choices): AsyncIterable<Uint8Array> {
  const [{ SlidePainter }, { size, encode }] = await Promise.all([import('./slide.ts'), mediumFor(output, given)]);
  const slides = new SlidePainter(size, given.background);
  yield encode({ image: slides.paint(open(slides.screen), false), labels: [] }, size);
}

/** One period of all that moves by itself. */
export async function lessonEncoder(
  setup: StepPosition & { format: LoopFormat; frames?: number },
): Promise<LoopEncoder> {
  const { given, format, frames } = setup;
  const [width, height] = given.size ?? LOOP_SIZE;
  const slides = new (await import('./slide.ts')).SlidePainter([width, height], given.background);
  const first = openerOf(setup)(slides.screen);
  const frameCount = frames ?? (canPlay(stepOf(first)) ? PERIOD * FRAMES_PER_SECOND : 1);
  const draw: Animation['draw'] = (frame) =>
    slides.paint({ ...first, time: first.time + (PERIOD * frame) / frameCount }, true);
  const loop = { width, height, frameCount, framesPerSecond: FRAMES_PER_SECOND, draw };
  return encoderFor(format, loop, slides.paper);
}

export async function* exportStep(place: StepPosition, output: Output, progress: Progress): AsyncIterable<Uint8Array> {
  const { format, frames } = output;
  if (!isAnimation(format))
    return yield* (format === 'txt' ? paintText : paintStill)(openerOf(place), output, place.given);
  const setup = { ...place, format, frames };
  yield* encodeLoop(await lessonEncoder(setup), { task: 'lesson', setup }, progress);
}
