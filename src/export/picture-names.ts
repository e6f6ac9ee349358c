import type { Source } from '../files/source.ts';
import { relativeNames } from './names.ts';

const withoutExtension = (name: string): string => name.replace(/(?<=.)\.[^.]+?(\.gz)?$/i, '');

/** Some file systems take these for one name. */
export const folded = (name: string): string => name.normalize().toLowerCase();

/** Names for the pictures in a folder, each unlike the others. */
export class PictureNames {
  /** For each source, from the shortest name to the fullest. */
  private readonly forms: string[][];
  private readonly uses = new Map<string, number>();
  private readonly taken = new Set<string>();

  constructor(sources: readonly Source[]) {
    this.forms = relativeNames(sources).map((names) => {
      const [file, whole] = [names[names.length - 1], names.join('-')];
      return [withoutExtension(file), file, [...names.slice(0, -1), withoutExtension(file)].join('-'), whole];
    });
    for (const forms of this.forms) {
      for (const form of new Set(forms.map(folded))) this.uses.set(form, (this.uses.get(form) ?? 0) + 1);
    }
  }

  /** The shortest form that no other source has, or else a numbered one. Each call gives a new name. */
  take(index: number): string {
    const forms = this.forms[index];
    const isFree = (form: string): boolean => !this.taken.has(folded(form));
    let name = forms.find((form) => this.uses.get(folded(form)) === 1 && isFree(form));
    for (let number = 1; name === undefined; number++) {
      const numbered = `${forms[2]}-${number}`;
      if (isFree(numbered) && !this.uses.has(folded(numbered))) name = numbered;
    }
    this.taken.add(folded(name));
    return name;
  }
}
