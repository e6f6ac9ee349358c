import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { FORMATS } from '../formats/formats.ts';
import { extensionOf } from './load.ts';

/** Many programs keep settings under these, so such a file is listed only if it has a `scene` key. */
const GENERAL_EXTENSIONS = ['.json', '.yaml', '.yml'];
const LARGEST_PEEK = 1 << 24;

/** With numbers padded, plain comparison puts `part2` before `part10`. */
const naturalKey = (name: string): string => name.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(20, '0'));

function modelsIn(folder: string): string[] {
  const known = FORMATS.flatMap(({ extensions }) => extensions);
  const entries = readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
    .map((entry) => ({ entry, key: naturalKey(entry.name), path: join(folder, entry.name) }))
    .sort((a, b) => (a.key < b.key ? -1 : a.key > b.key ? 1 : 0));
  const files = entries.filter(({ entry, path }) => !entry.isDirectory() && known.includes(extensionOf(path)));
  const models = files
    .map(({ path }) => path)
    .filter((path) => !GENERAL_EXTENSIONS.includes(extensionOf(path)) || isScene(path));
  return [...models, ...entries.filter(({ entry }) => entry.isDirectory()).flatMap(({ path }) => modelsUnder(path))];
}

function isScene(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return (
    !!stats?.isFile() &&
    stats.size < LARGEST_PEEK &&
    /(^|[{,]\s*)["']?scene["']?\s*:/m.test(readFileSync(path, 'latin1').replaceAll('\0', ''))
  );
}

/** Nothing, if the path is no folder or cannot be read. */
function modelsUnder(path: string): string[] {
  try {
    return modelsIn(path);
  } catch {
    return [];
  }
}

/**
 * Replaces each folder by the models in it and below it, in natural order. Any other path stays, and so does a folder
 * without models, so that `loadModel` reports what is wrong with it in its turn.
 */
export function listModels(paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    const models = path === '-' ? [] : modelsUnder(path);
    return models.length > 0 ? models : [path];
  });
}
