import { type FileLoadOptions, type LoadedModel, loadModelFile } from './load.ts';
import type { Source } from './source.ts';

/** Reads a source, be it one file or several together. */
export async function loadSource({ path, allow, together }: Source, options: FileLoadOptions): Promise<LoadedModel> {
  if (!together) return loadModelFile(path, { ...options, allow });
  return (await import('./together.ts')).loadTogether(together, { ...options, allow });
}
