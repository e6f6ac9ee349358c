import { resolve, sep } from 'node:path';
import { type Source, sourceName } from '../files/source.ts';

/** How many items all of the lists have in common at their start. At least one of each is left over. */
export function sharedStart(lists: readonly (readonly string[])[]): number {
  let count = 0;
  while (lists.every((list) => count < list.length - 1 && list[count] === lists[0][count])) count++;
  return count;
}

/** Each source's path from the folder that holds them all, as a list of names. */
export function relativeNames(sources: readonly Source[]): string[][] {
  const isFile = ({ path, demo, together }: Source): boolean => path !== '-' && !demo && !together;
  const paths = sources.map(({ path }) => resolve(path).split(sep));
  const files = paths.filter((_, i) => isFile(sources[i]));
  const shared = files.length > 0 ? sharedStart(files) : 0;
  return sources.map((source, i) =>
    isFile(source) ? paths[i].slice(shared) : [source.together ? 'together' : sourceName(source)],
  );
}
