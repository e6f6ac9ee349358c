/**
 * The pixels of a picture that get all of their samples, numbered in reading order. Their squares of samples are stored
 * side by side in one strip, so that the other pixels take no memory.
 */
export class FinePixels {
  width = 0;
  private height = 0;
  /** A pixel is a square of this many samples a side. */
  side = 1;
  /** By `at`: 1 for each of them. Each row has an unmarked pixel added at its end. Call `number` once all are marked. */
  marks = new Uint8Array(0);
  /** By `at`: how many marked pixels come before, which is a marked one's own number. */
  numbers = new Int32Array(0);
  count = 0;
  /** By number: each pixel's column, and the number after the last one of its run of neighbors in that row. */
  columns = new Int32Array(0);
  runEnds = new Int32Array(0);

  clear(width: number, height: number, side: number): void {
    const length = (width + 1) * height;
    if (this.marks.length === length) this.marks.fill(0);
    else [this.marks, this.numbers] = [new Uint8Array(length), new Int32Array(length)];
    this.width = width;
    this.height = height;
    this.side = side;
  }

  at(column: number, row: number): number {
    return (Math.imul(row, this.width + 1) + column) | 0;
  }

  number(): void {
    const { length } = this.marks;
    // The system provides only the memory that is used.
    if (this.columns.length < length) [this.columns, this.runEnds] = [new Int32Array(length), new Int32Array(length)];
    this.count = 0;
    for (let row = 0; row < this.height; row++) this.numberRow(row);
  }

  private numberRow(row: number): void {
    const { marks, numbers, columns, runEnds, width } = this;
    let count = this.count | 0;
    for (let column = 0, at = this.at(0, row), runStart = count; column <= width; column++, at++) {
      numbers[at] = count;
      if (marks[at] !== 0) columns[count++] = column;
      else while (runStart < count) runEnds[runStart++] = count;
    }
    this.count = count;
  }

  /** A run goes from `left` up to, but not including, `right`. */
  forEachRun(visit: (row: number, left: number, right: number) => void): void {
    const { numbers, columns, runEnds } = this;
    for (let row = 0, first = 0; row < this.height; row++) {
      for (const end = numbers[this.at(this.width, row)]; first < end; first = runEnds[first])
        visit(row, columns[first], columns[first] + runEnds[first] - first);
    }
  }
}
