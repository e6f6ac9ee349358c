import { withCapacity } from '../capacity.ts';
import { Region } from './region.ts';
import type { VisibilityBuffer } from './visibility.ts';

/** The end of a sample's list. */
export const NO_LAYER = 0;
/** Behind this many layers next to nothing shows, and the cap keeps the cost of a sample in bounds. */
export const MAX_LAYERS = 24;
/** Nearer layers push others past the cap. To save time, those are dropped only once a list is this long. */
const TRIM_LENGTH = 32;

/** For each sample, the see-through triangles in front of the opaque one, nearest first (an A-buffer). */
export class Layers {
  /** By sample: its first layer. Only the first MAX_LAYERS of a list count. */
  heads = new Int32Array(0);
  /** By sample: the length of its list, and the depth behind which a layer is known to be past the cap. */
  private lengths = new Uint8Array(0);
  private limits = new Float32Array(0);
  /** By layer: the one behind it, its depth, and the id of its triangle. */
  behind = new Int32Array(1024);
  depths = new Float32Array(1024);
  ids = new Int32Array(1024);
  private count = NO_LAYER + 1;
  /** The head of the free list: dropped layers, to be used again. */
  private firstFree = NO_LAYER;
  private width = 0;
  readonly drawn = new Region();

  /** For the samples of that buffer. */
  clear({ width, height, only }: VisibilityBuffer): void {
    if (this.heads.length < width * height) {
      this.heads = new Int32Array(width * height);
      this.lengths = new Uint8Array(width * height);
      this.limits = new Float32Array(width * height);
    } else if (only) {
      only.fill(this.heads, NO_LAYER);
    } else {
      this.drawn.fill(this.heads, this.width, NO_LAYER);
    }
    this.width = width;
    this.count = NO_LAYER + 1;
    this.firstFree = NO_LAYER;
    this.drawn.clear();
  }

  insert(sample: number, depth: number, id: number): void {
    let inFront = NO_LAYER;
    let next = this.heads[sample];
    if (next === NO_LAYER) {
      this.lengths[sample] = 0;
      this.limits[sample] = -Infinity;
    }
    if (depth <= this.limits[sample]) return;
    for (let passed = 1; next !== NO_LAYER && this.depths[next] >= depth; passed++) {
      if (passed === MAX_LAYERS) {
        this.limits[sample] = this.depths[next];
        return;
      }
      inFront = next;
      next = this.behind[next];
    }
    const layer = this.newLayer();
    this.behind[layer] = next;
    this.depths[layer] = depth;
    this.ids[layer] = id;
    if (inFront === NO_LAYER) this.heads[sample] = layer;
    else this.behind[inFront] = layer;
    if (++this.lengths[sample] === TRIM_LENGTH) this.trim(sample);
  }

  /** Whether two samples have the same triangles in the same order. */
  areAlike(one: number, other: number): boolean {
    let a = this.heads[one];
    let b = this.heads[other];
    for (let passed = 0; passed < MAX_LAYERS && a !== NO_LAYER && b !== NO_LAYER; passed++) {
      if (this.ids[a] !== this.ids[b]) return false;
      if (passed === MAX_LAYERS - 1) return true;
      a = this.behind[a];
      b = this.behind[b];
    }
    return a === b;
  }

  private newLayer(): number {
    const { firstFree } = this;
    if (firstFree !== NO_LAYER) {
      this.firstFree = this.behind[firstFree];
      return firstFree;
    }
    if (this.count === this.ids.length) {
      this.behind = withCapacity(this.behind, this.count);
      this.depths = withCapacity(this.depths, this.count);
      this.ids = withCapacity(this.ids, this.count);
    }
    return this.count++;
  }

  private trim(sample: number): void {
    const { behind } = this;
    let last = this.heads[sample];
    for (let passed = 1; passed < MAX_LAYERS; passed++) last = behind[last];
    let end = last;
    while (behind[end] !== NO_LAYER) end = behind[end];
    behind[end] = this.firstFree;
    this.firstFree = behind[last];
    behind[last] = NO_LAYER;
    this.lengths[sample] = MAX_LAYERS;
    this.limits[sample] = this.depths[last];
  }
}
