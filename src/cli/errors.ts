import { printable } from '../present/label.ts';
import { messageOf } from '../viewer/words.ts';

/** The command line asks for something that cannot be done. */
export class UsageError extends Error {}

/** One line on standard error, and the exit status that goes with it. */
export function reportError(error: unknown): void {
  process.stderr.write(`ttymesh: ${printable(messageOf(error).replace(/\s*\n\s*/g, ' '))}\n`);
  process.exitCode = error instanceof UsageError ? 2 : 1;
}
