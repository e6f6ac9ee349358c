import { type ProjectedVertices, SUBSAMPLES } from '../raster/vertices.ts';
import type { Ink } from './ink.ts';

/**
 * Draws points as discs. Of the discs that start at one sample only the nearest can show, so a point costs one
 * comparison, and the discs that are left are inked afterward.
 */
export class Dots {
  /** In samples. */
  private width = 0;
  private stride = 0;
  /** For each top left corner, on a grid with `width` more columns and rows before those of the samples. */
  private depths = new Float32Array(0);
  private colors = new Int32Array(0);
  /** The corners that have a disc. */
  private taken = new Int32Array(0);
  private takenCount = 0;
  private readonly ink: Ink;

  constructor(ink: Ink) {
    this.ink = ink;
  }

  setWidth(width: number): void {
    if (width !== this.width) this.flush();
    this.width = width;
    this.stride = this.ink.width + width;
    const size = this.stride * (this.ink.height + width);
    if (this.depths.length >= size) return;
    this.depths = new Float32Array(size).fill(-Infinity);
    this.colors = new Int32Array(size);
    this.taken = new Int32Array(size);
  }

  /** Gives the corner at which the vertex's disc is now the nearest and needs its color, or −1. */
  place({ points, depths, cells }: ProjectedVertices, vertex: number): number {
    const { width, stride } = this;
    // Rounds up to whole samples: 8 is the logarithm of SUBSAMPLES.
    const column = (points[vertex * 2] + width * (SUBSAMPLES / 2) + SUBSAMPLES - 1) >> 8;
    const row = (points[vertex * 2 + 1] + width * (SUBSAMPLES / 2) + SUBSAMPLES - 1) >> 8;
    if ((cells[vertex] | column | row) < 0 || column >= stride || row >= this.ink.height + width) return -1;
    const corner = row * stride + column;
    if (depths[vertex] <= this.depths[corner]) return -1;
    if (this.depths[corner] === -Infinity) this.taken[this.takenCount++] = corner;
    this.depths[corner] = depths[vertex];
    return corner;
  }

  paint(corner: number, color: number): void {
    this.colors[corner] = color;
  }

  /** Inks the discs so far. */
  flush(): void {
    for (let i = 0; i < this.takenCount; i++) this.inkDisc(this.taken[i]);
    this.takenCount = 0;
  }

  /** Forgets those of a frame that was dropped. */
  clear(): void {
    for (let i = 0; i < this.takenCount; i++) this.depths[this.taken[i]] = -Infinity;
    this.takenCount = 0;
  }

  private inkDisc(corner: number): void {
    const { ink, width, stride } = this;
    const row = (corner / stride) | 0;
    const left = corner - row * stride - width;
    const top = row - width;
    const depth = this.depths[corner];
    const color = this.colors[corner];
    this.depths[corner] = -Infinity;
    for (let y = Math.max(top, 0); y < Math.min(top + width, ink.height); y++) {
      for (let x = Math.max(left, 0); x < Math.min(left + width, ink.width); x++) {
        // Twice the distance from the middle, which keeps it whole.
        const dx = 2 * (x - left) + 1 - width;
        const dy = 2 * (y - top) + 1 - width;
        if (dx * dx + dy * dy <= width * width) ink.put(y * ink.width + x, depth, color, width / 2 + 0.5);
      }
    }
  }
}
