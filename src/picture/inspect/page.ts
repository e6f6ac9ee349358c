import { BLACK, fromSrgb, isLight, linearToByte, opaquePixel, type Rgb, WHITE } from '../../image/color.ts';
import { blendPixel } from '../../image/compose.ts';
import { createImage, type Image } from '../../image/image.ts';
import { clamp } from '../../math/scalar.ts';
import { type Label, textWidth } from '../../present/label.ts';
import { type Area, type Glyphs, glyphsFor, type Line, lineWidth, placeLine } from '../../present/text-layout.ts';
import type { Canvas } from '../../render/camera/camera.ts';
import type { Grid, LabeledImage } from '../picture.ts';

export type Font = typeof import('../../image/lettering.ts');

export type Pixel = readonly [x: number, y: number];

/** Letters grow by one step for each time that an image is this large. */
const LETTERED_SIZE = [560, 420];
const DARK_INK = fromSrgb(0.3, 0.31, 0.34);
const LIGHT_INK = fromSrgb(0.72, 0.74, 0.78);
/** It shows on black and on white, and is quiet on both. */
export const MIDDLE_INK = fromSrgb(0.5, 0.52, 0.56);

/** A picture being put together: pixels, and over them a grid of text, which is a terminal's or is lettered in. */
export class Page {
  readonly image: Image;
  readonly whole: Area;
  readonly glyphs: Glyphs;
  /** In pixels. */
  readonly cellWidth: number;
  readonly cellHeight: number;
  readonly strokeWidth: number;
  /** For lines that mean nothing by their color. */
  readonly ink: Rgb;
  private readonly grid: Grid;
  private readonly labels: Label[] = [];
  private readonly background: Rgb | undefined;
  private readonly font: Font | undefined;
  private readonly letterScale: number;

  constructor(
    grid: Grid,
    colors: { background?: Rgb; backdrop?: Rgb },
    font: Font | undefined,
    spare: Image | undefined,
  ) {
    const { width, height, cells } = grid;
    const { background, backdrop } = colors;
    this.grid = grid;
    this.font = cells ? undefined : font;
    this.background = background;
    this.letterScale = Math.max(1, Math.floor(Math.min(width / LETTERED_SIZE[0], height / LETTERED_SIZE[1])));
    const fitted = (pixels: number, letter = 1): number =>
      Math.max(1, Math.floor(pixels / (letter * this.letterScale)));
    const { columns, rows } = cells ?? {
      columns: fitted(width, font?.LETTER_WIDTH),
      rows: fitted(height, font?.LINE_HEIGHT),
    };
    this.whole = { column: 0, row: 0, columns, rows };
    this.glyphs = glyphsFor({ unicode: cells?.unicode ?? false });
    this.cellWidth = width / columns;
    this.cellHeight = height / rows;
    this.strokeWidth = Math.max(1, this.cellWidth / 4);
    const behind = background ?? backdrop;
    this.ink = behind ? (isLight(behind) ? DARK_INK : LIGHT_INK) : MIDDLE_INK;

    this.image = spare?.width === width && spare.height === height ? spare : createImage(width, height);
    const empty = Uint8Array.from(background ? [...background, 1] : [0, 0, 0, 0], linearToByte);
    new Uint32Array(this.image.data.buffer).fill(new Uint32Array(empty.buffer)[0]);
  }

  cornerOf({ column, row }: Pick<Area, 'column' | 'row'>): Pixel {
    return [Math.round(column * this.cellWidth), Math.round(row * this.cellHeight)];
  }

  /** Areas of one size get canvases of one size, and so cameras of one scale. */
  canvasOf({ columns, rows }: Area): Canvas {
    const { cells: _, ...canvas } = this.grid;
    const pixels = (count: number): number => Math.max(1, Math.floor(count + 1e-6));
    return { ...canvas, width: pixels(columns * this.cellWidth), height: pixels(rows * this.cellHeight) };
  }

  get pixelAspect(): number {
    return this.grid.pixelAspect;
  }

  /** From the area's top left. What falls outside it is left out. */
  write(area: Area, line: Line, column: number, row: number): void {
    if (row < 0 || row >= area.rows) return;
    const width = Math.min(lineWidth(line), area.columns - column);
    this.labels.push(...placeLine(line, area.column + column, area.row + row, width));
  }

  /** Whether no words stand in these cells of an area, or right beside them. */
  isFree(area: Area, column: number, row: number, columns: number): boolean {
    const [left, top] = [area.column + column, area.row + row];
    return !this.labels.some(
      (label) => label.row === top && label.column <= left + columns && left <= label.column + textWidth(label.text),
    );
  }

  /** With its middle at a pixel of the page, or as near as the area allows. */
  writeAt(area: Area, [x, y]: Pixel, line: Line): void {
    const width = lineWidth(line);
    const column = clamp(
      Math.round(x / this.cellWidth - width / 2) - area.column,
      0,
      Math.max(0, area.columns - width),
    );
    this.write(area, line, column, clamp(Math.floor(y / this.cellHeight) - area.row, 0, area.rows - 1));
  }

  /** Paints some cells of a row of an area, each column of pixels in the color for its share of the way across. */
  fill(area: Area, column: number, row: number, columns: number, colorAt: (share: number) => Rgb | undefined): void {
    if (row >= area.rows || column + columns > area.columns) return;
    const [left, top] = this.cornerOf({ column: area.column + column, row: area.row + row });
    const [right, bottom] = this.cornerOf({ column: area.column + column + columns, row: area.row + row + 1 });
    for (let x = left; x < right; x++) {
      const pixel = opaquePixel(colorAt((x - left) / Math.max(1, right - left - 1)) ?? BLACK);
      for (let y = top; y < bottom; y++) this.image.data.set(pixel, (y * this.image.width + x) * 4);
    }
  }

  /** A short line with smooth edges. */
  stroke([ax, ay]: Pixel, [bx, by]: Pixel, color: Rgb): void {
    const { width, height, data } = this.image;
    const reach = this.strokeWidth / 2 + 0.5;
    const [dx, dy] = [bx - ax, by - ay];
    for (
      let y = Math.max(0, Math.floor(Math.min(ay, by) - reach));
      y < Math.min(height, Math.max(ay, by) + reach);
      y++
    ) {
      for (
        let x = Math.max(0, Math.floor(Math.min(ax, bx) - reach));
        x < Math.min(width, Math.max(ax, bx) + reach);
        x++
      ) {
        const along = clamp(((x + 0.5 - ax) * dx + (y + 0.5 - ay) * dy) / (dx * dx + dy * dy || 1), 0, 1);
        const share = Math.min(1, reach - Math.hypot(x + 0.5 - ax - along * dx, y + 0.5 - ay - along * dy));
        if (share > 0) blendPixel(data, (y * width + x) * 4, color, share);
      }
    }
  }

  finish(): LabeledImage {
    const { image, font, background, letterScale: scale } = this;
    if (!font) return { image, labels: this.labels };
    const own = background && isLight(background) ? BLACK : WHITE;
    for (const { text, color = own, background: behind, ...place } of this.labels) {
      const [left, top] = this.cornerOf(place);
      // The font has its own widths, and a swatch must fill its cells.
      const shown = text.trim() ? text : ' '.repeat(textWidth(text));
      font.paintText(image, shown, left, top, {
        color,
        background: behind,
        halo: behind ? undefined : (background ?? BLACK),
        scale,
      });
    }
    return { image, labels: [] };
  }
}

/** A patch of a color, to go before its name. */
export const swatch = (color: Rgb): Line => [['  ', { background: color }], [' ']];

/** `count` areas of one size side by side, a column apart. */
export function across(area: Area, count: number): Area[] {
  const columns = Math.max(1, Math.floor((area.columns - (count - 1)) / count));
  return Array.from({ length: count }, (_, i) => ({
    ...area,
    columns,
    column: area.column + (i * (area.columns - columns)) / Math.max(1, count - 1),
  }));
}
