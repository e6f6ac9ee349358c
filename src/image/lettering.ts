// Text in pictures: a bitmap font at scale 1, where an outline would blur, and a smooth one at any other.
import { getOrCreate } from '../base/cached.ts';
import { bitmapGlyph } from './bitmap-font.ts';
import { opaquePixel, type Rgb } from './color.ts';
import { blendPixel } from './compose.ts';
import { Coverage, type Mask, widened } from './coverage.ts';
import { type FontGlyph, LETTER_WIDTH, LINE_HEIGHT } from './glyph.ts';
import type { Image } from './image.ts';
import { smoothGlyph } from './smooth-font.ts';

export { LETTER_WIDTH, LINE_HEIGHT };

/** How far a glyph and its halo may reach out of its place, in pixels at scale 1. */
const OVERHANG = 3;

export interface Lettering {
  readonly color: Rgb;
  /** Fills the line behind the text. */
  readonly background?: Rgb;
  /** A rim around each letter, as wide as the scale, for a background that is not known. */
  readonly halo?: Rgb;
  /** It need not be whole. */
  readonly scale?: number;
}

const BOX = '□';
const [BITMAP, SMOOTH] = [bitmapGlyph, smoothGlyph].map((read) => {
  const known = new Map<string, FontGlyph | undefined>();
  return (character: string) => getOrCreate(known, character, () => read(character));
});
const fontAt = (scale: number) => (scale === 1 ? BITMAP : SMOOTH);

/** The text as it is painted. A character that the font lacks becomes its plain form, such as T for ᵀ, or else a box. */
export function withBoxes(text: string, scale: number): string {
  const characters = [...text.normalize().replace(/[\p{Mn}\p{Cc}\p{Cf}]/gu, '')];
  return characters.map((own) => [own, [...own.normalize('NFKD')][0]].find(fontAt(scale)) ?? BOX).join('');
}

const glyphsOf = (text: string, scale: number): FontGlyph[] =>
  [...withBoxes(text, scale)].flatMap((character) => fontAt(scale)(character) ?? []);

/** In pixels. */
export const letteringWidth = (text: string, scale = 1): number =>
  scale * glyphsOf(text, scale).reduce((sum, { advance }) => sum + advance, 0);

/** Paints one line with its top left corner at `left` and `top`. What falls outside the image is lost. */
export function paintText(image: Image, text: string, left: number, top: number, lettering: Lettering): void {
  const { color, background, halo, scale = 1 } = lettering;
  const [right, bottom] = [left + letteringWidth(text, scale), top + LINE_HEIGHT * scale];
  if (background) fill(image, [left, top, right, bottom].map(Math.round), background);

  const margin = OVERHANG * scale;
  const [x, y] = [Math.floor(Math.max(left, 0) - margin), Math.floor(top - margin)];
  const width = Math.ceil(Math.min(right, image.width) + margin) - x;
  if (width <= 0) return;
  const coverage = new Coverage(width, Math.ceil(bottom + margin) - y);
  let pen = left - x;
  for (const { advance, contours } of glyphsOf(text, scale)) {
    for (const contour of contours) coverage.addPolygon(contour, pen, top - y, scale);
    pen += advance * scale;
  }
  const mask = coverage.toMask();
  if (halo) paintMask(image, widened(mask, Math.round(scale)), x, y, halo);
  paintMask(image, mask, x, y, color);
}

function fill({ width, height, data }: Image, [left, top, right, bottom]: number[], color: Rgb): void {
  const pixel = opaquePixel(color);
  for (let y = Math.max(0, top); y < Math.min(height, bottom); y++) {
    for (let x = Math.max(0, left); x < Math.min(width, right); x++) data.set(pixel, (y * width + x) * 4);
  }
}

function paintMask(image: Image, { width, height, shares }: Mask, left: number, top: number, color: Rgb): void {
  for (let y = Math.max(0, top); y < Math.min(image.height, top + height); y++) {
    for (let x = Math.max(0, left); x < Math.min(image.width, left + width); x++) {
      const share = shares[(y - top) * width + x - left];
      if (share > 0) blendPixel(image.data, (y * image.width + x) * 4, color, share / 255);
    }
  }
}
