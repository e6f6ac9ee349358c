import { realpathSync, statSync } from 'node:fs';
import { dirname, extname, resolve } from 'node:path';
import { type Content, wholeOf } from '../formats/content.ts';
import { MAX_DEPTH } from '../formats/limits.ts';
import { readModel } from '../formats/read-model.ts';
import { InputError, type Model, type ParsedAhead, type ReadContext } from '../formats/reader.ts';
import { errorAt } from './errors.ts';
import { OpenFile, type Progress } from './open-file.ts';
import { openContent, unpacked } from './read.ts';
import { SideFiles } from './side-files.ts';

interface LoadOptions {
  /** Told the share done, 0 to 1, about every 15 ms. */
  onProgress?(fraction: number): void;
  /** Told of each file just before it is read, and of where a side file that is missing would be. */
  onFile?(path: string): void;
  /** Told of each file of `named`, once, even if the load then fails. */
  onNamed?(path: string): void;
  /** Stops the load, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface LoadedModel extends Model {
  /** The absolute path of every file that was read for the model. `loadTextures` may add more. */
  readonly sources: readonly string[];
  /** The absolute path of every file that it names, read or not, `sources` among them. */
  readonly named: readonly string[];
}

const WORK_MS = 15;
/** The share of a load that goes to reading and unpacking the file. */
const READING_SHARE = 0.15;
/** With less to parse, a worker saves no more time than its start and the copying of its results take. */
const BYTES_PER_THREAD = 64e6;

/** The extension that tells the format, in lower case and without a `.gz` after it. */
export const extensionOf = (path: string): string => extname(path.toLowerCase().replace(/\.gz$/, ''));

/**
 * Reads a model from a file, a pipe or, for `-`, standard input.
 * @throws InputError with one line that starts with the path, such as `bad.obj: line 12: …`
 */
export async function loadModel(path: string, options: LoadOptions = {}): Promise<LoadedModel> {
  const load = new Load(options);
  try {
    return { ...(await load.model(path, [])), sources: load.sources, named: load.named };
  } catch (error) {
    options.signal?.throwIfAborted();
    throw errorAt(path === '-' ? 'standard input' : path, error);
  } finally {
    load.isOver = true;
  }
}

/** A model that is a link may have its side files beside either end. One from a pipe has only the current folder. */
function sideFilesOf(path: string): SideFiles[] {
  if (path === '-' || !statSync(path).isFile()) return [SideFiles.within('.')];
  const real = dirname(realpathSync(path));
  return (path.startsWith('/dev/') ? [real] : [...new Set([dirname(resolve(path)), real])]).map(SideFiles.around);
}

async function parseAhead(text: Content, cuts: readonly number[]): Promise<ParsedAhead | undefined> {
  const workers = Math.floor(text.length / BYTES_PER_THREAD) - 1;
  if (workers < 1 || !(text instanceof OpenFile)) return undefined;
  return (await import('./obj-threads.ts')).parseInWorkers(text, cuts, workers);
}

/** The reading of one model, with all that it includes. */
class Load {
  readonly sources: string[] = [];
  readonly named: string[] = [];
  /** Textures are read after this, and are no part of the progress. */
  isOver = false;
  private readonly options: LoadOptions;
  private readonly included = new Map<string, Promise<Model>>();
  private readonly seen = new Set<string>();
  private readonly known = new Set<string>();
  private lastPause = Date.now();
  private done = 0;

  constructor(options: LoadOptions) {
    this.options = options;
  }

  /** `parents` are the real paths of the models that include this one. */
  async model(path: string, parents: readonly string[]): Promise<Model> {
    this.options.signal?.throwIfAborted();
    const share = (from: number, to: number) => (fraction: number) =>
      this.progress(parents.length > 0 ? 0 : from + (to - from) * fraction);
    let folders: SideFiles[] | undefined;
    const mention = (name: string): void => {
      folders ??= sideFilesOf(path);
      for (const meant of folders.flatMap((folder) => folder.meanings(name))) this.name(meant);
    };
    const find = (name: string): string | undefined => {
      mention(name);
      folders ??= sideFilesOf(path);
      const found = folders.reduce<string | undefined>((first, folder) => first ?? folder.find(name), undefined);
      if (!found) this.options.onFile?.(resolve(dirname(path), ...name.split(/[\\/]/).filter((part) => part !== '..')));
      return found;
    };
    const context: ReadContext = {
      progress: share(READING_SHARE, 1),
      readSideFile: async (name) => {
        await this.progress(0);
        const found = find(name);
        return found === undefined ? undefined : this.read(found, share(0, 0), wholeOf).catch(() => undefined);
      },
      convert: async (bytes, extension) =>
        (await import('./assimp.ts')).convertWithAssimp(bytes, extension, this.options.signal),
      mention,
      parseAhead,
      readModel: (name) => this.include(name, find(name), [...parents, resolve(path)]),
    };
    return this.read(path, share(0, READING_SHARE / 2), async (packed) =>
      readModel(await unpacked(packed, share(READING_SHARE / 2, READING_SHARE)), extensionOf(path), context),
    );
  }

  private async include(name: string, path: string | undefined, parents: readonly string[]): Promise<Model> {
    try {
      if (!path) throw new InputError("not found in the scene's folder or the one above");
      if (parents.includes(path)) throw new InputError('includes itself');
      if (parents.length > MAX_DEPTH) throw new InputError('included too deeply');
      const model = this.included.get(path) ?? this.model(path, parents);
      this.included.set(path, model);
      return await model;
    } catch (error) {
      throw errorAt(name, error);
    }
  }

  private name(path: string): void {
    if (this.known.has(path)) return;
    this.known.add(path);
    this.named.push(path);
    this.options.onNamed?.(path);
  }

  /** The file stays open while `use` runs. */
  private async read<T>(path: string, progress: Progress, use: (content: Content) => Promise<T>): Promise<T> {
    const source = path === '-' ? '/dev/stdin' : resolve(path);
    if (!this.seen.has(source)) this.sources.push(source);
    this.seen.add(source);
    this.name(source);
    this.options.onFile?.(source);
    const content = await openContent(path, progress, this.options.signal);
    try {
      return await use(content);
    } finally {
      if (content instanceof OpenFile) content.close();
    }
  }

  /** Lets the event loop run now and then, so that keys work during a load. */
  private async progress(fraction: number): Promise<void> {
    this.done = Math.max(this.done, fraction);
    if (Math.abs(Date.now() - this.lastPause) >= WORK_MS) {
      if (!this.isOver) this.options.onProgress?.(this.done);
      await new Promise((resume) => setImmediate(resume));
      this.lastPause = Date.now();
    }
    this.options.signal?.throwIfAborted();
  }
}
