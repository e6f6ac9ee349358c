import { sep } from 'node:path';
import { assembledModel } from '../formats/assembled-model.ts';
import { absolute, statsOf } from './disk.ts';
import { listModels } from './list.ts';
import { type FileLoadOptions, type LoadedModel, loadModelFile } from './load.ts';

/** Each file's name, after as many of its folders as it takes to tell it from the others. Parts are chosen in any case. */
function distinctNames(paths: readonly string[]): string[] {
  const routes = paths.map((path) => (path === '-' ? ['standard input'] : absolute(path).split(sep)));
  const endings = routes.map((route) => route.map((_, i) => route.slice(-1 - i).join('/')));
  const uses = new Map<string, number>();
  for (const ending of endings.flat()) uses.set(ending.toLowerCase(), (uses.get(ending.toLowerCase()) ?? 0) + 1);
  return endings.map((own, i) => own.find((ending) => uses.get(ending.toLowerCase()) === 1) ?? paths[i]);
}

/**
 * Reads files, and the models in folders, as one model. Each has its own boundary for side files.
 * @throws InputError that names the first file that fails
 */
export async function loadTogether(paths: readonly string[], options: FileLoadOptions = {}): Promise<LoadedModel> {
  // A watch hears of a model that a folder gains or loses.
  for (const path of paths) if (statsOf(path)?.isDirectory()) options.onFile?.(absolute(path));
  // A file that is named twice would cross itself everywhere.
  const files = [...new Map(listModels(paths).models.map((path) => [absolute(path), path])).values()];
  const models: (LoadedModel & { name: string })[] = [];
  for (const [i, name] of distinctNames(files).entries()) {
    const onProgress = (fraction: number): void => options.onProgress?.((i + fraction) / files.length);
    models.push({ ...(await loadModelFile(files[i], { ...options, onProgress })), name });
  }
  return {
    ...assembledModel(models),
    // Textures add to these.
    get sources() {
      return models.flatMap(({ sources }) => sources);
    },
    get named() {
      return models.flatMap(({ named }) => named);
    },
  };
}
