import type { Source } from '../files/source.ts';
import type { Subject } from '../picture/picture.ts';
import type { Choices } from '../settings/options.ts';
import { exporterFor } from './exporter.ts';
import { forEachModel } from './loading.ts';
import { noteLines, printNotes } from './notes.ts';
import { deliver, type OutputRequest, outputOf, progressFor, takesNotes } from './output.ts';
import { subjectOf } from './subjects.ts';

export async function exportPictures(
  sources: readonly Source[],
  choices: Choices,
  request: OutputRequest,
): Promise<void> {
  const output = outputOf(request, sources.length, choices);
  const progress = progressFor(output);
  if (output.kind === 'sheet')
    return (await import('./sheet/sheet.ts')).renderSheet(sources, choices, output, progress);
  if (output.kind === 'folder') return (await import('./folder.ts')).renderEach(sources, choices, output, progress);

  const subjects: Subject[] = [];
  const lines = (): string[] => subjects.flatMap(({ notes }, i) => noteLines(sources[i], notes));
  const paint = await exporterFor(output, choices, progress, lines);
  let inputs: readonly string[] = [];
  await forEachModel(sources, progress, async (model, source) => {
    subjects.push(await subjectOf(model, source, choices));
    inputs = inputs.concat(model.named);
    if (subjects.length < sources.length) return;
    progress.show('Drawing');
    const notes: string[] = [];
    await deliver(output, paint(subjects, notes), inputs, progress);
    progress.clear();
    if (takesNotes(output)) printNotes([...lines(), ...noteLines(sources[0], notes)]);
  });
}
