import { messageOf, UsageError } from '../base/errors.ts';
import { printable } from '../base/printable.ts';

/** One line on standard error, and the exit status that goes with it. */
export function reportError(error: unknown): void {
  process.stderr.write(`ttymesh: ${printable(messageOf(error).replace(/\s*\n\s*/g, ' '))}\n`);
  process.exitCode = error instanceof UsageError ? 2 : 1;
}
