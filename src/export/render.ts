import type { Source } from '../files/source.ts';
import type { Subject } from '../picture/picture.ts';
import type { Choices } from '../settings/options.ts';
import type { Progress } from '../terminal/progress.ts';
import { exporterFor } from './exporter.ts';
import { forEachModel } from './loading.ts';
import { noteLines, printNotes } from './notes.ts';
import { deliver, isAnimation, type Output, type OutputRequest, outputOf, progressFor, takesNotes } from './output.ts';
import type { DrawnModels } from './redraw.ts';
import type { FrameReadings } from './sequence.ts';
import { backlogFor } from './still.ts';
import { subjectOf } from './subjects.ts';

/** A watch gives what it has put into a folder of pictures so far, and what it has read of a sequence. */
export async function exportPictures(
  sources: readonly Source[],
  choices: Choices,
  request: OutputRequest,
  drawn?: DrawnModels,
  known?: FrameReadings,
): Promise<void> {
  const output = outputOf(request, sources.length, choices);
  const progress = progressFor(output);
  if (!choices.sequence) return exportTo(output, sources, choices, progress, drawn);
  const { chosenFrame, FrameReadings, framesToMeasure, renderSequenceLoop } = await import('./sequence.ts');
  const readings = known ?? new FrameReadings();
  const { kind, format } = output;
  if (isAnimation(format)) return renderSequenceLoop(sources, choices, { ...output, format }, progress, readings);
  const frames = kind === 'folder' ? sources : [chosenFrame(sources, choices)];
  const steady = await readings.withEnvelopeOf(framesToMeasure(sources, output), choices, progress);
  return exportTo(output, frames, steady, progress, drawn, readings.filesOf(sources));
}

/** The output may not replace a file of the sources, or one of `inputs`. */
async function exportTo(
  output: Output,
  sources: readonly Source[],
  choices: Choices,
  progress: Progress,
  drawn?: DrawnModels,
  inputs: readonly string[] = [],
): Promise<void> {
  if (output.kind === 'sheet')
    return (await import('./sheet/sheet.ts')).renderSheet(sources, choices, output, progress);
  if (output.kind === 'folder')
    return (await import('./folder.ts')).renderEach(sources, choices, output, progress, drawn);

  const subjects: Subject[] = [];
  const lines = (): string[] => subjects.flatMap(({ notes }, i) => noteLines(sources[i], notes));
  const paint = await exporterFor(output, choices, progress, lines);
  const backlog = backlogFor(output, choices);
  await forEachModel(sources, progress, async (model, source) => {
    subjects.push(await subjectOf(model, source, choices, backlog));
    inputs = inputs.concat(model.named);
    if (subjects.length < sources.length) return;
    progress.show('Drawing');
    const notes: string[] = [];
    await deliver(output, paint(subjects, notes, backlog), inputs, progress);
    progress.clear();
    if (takesNotes(output)) printNotes([...lines(), ...noteLines(sources[0], notes)]);
  });
}
