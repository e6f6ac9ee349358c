/** Something that can be found. Both texts come from `foldedText`. */
export interface Findable {
  readonly name: string;
  /** Other words for it, which count for less. */
  readonly more?: string;
}

/** Without case or accents, which a file system may also store in another form than a keyboard sends. */
export const foldedText = (text: string): string => text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();

export const wordsOf = (query: string): string[] => foldedText(query).split(' ').filter(Boolean);

/** Whether a word or a number goes on from the character before `at`. */
const goesOn = (text: string, at: number): boolean => at > 0 && /\p{L}{2}|\d{2}/u.test(text.slice(at - 1, at + 1));

const INSIDE = 4;

/** 0 for a whole word of the text, 1 for the start of one, `INSIDE` for any other part, and Infinity for none. */
function distanceIn(text: string, word: string): number {
  let best = Infinity;
  for (let at = text.indexOf(word); at >= 0 && best > 0; at = text.indexOf(word, at + 1))
    best = Math.min(best, goesOn(text, at) ? INSIDE : goesOn(text, at + word.length) ? 1 : 0);
  return best;
}

/** Its other words are not seen, so a match in the middle of one would only puzzle. */
function distanceOf({ name, more = '' }: Findable, word: string): number {
  const inMore = distanceIn(more, word);
  return Math.min(distanceIn(name, word), inMore < INSIDE ? inMore + 2 : Infinity);
}

/** The items that have every word, the closest first, and otherwise in their own order. */
export function matching<T extends Findable>(items: readonly T[], words: readonly string[]): T[] {
  return items
    .map((item) => ({ item, distance: words.reduce((sum, word) => sum + distanceOf(item, word), 0) }))
    .filter(({ distance }) => distance < Infinity)
    .sort((a, b) => a.distance - b.distance)
    .map(({ item }) => item);
}
