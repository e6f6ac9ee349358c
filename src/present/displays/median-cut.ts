// Heckbert, "Color Image Quantization for Frame Buffer Display", 1982, with boxes cut at their mean.
import { type CellColor, CLEAR, packColor } from '../cell-color.ts';

/** A color's bin in a histogram of six bits a channel. */
const binOf = (color: CellColor): number => ((color >> 2) & 63) | ((color >> 4) & 0xfc0) | ((color >> 6) & 0x3f000);
const levelOf = (bin: number, channel: number): number => (bin >> (6 * channel)) & 63;

interface Box {
  readonly bins: number[];
  readonly means: number[];
  /** The channel with the largest sum of squared errors, and that sum. */
  readonly channel: number;
  readonly error: number;
}

function measure(bins: number[], counts: Uint32Array): Box {
  const sum = (value: (bin: number) => number): number => bins.reduce((all, bin) => all + counts[bin] * value(bin), 0);
  const count = sum(() => 1);
  const means = [0, 1, 2].map((channel) => sum((bin) => levelOf(bin, channel)) / count);
  const errors = means.map((mean, channel) => sum((bin) => (levelOf(bin, channel) - mean) ** 2));
  const error = Math.max(...errors);
  return { bins, means, channel: errors.indexOf(error), error };
}

/** Chooses at most `size` colors, and turns each of `colors` that is not clear into its place among them. */
export function indexColors(colors: Int32Array, size: number): CellColor[] {
  const counts = new Uint32Array(1 << 18);
  const used: number[] = [];
  for (let i = 0; i < colors.length; i++) {
    if (colors[i] !== CLEAR && counts[binOf(colors[i])]++ === 0) used.push(binOf(colors[i]));
  }
  if (used.length === 0) return [];

  const boxes = [measure(used, counts)];
  while (boxes.length < Math.min(size, used.length)) {
    const worst = boxes.reduce((a, b) => (b.error > a.error ? b : a));
    const isLow = (bin: number): boolean => levelOf(bin, worst.channel) <= worst.means[worst.channel];
    const halves = [worst.bins.filter(isLow), worst.bins.filter((bin) => !isLow(bin))];
    boxes.splice(boxes.indexOf(worst), 1, ...halves.map((bins) => measure(bins, counts)));
  }

  const placeOfBin = new Uint8Array(counts.length);
  for (const [place, box] of boxes.entries()) for (const bin of box.bins) placeOfBin[bin] = place;
  for (let i = 0; i < colors.length; i++) if (colors[i] !== CLEAR) colors[i] = placeOfBin[binOf(colors[i])];
  const toByte = (level: number): number => Math.round((level * 255) / 63);
  return boxes.map(({ means: [red, green, blue] }) => packColor(toByte(red), toByte(green), toByte(blue)));
}
