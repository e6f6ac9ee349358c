import { NINE } from '../text/ascii.ts';

/** How a triangle's area is shared when one, two or three of its sides are split, last piece first. */
const SHARES = [[], [1 / 2, 1 / 2], [1 / 4, 1 / 4, 1 / 2], [1 / 4, 1 / 4, 1 / 4, 1 / 4]];

/** Added to the filament of a triangle that is painted in pieces. */
export const SPLIT = 0.5;

/** The low four bits of `A` and `a` are 1, so a letter needs 9 more. */
const hexDigit = (byte: number): number => ((byte & 15) + (byte > NINE ? 9 : 0)) & 15;

export const paintOf = (bytes: Uint8Array, start: number, end: number): number =>
  paintedFilament(bytes, start, end) + (end > start && hexDigit(bytes[end - 1]) & 3 ? SPLIT : 0);

/**
 * The filament, from 1, that covers most of a triangle painted in a slicer, or 0 for the object's own.
 *
 * The code is a tree of pieces in hex digits, read from the end. A digit's low two bits count the split sides. With
 * none, the high two are the filament, and 3 there means that the following digits add to it, up to one below 15.
 */
export function paintedFilament(bytes: Uint8Array, start: number, end: number): number {
  let at = end;
  const next = (): number => (at > start ? hexDigit(bytes[--at]) : 0);
  let areas: Map<number, number> | undefined;
  const pieces = [1];
  for (let area = pieces.pop(); area !== undefined && at > start; area = pieces.pop()) {
    const digit = next();
    for (const share of SHARES[digit & 3]) pieces.push(area * share);
    if (digit & 3) continue;
    let filament = digit >> 2;
    for (let more = filament === 3 ? 15 : 0; more === 15; filament += more) more = next();
    if (area === 1) return filament;
    areas ??= new Map();
    areas.set(filament, (areas.get(filament) ?? 0) + area);
  }
  let [best, bestArea] = [0, 0];
  for (const [filament, area] of areas ?? []) if (area > bestArea) [best, bestArea] = [filament, area];
  return best;
}
