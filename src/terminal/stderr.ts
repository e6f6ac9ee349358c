import { messageOf, UsageError } from '../base/errors.ts';
import { printable } from '../base/printable.ts';

let failureStatus = 1;

/** For a command to which the usual status of a failure means something else. */
export function failWith(status: number): void {
  failureStatus = status;
}

/** One line on standard error, and the exit status that goes with it. */
export function reportError(error: unknown): void {
  process.stderr.write(`ttymesh: ${printable(messageOf(error).replace(/\s*\n\s*/g, ' '))}\n`);
  process.exitCode = error instanceof UsageError ? 2 : failureStatus;
}
