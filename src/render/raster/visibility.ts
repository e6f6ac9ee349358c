import { withCapacity } from '../capacity.ts';
import type { FinePixels } from './fine-pixels.ts';
import { Region } from './region.ts';

/** The id of a sample that no triangle covers. */
export const NO_TRIANGLE = 0;

/** For each sample, the depth of the nearest triangle, and an id that says which triangle that is. */
export class VisibilityBuffer {
  width = 0;
  height = 0;
  /** How many samples are in use, and how far it is from one to the one below it in the same pixel. */
  length = 0;
  stride = 0;
  depths = new Float32Array(0);
  ids = new Int32Array(0);
  /** Outside this, the buffer is clear. */
  readonly drawn = new Region();
  /** If set, the buffer holds only the samples of these pixels. */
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
    this.stride = only ? only.count * only.side : width;
    this.length = this.stride * (only ? only.side : height);
    if (this.depths.length < this.length) {
      this.depths = new Float32Array(this.length).fill(-Infinity);
      this.ids = new Int32Array(this.length);
    } else if (only) {
      this.depths.fill(-Infinity, 0, this.length);
      this.ids.fill(NO_TRIANGLE, 0, this.length);
    } else {
      drawn.fill(this.depths, this.width, -Infinity);
      drawn.fill(this.ids, this.width, NO_TRIANGLE);
    }
    this.width = width;
    this.height = height;
    this.drawn.clear();
    this.nextId = NO_TRIANGLE + 1;
  }

  /** The index of a pixel's top left sample, or −1 if the buffer does not hold that pixel. */
  firstSample(column: number, row: number, side: number): number {
    const { only, width } = this;
    if (column * side >= width || row * side >= this.height) return -1;
    if (!only) return (row * width + column) * side;
    return only.marks[only.at(column, row)] === 0 ? -1 : only.numbers[only.at(column, row)] * side;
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
