import { readFile } from 'node:fs/promises';
import { gifEnding } from '../image/gif.ts';
import { hasMark } from '../image/mark.ts';
import { pngEnding } from '../image/png.ts';
import { onDisk } from './disk.ts';

/** Whether a regular file is an image that ttymesh saved, and that nothing has changed since. */
export async function isOwnImage(path: string): Promise<boolean> {
  const file = await readFile(onDisk(path)).catch(() => undefined);
  return file !== undefined && [pngEnding, gifEnding].some((ending) => hasMark(file, ending));
}
