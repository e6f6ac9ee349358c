import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { absolute, onDisk, statsOf } from '../disk.ts';
import { filesUnder } from '../list.ts';
import { stampOf } from '../watch.ts';

/** The stamp of each file, by its absolute path. */
export type Stamps = ReadonlyMap<string, string>;

/** What editors and Python keep beside a file. Vim tries a folder with a file named 4913. */
const SCRATCH = /^(#.*#|4913|.*(~|\.pyc|\.tmp|___jb_\w+___))$/;

function digestOf(path: string): string | undefined {
  try {
    return statsOf(path)?.isFile()
      ? createHash('sha1')
          .update(readFileSync(onDisk(path)))
          .digest('hex')
      : undefined;
  } catch {
    return undefined;
  }
}

/** The paths that have come, gone or changed. */
export const changedBetween = (before: Stamps, after: Stamps): string[] =>
  [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path));

/**
 * The files of `--source`. A build may write among them, and nothing says who wrote a file. So this learns: what changes
 * between builds is the user's, and what appears during a build, or changes in two whole builds in a row, is the build's.
 */
export class SourceFiles {
  private readonly paths: readonly string[];
  private readonly isOutput: (path: string) => boolean;
  /** The user's files, each with a digest of what it held when the build began. */
  private readonly edited = new Map<string, string | undefined>();
  private readonly generated = new Set<string>();
  /** Files of unknown origin that changed during the last whole build. */
  private suspects: readonly string[] = [];
  private atStart: Stamps = new Map();

  /** `isOutput` tells the files in a folder that are known not to be sources. */
  constructor(paths: readonly string[], isOutput: (path: string) => boolean) {
    this.paths = paths.map(absolute);
    this.isOutput = isOutput;
    for (const path of this.paths) this.edited.set(path, undefined);
  }

  scan(): Stamps {
    const isSource = (path: string): boolean => !SCRATCH.test(basename(path)) && !this.isOutput(path);
    const files = this.paths.flatMap((path) =>
      statsOf(path)?.isDirectory() ? filesUnder(path).flatMap((file) => (isSource(file.path) ? file.path : [])) : path,
    );
    return new Map(files.map((path) => [path, stampOf(path)]));
  }

  /** These changed while no build ran. */
  markEdited(paths: readonly string[]): void {
    for (const path of paths) if (!this.generated.has(path)) this.edited.set(path, undefined);
  }

  beginBuild(): void {
    this.atStart = this.scan();
    for (const path of this.edited.keys()) this.edited.set(path, digestOf(path));
  }

  /** What has changed since the build began. A file of the user's must differ, as a formatter may write it unchanged. */
  changes(now: Stamps): { isEdited: boolean; unknown: string[] } {
    const paths = changedBetween(this.atStart, now).filter((path) => !this.generated.has(path));
    return {
      isEdited: paths.some((path) => this.edited.has(path) && this.edited.get(path) !== digestOf(path)),
      unknown: paths.filter((path) => !this.edited.has(path) && this.atStart.has(path)),
    };
  }

  /** Learns from a build, and says whether it is up to date. `now` is a scan from after its end. */
  endBuild(now: Stamps, isWhole: boolean): boolean {
    const changed = new Set(changedBetween(this.atStart, now));
    // What a whole build leaves alone was the user's after all, or will show itself again.
    if (isWhole) for (const path of this.generated) if (!changed.has(path)) this.generated.delete(path);
    for (const path of changed) {
      const isNew = !this.atStart.has(path) && !this.edited.has(path);
      if (isNew || (isWhole && this.suspects.includes(path))) this.generated.add(path);
    }
    const { isEdited, unknown } = this.changes(now);
    this.suspects = isWhole ? unknown : [];
    return isWhole && !isEdited && unknown.length === 0;
  }
}
