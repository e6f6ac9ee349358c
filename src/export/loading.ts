import { UsageError } from '../base/errors.ts';
import type { FileLoadOptions, LoadedModel } from '../files/load.ts';
import { loadSource } from '../files/load-source.ts';
import { type Source, sourceName } from '../files/source.ts';
import type { Progress } from '../terminal/progress.ts';
import { reportError } from '../terminal/stderr.ts';

/** Loads one of `sources`, and shows its progress. */
export function loadShown(
  sources: readonly Source[],
  index: number,
  progress: Progress,
  { onFile, onNamed }: Pick<FileLoadOptions, 'onFile' | 'onNamed'> = {},
): Promise<LoadedModel> {
  const source = sources[index];
  const task = `Loading ${sourceName(source)}`;
  if (sources.length > 1) progress.step = `${index + 1}/${sources.length} `;
  progress.show(task);
  return loadSource(source, {
    onNamed,
    onProgress: (fraction) => progress.show(task, fraction),
    onFile(file) {
      source.watch?.onFile(file);
      onFile?.(file);
    },
  });
}

/** Runs `work`, reports any error but a UsageError, and returns whether it succeeded. */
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

/** The files that some models name. These models are not drawn, so their errors are not reported. */
export async function filesNamedBy(sources: readonly Source[]): Promise<string[]> {
  const named: string[] = [];
  for (const source of sources) {
    await loadSource(source, { onNamed: (file) => named.push(file) }).catch(() => {});
  }
  return named;
}
