import { distance } from 'fastest-levenshtein';

const LONGEST_NAME = 60;
const SHARED_STEM = 5;

const sorted = (word: string): string => [...word].sort().join('');

/** One slip for every four letters. With another letter in it, a shorter word is another word. */
function isMistyped(word: string, name: string): boolean {
  const edits = distance(word, name);
  // Two letters that change places count as two edits.
  if (edits <= 2 && sorted(word) === sorted(name)) return true;
  return word.length < 4 ? edits === 1 && word.length !== name.length && word.length > 1 : edits <= word.length / 4;
}

/** Such as `loco` for `locomotive`, or `gear.obj` for `gear`. */
const isCutOrExtended = (word: string, name: string): boolean =>
  (word.length > 2 && name.startsWith(word)) ||
  (name.length > 2 && word.startsWith(name) && /[^a-z]/.test(word[name.length]));

/** Such as `rotation` for `rotate`. */
const sharesStem = (word: string, name: string): boolean =>
  word.length >= SHARED_STEM && name.startsWith(word.slice(0, SHARED_STEM));

/** The known name that `typed` was probably meant to be, if any is near enough. Case does not count. */
export function nearName(typed: string, known: readonly string[]): string | undefined {
  const folded = (text: string): string => text.slice(0, LONGEST_NAME).toLowerCase();
  const word = folded(typed);
  const nearestOf = (isNear: typeof isMistyped): string | undefined =>
    known
      .filter((name) => isNear(word, folded(name)))
      .sort((a, b) => distance(word, folded(a)) - distance(word, folded(b)))[0];
  return nearestOf(isMistyped) ?? nearestOf(isCutOrExtended) ?? nearestOf(sharesStem);
}
