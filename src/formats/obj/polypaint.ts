// ZBrush writes vertex colors into comments after the vertices: `#MRGB`, then a mask, red, green and blue for each, in hex.
import { getOrCreate } from '../../base/cached.ts';
import { Growable } from '../../geometry/growable.ts';
import type { Records } from './records.ts';

/** Adds the colors of a comment, if it has any. */
export function addPolypaint(comment: string, { polypaint, positions }: Records): void {
  if (!/^#MRGB[ \t][\da-fA-F \t]+$/.test(comment)) return;
  const bytes = Buffer.from(comment.replace(/#MRGB|\s/g, ''), 'hex');
  const block = getOrCreate(polypaint, positions.length / 3, () => new Growable(Uint32Array));
  for (let at = 0; at + 4 <= bytes.length; at += 4) block.push(bytes.readUIntBE(at + 1, 3));
}

/** Fills in the vertices' colors. A block is for the vertices just before it or, if those are too few, the next ones. */
export function applyPolypaint({ polypaint, positions, colors }: Records): void {
  let vertex = 0;
  for (const [countBefore, block] of polypaint) {
    vertex = Math.max(vertex, countBefore - block.length);
    colors.padTo(vertex * 3, NaN);
    for (let i = 0; i < block.length && vertex * 3 < positions.length; i++, vertex++) {
      for (let shift = 16; shift >= 0; shift -= 8) colors.push(((block.values[i] >> shift) & 255) / 255);
    }
  }
}
