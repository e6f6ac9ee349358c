// `render --sequence`: an animation of the frames, a still of one, or a folder with a still of each.
import { InputError } from '../base/errors.ts';
import { loadFrame } from '../files/load-frame.ts';
import type { Source } from '../files/source.ts';
import { Survey, sampleOfFrames } from '../picture/survey.ts';
import type { Choices } from '../settings/options.ts';
import type { Progress } from '../terminal/progress.ts';
import { reportError } from '../terminal/stderr.ts';
import type { LoopFormat } from './animation.ts';
import { noteLines, printNotes } from './notes.ts';
import { deliver, type Output } from './output.ts';
import { paintSequence } from './sequence-loop.ts';

/** Measures frames, and remembers them. A watch keeps one, and so reads only the frames that have changed. */
export class FrameReadings {
  private readonly survey = new Survey();
  /** What the last reading of each frame found: the files that it names, and its notes. */
  private readonly readings = new Map<
    string,
    { readonly named: readonly string[]; readonly notes: readonly string[] }
  >();

  /** Goes through `frames`, and gives the settings that draw them all alike. `onBad` is told of each that fails. */
  async withEnvelopeOf(
    frames: readonly Source[],
    choices: Choices,
    progress: Progress,
    onBad?: (frame: Source, error: unknown) => void,
  ): Promise<Choices> {
    const { survey, readings } = this;
    async function load(frame: Source) {
      const named: string[] = [];
      readings.set(frame.path, { named, notes: [] });
      const model = await loadFrame(frame, choices.watch === true, (file) => named.push(file));
      readings.set(frame.path, { named, notes: model.notes });
      return model;
    }
    // A frame that is not read again is watched all the same.
    for (const { path, watch } of frames) for (const file of readings.get(path)?.named ?? []) watch?.onFile(file);
    let [done, found] = [0, choices];
    for await (const { frame, envelope, error } of survey.of(frames, choices, load)) {
      if (error) onBad?.(frame, error);
      progress.show(`Measuring ${frames.length} frames`, ++done / frames.length);
      found = { ...choices, envelope };
    }
    return found;
  }

  /** The files that the output may not replace. */
  filesOf(frames: readonly Source[]): string[] {
    return frames.flatMap(({ path }) => [path, ...(this.readings.get(path)?.named ?? [])]);
  }

  /** Frames mostly have the same notes, so each is told for the first that has it. */
  distinctNotes(frames: readonly Source[]): string[] {
    const told = new Set<string>();
    const isNew = (note: string) => !told.has(note) && told.add(note);
    return frames.flatMap((frame) => noteLines(frame, this.readings.get(frame.path)?.notes.filter(isNew)));
  }
}

/** A still has the camera and the range that the viewer has. A folder of them is measured whole. */
export const framesToMeasure = (frames: readonly Source[], { kind }: Output): readonly Source[] =>
  kind === 'folder' ? frames : sampleOfFrames(frames);

export function chosenFrame(frames: readonly Source[], { frame = frames.length }: Choices): Source {
  if (frame > frames.length) throw new InputError(`no frame ${frame}: the last is ${frames.length}`);
  return frames[frame - 1];
}

/** `count` of the frames, evenly spread from the first to the last. */
const spread = (frames: readonly Source[], count: number): Source[] =>
  Array.from({ length: count }, (_, i) => frames[Math.round((i * (frames.length - 1)) / Math.max(1, count - 1))]);

/** A bad frame is named, and left out. */
export async function renderSequenceLoop(
  sources: readonly Source[],
  given: Choices,
  output: Output & { readonly format: LoopFormat },
  progress: Progress,
  readings: FrameReadings,
): Promise<void> {
  const start = given.frame ? sources.indexOf(chosenFrame(sources, given)) : 0;
  const turned = [...sources.slice(start), ...sources.slice(0, start)];
  const wanted = output.frames ? spread(turned, output.frames) : turned;
  const errors = new Map<Source, unknown>();
  const isWanted = new Set(wanted);
  const measured = sources.filter((source) => isWanted.has(source));
  const choices = await readings.withEnvelopeOf(measured, given, progress, (frame, error) => errors.set(frame, error));
  progress.clear();
  for (const frame of measured) if (errors.has(frame)) reportError(errors.get(frame));
  const frames = wanted.filter((frame) => !errors.has(frame));
  const main = measured.findLast((frame) => !errors.has(frame));
  if (!main) return;
  const notes: string[] = [];
  const pieces = paintSequence({ frames, main, choices, format: output.format }, progress, notes);
  await deliver(output, pieces, readings.filesOf(sources), progress).finally(() => progress.clear());
  printNotes([...readings.distinctNotes(frames), ...noteLines(main, notes)]);
}
