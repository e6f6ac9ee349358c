import { statsOf } from '../files/disk.ts';
import { loadModel } from '../files/load.ts';
import type { Source } from '../viewer/source.ts';

/** The files that models name, for those that were not drawn. What is wrong with one is for its drawing to tell. */
export async function filesNamedBy(sources: readonly Source[]): Promise<string[]> {
  const named = sources.map(({ path }) => path);
  for (const { path, allow } of sources) {
    // A pipe cannot be read again.
    if (!statsOf(path)?.isFile()) continue;
    await loadModel(path, { allow, onNamed: (file) => named.push(file) })
      .then((model) => model.loadTextures())
      .catch(() => {});
  }
  return named;
}
