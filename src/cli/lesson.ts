import { UsageError } from '../base/errors.ts';
import { forEachModel } from '../export/loading.ts';
import { noteLines, printNotes } from '../export/notes.ts';
import { deliver, type OutputRequest, outputOf, progressFor, takesNotes } from '../export/output.ts';
import { exportStep } from '../lessons/export.ts';
import { listing } from '../lessons/menu.ts';
import type { Course } from '../lessons/state.ts';
import { LESSONS } from '../lessons/table.ts';
import type { Choices } from '../settings/options.ts';
import { isInteractive, print } from '../terminal/stdout.ts';
import { WrongWord } from './errors.ts';
import { checkStandardInput } from './sources.ts';

interface LessonRequest extends OutputRequest {
  readonly list?: boolean;
  readonly allow?: readonly string[];
  /** From 1. */
  readonly step?: number;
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
    await deliver(output, exportStep(place, output, progress), inputs, progress);
    progress.clear();
  }

  if (path === undefined) return teach({ lessons: LESSONS, given }, []);
  await forEachModel([{ path, allow: request.allow }], progress, async (model, source) => {
    await model.loadTextures();
    await teach({ lessons: LESSONS, given, model: model.scene }, model.named);
    if (!isLive && takesNotes(output)) printNotes(noteLines(source, model.notes));
  });
}
