import { statsOf } from '../../files/disk.ts';
import { loadSource } from '../../files/load-source.ts';
import type { Source } from '../../files/source.ts';
import { UsedFiles } from '../../files/watch.ts';
import type { ParsedModel } from '../../formats/reader.ts';

/** A load that is under way or over. */
export interface CachedLoad {
  readonly model: Promise<ParsedModel>;
  readonly files: UsedFiles;
  /** Set by the Loader that waits for it. */
  onProgress?(fraction: number): void;
}

/** What holds for every source of one viewer. */
export type SharedBySources = Pick<Source, 'allow' | 'together'>;

/** A larger file is not loaded ahead, as two such models might not fit in memory. */
const MAX_PRELOAD_BYTES = 1 << 28;

/** A pipe can be read only once. */
const isPipe = (path: string): boolean =>
  path === '-' || /^\/(dev\/(stdin$|fd\/)|proc\/)/.test(path) || statsOf(path)?.isFIFO() === true;

/** Keeps the few models that the viewer shows or may show next. */
export class ModelCache {
  /** Each path whose last showing failed. */
  readonly failures = new Map<string, { readonly message: string; readonly files: UsedFiles }>();
  private readonly loads = new Map<string, CachedLoad & { readonly stop: AbortController; isSettled: boolean }>();
  private readonly shared: SharedBySources;
  private readonly onFile?: (path: string) => void;

  /** `onFile` is told of each file that any model uses. */
  constructor(shared: SharedBySources = {}, onFile?: (path: string) => void) {
    this.shared = shared;
    this.onFile = onFile;
  }

  isStream(path: string): boolean {
    return (this.shared.together ?? [path]).some(isPipe);
  }

  /** The load of a path. It starts again if one of its files has changed since it was read. */
  take(path: string): CachedLoad {
    const known = this.loads.get(path);
    if (known && (this.isStream(path) || !known.files.hasChanged)) return known;
    known?.stop.abort();
    const [stop, files] = [new AbortController(), new UsedFiles()];
    const onProgress = (fraction: number): void => this.loads.get(path)?.onProgress?.(fraction);
    const onFile = (file: string): void => {
      files.add(file);
      this.onFile?.(file);
    };
    const load = {
      model: loadSource({ ...this.shared, path }, { onProgress, onFile, signal: stop.signal }),
      files,
      stop,
      isSettled: false,
    };
    // An error is reported by the Loader that shows the file, not here.
    void load.model.catch(() => {}).then(() => Object.assign(load, { isSettled: true }));
    this.loads.set(path, load);
    return load;
  }

  /** As many of them as are small together. */
  loadAhead(paths: readonly string[]): void {
    let bytes = 0;
    for (const path of paths) {
      bytes += statsOf(path)?.size ?? 0;
      if (!this.isStream(path) && bytes < MAX_PRELOAD_BYTES) this.take(path);
    }
  }

  /** Drops all other loads. `spare` is kept too, if it has finished and is small. */
  keepOnly(paths: readonly (string | undefined)[], spare: string | undefined): void {
    for (const [path, { stop, isSettled }] of this.loads) {
      const isSpare = path === spare && isSettled && (statsOf(path)?.size ?? 0) < MAX_PRELOAD_BYTES;
      if (paths.includes(path) || isSpare || this.isStream(path)) continue;
      stop.abort();
      this.loads.delete(path);
    }
  }
}
