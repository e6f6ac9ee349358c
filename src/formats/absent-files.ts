import { counted } from '../base/words.ts';
import type { ContentReader } from './content.ts';
import { type ReadContext, RefusalError, type SideFileKind } from './reader.ts';

/** A side file's bytes, why it may not be read, or undefined if it is missing. */
export type SideFileOutcome = Uint8Array | RefusalError | undefined;

/** For a side file that the model can do without. */
export async function readOrRefusal(
  name: string,
  kind: SideFileKind,
  context: ReadContext,
  read?: ContentReader,
): Promise<SideFileOutcome> {
  try {
    return await context.readSideFile(name, kind, read);
  } catch (error) {
    if (error instanceof RefusalError) return error;
    throw error;
  }
}

/** Such as `a.mtl and 2 other files`. */
export const firstAndOthers = ([first, ...others]: readonly string[]): string =>
  others.length > 0 ? `${first} and ${counted(others.length, 'other file')}` : first;

/** One note for the files that are missing, which ends in `consequence`, and one for those that are refused. */
export function absenceNotes(outcomes: ReadonlyMap<string, SideFileOutcome>, consequence: string): string[] {
  const missing = [...outcomes.keys()].filter((name) => !outcomes.get(name));
  const [refusal, ...others] = [...outcomes.values()].filter((outcome) => outcome instanceof RefusalError);
  const notes = missing.length > 0 ? [`${firstAndOthers(missing)} not found${consequence}`] : [];
  const more = others.length > 0 ? ` (${counted(others.length, 'other file')} refused too)` : '';
  return refusal ? [...notes, refusal.message + more] : notes;
}
