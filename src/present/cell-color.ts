import { linearToByte, type Rgb } from '../image/color.ts';

/**
 * A color as a terminal takes it, in one integer: sRGB as 0xBBGGRR (a pixel's bytes, read little-endian),
 * `INDEXED` plus a place in the terminal's palette, or one of the terminal's own two colors.
 */
export type CellColor = number;

/** The terminal's own background. No code makes it a foreground. */
export const CLEAR = -1;
/** The terminal's own text color. No code makes it a background. */
export const INK = -2;
export const INDEXED = 1 << 24;

export const redOf = (color: CellColor): number => color & 255;
export const greenOf = (color: CellColor): number => (color >> 8) & 255;
export const blueOf = (color: CellColor): number => (color >> 16) & 255;
export const packColor = (red: number, green: number, blue: number): CellColor => red | (green << 8) | (blue << 16);

export const toCellColor = ([red, green, blue]: Rgb): CellColor =>
  packColor(linearToByte(red), linearToByte(green), linearToByte(blue));

export const FULL_LIGHTNESS = 255_000;

/** The lightness of an sRGB color, from 0 to FULL_LIGHTNESS. A weighted sum of the bytes is close enough. */
export const wholeLightnessOf = (color: CellColor): number =>
  (299 * redOf(color) + 587 * greenOf(color) + 114 * blueOf(color)) | 0;

/** The same from 0 to 1. */
export const lightnessOf = (color: CellColor): number => wholeLightnessOf(color) / FULL_LIGHTNESS;
