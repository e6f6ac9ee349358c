import { basename } from 'node:path';

/** A model to open. */
export interface Source {
  readonly path: string;
  /** Its name, if it is one of the bundled models. */
  readonly demo?: string;
  /** More folders that its side files may come from. */
  readonly allow?: readonly string[];
  /** While `render` watches it: who is told of the files that it uses, and whether it has been drawn before. */
  readonly watch?: { onFile(path: string): void; readonly isRedraw: boolean };
}

export const sourceName = ({ path, demo }: Source): string =>
  demo ?? (path === '-' ? 'standard input' : basename(path));

/** What a command line asks to be read. */
export interface Inputs {
  /** As they were given. */
  readonly paths: readonly string[];
  readonly sources: Source[];
  /** A note on the files in the folders that cannot be read. */
  readonly passedOver?: string;
}
