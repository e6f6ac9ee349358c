// What a file's name says of it.
import { readFileSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { FORMATS } from '../formats/formats.ts';
import { unreadFormatByExtension } from '../formats/unread-formats.ts';
import { onDisk, statsOf } from './disk.ts';

const MODEL_EXTENSIONS = new Set(FORMATS.flatMap(({ extensions }) => extensions));
/** Many programs keep settings under these, so such a file counts only if it has a `scene` key. */
const GENERAL_EXTENSIONS = ['.json', '.yaml', '.yml'];
/** COLMAP's points, whose extensions say nothing. */
const MODEL_NAME = /^points3D\.(bin|txt)(\.gz)?$/i;
const LARGEST_PEEK = 1 << 24;

/** The extension that tells the format, in lower case and without a `.gz` after it. */
export const extensionOf = (path: string): string => extname(path.toLowerCase().replace(/\.gz$/, ''));

/** The name to judge a link by: its target's, unless that is a bare hash, as in the caches of Hugging Face and DVC. */
export const effectiveName = (link: string, target: string): string =>
  /^[\da-f]{30,}$/.test(basename(target)) ? link : target;

/** Whether a small file's text matches. */
export function fileMatches(path: string, pattern: RegExp): boolean {
  const stats = statsOf(path);
  try {
    const isSmall = !!stats?.isFile() && stats.size < LARGEST_PEEK;
    return isSmall && pattern.test(readFileSync(onDisk(path), 'latin1').replaceAll('\0', ''));
  } catch {
    return false;
  }
}

export function isNamedAsModel(path: string): boolean {
  const extension = extensionOf(path);
  if (GENERAL_EXTENSIONS.includes(extension)) return fileMatches(path, /(^|[{,]\s*)["']?scene["']?\s*:/m);
  return MODEL_EXTENSIONS.has(extension) || MODEL_NAME.test(basename(path));
}

/** Other programs' settings may have a `scene` key too, but a scene file also gives its version. */
export const isSurelyModel = (path: string): boolean =>
  isNamedAsModel(path) &&
  (!GENERAL_EXTENSIONS.includes(extensionOf(path)) || fileMatches(path, /\bversion["']?\s*:\s*\d/));

/** The name of the 3D format, if it is one that we cannot read. */
export const unreadFormatOf = (path: string): string | undefined => unreadFormatByExtension(extensionOf(path))?.name;
