import { grown } from '../grown.ts';
import { Region } from './region.ts';

/** The end of a sample's list. */
export const NO_LAYER = 0;
/** Behind this many layers next to nothing shows, and the cap keeps the cost of a sample in bounds. */
const MAX_LAYERS = 24;

/** For each sample, the see-through triangles in front of the opaque one, nearest first (an A-buffer). */
export class Layers {
  /** By sample: its first layer. */
  heads = new Int32Array(0);
  /** By layer: the one behind it, its depth, and the id of its triangle. */
  behind = new Int32Array(1024);
  depths = new Float32Array(1024);
  ids = new Int32Array(1024);
  private count = NO_LAYER + 1;
  private width = 0;
  readonly drawn = new Region();

  clear(width: number, height: number): void {
    if (this.heads.length < width * height) this.heads = new Int32Array(width * height);
    else this.drawn.fill(this.heads, this.width, NO_LAYER);
    this.width = width;
    this.count = NO_LAYER + 1;
    this.drawn.clear();
  }

  insert(sample: number, depth: number, id: number): void {
    let inFront = NO_LAYER;
    let next = this.heads[sample];
    for (let passed = 1; next !== NO_LAYER && this.depths[next] >= depth; passed++) {
      if (passed === MAX_LAYERS) return;
      inFront = next;
      next = this.behind[next];
    }
    const layer = this.count++;
    if (layer === this.ids.length) {
      this.behind = grown(this.behind, layer);
      this.depths = grown(this.depths, layer);
      this.ids = grown(this.ids, layer);
    }
    this.behind[layer] = next;
    this.depths[layer] = depth;
    this.ids[layer] = id;
    if (inFront === NO_LAYER) this.heads[sample] = layer;
    else this.behind[inFront] = layer;
  }
}
