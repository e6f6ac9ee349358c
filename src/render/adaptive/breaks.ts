import type { Lens } from '../camera/camera.ts';
import type { Film } from '../film.ts';
import type { FinePixels } from '../raster/fine-pixels.ts';
import type { Layers } from '../raster/layers.ts';
import type { VisibilityBuffer } from '../raster/visibility.ts';

/** A change of slope that means a step, or a place where two surfaces meet. */
const LEAST_BEND = 0.3;
/** In steps of an sRGB byte. A jagged edge of less contrast does not show. */
const LEAST_CONTRAST = 12;
/** sRGB is close to the square root of light, so a step of it is about 2 √light / 255. Three channels are added up. */
const CONTRAST_SQUARED = 3 * ((2 * LEAST_CONTRAST) / 255) ** 2;

/**
 * Marks the pixels at which the picture, drawn with one sample in each, breaks off: where its depth or its color does not
 * run straight from one neighbor to the other. More samples of a single triangle would show nothing new.
 */
export function markBreaks(
  buffer: VisibilityBuffer,
  layers: Layers | undefined,
  film: Film,
  lens: Lens,
  fine: FinePixels,
): void {
  const { left, top, right, bottom } = buffer.drawn.widened(1, buffer.width, buffer.height);
  const pixelSize = Math.min(1 / lens.scaleX, -1 / lens.scaleY);
  for (let row = top; row < bottom; row++) markRow(row, left, right, buffer, layers, film.pixels, pixelSize, fine);
}

function markRow(
  row: number,
  left: number,
  right: number,
  { ids, depths, width, height }: VisibilityBuffer,
  layers: Layers | undefined,
  light: Float32Array,
  pixelSize: number,
  fine: FinePixels,
): void {
  // At the picture's border, a pixel stands in for its missing neighbor.
  const up = row > 0 ? width | 0 : 0;
  const down = row < height - 1 ? width | 0 : 0;
  for (let column = left | 0, at = (row * width + left) | 0; column < right; column++, at++) {
    // biome-ignore format: the four neighbors
    const west = (at - +(column > 0)) | 0, east = (at + +(column < width - 1)) | 0, north = (at - up) | 0, south = (at + down) | 0;
    const id = ids[at];
    const isOneTriangle = ((id ^ ids[west]) | (id ^ ids[east]) | (id ^ ids[north]) | (id ^ ids[south])) === 0;
    if (isOneTriangle && (!layers || layers.counts[at] === 0)) continue;

    const bend =
      Math.abs(depths[west] + depths[east] - 2 * depths[at]) + Math.abs(depths[north] + depths[south] - 2 * depths[at]);
    const steepness = Math.abs(depths[east] - depths[west]) + Math.abs(depths[south] - depths[north]);
    // Next to an empty pixel this is not a number, or infinite on both sides.
    const isStraight = isOneTriangle || bend < LEAST_BEND * (pixelSize + steepness / 2);
    if (!isStraight || hasContrast(light, west, at, east) || hasContrast(light, north, at, south))
      fine.marks[fine.at(column, row)] = 1;
  }
}

function hasContrast(light: Float32Array, before: number, middle: number, after: number): boolean {
  // biome-ignore format: where the pixels start
  const a = before << 2, b = middle << 2, c = after << 2;
  const red = light[a] + light[c] - 2 * light[b];
  const green = light[a | 1] + light[c | 1] - 2 * light[b | 1];
  const blue = light[a | 2] + light[c | 2] - 2 * light[b | 2];
  const brightness = (light[b] + light[b | 1] + light[b | 2]) / 3 + 0.003;
  return red * red + green * green + blue * blue > CONTRAST_SQUARED * brightness;
}
