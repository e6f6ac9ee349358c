import { counted } from '../base/words.ts';

/** Counts what a reader leaves out or repairs, for one note of each kind. */
export class Tally {
  private readonly counts = new Map<string, number>();

  /** In `note`, `{face}` stands for `1 face` or `2 faces`. */
  add(note: string, count = 1): void {
    if (count > 0) this.counts.set(note, (this.counts.get(note) ?? 0) + count);
  }

  notes(): string[] {
    return [...this.counts].map(([note, count]) => note.replace(/\{(.*?)\}/, (_, noun) => counted(count, noun)));
  }
}
