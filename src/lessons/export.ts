// A step of a lesson as text, a slide or a loop.

import { join } from 'node:path';
import { encodeLoop, encoderFor, FRAMES_PER_SECOND, LOOP_SIZE, type LoopFormat } from '../export/animation.ts';
import { makeFolder } from '../export/gallery.ts';
import { mediumFor } from '../export/medium.ts';
import { deliver, isAnimation, type Output } from '../export/output.ts';
import type { Animation, LoopEncoder } from '../image/animation.ts';
import type { Choices, Size } from '../settings/options.ts';
import { guessCapabilities } from '../terminal/environment.ts';
import type { TerminalState } from '../terminal/frame-loop.ts';
import type { Progress } from '../terminal/progress.ts';
import { PERIOD } from './lesson.ts';
import { displayOf, PagePainter } from './page.ts';
import { type Course, isLessonPlaying, type LessonState, openStep, type Preset } from './state.ts';
import { LESSONS } from './table.ts';

type Opener = (screen: TerminalState) => LessonState;

/** A step of a lesson, as plain data. Both are counted from 0. */
export interface StepPosition extends Pick<Course, 'given' | 'model'> {
  readonly preset: Preset;
  readonly lesson: number;
  readonly step: number;
}

export const presetsOf = ({ lesson, step, preset }: StepPosition): Course['presets'] =>
  new Map([[LESSONS[lesson].steps[step], preset]]);

function openerOf(place: StepPosition, isForSlides = true): Opener {
  const { given, model, lesson, step } = place;
  const course = { lessons: LESSONS, given, model, presets: presetsOf(place), isForSlides };
  return (screen) => openStep(course, lesson, step, screen);
}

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
  const frameCount = frames ?? (isLessonPlaying(first) ? PERIOD * FRAMES_PER_SECOND : 1);
  const draw: Animation['draw'] = (frame) =>
    slides.paint({ ...first, time: first.time + (PERIOD * frame) / frameCount }, true);
  const loop = { width, height, frameCount, framesPerSecond: FRAMES_PER_SECOND, draw };
  return encoderFor(format, loop, slides.paper);
}

/** The files for a folder: one for each step, and after an exercise its answer. Their names sort in the course's order. */
function slidesOf(places: readonly StepPosition[]): { name: string; place: StepPosition }[] {
  return places.flatMap((place) => {
    const { name: lesson, steps } = LESSONS[place.lesson];
    const name = `${String(place.lesson + 1).padStart(2, '0')}-${lesson}-${place.step + 1}`;
    if (!steps[place.step].isExercise) return [{ name, place }];
    const solution = { ...place, preset: { ...place.preset, reveals: true } };
    return [
      { name: `${name}-exercise`, place },
      { name: `${name}-solution`, place: solution },
    ];
  });
}

export async function* exportStep(place: StepPosition, output: Output, progress: Progress): AsyncIterable<Uint8Array> {
  const { format, frames } = output;
  if (format === 'txt') return yield* paintText(openerOf(place, false), output, place.given);
  if (!isAnimation(format)) return yield* paintStill(openerOf(place), output, place.given);
  const setup = { ...place, format, frames };
  yield* encodeLoop(await lessonEncoder(setup), { task: 'lesson', setup }, progress);
}

const PROJECTOR_SIZE: Size = [1920, 1080];

/** Into the folder of `output`. None may replace one of `inputs`. */
export async function saveSlides(
  places: readonly StepPosition[],
  { path = '', ...output }: Output,
  inputs: readonly string[],
  progress: Progress,
): Promise<void> {
  makeFolder(path);
  const slides = slidesOf(places);
  for (const [i, { name, place }] of slides.entries()) {
    progress.show(`Drawing ${slides.length} slides`, i / slides.length);
    const file: Output = { ...output, kind: 'picture', path: join(path, `${name}.${output.format}`) };
    const given = output.format === 'png' ? { size: PROJECTOR_SIZE, ...place.given } : place.given;
    await deliver(file, exportStep({ ...place, given }, file, progress), inputs, progress);
  }
}
