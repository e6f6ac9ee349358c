import type { Rgb } from '../image/color.ts';
import type { Image } from '../image/image.ts';
import { clamp } from '../math/scalar.ts';
import { CLEAR, toCellColor } from './cell-color.ts';
import { type CellSize, type PixelDisplay, type PixelGrid, pixelGrid } from './displays.ts';
import { Pixels } from './pixels.ts';
import { BEGIN_FRAME, ERASE_SCREEN, FINISH_FRAME, type Screen, type ScreenFrame } from './screen.ts';
import { type LabelSpan, layOutLabels } from './spans.ts';

/** The most pixels in a moving picture. */
const MOVING_PIXELS = 160_000;
const COARSEST_SCALE = 16;
/** A frame of real pixels may take this many times the byte budget, at the cost of a lower frame rate. */
const BUDGET_FACTOR = 2;

/** A copy of the image that is transparent under the spans. A cell's size is in the image's pixels. */
export function clearUnder(
  image: Image,
  spans: readonly LabelSpan[],
  cellWidth: number,
  cellHeight: number,
  left = 0,
): Image {
  const data = new Uint8Array(image.data);
  for (const { column, row, width } of spans) {
    const from = clamp(Math.floor((column - left) * cellWidth), 0, image.width);
    const to = clamp(Math.ceil((column - left + width) * cellWidth), 0, image.width);
    for (let y = Math.floor(row * cellHeight); y < (row + 1) * cellHeight; y++) {
      data.fill(0, (y * image.width + from) * 4, (y * image.width + to) * 4);
    }
  }
  return { ...image, data };
}

/** A copy of the image, with the background's color where only the last one had drawn. */
function paintOut(last: Image, image: Image, background: Rgb): Image {
  const data = new Uint8Array(image.data);
  const view = new DataView(data.buffer);
  const pixels = new Pixels(image, background);
  const paint = toCellColor(background) | (255 << 24);
  for (let at = 0; at < data.length; at += 4) {
    if (last.data[at + 3] !== 0 && pixels.colorAt(at / 4) === CLEAR) view.setInt32(at, paint, true);
  }
  return { ...image, data };
}

/** One screen pixel in `scale`, each way. */
export const coarsen = ({ width, height, pixelAspect }: PixelGrid, scale: number): PixelGrid => ({
  width: Math.max(Math.floor(width / scale), 1),
  height: Math.max(Math.floor(height / scale), 1),
  pixelAspect,
});

export const finestMovingScale = ({ width, height }: PixelGrid): number =>
  Math.ceil(Math.sqrt((width * height) / MOVING_PIXELS));

/** The rows that real pixels may take. An image on the last row would scroll the screen. */
export const imageRows = (rows: number, screenRows: number): number => Math.max(Math.min(rows, screenRows - 1), 1);

const moveTo = (column: number, row: number): string => `\x1b[${row + 1};${column + 1}H`;

/** The screen of a display that draws with real pixels. Any change to the picture sends a whole image. */
export class PixelScreen implements Screen {
  readonly isExact = true;
  /** The scale at which moving frames fit the link. */
  linkScale = 1;
  private readonly display: PixelDisplay;
  private readonly columns: number;
  private readonly rows: number;
  private readonly cellSize: CellSize;
  private spans: LabelSpan[] = [];
  private last: Image | undefined;
  private frameNumber = 0;

  constructor(display: PixelDisplay, columns: number, rows: number, cellSize: CellSize) {
    this.display = display;
    this.columns = columns;
    this.rows = rows;
    this.cellSize = cellSize;
  }

  draw(frame: ScreenFrame, background: Rgb | undefined, budget: number): Uint8Array {
    const { cellSize, display, last } = this;
    const { columns } = frame;
    const rows = imageRows(frame.rows, this.rows);
    const full = pixelGrid(frame.display, columns, rows, cellSize);
    const scale = Math.max(Math.floor(full.width / frame.image.width), 1);
    const left = Math.floor((columns - full.width / cellSize.width) / 2);
    const spans = layOutLabels(frame.labels, this.columns, this.rows, frame.colors);
    const cutOut = (image: Image): Image =>
      clearUnder(image, spans, cellSize.width / scale, cellSize.height / scale, left);
    const image = cutOut(frame.image);
    const previous = last?.width === image.width && last.height === image.height ? last : undefined;

    let codes = this.blankSpansBesides(spans);
    if (!previous || Buffer.compare(previous.data, image.data) !== 0) {
      // Erasing would flicker in motion, so there the last image is painted out instead.
      const paintsOut = display.paintsOver && frame.isMoving && previous && background;
      if (!last || (display.paintsOver && !paintsOut)) codes = ERASE_SCREEN;
      const live = { frameNumber: this.frameNumber++, scale };
      const painted = paintsOut ? cutOut(paintOut(previous, image, background)) : image;
      codes += moveTo(left, 0) + display.encode(painted, { columns, rows, background, live });
      if (frame.isMoving) this.adaptToLink(scale, codes.length / (budget * BUDGET_FACTOR));
    }
    this.last = image;
    this.spans = spans;
    const labels = spans.map((span) => moveTo(span.column, span.row) + span.codes).join('');
    return Buffer.from(BEGIN_FRAME + codes + labels + FINISH_FRAME);
  }

  private adaptToLink(scale: number, load: number): void {
    const fitting = scale * Math.sqrt(load);
    // The margin keeps the scale from hopping between two values.
    if (fitting > scale || fitting < scale - 1.25) this.linkScale = clamp(Math.ceil(fitting), 1, COARSEST_SCALE);
  }

  private blankSpansBesides(spans: readonly LabelSpan[]): string {
    const stays = (old: LabelSpan): boolean =>
      spans.some(({ column, row, width }) => column === old.column && row === old.row && width >= old.width);
    const gone = this.spans.filter((old) => !stays(old));
    return gone.map(({ column, row, width }) => moveTo(column, row) + ' '.repeat(width)).join('');
  }
}
