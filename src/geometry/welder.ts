import { gather } from './draft.ts';
import { Growable } from './growable.ts';
import { firstAtSamePosition } from './weld.ts';

/** Few enough for a batch and its hash table to stay in the processor's cache. A whole number of triangles. */
export const WELD_BATCH = 3 * 2048;

/**
 * Turns a long list of corners into shared positions. Neighboring faces tend to be close in a file, so welding each
 * batch first leaves only a fraction of the corners for the large, slow table.
 */
export class Welder {
  private readonly positions: Growable<Float32Array>;
  private readonly indices: Growable<Uint32Array>;

  constructor(cornerCount: number) {
    this.positions = new Growable(Float32Array, cornerCount * 3);
    this.indices = new Growable(Uint32Array, cornerCount);
  }

  /** Adds the positions of some corners. None may be NaN. */
  add(corners: Float32Array): void {
    const { positions, indices } = this;
    const newIndices = firstAtSamePosition(corners);
    positions.length = keepFirsts(corners, newIndices, positions.values, positions.length);
    indices.values.set(newIndices, indices.length);
    indices.length += newIndices.length;
  }

  /** The distinct positions, and which of them each corner has. */
  finish(): { positions: Float32Array; corners: Uint32Array } {
    const positions = this.positions.view();
    const newIndices = firstAtSamePosition(positions);
    const end = keepFirsts(positions, newIndices, positions, 0);
    const corners = this.indices.view();
    return { positions: positions.subarray(0, end), corners: gather(newIndices, corners, corners) };
  }
}

/** Copies each first position into `out` from `end`, turns `first` into indices of `out`, and returns its new end. */
function keepFirsts(positions: Float32Array, first: Uint32Array, out: Float32Array, end: number): number {
  let count = end / 3;
  for (let i = 0; i < first.length; i++) {
    if (first[i] !== i) {
      first[i] = first[first[i]];
      continue;
    }
    out[count * 3] = positions[i * 3];
    out[count * 3 + 1] = positions[i * 3 + 1];
    out[count * 3 + 2] = positions[i * 3 + 2];
    first[i] = count++;
  }
  return count * 3;
}
