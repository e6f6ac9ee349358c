import { LINEAR_OF_BYTE } from '../image/color.ts';
import { clamp } from '../math/scalar.ts';
import type { ColorDepth } from './capabilities.ts';
import { blueOf, type CellColor, CLEAR, greenOf, INDEXED, INK, lightnessOf, packColor, redOf } from './cell-color.ts';
import { BACKGROUND, CELL, type Cells, FOREGROUND, type Glyphs } from './cells.ts';
import { ditherThreshold } from './dither.ts';

// Themes differ on the first 16 colors. These are xterm's, as 0xBBGGRR.
const BASIC = [
  0x000000, 0x0000cd, 0x00cd00, 0x00cdcd, 0xee0000, 0xcd00cd, 0xcdcd00, 0xe5e5e5, 0x7f7f7f, 0x0000ff, 0x00ff00,
  0x00ffff, 0xff5c5c, 0xff00ff, 0xffff00, 0xffffff,
];
const CUBE = 16;
const GRAYS = 232;

/** The sRGB of each of the 256 colors: the basic ones, a cube of 6 levels a side, and 24 grays. */
const PALETTE = new Int32Array(256).map((_, index) => {
  if (index < CUBE) return BASIC[index];
  if (index >= GRAYS) return 0x010101 * (8 + 10 * (index - GRAYS));
  const level = (stride: number): number => [0, 95, 135, 175, 215, 255][Math.floor((index - CUBE) / stride) % 6];
  return packColor(level(36), level(6), level(1));
});

export const srgbOf = (color: CellColor): CellColor => (color >= INDEXED ? PALETTE[color - INDEXED] : color);

/** The nearest of the palette's 24 grays. */
export function nearestGray(color: CellColor): CellColor {
  const mean = (redOf(color) + greenOf(color) + blueOf(color)) / 3;
  return INDEXED + GRAYS + clamp(Math.round((mean - 8) / 10), 0, 23);
}

/** A wrong hue stands out more than a wrong lightness, which reads as shading. */
const CHROMA_WEIGHT = 1.5;
/** What the grain of a dither costs, beside the error of its average. */
const GRAIN_WEIGHT = 0.08;

type Lab = readonly [lightness: number, a: number, b: number];

/** Oklab (Ottosson, 2020), where distance follows what the eye sees. */
function toLab(color: CellColor): Lab {
  const red = LINEAR_OF_BYTE[redOf(color)];
  const green = LINEAR_OF_BYTE[greenOf(color)];
  const blue = LINEAR_OF_BYTE[blueOf(color)];
  const l = Math.cbrt(0.4122214708 * red + 0.5363325363 * green + 0.0514459929 * blue);
  const m = Math.cbrt(0.2119034982 * red + 0.6806995451 * green + 0.1073969566 * blue);
  const s = Math.cbrt(0.0883024619 * red + 0.2817188376 * green + 0.6299787005 * blue);
  return [
    0.2104542553 * l + 0.793617785 * m - 0.0040720468 * s,
    (1.9779984951 * l - 2.428592205 * m + 0.4505937099 * s) * CHROMA_WEIGHT,
    (0.0259040371 * l + 0.7827717662 * m - 0.808675766 * s) * CHROMA_WEIGHT,
  ];
}

/** The dot product of the steps from `origin` to two colors. */
const dotFrom = (origin: Lab, p: Lab, q: Lab): number =>
  (p[0] - origin[0]) * (q[0] - origin[0]) +
  (p[1] - origin[1]) * (q[1] - origin[1]) +
  (p[2] - origin[2]) * (q[2] - origin[2]);

/** Shows a color as a mix of two from a part of the palette. */
class Mixer {
  private readonly labs = Array.from(PALETTE, toLab);
  /** For six bits a channel, filled in as needed. The bytes are: one color, the other, the other's share, and 1. */
  private readonly mixes = new Int32Array(1 << 18);
  private readonly first: number;
  private readonly end: number;

  constructor(first: number, end: number) {
    this.first = first;
    this.end = end;
  }

  pick(color: CellColor, threshold: number): CellColor {
    const key = ((color >> 2) & 63) | ((color >> 4) & 0xfc0) | ((color >> 6) & 0x3f000);
    this.mixes[key] ||= this.findMix(toLab((color & 0xfcfcfc) | ((color >> 6) & 0x030303)));
    const mix = this.mixes[key];
    return INDEXED + ((((mix >> 16) & 255) > threshold * 255 ? mix >> 8 : mix) & 255);
  }

  private findMix(target: Lab): number {
    const { labs, first, end } = this;
    let nearest = first;
    let miss = Infinity;
    for (let index = first; index < end; index++) {
      const distance = dotFrom(target, labs[index], labs[index]);
      if (distance < miss) [nearest, miss] = [index, distance];
    }
    let other = nearest;
    let otherShare = 0;
    let least = miss;
    for (let index = first; index < end; index++) {
      const span = dotFrom(labs[nearest], labs[index], labs[index]);
      const share = dotFrom(labs[nearest], labs[index], target) / span;
      const cost = miss - span * share * (share - GRAIN_WEIGHT * (1 - share));
      if (share > 0 && cost < least) [other, otherShare, least] = [index, share, cost];
    }
    // In palette order, so that the pattern does not flip where the other color becomes the nearer.
    if (other < nearest) [nearest, other, otherShare] = [other, nearest, 1 - otherShare];
    return nearest | (other << 8) | (Math.round(otherShare * 255) << 16) | (1 << 24);
  }
}

const mixers: Partial<Record<ColorDepth, Mixer>> = {};

function mixerFor(depth: '256' | '16'): Mixer {
  mixers[depth] ??= depth === '16' ? new Mixer(0, CUBE) : new Mixer(CUBE, PALETTE.length);
  return mixers[depth];
}

/** The best single color of a depth, for text. */
export const nearestColor = (color: CellColor, depth: Exclude<ColorDepth, 'none'>): CellColor =>
  depth === 'truecolor' ? color : mixerFor(depth).pick(color, 0.5);

const BLACK = INDEXED;
const DARK_GRAY = INDEXED + 8;

/** Turns the sRGB colors of cells into those of a smaller depth, with an ordered dither. */
export function reduceColors(
  { columns, rows, data }: Cells,
  glyphs: Glyphs,
  depth: ColorDepth,
  isOnLight: boolean,
): void {
  if (depth === 'truecolor') return;
  const mixer = depth === 'none' ? undefined : mixerFor(depth);
  const reduce = (color: CellColor, threshold: number): CellColor => {
    if (color < 0) return color;
    if (!mixer) return lightnessOf(color) > threshold !== isOnLight ? INK : CLEAR;
    if (glyphs.areBlocks) return mixer.pick(color, threshold);
    // Thin glyphs cannot mix their colors, and black ones would vanish.
    const nearest = mixer.pick(color, 0.5);
    return nearest === BLACK && !isOnLight ? DARK_GRAY : nearest;
  };
  for (let row = 0, at = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, at += CELL) {
      data[at + FOREGROUND] = reduce(data[at + FOREGROUND], ditherThreshold(column, 2 * row));
      data[at + BACKGROUND] = reduce(data[at + BACKGROUND], ditherThreshold(column, 2 * row + 1));
    }
  }
}
