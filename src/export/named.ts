import { loadModelFile } from '../files/load.ts';
import type { Source } from '../files/source.ts';

/** The files that models name, for those that are not drawn, and whose faults are therefore not told. */
export async function filesNamedBy(sources: readonly Source[]): Promise<string[]> {
  const named: string[] = [];
  for (const { path, allow } of sources) {
    await loadModelFile(path, { allow, onNamed: (file) => named.push(file) }).catch(() => {});
  }
  return named;
}
