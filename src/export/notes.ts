// What `render` has to say besides errors: what was repaired or left out, and why a picture is empty.
import { printable } from '../base/printable.ts';
import { type Source, sourceName } from '../files/source.ts';

/** The lines of this drawing, and of the one before it in a watch. */
let [said, saidBefore] = [new Set<string>(), new Set<string>()];

export const noteLine = (path: string, note: string): string => printable(`ttymesh: ${path}: note: ${note}`);

/** A model's notes, each after the name of its file. */
export const noteLines = (source: Source, notes: readonly string[] = []): string[] =>
  notes.map((note) => noteLine(source.demo || source.path === '-' ? sourceName(source) : source.path, note));

/** Writes to standard error those lines that are news. */
export function printNotes(lines: readonly string[]): void {
  for (const line of lines) {
    if (!said.has(line) && !saidBefore.has(line)) process.stderr.write(`${line}\n`);
    said.add(line);
  }
}

/** A line that is not said again after this has ceased to hold, and is news if it ever comes back. */
export function beginDrawing(): void {
  [said, saidBefore] = [new Set(), said];
}
