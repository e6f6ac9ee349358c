import type { Growable } from './growable.ts';

/** Adds the triangles of the strip from `start` up to `end`, all wound as its first, and gives their count. */
export function unrollStrip(
  indices: Uint32Array,
  start: number,
  end: number,
  triangles: Growable<Uint32Array>,
): number {
  const out = triangles.reserve(3 * (end - start));
  const first = triangles.length;
  let at = first;
  for (let k = start; k < end - 2; k++) {
    const turn = (k - start) & 1;
    // biome-ignore format: the three corners
    const a = indices[k + turn], b = indices[k + 1 - turn], c = indices[k + 2];
    // A repeated vertex only turns a corner, or joins one strip to the next.
    if (a === b || b === c || c === a) continue;
    out[at++] = a;
    out[at++] = b;
    out[at++] = c;
  }
  triangles.length = at;
  return (at - first) / 3;
}
