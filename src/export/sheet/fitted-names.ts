// The names of files, cut to the width of a tile so that no two look the same.
import { getOrCreate } from '../../base/cached.ts';
import { printable } from '../../base/printable.ts';
import { textWidth } from '../../present/label.ts';
import { startOf } from '../../present/text-layout.ts';
import { sharedStart } from '../names.ts';

const reversed = (text: Iterable<string>): string[] => [...text].reverse();

/** The longest end of `text` that fits in `width` columns. */
const endOf = (text: string, width: number): string => reversed(startOf(reversed(text).join(''), width)).join('');

/** A number with a short prefix, such as mk3 or v1.2, counts as one word. */
const WORD = /\p{L}{0,3}\d+(\.\d+)?|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+|\p{Lu}+|./gsu;
const EXTENSION = /(?<!\/)\.\w{1,5}(\.gz)?$/;

/** Each name as the start that all share, its own part, and the end that all share. Words and numbers stay whole. */
function aroundOwnPart(names: readonly string[]): [head: string, own: string, tail: string][] {
  const words = names.map((name) => name.match(WORD) ?? []);
  const [start, end] = [sharedStart(words), sharedStart(words.map((list) => list.toReversed()))];
  return words.map((list) => {
    const ownEnd = Math.max(start + 1, list.length - end);
    return [list.slice(0, start).join(''), list.slice(start, ownEnd).join(''), list.slice(ownEnd).join('')];
  });
}

/** What all names share goes first, then the folders, the extension, and at last the middle of the file's own name. */
function shortForms(names: readonly string[], width: number, more: string): string[] {
  const stems = names.map((name) => name.replace(EXTENSION, ''));
  const needsExtension = new Set(lookalikes(stems).flat());
  const withoutFolders = (name: string): string => name.replace(/^.*\//, `${more}/`);
  return aroundOwnPart(names).map(([head, own, tail], place) => {
    const whole = names[place];
    const shorter = tail ? head + own : needsExtension.has(place) ? whole : stems[place];
    const forms = [whole, ...(tail ? [shorter] : [withoutFolders(whole)]), withoutFolders(shorter)];
    const fitting = forms.find((form) => textWidth(form) <= width);
    if (fitting !== undefined) return fitting;
    const telling = shorter.slice(Math.max(head.length, shorter.lastIndexOf('/') + 1));
    const start = textWidth(telling) < width ? '' : startOf((head && more) + telling, Math.floor(width / 3));
    return start + more + endOf(shorter, width - 1 - textWidth(start));
  });
}

/** For names whose ends are alike: the words where they first differ, and then their end or where they last differ. */
function contrasted(names: readonly string[], width: number, more: string): string[] {
  const parts = aroundOwnPart(names);
  const starts = parts.map(([head, own]) => startOf((head && more) + own, Math.floor(width / 2)));
  const areStartsEnough = lookalikes(starts).length === 0;
  return parts.map(([, own, tail], i) => {
    const end = areStartsEnough ? own + tail.replace(EXTENSION, '') : own;
    return starts[i] + more + endOf(end, width - 1 - textWidth(starts[i]));
  });
}

/** The places of the texts that look alike, for each look that several have. */
function lookalikes(looks: readonly string[]): number[][] {
  const places = new Map<string, number[]>();
  for (const [place, look] of looks.entries()) getOrCreate(places, look, () => []).push(place);
  return [...places.values()].filter(({ length }) => length > 1);
}

/**
 * Names that fit in `width` columns. `more` is one character that marks a gap. Names that no excerpt tells apart get the
 * number of their place in the list.
 */
export function fittedNames(
  paths: readonly string[],
  width: number,
  more: string,
  lookOf = (text: string): string => text,
): string[] {
  const names = paths.map((path) => printable(path).normalize());
  const forms = shortForms(names, width, more);
  const captions = [...forms];
  const clashes = (): number[][] => lookalikes(captions.map(lookOf));
  for (const places of clashes()) {
    const group = places.map((place) => names[place]);
    if (group.every((name) => textWidth(name) <= width)) continue;
    for (const [i, caption] of contrasted(group, width, more).entries()) captions[places[i]] = caption;
  }
  // A numbered caption may in turn be some file's name. It never is another numbered one, so this ends.
  for (let places = clashes().flat(); places.length > 0; places = clashes().flat()) {
    for (const place of places) {
      const number = `${place + 1}:`;
      captions[place] = number + endOf(forms[place], width - number.length);
    }
  }
  return captions;
}
