import type { Animation, LoopEncoder } from '../image/animation.ts';
import { PERIOD } from '../lessons/lesson.ts';
import { listing } from '../lessons/menu.ts';
import { displayOf, PagePainter } from '../lessons/page.ts';
import { type Course, canPlay, openStep, type State, stepOf } from '../lessons/state.ts';
import { LESSONS } from '../lessons/table.ts';
import { guessCapabilities } from '../terminal/environment.ts';
import type { Screen } from '../viewer/loop.ts';
import type { Choices } from '../viewer/settings/options.ts';
import { UsageError, WrongWord } from './errors.ts';
import { encodeLoop, encoderFor, FRAMES_PER_SECOND, LOOP_SIZE, type LoopFormat } from './loop.ts';
import { mediumFor } from './medium.ts';
import { noteLines, say } from './notes.ts';
import { deliver, isAnimation, type Output, outputOf, type Request, takesNotes } from './output.ts';
import { forEachModel, type Progress, progressFor } from './progress.ts';
import { checkStandardInput } from './sources.ts';
import { isInteractive, print } from './stdout.ts';

interface LessonRequest extends Request {
  readonly list?: boolean;
  readonly allow?: readonly string[];
  /** From 1. */
  readonly step?: number;
}

type Opener = (screen: Screen) => State;

/** A step of a lesson, as plain data. Both are counted from 0. */
interface Place extends Omit<Course, 'lessons'> {
  readonly lesson: number;
  readonly step: number;
}

const openerOf =
  ({ given, model, lesson, step }: Place): Opener =>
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
  const [{ SlidePainter }, { size, encode }] = await Promise.all([
    import('../lessons/slide.ts'),
    mediumFor(output, given),
  ]);
  const slides = new SlidePainter(size, given.background);
  yield encode({ image: slides.paint(open(slides.screen), false), labels: [] }, size);
}

/** One period of all that moves by itself. */
export async function lessonEncoder(setup: Place & { format: LoopFormat; frames?: number }): Promise<LoopEncoder> {
  const { given, format, frames } = setup;
  const [width, height] = given.size ?? LOOP_SIZE;
  const slides = new (await import('../lessons/slide.ts')).SlidePainter([width, height], given.background);
  const first = openerOf(setup)(slides.screen);
  const frameCount = frames ?? (canPlay(stepOf(first)) ? PERIOD * FRAMES_PER_SECOND : 1);
  const draw: Animation['draw'] = (frame) =>
    slides.paint({ ...first, time: first.time + (PERIOD * frame) / frameCount }, true);
  const loop = { width, height, frameCount, framesPerSecond: FRAMES_PER_SECOND, draw };
  return encoderFor(format, loop, slides.paper);
}

async function* paint(place: Place, output: Output, progress: Progress): AsyncIterable<Uint8Array> {
  const { format, frames } = output;
  if (!isAnimation(format))
    return yield* (format === 'txt' ? paintText : paintStill)(openerOf(place), output, place.given);
  const setup = { ...place, format, frames };
  yield* encodeLoop(await lessonEncoder(setup), { task: 'lesson', setup }, progress);
}

function findLesson(name: string, step: number, path: string | undefined): number {
  const names = LESSONS.map((each) => each.name);
  const index = names.indexOf(name.toLowerCase());
  if (index < 0) throw new WrongWord(`no lesson '${name}': choose ${names.join(', ')}`, name, names);
  const { steps } = LESSONS[index];
  if (step > steps.length) throw new UsageError(`--step takes 1 to ${steps.length} in ${name}, not ${step}`);
  if (path !== undefined && !steps.some(({ model }) => model)) {
    const others = LESSONS.filter((lesson) => lesson.steps.some(({ model }) => model)).map((each) => each.name);
    throw new UsageError(`${name} needs its own models; these lessons take a file: ${others.join(', ')}`);
  }
  return index;
}

export async function lesson(
  name: string | undefined,
  path: string | undefined,
  given: Choices,
  request: LessonRequest,
): Promise<void> {
  const isSaving = request.output !== undefined || request.format !== undefined || request.frames !== undefined;
  const isLive = !isSaving && isInteractive();
  if (request.list && (name || isSaving || request.step))
    throw new UsageError('--list takes no lesson, step or output');
  if (!name && (isSaving || request.step)) throw new UsageError('name a lesson: ttymesh lesson --list shows them');
  if (request.list || (!name && !isLive)) return print(LESSONS.map((each) => `${listing(each)}\n`).join(''));
  checkStandardInput(path === undefined ? [] : [path]);

  const { step = 1 } = request;
  const index = name ? findLesson(name, step, path) : undefined;
  const output = outputOf(request, 1, given);
  if (output.kind === 'folder') throw new UsageError('a step makes one picture: give -o a file');
  if (given.background && output.format === 'txt')
    throw new UsageError('--background is for a slide: give -o FILE.png');
  if ('background' in given && !given.background) throw new UsageError('a slide needs an opaque --background');
  if (given.fps && isSaving) throw new UsageError('--fps is for a live lesson; a saved loop plays at 25 a second');
  const progress = progressFor(output);

  async function teach(course: Course, inputs: readonly string[]): Promise<void> {
    progress.clear();
    if (isLive) return (await import('../lessons/player.ts')).runLessons(course, index, step - 1);
    const place = { given, model: course.model, lesson: index ?? 0, step: step - 1 };
    await deliver(output, paint(place, output, progress), inputs, progress);
    progress.clear();
  }

  if (path === undefined) return teach({ lessons: LESSONS, given }, []);
  await forEachModel([{ path, allow: request.allow }], progress, async (model, source) => {
    await model.loadTextures();
    await teach({ lessons: LESSONS, given, model: model.scene }, model.named);
    if (!isLive && takesNotes(output)) say(noteLines(source, model.notes));
  });
}
