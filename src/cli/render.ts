import { pictureDrawer, type Subject } from '../viewer/picture.ts';
import { isInspecting } from '../viewer/settings/inspection.ts';
import { type Choices, viewOf } from '../viewer/settings/options.ts';
import type { Source } from '../viewer/source.ts';
import { mediumFor } from './medium.ts';
import { noteLines, say } from './notes.ts';
import { deliver, isAnimation, type Output, outputOf, type Request, takesNotes } from './output.ts';
import { forEachModel, Progress, progressFor } from './progress.ts';
import { drawStill, emptyNotes } from './still.ts';
import { type Painter, subjectOf } from './subjects.ts';

const FEWEST_BANDED_PIXELS = 2_000_000;

/** `linesBelow` gives what will be printed under the picture. */
export async function painterFor(
  output: Output,
  choices: Choices,
  progress = new Progress(false),
  linesBelow = (): string[] => [],
): Promise<Painter> {
  const { format, frames } = output;
  if (isAnimation(format)) {
    const { paintLoop } = await import('./animate.ts');
    return (subjects, notes) => paintLoop({ subjects, choices, format, frames }, progress, notes);
  }
  const [{ size: whole, sizeAbove, backdrop, gridOf, encode }, draw] = await Promise.all([
    mediumFor(output, choices),
    pictureDrawer(choices, { isText: format === 'txt' }),
  ]);
  if (format === 'png' && whole[0] * whole[1] >= FEWEST_BANDED_PIXELS && !isInspecting(choices)) {
    const { paintInBands } = await import('./bands.ts');
    return async function* (subjects, notes) {
      const [{ scene }, grid] = [subjects[0], gridOf(whole)];
      // The models of a folder have the threads already.
      const { bytes, blank } = await paintInBands({ scene, choices, canvas: grid }, progress, output.kind !== 'folder');
      const shot = viewOf(scene, choices);
      const attempt = { draw, subjects, grid, frameCount: 1, shotAt: () => shot };
      if (blank || shot.ground) notes.push(...(await emptyNotes(attempt, blank)));
      yield bytes;
    };
  }
  return async function* (subjects, notes) {
    const fitting = sizeAbove(linesBelow());
    if (!fitting) {
      progress.clear();
      say(linesBelow());
    }
    const size = fitting ?? whole;
    const still = await drawStill(draw, subjects, choices, {
      grid: gridOf(size),
      backdrop,
      isQuiet: !takesNotes(output),
    });
    notes.push(...still.notes);
    yield encode(still.picture, size);
  };
}

export async function render(sources: readonly Source[], choices: Choices, request: Request): Promise<void> {
  const output = outputOf(request, sources.length, choices);
  const progress = progressFor(output);
  if (output.kind === 'sheet')
    return (await import('./sheet/sheet.ts')).renderSheet(sources, choices, output, progress);
  if (output.kind === 'folder') return (await import('./folder.ts')).renderEach(sources, choices, output, progress);

  const subjects: Subject[] = [];
  const lines = (): string[] => subjects.flatMap(({ notes }, i) => noteLines(sources[i], notes));
  const paint = await painterFor(output, choices, progress, lines);
  let inputs: readonly string[] = [];
  await forEachModel(sources, progress, async (model, source) => {
    subjects.push(await subjectOf(model, source, choices));
    inputs = inputs.concat(model.named);
    if (subjects.length < sources.length) return;
    progress.show('Drawing');
    const notes: string[] = [];
    await deliver(output, paint(subjects, notes), inputs, progress);
    progress.clear();
    if (takesNotes(output)) say([...lines(), ...noteLines(sources[0], notes)]);
  });
}
