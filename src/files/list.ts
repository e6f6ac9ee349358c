import { join } from 'node:path';
import { counted } from '../base/words.ts';
import { entriesOf, realPathOf, routeDown, statsOf } from './disk.ts';
import { effectiveName, isNamedAsModel, unreadFormatOf } from './model-names.ts';

/** With numbers padded, plain comparison puts `part2` before `part10`. */
export const naturalKey = (name: string): string =>
  name.toLowerCase().replace(/\d+/g, (digits) => digits.padStart(20, '0'));

export const compareKeys = (a: { key: string }, b: { key: string }): number =>
  a.key < b.key ? -1 : a.key > b.key ? 1 : 0;

interface Found {
  readonly path: string;
  readonly isLink: boolean;
}

/** The files in a folder and below it, in natural order. Nothing, if the path is no folder or cannot be read. */
export function filesUnder(folder: string): Found[] {
  try {
    const entries = entriesOf(folder)
      .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
      .map((entry) => ({ ...entry, key: naturalKey(entry.name), path: join(folder, entry.name) }))
      .sort(compareKeys);
    const below = entries.filter(({ isFolder }) => isFolder).flatMap(({ path }) => filesUnder(path));
    return [...entries.filter(({ isFolder }) => !isFolder), ...below];
  } catch {
    return [];
  }
}

/** A stranger's folder may hold a link that is named as a model, and leads to a private file. */
function isDisguised({ path, isLink }: Found, folder: string): boolean {
  if (!isLink || !statsOf(path)) return false;
  const real = realPathOf(path);
  const isOutside = routeDown(realPathOf(folder), real)?.some((name) => name.startsWith('.')) ?? true;
  return isOutside && !isNamedAsModel(effectiveName(path, real));
}

/** A folder's models, and the kind of each 3D file in it that cannot be opened. */
function contentsOf(folder: string): { models: string[]; others: string[] } {
  const [models, others]: string[][] = [[], []];
  for (const file of folder === '-' ? [] : filesUnder(folder)) {
    const isModel = isNamedAsModel(file.path);
    const other = isModel ? isDisguised(file, folder) && 'link to no model' : unreadFormatOf(file.path);
    if (other) others.push(other);
    else if (isModel) models.push(file.path);
  }
  return { models, others };
}

function passedOverNote(others: readonly string[]): string | undefined {
  if (others.length === 0) return undefined;
  return `passed over ${counted(others.length, 'file')} that ttymesh cannot read (${[...new Set(others)].join(', ')})`;
}

/**
 * Replaces each folder by the models in it and below it, in natural order. Any other path stays, and so does a folder
 * without models, so that `loadModelFile` reports what is wrong with it in its turn. `passedOver` is a note on the
 * files in other 3D formats.
 */
export function listModels(paths: readonly string[]): { models: string[]; passedOver?: string } {
  const folders = paths.map(contentsOf);
  return {
    models: folders.flatMap(({ models }, i) => (models.length > 0 ? models : [paths[i]])),
    passedOver: passedOverNote(folders.flatMap(({ models, others }) => (models.length > 0 ? others : []))),
  };
}

/** The error for a folder that was opened as a model. */
export function emptyFolderMessage(folder: string): string {
  const note = passedOverNote(contentsOf(folder).others);
  return `is a folder with no models in it${note ? `: ${note}; open one to see how to convert it` : ''}`;
}
