import { getOrCreate } from '../../base/cached.ts';
import { readOrRefusal, type SideFileOutcome } from '../absent-files.ts';
import type { ReadContext } from '../reader.ts';
import { latin1, withoutByteOrderMark } from '../text/encoding.ts';
import { type MtlEntry, parseMtl } from './mtl.ts';

/** Many names may lead to one file. It is parsed at most this often, or a small model could take very long. */
const MOST_COPIES = 100;

export interface LibraryEntry extends MtlEntry {
  /** The library's folder, with its last slash. */
  readonly folder: string;
}

/** What the `mtllib` lines of an OBJ file lead to. */
export interface Libraries {
  /** By the bytes of their names. */
  readonly entries: Map<string, LibraryEntry>;
  readonly outcomes: Map<string, SideFileOutcome>;
  /** The files that turned out to be no material libraries. */
  readonly nonLibraries: string[];
  readonly hasColorMaps: boolean;
}

/** A map is sought beside its library, and then beside the model. */
export const placesOf = (file: string, folder: string): string[] => (folder ? [folder + file, file] : [file]);

/** Mentions every file that is named on the way. As the format's description says, the first library with a name wins. */
export async function readLibraries(lines: readonly string[], context: ReadContext): Promise<Libraries> {
  const outcomes = await readFiles(lines, context);
  const entries = new Map<string, LibraryEntry>();
  const nonLibraries: string[] = [];
  const foldersByText = new Map<string, Set<string>>();
  for (const [name, bytes] of outcomes) {
    if (!(bytes instanceof Uint8Array)) continue;
    const folder = name.slice(0, Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1);
    const folders = getOrCreate(foldersByText, latin1(bytes), () => new Set<string>());
    if (folders.has(folder) || folders.add(folder).size > MOST_COPIES) continue;
    const library = parseMtl(await withoutByteOrderMark(bytes));
    if (!library) nonLibraries.push(name);
    for (const file of library?.files ?? []) for (const place of placesOf(file, folder)) context.mention?.(place);
    for (const [key, entry] of library?.entries ?? []) if (!entries.has(key)) entries.set(key, { ...entry, folder });
  }
  return {
    entries,
    outcomes,
    nonLibraries,
    hasColorMaps: [...entries.values()].some(({ maps }) => maps.has('map_kd')),
  };
}

/** A line is one name that may hold spaces or, if there is no such file, several names. */
async function readFiles(lines: readonly string[], context: ReadContext): Promise<Map<string, SideFileOutcome>> {
  const outcomes = new Map<string, SideFileOutcome>();
  const copies = new Map<string, Uint8Array>();
  async function read(name: string): Promise<SideFileOutcome> {
    const outcome = await readOrRefusal(name, 'material library', context);
    return outcome instanceof Uint8Array ? getOrCreate(copies, latin1(outcome), () => outcome) : outcome;
  }
  for (const line of lines.filter(Boolean)) {
    const outcome = await read(line);
    const names = line.split(/(?<=\.mtl"?) +/i);
    if (outcome instanceof Uint8Array || names.length === 1) outcomes.set(line, outcome);
    else for (const name of names) outcomes.set(name, await read(name));
  }
  return outcomes;
}
