import type { Source } from '../files/source.ts';
import { relativeNames } from './names.ts';

const withoutExtension = (name: string): string => name.replace(/(?<=.)\.[^.]+?(\.gz)?$/i, '');

/** Some file systems ignore case and the form of accents, so names are compared without them. */
export const caseFolded = (name: string): string => name.normalize().toLowerCase();

/** For each source, an endless list of names for its picture, the best first. No name is given out twice. */
export function pictureNames(sources: readonly Source[]): Iterator<string, never>[] {
  // Such as `gear`, `gear.stl`, `parts-gear` and `parts-gear.stl`.
  const formLists = relativeNames(sources).map((names) => {
    const [file, whole] = [names[names.length - 1], names.join('-')];
    return [withoutExtension(file), file, [...names.slice(0, -1), withoutExtension(file)].join('-'), whole];
  });
  const uses = new Map<string, number>();
  for (const forms of formLists) {
    for (const form of new Set(forms.map(caseFolded))) uses.set(form, (uses.get(form) ?? 0) + 1);
  }
  const taken = new Set<string>();
  const take = (name: string): boolean => !taken.has(caseFolded(name)) && Boolean(taken.add(caseFolded(name)));

  return formLists.map(function* (forms) {
    for (const form of forms) if (uses.get(caseFolded(form)) === 1 && take(form)) yield form;
    for (let number = 1; ; number++) {
      const numbered = `${forms[2]}-${number}`;
      if (!uses.has(caseFolded(numbered)) && take(numbered)) yield numbered;
    }
  });
}
