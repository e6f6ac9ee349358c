// Files are polled. That sees a save by rename, a link that is moved, a folder that is made again, and a writer on
// another machine of a network file system, each of which a system's own notices miss.
import { setTimeout as sleep } from 'node:timers/promises';
import { statsOf } from './disk.ts';
import { listModels } from './list.ts';

/** A change counts when it has held for this long, so that a file is seldom read while it is being written. */
const POLL_MS = 40;
/** The pause is at least this many times as long as the poll took, so that many files do not keep the CPU busy. */
const IDLE_RATIO = 30;

/** Text that changes whenever the file does, or a folder gains or loses a model. */
export function stampOf(path: string): string {
  const stats = statsOf(path);
  if (stats?.isDirectory()) return listModels([path]).models.join('\0');
  return stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : '';
}

/** Calls `look` until it finds something. Gives nothing once `signal` is aborted. */
export async function poll<T>(look: () => T | undefined, signal?: AbortSignal): Promise<T | undefined> {
  while (!signal?.aborted) {
    const startedAt = performance.now();
    const found = look();
    if (found !== undefined) return found;
    await sleep(Math.max(POLL_MS, IDLE_RATIO * (performance.now() - startedAt)));
  }
  return undefined;
}

/** The files that something was made from, as they were just before each was read. */
export class UsedFiles {
  private readonly stamps = new Map<string, string>();

  readonly add = (path: string): void => {
    if (!this.stamps.has(path)) this.stamps.set(path, stampOf(path));
  };

  get paths(): string[] {
    return [...this.stamps.keys()];
  }

  get hasChanged(): boolean {
    return [...this.stamps].some(([path, stamp]) => stampOf(path) !== stamp);
  }

  /** True when one has changed and none is still being written, and false if the wait is given up. */
  async changed(signal?: AbortSignal): Promise<boolean> {
    let last: string | undefined;
    const look = (): true | undefined => {
      const before = last;
      last = this.hasChanged ? [...this.stamps.keys()].map(stampOf).join() : undefined;
      return (last !== undefined && last === before) || undefined;
    };
    return (await poll(look, signal)) ?? false;
  }
}

/** One that ends in a slash may be yet to be made. */
export const hasFolder = (paths: readonly string[]): boolean =>
  paths.some((path) => statsOf(path)?.isDirectory() ?? path.endsWith('/'));

/** The one that was written last. */
export function newestOf(paths: readonly string[]): string | undefined {
  const times = paths.map((path) => statsOf(path)?.mtimeMs ?? 0);
  return paths[times.lastIndexOf(times.reduce((a, b) => Math.max(a, b), 0))];
}

/** The models under some paths, as they come, change and go. */
export class ModelList {
  models: readonly string[];
  private readonly paths: readonly string[];
  private known: Map<string, string>;

  constructor(paths: readonly string[]) {
    this.paths = paths;
    this.known = this.scan();
    this.models = [...this.known.keys()];
  }

  /** Waits for a change, and names the newest model that was saved in it, if any was. */
  changed(signal?: AbortSignal): Promise<{ saved?: string } | undefined> {
    let before = this.known;
    return poll(() => {
      const { known } = this;
      const [last, now] = [before, this.scan()];
      before = now;
      // Each file is judged alone, as there may always be another that is still being written.
      const saved = [...now.keys()].filter(
        (path) => now.get(path) !== known.get(path) && now.get(path) === last.get(path),
      );
      const gone = [...known.keys()].filter((path) => !now.has(path) && !last.has(path));
      if (saved.length + gone.length === 0) return undefined;
      const isSaved = new Set(saved);
      const listed = [...now].filter(([path]) => isSaved.has(path) || known.has(path));
      if (listed.length === 0) return undefined;
      this.known = new Map(listed.map(([path, stamp]) => [path, isSaved.has(path) ? stamp : (known.get(path) ?? '')]));
      this.models = [...this.known.keys()];
      return { saved: newestOf(saved) };
    }, signal);
  }

  /** A folder without models is listed itself. It gets no stamp, as a change to it is no change to a model. */
  private scan(): Map<string, string> {
    const isFolder = (path: string): boolean => this.paths.includes(path) && hasFolder([path]);
    return new Map(listModels(this.paths).models.map((path) => [path, isFolder(path) ? '' : stampOf(path)]));
  }
}
