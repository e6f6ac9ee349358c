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
  const means: [number, number, number] = [0, 0, 0];
  const errors = means.map((_, channel) => {
    let sum = 0;
    let sumOfSquares = 0;
    for (let i = 0; i < colors.length; i++) {
      const value = channelOf(colors[i], channel);
      sum += value;
      sumOfSquares += value * value;
    }
    means[channel] = sum / colors.length;
    return sumOfSquares - sum * means[channel];
  });
  const error = Math.max(...errors);
  // The square root lets a small patch of its own color, such as a highlight, win entries from a large, even one.
  return { colors, mean: means, widest: errors.indexOf(error), error: error / Math.sqrt(colors.length) };
}

/** Cuts at the mean of the widest channel, in place. */
function split({ colors, mean, widest }: Cluster): Cluster[] {
  let below = 0;
  for (let i = 0; i < colors.length; i++) {
    const color = colors[i];
    if (channelOf(color, widest) > mean[widest]) continue;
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

/** How much the grain of two colors far apart counts, against the error of their mix. */
const GRAIN_WEIGHT = 0.1;
const KNOWN = 1 << 24;

/** Draws any color as an ordered mix of two entries of a palette. */
export class Ditherer {
  private readonly palette: Int32Array;
  /** By the top seven bits of each channel: KNOWN | the second entry's sixteenths << 16 | second << 8 | first. */
  private readonly mixes = new Uint32Array(1 << 21);

  constructor(palette: readonly Color[]) {
    this.palette = Int32Array.from(palette.flat());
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

  private nearest(red: number, green: number, blue: number): number {
    const palette = this.palette;
    let nearest = 0;
    let least = Infinity;
    for (let at = 0; at < palette.length; at += 3) {
      const distance = (palette[at] - red) ** 2 + (palette[at + 1] - green) ** 2 + (palette[at + 2] - blue) ** 2;
      if (distance >= least) continue;
      least = distance;
      nearest = at;
    }
    return nearest;
  }

  /** The nearest entry, and the one whose line to it passes closest to the color. */
  private findMix(red: number, green: number, blue: number): number {
    const palette = this.palette;
    const first = this.nearest(red, green, blue);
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
