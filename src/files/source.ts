import { basename } from 'node:path';

/** A model to open. */
export interface Source {
  readonly path: string;
  /** The files and folders that make one scene. `path` is then only what messages call them. */
  readonly together?: readonly string[];
  /** Its name, if it is one of the bundled models. */
  readonly demo?: string;
  /** More folders that its side files may come from. */
  readonly allow?: readonly string[];
  /** While `render` watches it: who is told of the files that it uses, and whether it has been drawn before. */
  readonly watch?: { onFile(path: string): void; readonly isRedraw: boolean };
}

const MOST_NAMED = 3;

/** Such as `base.stl + lid.stl`. */
export const joinedNames = (names: readonly string[]): string =>
  (names.length > MOST_NAMED ? [names[0], `${names.length - 1} more`] : names).join(' + ');

export function sourceName({ path, demo, together }: Source): string {
  if (together) return joinedNames(together.map((each) => sourceName({ path: each })));
  return demo ?? (path === '-' ? 'standard input' : basename(path));
}

/** How the models are made. It comes from the command line, and from nowhere else. */
export interface BuildRecipe {
  /** For the shell, exactly as it was typed. */
  readonly command: string;
  /** The files and folders that it reads. */
  readonly sources: readonly string[];
  /** The files and folders that are shown. */
  readonly models: readonly string[];
}

/** What a command line asks to be read. */
export interface Inputs {
  /** As they were given, unless they make one source together. */
  readonly paths: readonly string[];
  readonly sources: Source[];
  /** A note on the files in the folders that cannot be read. */
  readonly passedOver?: string;
  readonly recipe?: BuildRecipe;
}
