// For slow links. As a video encoder does, it gives each cell the treatment with the least
// squared error + price * bytes: leave it, draw it in the colors that are already set, or pay for new ones.
import { blueOf, type CellColor, greenOf, INDEXED, redOf } from './cell-color.ts';
import { type CellWriter, MAX_CELL_BYTES } from './cell-writer.ts';
import { BACKGROUND, CELL, type Cells, COVERED, FOREGROUND, setCell } from './cells.ts';
import { writeCell } from './differ.ts';
import { nearestGray, srgbOf } from './palette.ts';

/** An error that no price outweighs. So the terminal's background is always exact, and nothing leaves a trail. */
const FORBIDDEN = 1e12;

const GLYPH_BYTES = 3;
// These costs are less than the codes' real lengths, because the next cells benefit from a move or a new color too.
const MOVE_BYTES = 1;
const RGB_BYTES = 12;
const INDEXED_BYTES = 7;

function distance(one: CellColor, other: CellColor): number {
  if (one === other) return 0;
  if (one < 0 || other < 0) return FORBIDDEN;
  const a = srgbOf(one);
  const b = srgbOf(other);
  return (redOf(a) - redOf(b)) ** 2 + (greenOf(a) - greenOf(b)) ** 2 + (blueOf(a) - blueOf(b)) ** 2;
}

const BIT_COUNTS = new Uint8Array(256);
for (let mask = 1; mask < 256; mask++) BIT_COUNTS[mask] = BIT_COUNTS[mask >> 1] + (mask & 1);

class RoughDiffer {
  private readonly out: CellWriter;
  private readonly wanted: Int32Array;
  private readonly shown: Int32Array;
  private readonly price: number;
  // The current cell, and the best way to draw it so far.
  private at = 0;
  private cost = 0;
  private foreground = 0;
  private background = 0;

  constructor(out: CellWriter, wanted: Int32Array, shown: Int32Array, price: number) {
    this.out = out;
    this.wanted = wanted;
    this.shown = shown;
    this.price = price;
  }

  drawCell(at: number, column: number, row: number, columns: number): void {
    const { out, shown, price } = this;
    const shape = this.wanted[at];
    if (shape === COVERED) {
      shown[at] = COVERED;
      return;
    }
    this.at = at;
    const moveBytes = column === out.column && row === out.row ? 0 : MOVE_BYTES;
    const costOfLeaving = this.error(shown[at], shown[at + FOREGROUND], shown[at + BACKGROUND]) - price * moveBytes;
    if (costOfLeaving <= price) return;
    this.cost = costOfLeaving;
    if (out.fullShape) this.considerBlocks();
    else this.considerGlyph();
    if (this.cost === costOfLeaving) return;
    setCell(shown, at, shape, this.foreground, this.background);
    writeCell(out, shown, at, column, row, columns);
  }

  private considerGlyph(): void {
    const foreground = this.wanted[this.at + FOREGROUND];
    const background = this.wanted[this.at + BACKGROUND];
    this.consider(this.out.foreground, background);
    this.consider(this.cheaperColor(foreground), background);
  }

  private considerBlocks(): void {
    const { foreground: front, background: back } = this.out;
    this.consider(back, back);
    this.consider(front, front);
    this.consider(front, back);
    this.consider(back, front);
    if (this.cost <= this.price * INDEXED_BYTES) return;
    const foreground = this.wanted[this.at + FOREGROUND];
    const background = this.wanted[this.at + BACKGROUND];
    const newFront = this.cheaperColor(foreground);
    const newBack = this.cheaperColor(background);
    this.consider(newFront, distance(background, back) < distance(background, front) ? back : front);
    this.consider(distance(foreground, back) < distance(foreground, front) ? back : front, newBack);
    this.consider(newFront, newBack);
    const flat = this.cheaperColor(midway(foreground, background));
    this.consider(flat, flat);
  }

  /** A gray of the palette has a shorter code. It must be close, because a lost tint shows as a blotch. */
  private cheaperColor(color: CellColor): CellColor {
    if (!isRgb(color)) return color;
    const gray = nearestGray(color);
    return distance(color, gray) < this.price ? gray : color;
  }

  private consider(foreground: CellColor, background: CellColor): void {
    const isFlat = foreground === background;
    const bytes = isFlat
      ? this.colorBytes(background) + (background === this.out.foreground ? GLYPH_BYTES : 1)
      : this.colorBytes(foreground) + this.colorBytes(background) + GLYPH_BYTES;
    const cost = this.error(this.wanted[this.at], foreground, background) + this.price * bytes;
    if (cost >= this.cost) return;
    this.cost = cost;
    this.foreground = foreground;
    this.background = background;
  }

  private colorBytes(color: CellColor): number {
    if (color === this.out.foreground || color === this.out.background) return 0;
    return isRgb(color) ? RGB_BYTES : INDEXED_BYTES;
  }

  /** The mean squared error over the current cell, if it were drawn like this. */
  private error(shape: number, foreground: CellColor, background: CellColor): number {
    const { wanted, at } = this;
    const all = this.out.fullShape;
    const want = wanted[at];
    const front = wanted[at + FOREGROUND];
    const back = wanted[at + BACKGROUND];
    if (shape === COVERED) return FORBIDDEN;
    if (all === 0) return shape === want ? distance(front, foreground) : FORBIDDEN;
    let sum = BIT_COUNTS[want & shape] * distance(front, foreground);
    sum += BIT_COUNTS[all ^ (want | shape)] * distance(back, background);
    if (shape !== want) {
      sum += BIT_COUNTS[want & ~shape] * distance(front, background);
      sum += BIT_COUNTS[shape & ~want] * distance(back, foreground);
    }
    return sum / BIT_COUNTS[all];
  }
}

const isRgb = (color: CellColor): boolean => color >= 0 && color < INDEXED;

const midway = (a: CellColor, b: CellColor): CellColor =>
  isRgb(a) && isRgb(b) ? (a & b) + (((a ^ b) & 0xfefefe) >> 1) : a;

/** Brings `shown` near to the cells. `price` is the squared error in a cell that is worth one byte. */
export function drawRoughly(out: CellWriter, { columns, rows, data }: Cells, shown: Int32Array, price: number): void {
  const differ = new RoughDiffer(out, data, shown, price);
  for (let row = 0, at = 0; row < rows; row++) {
    out.reserve(columns * MAX_CELL_BYTES);
    for (let column = 0; column < columns; column++, at += CELL) {
      const isSame =
        data[at + FOREGROUND] === shown[at + FOREGROUND] &&
        data[at + BACKGROUND] === shown[at + BACKGROUND] &&
        data[at] === shown[at];
      if (!isSame) differ.drawCell(at, column, row, columns);
    }
  }
}
