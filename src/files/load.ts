import { dirname, join } from 'node:path';
import { InputError } from '../base/errors.ts';
import { type Content, wholeOf } from '../formats/content.ts';
import { MAX_DEPTH } from '../formats/limits.ts';
import { readModel } from '../formats/read-model.ts';
import { type ParsedModel, type ReadContext, RefusalError } from '../formats/reader.ts';
import { Boundary } from './boundary.ts';
import { DEMOS } from './demos.ts';
import { absolute } from './disk.ts';
import { errorAt } from './errors.ts';
import type { Match } from './lookup.ts';
import { extensionOf } from './model-names.ts';
import { OpenFile, type ProgressCallback } from './open-file.ts';
import { openContent, unpacked } from './read.ts';
import { SideFiles } from './side-files.ts';

export interface FileLoadOptions {
  /** More folders, or single files, that side files may come from. */
  readonly allow?: readonly string[];
  /** Told the share done, 0 to 1, about every 15 ms. */
  onProgress?(fraction: number): void;
  /** Told of each file just before it is read, and of where a side file that is missing would be. */
  onFile?(path: string): void;
  /** Told of each file of `named`, once, even if the load then fails. */
  onNamed?(path: string): void;
  /** Stops the load, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

export interface LoadedModel extends ParsedModel {
  /** The absolute path of every file that was read for the model. `loadTextures` may add more. */
  readonly sources: readonly string[];
  /** The absolute path of every file that it names, read or not, `sources` among them. */
  readonly named: readonly string[];
}

const WORK_MS = 15;
/** The share of a load that goes to reading and unpacking the file. */
const READING_SHARE = 0.15;

/**
 * Reads a model from a file, a pipe, bytes or, for `-`, standard input.
 * @throws InputError with one line that starts with the path, such as `bad.obj: line 12: …`
 */
export async function loadModelFile(source: string | Uint8Array, options: FileLoadOptions = {}): Promise<LoadedModel> {
  const load = new Load(source, options);
  try {
    return { ...(await load.model(source, [])), sources: load.sources, named: load.named };
  } catch (error) {
    options.signal?.throwIfAborted();
    throw errorAt(typeof source !== 'string' ? 'model in memory' : source === '-' ? 'standard input' : source, error);
  } finally {
    load.isOver = true;
  }
}

/** The reading of one model, with all that it includes. */
class Load {
  readonly sources: string[] = [];
  readonly named: string[] = [];
  /** Textures are read after this, and are no part of the progress. */
  isOver = false;
  private readonly source: string | Uint8Array;
  private readonly options: FileLoadOptions;
  private boundary?: Boundary;
  private readonly included = new Map<string, Promise<ParsedModel>>();
  private readonly seen = new Set<string>();
  private readonly known = new Set<string>();
  private lastPause = Date.now();
  private done = 0;

  constructor(source: string | Uint8Array, options: FileLoadOptions) {
    this.source = source;
    this.options = options;
  }

  /** `parents` are the real paths of the models that include this one. */
  async model(source: string | Uint8Array, parents: readonly string[]): Promise<ParsedModel> {
    this.options.signal?.throwIfAborted();
    const path = typeof source === 'string' ? source : '';
    const share = (from: number, to: number) => (fraction: number) =>
      this.progress(parents.length > 0 ? 0 : from + (to - from) * fraction);
    // Most models name no file, but a mistake in `allow` is told at once.
    const boundary = (): Boundary => (this.boundary ??= new Boundary(this.source, this.options.allow ?? []));
    if (this.options.allow?.length) boundary();
    let made: SideFiles | undefined;
    const sideFiles = (): SideFiles => {
      made ??= new SideFiles(boundary(), parents.length > 0 ? [dirname(path)] : boundary().home);
      return made;
    };
    const mention = (name: string): void => {
      for (const meant of sideFiles().meanings(name)) this.name(meant);
    };
    const find: SideFiles['find'] = (name, kind) => {
      mention(name);
      let match: Match | undefined;
      try {
        match = sideFiles().find(name, kind);
        return match;
      } catch (error) {
        // A scene's reader is told the name with every error.
        throw error instanceof RefusalError && kind !== 'model' ? new RefusalError(error.reason, name) : error;
      } finally {
        if (!match)
          this.options.onFile?.(absolute(join(dirname(path), ...name.split(/[\\/]/).filter((part) => part !== '..'))));
      }
    };
    const context: ReadContext = {
      progress: share(READING_SHARE, 1),
      readSideFile: async (name, kind, read = wholeOf) => {
        await this.progress(0);
        const match = find(name, kind);
        return match && this.read(match.real, share(0, 0), read).catch(() => undefined);
      },
      mention,
      demos: new Map(DEMOS.map(({ name, path }) => [name, () => this.demo(path)])),
      convert: async (bytes, extension) =>
        (await import('./assimp.ts')).convertWithAssimp(bytes, extension, this.options.signal),
      readModel: async (name) => {
        try {
          const match = find(name, 'model');
          if (!match) throw new InputError("not found in the scene's folder or the one above");
          return await sideFiles().provenModel(match, this.include(match.real, [...parents, absolute(path)]));
        } catch (error) {
          throw errorAt(name, error);
        }
      },
    };
    const parse = async (packed: Content): Promise<ParsedModel> =>
      readModel(await unpacked(packed, share(READING_SHARE / 2, READING_SHARE)), extensionOf(path), context);
    return typeof source === 'string' ? this.read(source, share(0, READING_SHARE / 2), parse) : parse(source);
  }

  /** It is a load of its own, as its side files lie in the package, wherever the scene is. */
  private demo(path: string): Promise<ParsedModel> {
    return new Load(path, { signal: this.options.signal, onNamed: (named) => this.name(named) }).model(path, []);
  }

  private include(path: string, parents: readonly string[]): Promise<ParsedModel> {
    if (parents.includes(path)) throw new InputError('includes itself');
    if (parents.length > MAX_DEPTH) throw new InputError('included too deeply');
    const model = this.included.get(path) ?? this.model(path, parents);
    this.included.set(path, model);
    return model;
  }

  private name(path: string): void {
    if (this.known.has(path)) return;
    this.known.add(path);
    this.named.push(path);
    this.options.onNamed?.(path);
  }

  /** The file stays open while `use` runs. */
  private async read<T>(path: string, progress: ProgressCallback, use: (content: Content) => Promise<T>): Promise<T> {
    const source = path === '-' ? '/dev/stdin' : absolute(path);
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
