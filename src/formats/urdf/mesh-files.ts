// The files that a robot names. One that cannot be read is left out, with a note.
import { unescape as unescaped } from 'node:querystring';
import { getOrCreate } from '../../base/cached.ts';
import { InputError } from '../../base/errors.ts';
import { counted } from '../../base/words.ts';
import { firstAndOthers } from '../absent-files.ts';
import type { ParsedModel, ReadContext } from '../reader.ts';

const NOT_FOUND = 'not found';

/** The names to look for a file by, best first. */
export function namesFor(filename: string): string[] {
  const path = filename.replace(/^file:\/\/(localhost(?=\/))?(.*)/i, (_, _host, rest) => unescaped(rest));
  // An absolute path is that of its author's machine. Any folder in it may be the package's.
  if (/^([\\/]|[a-z]:[\\/])/i.test(path)) return [`package:///${path}`];
  // Simulators also take a relative path from the package's folder.
  return /^(\w+:\/\/|\.\.)/.test(path) ? [path] : [path, `../${path}`];
}

async function readMeshFile(filename: string, context: ReadContext): Promise<ParsedModel | string> {
  for (const name of namesFor(filename)) {
    try {
      return await context.readModel(name);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const reason = error.message.slice(`${name}: `.length);
      if (!reason.startsWith(NOT_FOUND)) return reason;
    }
  }
  return filename.startsWith('package://')
    ? `${NOT_FOUND} (if its package is elsewhere, add --allow FOLDER)`
    : NOT_FOUND;
}

/** Each note once, with the files that it is about. */
function notesByFile(entries: Iterable<readonly [filename: string, note: string]>): Map<string, string[]> {
  const files = new Map<string, string[]>();
  for (const [filename, note] of entries) getOrCreate(files, note, () => []).push(filename);
  return files;
}

export interface MeshFiles {
  readonly models: ReadonlyMap<string, ParsedModel>;
  /** One for each reason that some could not be read. */
  readonly failures: readonly string[];
  /** What the readers of the others have noted so far. */
  notes(): string[];
}

export async function readMeshFiles(filenames: readonly string[], context: ReadContext): Promise<MeshFiles> {
  const models = new Map<string, ParsedModel>();
  const reasons = new Map<string, string>();
  const distinct = [...new Set(filenames)];
  for (const [i, filename] of distinct.entries()) {
    const outcome = await readMeshFile(filename, context);
    if (typeof outcome === 'string') reasons.set(filename, outcome);
    else models.set(filename, outcome);
    await context.progress((i + 1) / distinct.length);
  }
  return {
    models,
    failures: [...notesByFile(reasons)].map(
      ([reason, files]) =>
        `left out ${counted(files.length, 'mesh', 'meshes')}: ${files[0]}${files.length > 1 ? ', …' : ''}: ${reason}`,
    ),
    notes: () =>
      [...notesByFile([...models].flatMap(([name, { notes }]) => notes.map((note) => [name, note] as const)))].map(
        ([note, files]) => `${firstAndOthers(files)}: ${note}`,
      ),
  };
}
