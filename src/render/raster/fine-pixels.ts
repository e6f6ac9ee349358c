import { Growable } from '../../geometry/growable.ts';

/** The pixels of a picture that get all of their samples. The others have only the one at their center. */
export class FinePixels {
  width = 0;
  /** A pixel is a square of this many samples a side. */
  side = 1;
  /** By `at`: 1 for each of them. An unmarked pixel is added to each row. Call `link` once all are marked. */
  marks = new Uint8Array(0);
  /** By `at`: the first marked column from there on, or the width. */
  private links = new Uint16Array(0);
  /** The row, first column and end of each run of marked pixels. */
  private readonly runs = new Growable(Uint32Array);

  clear(width: number, height: number, side: number): void {
    const length = (width + 1) * height;
    if (this.marks.length === length) this.marks.fill(0);
    else [this.marks, this.links] = [new Uint8Array(length), new Uint16Array(length)];
    [this.width, this.side] = [width, side];
  }

  at(column: number, row: number): number {
    return (Math.imul(row, this.width + 1) + column) | 0;
  }

  link(): void {
    const { marks, links, runs, width } = this;
    runs.length = 0;
    links.fill(width);
    for (let start = marks.indexOf(1), end = 0; start >= 0; start = marks.indexOf(1, end)) {
      const row = Math.floor(start / (width + 1));
      const rowStart = this.at(0, row);
      links.fill(start - rowStart, Math.max(end, rowStart), start);
      for (end = start; marks[end] !== 0; end++) links[end] = end - rowStart;
      runs.push(row);
      runs.push(start - rowStart);
      runs.push(end - rowStart);
    }
  }

  /** The first marked column at or after this one, or the width. */
  next(column: number, row: number): number {
    return this.links[this.at(column, row)];
  }

  /** A run goes from `left` up to, but not including, `right`. */
  forEachRun(visit: (row: number, left: number, right: number) => void): void {
    const { values, length } = this.runs;
    for (let i = 0; i < length; i += 3) visit(values[i], values[i + 1], values[i + 2]);
  }

  /** Sets their samples in a grid of all the picture's samples. */
  fill(grid: Float32Array | Int32Array | Uint8Array, value: number): void {
    const { width, side } = this;
    this.forEachRun((row, left, right) => {
      for (let y = row * side; y < (row + 1) * side; y++) {
        for (let at = (y * width + left) * side, end = (y * width + right) * side; at < end; at++) grid[at] = value;
      }
    });
  }
}
