// `render -o DIR/`: a file for each model.
import { createReadStream, existsSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { withCleanup } from '../files/cleanup.ts';
import { errorAt } from '../files/errors.ts';
import { writeWhole } from '../files/write.ts';
import type { Choices } from '../viewer/settings/options.ts';
import type { Source } from '../viewer/source.ts';
import { reportError } from './errors.ts';
import { relativeNames } from './names.ts';
import type { Output } from './output.ts';
import { forEachModel, type Progress } from './progress.ts';
import { type Painter, subjectOf } from './subjects.ts';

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

export async function renderEach(
  sources: readonly Source[],
  choices: Choices,
  { path: folder = '.', format }: Output,
  paint: Painter,
  progress: Progress,
): Promise<void> {
  const names = new Names(sources);
  const nextPath = (index: number): string => join(folder, `${names.take(index)}.${format}`);
  const inputs = new Set(sources.map(({ path }) => identityOf(path)));
  // A file that is there already may be a texture of a later model, so its successor waits until all have been read.
  const waitingRoom = join(folder, `.ttymesh-${process.pid}.tmp`);
  const waiting = new Map<number, string>();

  async function drawAll(): Promise<void> {
    await forEachModel(sources, progress, async (model, source, index) => {
      const subject = await subjectOf(model, source, choices);
      for (const path of model.sources) inputs.add(identityOf(path));
      let path = nextPath(index);
      if (existsSync(path)) {
        waiting.set(index, path);
        makeFolder(waitingRoom);
        path = join(waitingRoom, String(index));
      }
      progress.show('Drawing');
      await writeWhole(path, paint([subject]), []);
    });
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
