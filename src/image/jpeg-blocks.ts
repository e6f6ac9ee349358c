// A JPEG at an eighth of its size, without decoding its pixels. A block's first coefficient is its mean, but that is a mean
// of sRGB bytes, which makes fine patterns too dark. The other coefficients give the variance (Parseval's theorem), and
// the two together give the mean in linear light, to within a byte or two.
import { clamp } from '../math/scalar.ts';
import { LINEAR_OF_BYTE, linearToByte } from './color.ts';
import { createImage, type Image } from './image.ts';
import { type JpegComponent, JpegScan, jpegBlock } from './jpeg-scan.ts';

/** How much of Cb and of Cr is in red, green and blue (JFIF 1.02). */
const SHARES = Float64Array.of(0, 1.402, -0.344136, -0.714136, 1.772, 0);

/** Y, Cb and Cr of a unit, each as the coefficients of up to four blocks the size of those of Y. */
const unit = new Float64Array(3 * 256);
const [CB, CR] = [256, 512];
/** For each block of Y, the sum of the squares of all but its first coefficient. */
const energies = new Float64Array(4);

/** Roughly, the sum of the squares of how many bytes each channel of each block is off. */
const doubt = new Float64Array(1);
const MOST_MEAN_DOUBT = 5;

const wave = (frequency: number, x: number): number =>
  Math.cos(((2 * x + 1) * frequency * Math.PI) / 16) / (frequency === 0 ? Math.sqrt(8) : 2);

/** What a wave of color becomes in each of the blocks that it is stretched over: the block, a frequency and its share. */
function stretched(frequency: number, blocks: number): number[][] {
  if (blocks === 1) return [[0, frequency, 1]];
  // As in libjpeg, a pixel mixes the two nearest samples.
  const valueAt = (x: number): number =>
    0.75 * wave(frequency, x >> 1) + 0.25 * wave(frequency, clamp((x >> 1) + (x & 1 ? 1 : -1), 0, 7));
  const terms = [0, 1].flatMap((block) =>
    [0, 1, 2, 3].map((low) => {
      const products = Array.from({ length: 8 }, (_, x) => wave(low, x) * valueAt(8 * block + x));
      return [block, low, products.reduce((sum, each) => sum + each)];
    }),
  );
  return terms.filter(([, , share]) => Math.abs(share) > 1e-9);
}

/** For each coefficient of color, pairs of a place in `unit` and how much of it goes there. */
function spreadsFor({ across, down }: JpegComponent): Float64Array[] {
  return Array.from({ length: 64 }, (_, place) => {
    const pairs = stretched(place >> 3, down).flatMap(([row, v, ofV]) =>
      stretched(place & 7, across).flatMap(([column, u, ofU]) => [64 * (row * across + column) + 8 * v + u, ofV * ofU]),
    );
    return Float64Array.from(pairs);
  });
}

function readUnit(scan: JpegScan, spreads: readonly Float64Array[]): void {
  const { components } = scan;
  const { places, values } = jpegBlock;
  scan.beginUnit();
  unit.fill(0);
  for (let block = 0; block < components[0].across * components[0].down; block++) {
    scan.readBlock(components[0]);
    let energy = 0;
    for (let i = 0; i < jpegBlock.count; i++) {
      unit[64 * block + places[i]] = values[i];
      if (i > 0) energy += values[i] * values[i];
    }
    energies[block] = energy;
  }
  for (let color = 1; color < components.length; color++) {
    scan.readBlock(components[color]);
    for (let i = 0; i < jpegBlock.count; i++) {
      const spread = spreads[places[i]];
      for (let k = 0; k < spread.length; k += 2) unit[(256 * color + spread[k]) | 0] += values[i] * spread[k + 1];
    }
  }
}

/** `waves` are the places past the first at which a block can have any color. */
function writePixel(
  block: number,
  blocks: number,
  waves: Uint8Array,
  isColor: boolean,
  out: Uint8Array,
  at: number,
): void {
  const first = 64 * block;
  // biome-ignore format: the sums of the products of Y, Cb and Cr
  let yb = 0, yr = 0, bb = 0, rr = 0, br = 0;
  for (let i = 0; isColor && i < waves.length; i++) {
    const place = first + waves[i];
    yb += unit[place] * unit[CB + place];
    yr += unit[place] * unit[CR + place];
    bb += unit[CB + place] * unit[CB + place];
    rr += unit[CR + place] * unit[CR + place];
    br += unit[CB + place] * unit[CR + place];
  }
  for (let channel = 0; channel < 3; channel++) {
    const b = SHARES[2 * channel];
    const r = SHARES[2 * channel + 1];
    const mean =
      Math.min(Math.max(128.5 + (unit[first] + b * unit[CB + first] + r * unit[CR + first]) / 8, 0), 255) | 0;
    const ofColor = (b * b * bb + r * r * rr + 2 * b * r * br) / 64;
    const variance = ofColor + (energies[block] + 2 * (b * yb + r * yr)) / 64;
    // The light lies between that of an even block and that of one in black and full, which has the most variance.
    const most = mean * (255 - mean) + 1;
    const share = Math.min(variance / most, 1);
    out[at + channel] = isColor ? linearToByte((1 - share) * LINEAR_OF_BYTE[mean] + (share * mean) / 255) : mean;
    if (blocks === 1) continue;
    // Where color is coarser than brightness, their sum can pass black or full, and a decoder clips it.
    const tint = mean - 128 - unit[first] / 8;
    const clipped = Math.min(Math.abs(tint), Math.max(Math.sqrt(variance) - (tint > 0 ? 255 - mean : mean), 0));
    doubt[0] += clipped * clipped + (ofColor / (mean + 64)) ** 2 / 10;
  }
}

/**
 * A pixel for each block of 8 × 8: its mean light or, unless `isColor`, the mean of its bytes.
 * Throws if the file is damaged or not of the usual kind, or if its patterns would make the result wrong.
 */
export function jpegBlockMeans(bytes: Uint8Array, width: number, height: number, isColor: boolean): Image {
  const scan = new JpegScan(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length));
  const [luma, ...colors] = scan.components;
  const { across, down } = luma;
  if (
    ![across, down].every((count) => count === 1 || count === 2) ||
    colors.some((each) => each.across * each.down !== 1)
  )
    throw new Error('an unusual sampling');
  const spreads = spreadsFor(luma);
  const waves = Uint8Array.from(unit.subarray(0, 64).keys()).filter(
    (place) => colors.length > 0 && place > 0 && (place & 7) < 8 / across && place >> 3 < 8 / down,
  );
  const image = createImage(width / 8, height / 8);
  const readRow = (top: number): void => {
    for (let left = 0; left < image.width; left += across) {
      readUnit(scan, spreads);
      for (let y = top, block = 0; y < top + down; y++) {
        for (let x = left; x < left + across; x++, block++)
          if (x < image.width && y < image.height)
            writePixel(block, across * down, waves, isColor, image.data, 4 * (y * image.width + x));
      }
    }
  };
  image.data.fill(255);
  doubt[0] = 0;
  for (let top = 0; top < image.height; top += down) readRow(top);
  if (doubt[0] > MOST_MEAN_DOUBT * 3 * image.width * image.height) throw new Error('too fine and too vivid');
  return image;
}
