import { blueOf, type CellColor, CLEAR, greenOf, INDEXED, INK, redOf } from './cell-color.ts';
import type { GlyphSet } from './cells.ts';

/** Packs up to four one-byte characters into a little-endian word, which one store can write. */
const wordOf = (text: string): number =>
  text.charCodeAt(0) | (text.charCodeAt(1) << 8) | (text.charCodeAt(2) << 16) | (text.charCodeAt(3) << 24);
const lengthOf = (word: number): number => 4 - (Math.clz32(word) >> 3);

const CSI = wordOf('\x1b[');
const SPACE = wordOf(' ');
const RGB_FOLLOWS = wordOf('8;2;');
const INDEX_FOLLOWS = wordOf('8;5;');
const DIGIT_ZERO = 48;
const [SET_COLORS, GO_TO, GO_RIGHT] = ['m', 'H', 'C'].map(wordOf);

/** The tens digit of the codes for a layer's color, such as 31 or 49. */
const FOREGROUND_TENS = 3;
const BACKGROUND_TENS = 4;
const BRIGHT_TENS = 6;

/** A number's digits and a semicolon. */
const PARAMETERS = new Int32Array(256).map((_, value) => wordOf(`${value};`));

const TOP_LEFT = 1;
const UNSEEN_DIFFERENCE = 16;

/** In some fonts a block stops short of the bottom of its cell, and the seam shows the background. Like colors hide it. */
const hidesSeam = (a: CellColor, b: CellColor): boolean =>
  (a | b) >>> 24 === 0 &&
  Math.abs(redOf(a) - redOf(b)) + Math.abs(greenOf(a) - greenOf(b)) + Math.abs(blueOf(a) - blueOf(b)) <
    3 * UNSEEN_DIFFERENCE;

/** An upper bound on the bytes of one cell: a cursor move, two colors and a glyph. */
export const MAX_CELL_BYTES = 64;

/** Writes cells as codes into one reused buffer, and remembers the terminal's colors and cursor to leave codes out. */
export class CellWriter {
  length = 0;
  foreground: CellColor = INK;
  background: CellColor = CLEAR;
  column = 0;
  /** Negative while the cursor's place is unknown. */
  row = -1;
  private buffer = Buffer.alloc(0);
  private view = new DataView(this.buffer.buffer);
  private readonly glyphWords: Int32Array;
  /** The shape that fills a cell, or 0 where the glyphs are not blocks. */
  readonly fullShape: number;
  /** Gives each color a code of its own. Programs that lay text out again, such as Ink 5, misread two in one. */
  private readonly splitsColors: boolean;

  constructor({ characters, areBlocks }: GlyphSet, { splitsColors = false } = {}) {
    this.splitsColors = splitsColors;
    this.glyphWords = Int32Array.from(characters, (character) => wordOf(Buffer.from(character).toString('latin1')));
    this.fullShape = areBlocks ? characters.length - 1 : 0;
  }

  /** What was written. It is valid until the next write. */
  get bytes(): Buffer {
    return this.buffer.subarray(0, this.length);
  }

  /** Makes room for `count` more bytes. Call it before any method that writes, except `text`. */
  reserve(count: number): void {
    if (this.length + count <= this.buffer.length) return;
    const larger = Buffer.allocUnsafeSlow(2 * (this.length + count));
    larger.set(this.bytes);
    this.buffer = larger;
    this.view = new DataView(larger.buffer);
  }

  text(text: string): void {
    this.reserve(3 * text.length);
    this.length += this.buffer.write(text, this.length);
  }

  /** Returns to the terminal's own colors. */
  reset(): void {
    if (this.foreground !== INK || this.background !== CLEAR) this.text('\x1b[0m');
    this.foreground = INK;
    this.background = CLEAR;
  }

  /** Takes back all after `length`, a point where the colors were the terminal's own. */
  rewind(length: number): void {
    this.length = length;
    this.foreground = INK;
    this.background = CLEAR;
    this.row = -1;
  }

  moveTo(column: number, row: number): void {
    if (row === this.row && column === this.column) return;
    let at = this.word(this.length, CSI);
    if (row === this.row && column > this.column) {
      at = column === this.column + 1 ? at + 1 : this.count(at, column - this.column);
      this.finish(at, GO_RIGHT);
    } else {
      this.finish(this.count(this.count(at, row + 1), column + 1), GO_TO);
    }
    this.column = column;
    this.row = row;
  }

  /** Draws a cell at the cursor, in the way that changes the fewest colors. */
  draw(shape: number, foreground: CellColor, background: CellColor): void {
    let glyph = SPACE;
    if (foreground !== background) {
      const swaps = this.fullShape !== 0 && this.prefersSwap(shape, foreground, background);
      this.setColors(swaps ? background : foreground, swaps ? foreground : background);
      glyph = this.glyphWords[swaps ? shape ^ this.fullShape : shape];
    } else if (foreground === INK) {
      this.setColors(foreground, this.background);
      glyph = this.glyphWords[this.fullShape];
    } else {
      this.setColors(this.foreground, background);
    }
    this.length = this.word(this.length, glyph);
    this.column++;
  }

  setColors(foreground: CellColor, background: CellColor): void {
    if (this.splitsColors && background !== this.background) this.setColors(foreground, this.background);
    if (foreground === this.foreground && background === this.background) return;
    let at = this.word(this.length, CSI);
    if (foreground !== this.foreground) at = this.color(at, FOREGROUND_TENS, foreground);
    if (background !== this.background) at = this.color(at, BACKGROUND_TENS, background);
    this.finish(at, SET_COLORS);
    this.foreground = foreground;
    this.background = background;
  }

  private prefersSwap(shape: number, foreground: CellColor, background: CellColor): boolean {
    if (foreground === CLEAR || background === INK) return true;
    if (background === CLEAR || foreground === INK) return false;
    if (!hidesSeam(foreground, background)) return (shape & TOP_LEFT) === 0;
    return foreground === this.background || background === this.foreground;
  }

  private color(at: number, layer: number, color: CellColor): number {
    if (color < 0) return this.word(at, PARAMETERS[10 * layer + 9]);
    const index = color - INDEXED;
    if (index >= 0 && index < 16) {
      return this.word(at, PARAMETERS[10 * (index < 8 ? layer : layer + BRIGHT_TENS) + (index & 7)]);
    }
    this.view.setUint8(at, DIGIT_ZERO + layer);
    this.view.setInt32(at + 1, index < 0 ? RGB_FOLLOWS : INDEX_FOLLOWS, true);
    if (index >= 0) return this.word(at + 5, PARAMETERS[index]);
    const afterRed = this.word(at + 5, PARAMETERS[redOf(color)]);
    return this.word(this.word(afterRed, PARAMETERS[greenOf(color)]), PARAMETERS[blueOf(color)]);
  }

  private count(at: number, value: number): number {
    return value < PARAMETERS.length ? this.word(at, PARAMETERS[value]) : at + this.buffer.write(`${value};`, at);
  }

  /** Ends a code by writing its letter over the last semicolon. */
  private finish(at: number, letter: number): void {
    this.view.setUint8(at - 1, letter);
    this.length = at;
  }

  private word(at: number, word: number): number {
    this.view.setInt32(at, word, true);
    return at + lengthOf(word);
  }
}
