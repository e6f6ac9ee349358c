import { fromCold } from '../viewer/cold-start.ts';
import { pictureDrawer, type Subject } from '../viewer/picture.ts';
import { isInspecting } from '../viewer/settings/inspection.ts';
import { type Choices, viewOf } from '../viewer/settings/options.ts';
import type { Source } from '../viewer/source.ts';
import { mediumFor } from './medium.ts';
import { deliver, isAnimation, type Output, outputOf, type Request } from './output.ts';
import { forEachModel, Progress, progressFor } from './progress.ts';
import { type Painter, subjectOf } from './subjects.ts';

const FEWEST_BANDED_PIXELS = 2_000_000;

export async function painterFor(output: Output, choices: Choices, progress = new Progress(false)): Promise<Painter> {
  const { format, frames } = output;
  if (isAnimation(format)) {
    const { paintLoop } = await import('./animate.ts');
    return (subjects) => paintLoop({ subjects, choices, format, frames }, progress);
  }
  const [{ size, backdrop, gridOf, encode }, draw] = await Promise.all([
    mediumFor(output, choices),
    pictureDrawer(choices, { isText: format === 'txt' }),
  ]);
  if (format === 'png' && size[0] * size[1] >= FEWEST_BANDED_PIXELS && !isInspecting(choices)) {
    const { paintInBands } = await import('./bands.ts');
    return async function* ([{ scene }]) {
      // The models of a folder have the threads already.
      yield paintInBands({ scene, choices, canvas: gridOf(size) }, progress, output.kind !== 'folder');
    };
  }
  return async function* (subjects) {
    const view = viewOf(subjects[0].scene, choices);
    const picture = fromCold(() => draw(subjects, view, gridOf(size), { backdrop }));
    yield encode(picture, size);
  };
}

export async function render(sources: readonly Source[], choices: Choices, request: Request): Promise<void> {
  const output = outputOf(request, sources.length, choices);
  const progress = progressFor(output);
  if (output.kind === 'sheet')
    return (await import('./sheet/sheet.ts')).renderSheet(sources, choices, output, progress);
  if (output.kind === 'folder') return (await import('./folder.ts')).renderEach(sources, choices, output, progress);

  const paint = await painterFor(output, choices, progress);
  const subjects: Subject[] = [];
  let inputs: readonly string[] = [];
  await forEachModel(sources, progress, async (model, source) => {
    subjects.push(await subjectOf(model, source, choices));
    inputs = inputs.concat(model.sources);
    if (subjects.length < sources.length) return;
    progress.show('Drawing');
    await deliver(output, paint(subjects), inputs, progress);
  });
}
