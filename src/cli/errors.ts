import { printable } from '../image/printable.ts';
import { messageOf } from '../viewer/words.ts';

/** The command line asks for something that cannot be done. */
export class UsageError extends Error {}

/** A word is none of those that may stand in its place. The nearest of them is suggested, if one is near. */
export class WrongWord extends UsageError {
  readonly word: string;
  readonly known: readonly string[];

  constructor(message: string, word: string, known: readonly string[] = []) {
    super(message);
    this.word = word;
    this.known = known;
  }
}

/** One line on standard error, and the exit status that goes with it. */
export function reportError(error: unknown): void {
  process.stderr.write(`ttymesh: ${printable(messageOf(error).replace(/\s*\n\s*/g, ' '))}\n`);
  process.exitCode = error instanceof UsageError ? 2 : 1;
}
