import { basename } from 'node:path';
import { type LoadedModel, type LoadOptions, loadModel } from '../files/load.ts';
import { glyphsFor, shortened } from '../viewer/overlays/layout.ts';
import type { Source } from '../viewer/source.ts';
import { reportError, UsageError } from './errors.ts';
import type { Output } from './output.ts';
import { isTerminal } from './stdout.ts';

const QUIET_MS = 500;
const CLEAR_LINE = '\r\x1b[K';

/** One line on a terminal's standard error, for work that has gone on for a while. */
export class Progress {
  private readonly isWanted: boolean;
  private shown = '';
  /** Goes before each task, such as `3/200 `. */
  step = '';

  constructor(isWanted: boolean) {
    this.isWanted = isWanted;
  }

  show(task: string, fraction?: number): void {
    if (!this.isWanted || performance.now() < QUIET_MS || !process.stderr.isTTY || process.env.TERM === 'dumb') return;
    const percent = fraction === undefined ? '' : ` ${Math.floor(fraction * 100)}%`;
    const room = (process.stderr.columns || 80) - percent.length - 1;
    const line = shortened(this.step + task, room, glyphsFor({ unicode: false })) + percent;
    if (line !== this.shown) process.stderr.write(CLEAR_LINE + line);
    this.shown = line;
  }

  clear(): void {
    if (this.shown) process.stderr.write(CLEAR_LINE);
    this.shown = '';
  }
}

/** A file manager that reads text from a pipe has the terminal to itself. */
export const progressFor = ({ path, format }: Output): Progress =>
  new Progress(path !== undefined || format !== 'txt' || isTerminal());

/** Loads one of `sources`, and says so. */
export function loadShown(
  sources: readonly Source[],
  index: number,
  progress: Progress,
  { onFile, onNamed }: Pick<LoadOptions, 'onFile' | 'onNamed'> = {},
): Promise<LoadedModel> {
  const { path, allow, watch } = sources[index];
  const task = `Loading ${basename(path)}`;
  if (sources.length > 1) progress.step = `${index + 1}/${sources.length} `;
  progress.show(task);
  return loadModel(path, {
    allow,
    onNamed,
    onProgress: (fraction) => progress.show(task, fraction),
    onFile(file) {
      watch?.onFile(file);
      onFile?.(file);
    },
  });
}

/** Whether `work` went well. Only wrong usage is thrown on. */
export async function reportingFailure(progress: Progress, work: () => Promise<void>): Promise<boolean> {
  try {
    await work().finally(() => progress.clear());
    return true;
  } catch (error) {
    if (error instanceof UsageError) throw error;
    reportError(error);
    return false;
  }
}

/** Loads each source in turn and hands it to `use`. One that fails is named, and the rest go on. */
export async function forEachModel(
  sources: readonly Source[],
  progress: Progress,
  use: (model: LoadedModel, source: Source, index: number) => Promise<void>,
): Promise<void> {
  for (const [index, source] of sources.entries()) {
    await reportingFailure(progress, async () => use(await loadShown(sources, index, progress), source, index));
  }
}
