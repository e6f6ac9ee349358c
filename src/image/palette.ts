import { bayerRank } from './dither.ts';

/** sRGB bytes. */
export type Color = readonly [red: number, green: number, blue: number];

/** Colors that will share one entry of the palette. */
interface Cluster {
  /** Each is 0xRRGGBB. */
  readonly colors: Uint32Array;
  readonly mean: Color;
  /** The channel that varies most, and the sum of its squared errors. */
  readonly widest: number;
  readonly error: number;
}

const channelOf = (color: number, channel: number): number => (color >> (16 - 8 * channel)) & 255;

function clusterOf(colors: Uint32Array): Cluster {
  let [reds, greens, blues] = [0, 0, 0];
  let [redSquares, greenSquares, blueSquares] = [0, 0, 0];
  for (let i = 0; i < colors.length; i++) {
    const red = colors[i] >> 16;
    const green = (colors[i] >> 8) & 255;
    const blue = colors[i] & 255;
    reds += red;
    greens += green;
    blues += blue;
    redSquares += red * red;
    greenSquares += green * green;
    blueSquares += blue * blue;
  }
  const means: Color = [reds / colors.length, greens / colors.length, blues / colors.length];
  const errors = [redSquares - reds * means[0], greenSquares - greens * means[1], blueSquares - blues * means[2]];
  const error = Math.max(...errors);
  // The square root lets a small patch of its own color, such as a highlight, win entries from a large, even one.
  return { colors, mean: means, widest: errors.indexOf(error), error: error / Math.sqrt(colors.length) };
}

/** Cuts at the mean of the widest channel, in place. */
function split({ colors, mean, widest }: Cluster): Cluster[] {
  const middle = Math.floor(mean[widest]);
  let below = 0;
  for (let i = 0; i < colors.length; i++) {
    const color = colors[i];
    if (channelOf(color, widest) > middle) continue;
    colors[i] = colors[below];
    colors[below++] = color;
  }
  return [clusterOf(colors.subarray(0, below)), clusterOf(colors.subarray(below))];
}

/**
 * At most `size` colors that stand for `samples`, which are 0xRRGGBB and get reordered. It works on whole bytes: a
 * shaded model is mostly one long ramp, which a coarser histogram would cut into bands.
 */
export function choosePalette(samples: Uint32Array, size: number): Color[] {
  const clusters = samples.length > 0 ? [clusterOf(samples)] : [];
  while (clusters.length > 0 && clusters.length < size) {
    const worst = clusters.reduce((a, b) => (b.error > a.error ? b : a));
    if (worst.error === 0) break;
    clusters.splice(clusters.indexOf(worst), 1, ...split(worst));
  }
  return clusters.map(({ mean }) => [Math.round(mean[0]), Math.round(mean[1]), Math.round(mean[2])]);
}

/** Finds the entry of a palette that is nearest to a color. Of two that are as near, it takes the earlier. */
export class PaletteSearch {
  /** Four numbers an entry, from dark to light: red, green, blue and its place in the palette. */
  private readonly entries: Int32Array;
  /** For each sum of the three channels, where the first entry with at least that sum is. */
  private readonly starts = new Int32Array(3 * 255 + 1);

  constructor(palette: readonly Color[]) {
    const sumOf = ([red, green, blue]: Color): number => red + green + blue;
    const order = [...palette.keys()].sort((a, b) => sumOf(palette[a]) - sumOf(palette[b]));
    this.entries = new Int32Array(4 * order.length);
    for (const [rank, place] of order.entries()) {
      this.entries.set([...palette[place], place], 4 * rank);
      this.starts.fill(4 * (rank + 1), sumOf(palette[place]) + 1);
    }
  }

  nearest(red: number, green: number, blue: number): number {
    const { entries } = this;
    const start = this.starts[red + green + blue];
    let nearest = 0;
    let least = 3 * 256 * 256;
    for (let step = 4; step >= -4; step -= 8) {
      for (let at = step > 0 ? start : start - 4; at >= 0 && at < entries.length; at += step) {
        const r = entries[at] - red;
        const g = entries[at + 1] - green;
        const b = entries[at + 2] - blue;
        // The distance along the gray axis alone only grows from here.
        if ((r + g + b) * (r + g + b) > 3 * least) break;
        const distance = r * r + g * g + b * b;
        if (distance > least || (distance === least && entries[at + 3] > nearest)) continue;
        least = distance;
        nearest = entries[at + 3];
      }
    }
    return nearest;
  }
}

/** How much the grain of two colors far apart counts, against the error of their mix. */
const GRAIN_WEIGHT = 0.1;
const KNOWN = 1 << 24;

/** Draws any color as an ordered mix of two entries of a palette. */
export class Ditherer {
  private readonly palette: Int32Array;
  private readonly search: PaletteSearch;
  /** By the top seven bits of each channel: KNOWN | the second entry's sixteenths << 16 | second << 8 | first. */
  private readonly mixes = new Uint32Array(1 << 21);

  constructor(palette: readonly Color[]) {
    this.palette = Int32Array.from(palette.flat());
    this.search = new PaletteSearch(palette);
    // Backward, so that where entries are too close to tell apart the earliest stays exact.
    for (const [red, green, blue] of palette.toReversed()) {
      this.mixes[((red >> 1) << 14) | ((green >> 1) << 7) | (blue >> 1)] = this.findMix(red, green, blue);
    }
  }

  entryAt(x: number, y: number, red: number, green: number, blue: number): number {
    const key = ((red >> 1) << 14) | ((green >> 1) << 7) | (blue >> 1);
    this.mixes[key] ||= this.findMix(red, green, blue);
    const mix = this.mixes[key];
    return (bayerRank(x, y) < ((mix >> 16) & 255) ? mix >> 8 : mix) & 255;
  }

  /** The nearest entry, and the one whose line to it passes closest to the color. */
  private findMix(red: number, green: number, blue: number): number {
    const palette = this.palette;
    const first = 3 * this.search.nearest(red, green, blue);
    let mix = 0;
    let bestGain = 0;
    for (let second = 0; second < palette.length; second += 3) {
      const r = palette[second] - palette[first];
      const g = palette[second + 1] - palette[first + 1];
      const b = palette[second + 2] - palette[first + 2];
      const along = r * (red - palette[first]) + g * (green - palette[first + 1]) + b * (blue - palette[first + 2]);
      if (along <= 0) continue;
      const span = r * r + g * g + b * b;
      const share = along / span;
      const gain = share * along - GRAIN_WEIGHT * share * (1 - share) * span;
      if (gain <= bestGain) continue;
      bestGain = gain;
      mix = (Math.round(share * 16) << 16) | ((second / 3) << 8);
    }
    return KNOWN | mix | (first / 3);
  }
}
