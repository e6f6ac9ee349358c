// `render -o DIR/`: a file for each model.
import { basename, dirname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Jobs } from '../base/threads/pool.ts';
import type { LoadedModel } from '../files/load.ts';
import type { Source } from '../files/source.ts';
import type { Choices } from '../settings/options.ts';
import type { Progress } from '../terminal/progress.ts';
import { forEachResult, modelJobs } from './batch.ts';
import { exporterFor } from './exporter.ts';
import { type Dependencies, Gallery } from './gallery.ts';
import { reportingFailure } from './loading.ts';
import { noteLines, printNotes } from './notes.ts';
import { isAnimation, type Output } from './output.ts';
import type { DrawnModels } from './redraw.ts';
import { backlogFor } from './still.ts';
import { subjectOf } from './subjects.ts';

interface Batch {
  readonly sources: readonly Source[];
  readonly choices: Choices;
  readonly output: Output;
}

interface Drawing extends Dependencies {
  readonly data: Uint8Array | AsyncIterable<Uint8Array>;
  /** Complete once `data` has been read. */
  readonly notes: readonly string[];
}

/** A missing file is also sought beside the model, so no picture may take its name there either. */
function dependenciesOf({ named, sources }: LoadedModel, { path }: Source, sought: readonly string[]): Dependencies {
  const missed = sought.filter((file) => !sources.includes(file));
  return { named, missed: missed.flatMap((file) => [file, join(dirname(path), basename(file))]) };
}

/** A loop is drawn while it is written, as it may be too large for memory. */
export async function stillJobs(
  { sources, choices, output }: Batch,
  progress?: Progress,
  named?: Set<string>,
): Promise<Jobs<Drawing>> {
  const isLoop = isAnimation(output.format);
  const paint = await exporterFor(output, choices, isLoop ? progress : undefined);
  async function draw(model: LoadedModel, source: Source, sought: readonly string[]): Promise<Drawing> {
    const backlog = backlogFor(output, choices);
    const subject = await subjectOf(model, source, choices, backlog);
    progress?.show('Drawing');
    const notes = [...model.notes];
    const pieces = paint([subject], notes, backlog);
    return { ...dependenciesOf(model, source, sought), data: isLoop ? pieces : await buffer(pieces), notes };
  }
  return modelJobs(sources, progress, draw, named);
}

/** With `drawn`, only the models that have changed since then are drawn. */
export async function renderEach(
  all: readonly Source[],
  choices: Choices,
  output: Output,
  progress: Progress,
  drawn?: DrawnModels,
): Promise<void> {
  const gallery = new Gallery(output, all);
  const due = drawn ? await drawn.due(all, choices, gallery) : all.map((source, place) => ({ source, place }));
  const sources = due.map(({ source }) => source);
  const saved = new Map<number, Dependencies>();
  const setup = { sources, choices, output };
  const named = new Set<string>();
  const jobs = await stillJobs(setup, progress, named);

  async function save(early: Drawing, index: number): Promise<void> {
    // If an earlier model's picture was taken for this one's missing texture, draw again without it.
    const { data, notes } = gallery.reserve(early) ? await jobs.run(index) : early;
    await gallery.add(due[index].place, data);
    saved.set(index, { named: early.named, missed: early.missed });
    progress.clear();
    printNotes(noteLines(sources[index], notes));
  }

  await gallery.fill(async () => {
    // The threads share the frames of a loop, and so loops are drawn one at a time.
    if (!isAnimation(output.format)) await forEachResult(jobs, { task: 'stills', setup }, progress, save);
    else for (const i of sources.keys()) await reportingFailure(progress, async () => save(await jobs.run(i), i));
    // A model that failed has its files too.
    gallery.reserve({ named: [...named], missed: [] });
  });
  const ofFailures = { named: [...named], missed: [] };
  for (const [index, { source, place }] of due.entries())
    drawn?.record(source, saved.get(index) ?? ofFailures, saved.has(index) ? gallery.pathOf(place) : undefined);
}
