import { withCapacity } from '../capacity.ts';
import { Region } from './region.ts';
import type { VisibilityBuffer } from './visibility.ts';

/** Behind this many layers next to nothing shows, and the cap keeps the cost of a sample in bounds. */
export const MAX_LAYERS = 24;

/**
 * For each sample, a list of the nearest see-through triangles in front of the opaque one (an A-buffer). It runs from far
 * to near. Triangles tend to come in order of depth, so a new one can be added at either end with no search.
 */
export class Layers {
  /** By sample: the length of its list, and its two ends. */
  counts = new Uint8Array(0);
  private farthest = new Int32Array(0);
  private nearest = new Int32Array(0);
  /** By layer: the one in front of it, its depth, and the id of its triangle. */
  private inFront = new Int32Array(1024);
  private depths = new Float32Array(1024);
  private ids = new Int32Array(1024);
  /** How many layers are in use. */
  size = 0;
  private width = 0;
  readonly drawn = new Region();

  /** For the samples of that buffer. */
  clear({ width, length, only }: VisibilityBuffer): void {
    if (this.counts.length < length) {
      this.counts = new Uint8Array(length);
      this.farthest = new Int32Array(length);
      this.nearest = new Int32Array(length);
    } else if (only) {
      this.counts.fill(0, 0, length);
    } else {
      this.drawn.fill(this.counts, this.width, 0);
    }
    this.width = width;
    this.size = 0;
    this.drawn.clear();
  }

  /** Of two layers at one depth, the earlier stays in front. */
  insert(sample: number, depth: number, id: number): void {
    const { counts, farthest, nearest } = this;
    const count = counts[sample];
    let layer = farthest[sample];
    if (count < MAX_LAYERS) {
      counts[sample] = count + 1;
      layer = this.newLayer();
    } else if (depth > this.depths[layer]) {
      // The farthest layer makes room.
      farthest[sample] = this.inFront[layer];
    } else {
      return;
    }

    const { inFront, depths } = this;
    depths[layer] = depth;
    this.ids[layer] = id;
    if (count === 0) {
      farthest[sample] = nearest[sample] = layer;
    } else if (depth <= depths[farthest[sample]]) {
      inFront[layer] = farthest[sample];
      farthest[sample] = layer;
    } else if (depth > depths[nearest[sample]]) {
      inFront[nearest[sample]] = layer;
      nearest[sample] = layer;
    } else {
      let behind = farthest[sample];
      while (depths[inFront[behind]] < depth) behind = inFront[behind];
      inFront[layer] = inFront[behind];
      inFront[behind] = layer;
    }
  }

  /** Writes the ids of a sample's triangles, nearest first, and says how many there are. */
  read(sample: number, out: Int32Array): number {
    const { ids, inFront } = this;
    const count = this.counts[sample];
    for (let i = count - 1, layer = this.farthest[sample]; i >= 0; i--, layer = inFront[layer]) out[i] = ids[layer];
    return count;
  }

  /** Whether two samples have the same triangles in the same order. */
  areAlike(one: number, other: number): boolean {
    const { counts, farthest, ids, inFront } = this;
    if (counts[one] !== counts[other]) return false;
    for (let i = 0, a = farthest[one], b = farthest[other]; i < counts[one]; i++, a = inFront[a], b = inFront[b]) {
      if (ids[a] !== ids[b]) return false;
    }
    return true;
  }

  private newLayer(): number {
    if (this.size === this.ids.length) {
      // Room that is not yet used takes no memory, but each outgrown copy does until it is collected.
      this.inFront = withCapacity(this.inFront, 2 * this.size);
      this.depths = withCapacity(this.depths, 2 * this.size);
      this.ids = withCapacity(this.ids, 2 * this.size);
    }
    return this.size++;
  }
}
