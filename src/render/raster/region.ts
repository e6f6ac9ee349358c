import type { Range } from '../../geometry/mesh.ts';

/** A rectangle of grid cells, from `left` and `top` up to, but not including, `right` and `bottom`. */
export class Region {
  left = 0;
  top = 0;
  right = 0;
  bottom = 0;

  get isEmpty(): boolean {
    return this.left >= this.right || this.top >= this.bottom;
  }

  set(left: number, top: number, right: number, bottom: number): this {
    this.left = left;
    this.top = top;
    this.right = right;
    this.bottom = bottom;
    return this;
  }

  clear(): void {
    this.set(0, 0, 0, 0);
  }

  include(other: Region): void {
    if (other.isEmpty) return;
    const { left, top, right, bottom } = this.isEmpty ? other : this;
    this.set(
      Math.min(left, other.left),
      Math.min(top, other.top),
      Math.max(right, other.right),
      Math.max(bottom, other.bottom),
    );
  }

  /** With a margin all around, as far as a grid of this size allows. */
  widened(margin: number, width: number, height: number): Region {
    const { left, top, right, bottom } = this;
    return new Region().set(
      Math.max(left - margin, 0),
      Math.max(top - margin, 0),
      Math.min(right + margin, width),
      Math.min(bottom + margin, height),
    );
  }

  /** The part that lies in these rows, or within `margin` of them. */
  inRows({ start, end }: Range, margin: number): Region {
    return new Region().set(
      this.left,
      Math.max(this.top, start - margin),
      this.right,
      Math.min(this.bottom, end + margin),
    );
  }

  /** The pixels that this region of samples touches. */
  inPixels(samplesPerSide: number): Region {
    const first = (edge: number): number => (edge / samplesPerSide) | 0;
    const end = (edge: number): number => first(edge + samplesPerSide - 1);
    return new Region().set(first(this.left), first(this.top), end(this.right), end(this.bottom));
  }

  /** Sets the region's part of a grid that has `stride` numbers for each of its `width` cells a row. */
  fill(grid: Float32Array | Int32Array | Uint8Array, width: number, value: number, stride = 1): void {
    for (let y = this.top; y < this.bottom; y++) {
      grid.fill(value, (y * width + this.left) * stride, (y * width + this.right) * stride);
    }
  }
}
