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
