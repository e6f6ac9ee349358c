import type { Rgb } from '../image/color.ts';
import { clamp } from '../math/scalar.ts';
import { CellWriter, MAX_CELL_BYTES } from './cell-writer.ts';
import { type Cells, createCells } from './cells.ts';
import { drawExactly } from './differ.ts';
import type { CellDisplay } from './displays.ts';
import { fitCells } from './fit.ts';
import { drawRoughly } from './rough-differ.ts';
import { BEGIN_FRAME, ERASE_SCREEN, FINISH_FRAME, type Screen, type ScreenFrame } from './screen.ts';
import { cover, type LabelSpan, layOut } from './spans.ts';

// The range of the rough differ's price. Below it, frames are exact.
const LOWEST_PRICE = 0.05;
const HIGHEST_PRICE = 5000;
/** A frame this far over its budget is encoded again. */
const OVERRUN = 1.15;
const MAX_ATTEMPTS = 5;

const isSameSpan = (a: LabelSpan, b: LabelSpan): boolean =>
  a.row === b.row && a.column === b.column && a.codes === b.codes;

const hasSameLabels = ({ labels, colors }: ScreenFrame, last: ScreenFrame | undefined): boolean =>
  colors === last?.colors &&
  labels.length === last.labels.length &&
  labels.every((label, i) => label === last.labels[i]);

/** The screen of a display that draws with characters. It sends only what changed. */
export class CellScreen implements Screen {
  isExact = true;
  private readonly display: CellDisplay;
  private readonly pen: CellWriter;
  private readonly shown: Int32Array;
  private cells: Cells;
  private spans: LabelSpan[] = [];
  private lastFrame: ScreenFrame | undefined;
  /** What `shown` was before an attempt that may be taken back. */
  private saved: Int32Array | undefined;
  private price = 0;

  constructor(display: CellDisplay, columns: number, rows: number) {
    this.display = display;
    this.pen = new CellWriter(display.glyphs);
    this.cells = createCells(columns, rows);
    this.shown = this.cells.data.slice();
  }

  draw(frame: ScreenFrame, background: Rgb | undefined, budget: number): Uint8Array {
    const { lastFrame } = this;
    const { columns, rows } = this.cells;
    const hasShrunk = lastFrame && (frame.columns < lastFrame.columns || frame.rows < lastFrame.rows);
    if (hasShrunk || frame.colors !== (lastFrame ?? frame).colors) this.cells = createCells(columns, rows);
    this.lastFrame = frame;

    const spans = hasSameLabels(frame, lastFrame) ? this.spans : layOut(frame.labels, columns, rows, frame.colors);
    cover(this.cells, this.spans, 0);
    fitCells(frame, this.display, background, this.cells);
    cover(this.cells, spans);

    this.begin(lastFrame ? '' : ERASE_SCREEN);
    if (budget === Infinity) this.price = 0;
    this.drawWithin(budget);
    this.drawSpans(spans);
    return this.finish();
  }

  refine(budget: number): Uint8Array {
    this.begin('');
    const { pen } = this;
    this.isExact = drawExactly(pen, this.cells, this.shown, pen.length + budget);
    return this.finish();
  }

  private begin(codes: string): void {
    this.pen.rewind(0);
    this.pen.text(BEGIN_FRAME + codes);
  }

  private finish(): Uint8Array {
    this.pen.reset();
    this.pen.text(FINISH_FRAME);
    return this.pen.bytes;
  }

  /** The price carries over from the last frame, so one attempt nearly always fits. */
  private drawWithin(budget: number): void {
    const { pen, cells, shown } = this;
    const start = pen.length;
    if (budget < Infinity) {
      this.saved ??= new Int32Array(shown.length);
      this.saved.set(shown);
    }
    for (let attempt = 1; ; attempt++) {
      const { price } = this;
      this.isExact = price === 0;
      if (this.isExact) drawExactly(pen, cells, shown, Infinity);
      else drawRoughly(pen, cells, shown, price);

      const load = (pen.length - start) / budget;
      // A frame's size is about inverse to the price, except near the lowest, where it falls more slowly.
      const next = price === 0 ? LOWEST_PRICE * load ** 3 : price * clamp(load, 1 / 4, 16) ** (load > OVERRUN ? 2 : 1);
      this.price = next < LOWEST_PRICE ? 0 : Math.min(next, HIGHEST_PRICE);
      if (load <= OVERRUN || attempt === MAX_ATTEMPTS || price === HIGHEST_PRICE || !this.saved) return;
      shown.set(this.saved);
      pen.rewind(start);
    }
  }

  private drawSpans(spans: LabelSpan[]): void {
    const { pen } = this;
    for (const span of spans) {
      if (this.spans.some((old) => isSameSpan(old, span))) continue;
      pen.reset();
      pen.reserve(MAX_CELL_BYTES);
      pen.row = -1;
      pen.moveTo(span.column, span.row);
      pen.text(span.codes);
    }
    this.spans = spans;
  }
}
