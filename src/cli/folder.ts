// `render -o DIR/`: a file for each model.
import { createReadStream, existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { withCleanup } from '../files/cleanup.ts';
import { errorAt } from '../files/errors.ts';
import { writeWhole } from '../files/write.ts';
import type { Choices } from '../viewer/settings/options.ts';
import type { Source } from '../viewer/source.ts';
import { forEachResult, modelJobs } from './batch.ts';
import { reportError } from './errors.ts';
import { relativeNames } from './names.ts';
import { isAnimation, type Output } from './output.ts';
import { forEachModel, type Progress } from './progress.ts';
import { painterFor } from './render.ts';
import { subjectOf } from './subjects.ts';
import type { Jobs } from './threads/pool.ts';

const withoutExtension = (name: string): string => name.replace(/(?<=.)\.[^.]+?(\.gz)?$/i, '');

/** Some file systems take these for one name. */
const folded = (name: string): string => name.normalize().toLowerCase();

/** The same for all names of one file, and undefined if there is none. */
function identityOf(path: string): string | undefined {
  const stats = existsSync(path) ? statSync(path, { bigint: true }) : undefined;
  return stats && `${stats.dev}:${stats.ino}`;
}

/** Names for the pictures, each unlike the others. */
class Names {
  /** For each source, from the shortest name to the fullest. */
  private readonly forms: string[][];
  private readonly uses = new Map<string, number>();
  private readonly taken = new Set<string>();

  constructor(sources: readonly Source[]) {
    this.forms = relativeNames(sources).map((names) => {
      const [file, whole] = [names[names.length - 1], names.join('-')];
      return [withoutExtension(file), file, [...names.slice(0, -1), withoutExtension(file)].join('-'), whole];
    });
    for (const forms of this.forms) {
      for (const form of new Set(forms.map(folded))) this.uses.set(form, (this.uses.get(form) ?? 0) + 1);
    }
  }

  /** Whether a file that is looked for might be found in one of the pictures so far. */
  covers(path: string): boolean {
    return this.taken.has(folded(withoutExtension(basename(path))));
  }

  /** The shortest form that no other source has, or else a numbered one. Each call gives a new name. */
  take(index: number): string {
    const forms = this.forms[index];
    const isFree = (form: string): boolean => !this.taken.has(folded(form));
    let name = forms.find((form) => this.uses.get(folded(form)) === 1 && isFree(form));
    for (let number = 1; name === undefined; number++) {
      const numbered = `${forms[2]}-${number}`;
      if (isFree(numbered) && !this.uses.has(folded(numbered))) name = numbered;
    }
    this.taken.add(folded(name));
    return name;
  }
}

interface Batch {
  readonly sources: readonly Source[];
  readonly choices: Choices;
  readonly output: Output;
}

interface Still {
  readonly bytes: Uint8Array;
  /** The files that were read for it, and those that were not found. */
  readonly read: readonly string[];
  readonly missed: readonly string[];
}

export async function stillJobs({ sources, choices, output }: Batch, progress?: Progress): Promise<Jobs<Still>> {
  const paint = await painterFor(output, choices);
  return modelJobs(sources, progress, async (model, source, sought) => {
    const subject = await subjectOf(model, source, choices);
    progress?.show('Drawing');
    const read = new Set(model.sources);
    return { bytes: await buffer(paint([subject])), read: [...read], missed: sought.filter((path) => !read.has(path)) };
  });
}

export async function renderEach(
  sources: readonly Source[],
  choices: Choices,
  output: Output,
  progress: Progress,
): Promise<void> {
  const { path: folder = '.', format } = output;
  const names = new Names(sources);
  const nextPath = (index: number): string => join(folder, `${names.take(index)}.${format}`);
  const inputs = new Set(sources.map(({ path }) => identityOf(path)));
  // A file that is there already may be a texture of a later model, so its successor waits until all have been read.
  const waitingRoom = join(folder, `.ttymesh-${process.pid}.tmp`);
  const waiting = new Map<number, string>();

  async function save(index: number, data: Uint8Array | AsyncIterable<Uint8Array>, read: readonly string[]) {
    for (const path of read) inputs.add(identityOf(path));
    let path = nextPath(index);
    if (existsSync(path)) {
      waiting.set(index, path);
      makeFolder(waitingRoom);
      path = join(waitingRoom, String(index));
    }
    await writeWhole(path, data, []);
  }

  /** One at a time, as threads share the frames of each. */
  async function drawLoops(): Promise<void> {
    const paint = await painterFor(output, choices, progress);
    await forEachModel(sources, progress, async (model, source, index) =>
      save(index, paint([await subjectOf(model, source, choices)]), model.sources),
    );
  }

  async function drawStills(): Promise<void> {
    const setup = { sources, choices, output };
    const jobs = await stillJobs(setup, progress);
    await forEachResult(jobs, { task: 'stills', setup }, progress, async (early, index) => {
      // A texture that was missing ahead of the model's turn may be an earlier model's picture.
      const { bytes, read } = early.missed.some((path) => names.covers(path)) ? await jobs.run(index) : early;
      await save(index, bytes, read);
    });
  }

  async function drawAll(): Promise<void> {
    await (isAnimation(format) ? drawLoops() : drawStills());
    inputs.delete(undefined);
    for (let [index, path] of waiting) {
      const draft = join(waitingRoom, String(index));
      while (inputs.has(identityOf(path))) path = nextPath(index);
      if (existsSync(draft)) await writeWhole(path, createReadStream(draft), []).catch(reportError);
    }
  }

  makeFolder(folder);
  await withCleanup(drawAll, () => rmSync(waitingRoom, { recursive: true, force: true }));
}

function makeFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    throw errorAt(
      path,
      (error as NodeJS.ErrnoException).code === 'EEXIST' ? { code: 'EEXIST', message: 'is not a folder' } : error,
    );
  }
}
