import { UsageError } from '../base/errors.ts';
import { forEachModel } from '../export/loading.ts';
import { noteLines, printNotes } from '../export/notes.ts';
import { deliver, type OutputRequest, outputOf, progressFor, takesNotes } from '../export/output.ts';
import { exportStep, presetsOf, type StepPosition, saveSlides } from '../lessons/export.ts';
import { listing } from '../lessons/menu.ts';
import { type Assignment, presetOf, settableNames } from '../lessons/presets.ts';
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
  /** Each is NAME=VALUE. */
  readonly set?: readonly string[];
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

function assignmentOf(word: string): Assignment {
  const [, name, text] = word.match(/^([^=]+)=(.*)$/s) ?? [];
  if (!name) throw new UsageError(`--set takes NAME=VALUE, such as angle=37, not '${word}'`);
  return [name.trim().toLowerCase(), text];
}

/** One step, a lesson's or all, each with what `--set` says of it. Every name must be one that some of them have. */
function placesOf(course: Course, words: readonly string[], lesson?: number, step?: number): StepPosition[] {
  const assignments = words.map(assignmentOf);
  const inLesson = LESSONS.flatMap(({ name, steps }, i) =>
    steps.map((own, k) => ({ lesson: i, step: k, own, title: `step ${k + 1} of ${name}` })),
  ).filter((each) => each.lesson === (lesson ?? each.lesson));
  const chosen = inLesson.filter((each) => each.step === (step ?? each.step));
  const known = [...new Set(chosen.flatMap(({ own }) => settableNames(own, course)))];
  for (const [name] of assignments.filter(([each]) => !known.includes(each))) {
    const other = inLesson.find(({ own }) => settableNames(own, course).includes(name));
    const lack = `${chosen.length === 1 ? `${chosen[0].title} has no` : 'no step has the'} value '${name}'`;
    if (other) throw new UsageError(`${lack}, but --step ${other.step + 1} has`);
    throw new WrongWord(lesson === undefined ? lack : `${lack}: choose ${known.join(', ')}`, name, known);
  }
  const { given, model } = course;
  return chosen.map(({ own, title, ...place }) => ({
    ...place,
    given,
    model,
    preset: presetOf(own, course, assignments, title),
  }));
}

export async function lesson(
  name: string | undefined,
  path: string | undefined,
  given: Choices,
  request: LessonRequest,
): Promise<void> {
  const { list, step, set = [], allow = [] } = request;
  const isSaving = request.output !== undefined || request.format !== undefined || request.frames !== undefined;
  const isLive = !isSaving && isInteractive();
  const isAboutSteps = isSaving || step !== undefined || set.length > 0;
  if (list && (name || isAboutSteps)) throw new UsageError('--list takes no lesson, step or output');
  if (list || (!name && !isLive && !isAboutSteps)) return print(LESSONS.map((each) => `${listing(each)}\n`).join(''));
  checkStandardInput(path === undefined ? [] : [path]);

  const index = name ? findLesson(name, step ?? 1, path) : undefined;
  const output = outputOf(request, 1, given);
  const isFolder = output.kind === 'folder';
  if (!name && isAboutSteps && (!isFolder || step))
    throw new UsageError('name a lesson: ttymesh lesson --list shows them');
  if (given.background && output.format === 'txt')
    throw new UsageError('--background is for a slide: give -o FILE.png');
  if ('background' in given && !given.background) throw new UsageError('a slide needs an opaque --background');
  if (given.fps && isSaving) throw new UsageError('--fps is for a live lesson; a saved loop plays at 25 a second');
  const progress = progressFor(output);

  async function teach(course: Course, inputs: readonly string[]): Promise<void> {
    progress.clear();
    const places = placesOf(course, set, index, step ? step - 1 : isFolder ? undefined : 0);
    const [first] = places;
    if (isLive) {
      const command = await (await import('../lessons/player.ts')).runLessons(
        { ...course, presets: presetsOf(first) },
        index,
        first.step,
      );
      if (command) await print(`${command}\n`);
    } else if (isFolder) await saveSlides(places, output, inputs, progress);
    else await deliver(output, exportStep(first, output, progress), inputs, progress);
    progress.clear();
  }

  if (path === undefined) return teach({ lessons: LESSONS, given }, []);
  const modelWords = [path.replace(/^-(?=.)/, './-'), ...allow.flatMap((folder) => ['--allow', folder])];
  await forEachModel([{ path, allow: request.allow }], progress, async (model, source) => {
    await model.loadTextures();
    await teach({ lessons: LESSONS, given, model: model.scene, modelWords }, model.named);
    if (!isLive && takesNotes(output)) printNotes(noteLines(source, model.notes));
  });
}
