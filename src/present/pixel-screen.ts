import type { Rgb } from '../image/color.ts';
import type { Image } from '../image/image.ts';
import { clamp } from '../math/scalar.ts';
import { cropped, cutHoles, drawnArea, type PlacedImage, paintOut } from './cut-out.ts';
import {
  type CellSize,
  type ImagePlacement,
  type ImageRoute,
  type PixelDisplay,
  type PixelGrid,
  type PutInFile,
  pixelGrid,
} from './displays.ts';
import { ACKNOWLEDGE, BEGIN_FRAME, ERASE_SCREEN, FINISH_FRAME, type Screen, type ScreenFrame } from './screen.ts';
import { gapsBetween, type LabelSpan, layOutLabels } from './spans.ts';
import { encodeStrips } from './strips.ts';

/** The most pixels in a moving picture. */
const MOVING_PIXELS = 160_000;
const COARSEST_SCALE = 16;
/** A frame of real pixels may take this many times the byte budget, at the cost of a lower frame rate. */
const BUDGET_FACTOR = 2;

/** A copy of the image that is transparent under the spans. A cell's size is in the image's pixels. */
export function clearUnder(whole: Image, spans: readonly LabelSpan[], width: number, height: number): Image {
  const image = { ...whole, data: new Uint8Array(whole.data) };
  const area = { column: 0, row: 0, columns: image.width / width, rows: image.height / height };
  cutHoles({ image, area, cell: { width, height } }, spans);
  return image;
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

const writeSpans = (spans: readonly LabelSpan[]): string =>
  spans.map(({ column, row, codes }) => moveTo(column, row) + codes).join('');

const isSameArea = ({ area: a }: PlacedImage, { area: b }: PlacedImage): boolean =>
  a.column === b.column && a.row === b.row && a.columns === b.columns && a.rows === b.rows;

/** Whether a span lies in the cells of another, and covers them all. */
const covers = (span: LabelSpan, old: LabelSpan): boolean =>
  span.column === old.column && span.row === old.row && span.width >= old.width;

export interface PixelTarget extends ImageRoute {
  readonly cellSize: CellSize;
  readonly putInFile?: PutInFile;
}

/** The screen of a display that draws with real pixels. Any change to the picture sends an image. */
export class PixelScreen implements Screen {
  readonly isExact = true;
  /** The scale at which moving frames fit the link. */
  linkScale = 1;
  private readonly display: PixelDisplay;
  private readonly columns: number;
  private readonly rows: number;
  private readonly target: PixelTarget;
  private spans: LabelSpan[] = [];
  private last: PlacedImage | undefined;

  constructor(display: PixelDisplay, columns: number, rows: number, target: PixelTarget) {
    this.display = display;
    this.columns = columns;
    this.rows = rows;
    this.target = target;
  }

  draw(frame: ScreenFrame, background: Rgb | undefined, budget: number): Uint8Array {
    const { display, last } = this;
    const spans = layOutLabels(frame.labels, this.columns, this.rows, frame.colors);
    const { picture, scale } = this.place(frame);
    cutHoles(picture, spans);
    const isLost = display.isFragile && this.changesRows(spans, picture.area.rows);
    const under =
      last && !isLost && last.cell.width === picture.cell.width && isSameArea(last, picture) ? last : undefined;
    const isNew = !under || Buffer.compare(under.image.data, picture.image.data) !== 0;

    let sent = isNew ? picture : undefined;
    let erases = !last || (isNew && display.removal === 'paint');
    // Erasing would flicker in motion, so there the last image is painted out instead.
    if (erases && frame.isMoving && under && background) {
      paintOut(under.image, picture.image, background);
      cutHoles(under, spans);
      [sent, erases] = [under, false];
    }
    const live = { isMoving: frame.isMoving, scale, putInFile: this.target.putInFile };
    const image = sent ? this.encode(sent, background, live) : '';
    if (sent && frame.isMoving) this.adaptToLink(scale, image.length / (budget * BUDGET_FACTOR));

    const codes = this.withText(image, picture, spans, erases);
    this.last = picture;
    this.spans = spans;
    // tmux 3.7 redraws the whole pane, with every image that it holds, at the end of a synchronized update.
    return Buffer.from(this.target.isInTmux ? codes + ACKNOWLEDGE : BEGIN_FRAME + codes + FINISH_FRAME);
  }

  private encode({ image, area }: PlacedImage, background: Rgb | undefined, live: ImagePlacement['live']): string {
    const strips = encodeStrips(this.display, image, { columns: area.columns, rows: area.rows, background, live });
    return strips.map(({ row, codes }) => moveTo(area.column, area.row + row) + codes).join('');
  }

  private withText(image: string, picture: PlacedImage, spans: readonly LabelSpan[], erases: boolean): string {
    // The image goes first because tmux passes nothing through while a pane waits to be redrawn.
    if (this.display.placeholders) return image + this.placeholdersAround(spans, picture) + writeSpans(spans);
    const wipe = erases ? ERASE_SCREEN : this.blankSpansBesides(spans);
    if (!this.display.isFragile) return wipe + image + writeSpans(spans);
    return wipe + writeSpans(spans.filter(({ row }) => erases || row >= picture.area.rows)) + image;
  }

  /** A copy of the frame's image. Where the last one gets deleted, the part that the model covers is enough. */
  private place({ image, display, columns, rows }: ScreenFrame): { picture: PlacedImage; scale: number } {
    const { cellSize } = this.target;
    const full = pixelGrid(display, columns, imageRows(rows, this.rows), cellSize);
    const scale = Math.max(Math.floor(full.width / image.width), 1);
    const left = Math.floor((columns - full.width / cellSize.width) / 2);
    const area = { column: left, row: 0, columns, rows: Math.ceil(full.height / cellSize.height) };
    const whole = { image, area, cell: { width: cellSize.width / scale, height: cellSize.height / scale } };
    return { picture: cropped(whole, this.display.removal === 'delete' ? drawnArea(whole, scale) : area), scale };
  }

  private adaptToLink(scale: number, load: number): void {
    const fitting = scale * Math.sqrt(load);
    // The margin keeps the scale from hopping between two values.
    if (fitting > scale || fitting < scale - 1.25) this.linkScale = clamp(Math.ceil(fitting), 1, COARSEST_SCALE);
  }

  private changesRows(spans: readonly LabelSpan[], rows: number): boolean {
    const [before, after] = [this.spans, spans].map((all) => writeSpans(all.filter(({ row }) => row < rows)));
    return before !== after;
  }

  private blankSpansBesides(spans: readonly LabelSpan[]): string {
    const gone = this.spans.filter((old) => !spans.some((span) => covers(span, old)));
    return gone.map(({ column, row, width }) => moveTo(column, row) + ' '.repeat(width)).join('');
  }

  /** Fills what labels leave of each row in which they have moved: the picture's cells with placeholders, others with blanks. */
  private placeholdersAround(spans: readonly LabelSpan[], picture: PlacedImage): string {
    const { area } = picture;
    const isFresh = !this.last || !isSameArea(this.last, picture);
    const missingFrom = (all: readonly LabelSpan[], others: readonly LabelSpan[]): LabelSpan[] =>
      all.filter((span) => !others.some((other) => covers(span, other) && covers(other, span)));
    const moved = new Set([...missingFrom(spans, this.spans), ...missingFrom(this.spans, spans)].map(({ row }) => row));
    let codes = '';
    for (let row = 0; row < this.rows; row++) {
      if (!isFresh && !moved.has(row)) continue;
      const end = row < area.rows ? area.columns : 0;
      if (end < this.columns) codes += `${moveTo(end, row)}\x1b[K`;
      for (const { column, width } of gapsBetween(spans, row, end)) {
        codes += moveTo(column, row) + this.display.placeholders?.(column, row, width);
      }
    }
    return codes;
  }
}
