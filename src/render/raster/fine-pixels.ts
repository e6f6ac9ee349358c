/**
 * The pixels of a picture that get all of their samples, numbered in reading order. Their squares of samples are stored
 * side by side in one strip, so that the other pixels take no memory.
 */
export class FinePixels {
  width = 0;
  /** A pixel is a square of this many samples a side. */
  side = 1;
  /** By `at`: 1 for each of them. Each row has an unmarked pixel added at its end. Call `number` once all are marked. */
  marks = new Uint8Array(0);
  /** By `at`: how many marked pixels come before, which is a marked one's own number. */
  numbers = new Int32Array(0);
  /** By number. */
  readonly columns: number[] = [];
  /** The row, first column and end of each run of marked pixels. */
  private readonly runs: number[] = [];

  clear(width: number, height: number, side: number): void {
    const length = (width + 1) * height;
    if (this.marks.length === length) this.marks.fill(0);
    else [this.marks, this.numbers] = [new Uint8Array(length), new Int32Array(length)];
    this.width = width;
    this.side = side;
  }

  at(column: number, row: number): number {
    return (Math.imul(row, this.width + 1) + column) | 0;
  }

  number(): void {
    const { marks, numbers, columns, runs } = this;
    let end = 0;
    runs.length = columns.length = 0;
    for (let start = marks.indexOf(1); start >= 0; start = marks.indexOf(1, end)) {
      numbers.fill(columns.length, end, start);
      end = this.numberRun(start);
    }
    numbers.fill(columns.length, end);
  }

  /** Gives the place after the run. */
  private numberRun(start: number): number {
    const { marks, numbers, columns, runs } = this;
    const row = (start / (this.width + 1)) | 0;
    const rowStart = this.at(0, row);
    let end = start;
    for (; marks[end] !== 0; end++) numbers[end] = columns.push(end - rowStart) - 1;
    runs.push(row, start - rowStart, end - rowStart);
    return end;
  }

  /** A run goes from `left` up to, but not including, `right`. */
  forEachRun(visit: (row: number, left: number, right: number) => void): void {
    const { runs } = this;
    for (let i = 0; i < runs.length; i += 3) visit(runs[i], runs[i + 1], runs[i + 2]);
  }
}
