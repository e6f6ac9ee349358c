import { withCapacity } from '../capacity.ts';
import type { FinePixels } from './fine-pixels.ts';
import { Region } from './region.ts';

/** The id of a sample that no triangle covers. */
export const NO_TRIANGLE = 0;

/** For each sample, the depth of the nearest triangle, and an id that says which triangle that is. */
export class VisibilityBuffer {
  width = 0;
  height = 0;
  depths = new Float32Array(0);
  ids = new Int32Array(0);
  /** Outside this, the buffer is clear. */
  readonly drawn = new Region();
  /** If set, only the samples of these pixels are drawn, and the others hold anything. */
  readonly only: FinePixels | undefined;

  /** A triangle gets the next id when it first wins a sample. */
  nextId = NO_TRIANGLE + 1;
  /** By id: the index of the draw, and of the triangle in its mesh. */
  sources = new Int32Array(2 * 1024);
  /** By id: how depth changes from one sample to the next in x and in y, and from the farthest corner to the nearest. */
  slopes = new Float32Array(3 * 1024);

  constructor(only?: FinePixels) {
    this.only = only;
  }

  clear(width: number, height: number): void {
    const { only, drawn } = this;
    if (this.depths.length < width * height) {
      this.depths = new Float32Array(width * height);
      this.ids = new Int32Array(width * height);
      if (!only) this.depths.fill(-Infinity);
    } else if (!only) {
      drawn.fill(this.depths, this.width, -Infinity);
      drawn.fill(this.ids, this.width, NO_TRIANGLE);
    }
    only?.fill(this.depths, -Infinity);
    only?.fill(this.ids, NO_TRIANGLE);
    this.width = width;
    this.height = height;
    this.drawn.clear();
    this.nextId = NO_TRIANGLE + 1;
  }

  /** Whether the buffer holds the samples of this pixel, which is right of or below one that it holds. */
  has(column: number, row: number, samplesPerSide: number): boolean {
    const { only, width, height } = this;
    const isInside = column * samplesPerSide < width && row * samplesPerSide < height;
    return isInside && only?.marks[only.at(column, row)] !== 0;
  }

  /** Makes room for `count` more ids, and gives the first. */
  takeIds(count: number): number {
    this.nextId += count;
    if (this.nextId * 2 > this.sources.length) {
      this.sources = withCapacity(this.sources, this.nextId * 2);
      this.slopes = withCapacity(this.slopes, this.nextId * 3);
    }
    return this.nextId - count;
  }
}
