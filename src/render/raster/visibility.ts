import { withCapacity } from '../capacity.ts';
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

  /** A triangle gets the next id when it first wins a sample. */
  nextId = NO_TRIANGLE + 1;
  /** By id: the index of the draw, and of the triangle in its mesh. */
  sources = new Int32Array(2 * 1024);
  /** By id: how depth changes from one sample to the next in x and in y, and from the farthest corner to the nearest. */
  slopes = new Float32Array(3 * 1024);

  clear(width: number, height: number): void {
    if (this.depths.length < width * height) {
      this.depths = new Float32Array(width * height).fill(-Infinity);
      this.ids = new Int32Array(width * height);
    } else {
      this.drawn.fill(this.depths, this.width, -Infinity);
      this.drawn.fill(this.ids, this.width, NO_TRIANGLE);
    }
    this.width = width;
    this.height = height;
    this.drawn.clear();
    this.nextId = NO_TRIANGLE + 1;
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
