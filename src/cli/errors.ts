import { UsageError } from '../base/errors.ts';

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
