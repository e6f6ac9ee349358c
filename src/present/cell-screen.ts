import type { Rgb } from '../image/color.ts';
import { clamp } from '../math/scalar.ts';
import { CellWriter, MAX_CELL_BYTES } from './cell-writer.ts';
import { type Cells, createCells } from './cells.ts';
import { drawExactly } from './differ.ts';
import type { CellDisplay } from './displays.ts';
import { fitCells } from './fit.ts';
import { drawRoughly } from './rough-differ.ts';
import { BEGIN_FRAME, ERASE_SCREEN, FINISH_FRAME, type Screen, type ScreenFrame } from './screen.ts';
import { cover, type LabelSpan, layOutLabels } from './spans.ts';

// The price is the squared error that is worth one byte (rough-differ.ts). Below this range, frames are exact.
const MIN_PRICE = 0.05;
const MAX_PRICE = 5000;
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
  private readonly out: CellWriter;
  private readonly shown: Int32Array;
  private cells: Cells;
  private spans: LabelSpan[] = [];
  private lastFrame: ScreenFrame | undefined;
  /** What `shown` was before an attempt that may be taken back. */
  private saved: Int32Array | undefined;
  private price = 0;

  constructor(display: CellDisplay, columns: number, rows: number) {
    this.display = display;
    this.out = new CellWriter(display.glyphs);
    this.cells = createCells(columns, rows);
    this.shown = this.cells.data.slice();
  }

  draw(frame: ScreenFrame, background: Rgb | undefined, budget: number): Uint8Array {
    const { lastFrame } = this;
    const { columns, rows } = this.cells;
    const hasShrunk = lastFrame && (frame.columns < lastFrame.columns || frame.rows < lastFrame.rows);
    if (hasShrunk || frame.colors !== (lastFrame ?? frame).colors) this.cells = createCells(columns, rows);
    this.lastFrame = frame;

    const spans = hasSameLabels(frame, lastFrame)
      ? this.spans
      : layOutLabels(frame.labels, columns, rows, frame.colors);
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
    const { out } = this;
    this.isExact = drawExactly(out, this.cells, this.shown, out.length + budget);
    return this.finish();
  }

  private begin(codes: string): void {
    this.out.rewind(0);
    this.out.text(BEGIN_FRAME + codes);
  }

  private finish(): Uint8Array {
    this.out.reset();
    this.out.text(FINISH_FRAME);
    return this.out.bytes;
  }

  /** The price carries over from the last frame, so one attempt nearly always fits. */
  private drawWithin(budget: number): void {
    const { out, cells, shown } = this;
    const start = out.length;
    if (budget < Infinity) {
      this.saved ??= new Int32Array(shown.length);
      this.saved.set(shown);
    }
    for (let attempt = 1; ; attempt++) {
      const { price } = this;
      this.isExact = price === 0;
      if (this.isExact) drawExactly(out, cells, shown, Infinity);
      else drawRoughly(out, cells, shown, price);

      const load = (out.length - start) / budget;
      // A frame's size is about inverse to the price, except near the lowest, where it falls more slowly.
      const next = price === 0 ? MIN_PRICE * load ** 3 : price * clamp(load, 1 / 4, 16) ** (load > OVERRUN ? 2 : 1);
      this.price = next < MIN_PRICE ? 0 : Math.min(next, MAX_PRICE);
      if (load <= OVERRUN || attempt === MAX_ATTEMPTS || price === MAX_PRICE || !this.saved) return;
      shown.set(this.saved);
      out.rewind(start);
    }
  }

  private drawSpans(spans: LabelSpan[]): void {
    const { out } = this;
    for (const span of spans) {
      if (this.spans.some((old) => isSameSpan(old, span))) continue;
      out.reset();
      out.reserve(MAX_CELL_BYTES);
      out.row = -1;
      out.moveTo(span.column, span.row);
      out.text(span.codes);
    }
    this.spans = spans;
  }
}
