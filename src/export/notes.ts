// What `render` has to say besides errors: what was repaired or left out, and why a picture is empty.
import { printable } from '../base/printable.ts';
import { type Source, sourceName } from '../files/source.ts';

/** The lines printed for this drawing and, in a watch, for the one before it. */
let [printed, printedBefore] = [new Set<string>(), new Set<string>()];

export const noteLine = (path: string, note: string): string => printable(`ttymesh: ${path}: note: ${note}`);

/** A model's notes, each after the name of its file. */
export const noteLines = (source: Source, notes: readonly string[] = []): string[] =>
  notes.map((note) => noteLine(source.demo || source.path === '-' ? sourceName(source) : source.path, note));

/** Writes each line to standard error, unless it has been printed already. */
export function printNotes(lines: readonly string[]): void {
  for (const line of lines) {
    if (!printed.has(line) && !printedBefore.has(line)) process.stderr.write(`${line}\n`);
    printed.add(line);
  }
}

/** Starts the next drawing of a watch. A note that skips a drawing is printed again if it comes back. */
export function beginDrawing(): void {
  [printed, printedBefore] = [new Set(), printed];
}

/** Tells someone at a terminal what a watch is doing. */
export function printNews(news: string): void {
  if (process.stderr.isTTY) process.stderr.write(`${new Date().toTimeString().slice(0, 8)} ${printable(news)}\n`);
}
